"""Swaps English pronouns, or turns them into "they" with the verbs that must then agree."""

import re
from collections.abc import Iterator

from evenhand.core.swap.edits import Change, cased_like
from evenhand.core.swap.lexicon import frequency, words
from evenhand.core.swap.passage import Passage, is_function_word, is_person_word, is_verb

SEX_OF = dict.fromkeys(("she", "her", "hers", "herself"), "female") | dict.fromkeys(
    ("he", "him", "his", "himself"), "male"
)
_OTHER = {
    "she": "he",
    "he": "she",
    "him": "her",
    "hers": "his",
    "herself": "himself",
    "himself": "herself",
}
_OPENING = frozenset("\"“‘'$£€#[")
_OBJECT_OPENERS = frozenset({"the", "their", "your", "my", "our", "his", "her", "its"})
_QUANTITIES = frozenset({"many", "several", "more", "few", "lots", "two", "three", "double"})
_NEVER_OWNED = ("something", "anything", "nothing", "everything")
_ADJECTIVE_ENDS = ("ed", "ful", "ous", "ive", "ble", "al", "ant", "ent")
_ALSO_NOUNS = frozenset({"will", "might", "every", "first", "only", "then", "later", "further"})
# By a pronoun and its opposite, which together say what part it plays.
_THEY = {
    frozenset({"she", "he"}): "they",
    frozenset({"her", "him"}): "them",
    frozenset({"her", "his"}): "their",
    frozenset({"hers", "his"}): "theirs",
    frozenset({"herself", "himself"}): "themselves",
}
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do"}
_PLURAL |= {f"{singular}n't": f"{plural}n't" for singular, plural in _PLURAL.items()}
_NEW_SUBJECT = frozenset({".", "!", "?", ";", "\n", "", "who", "which", "that", "he", "she", "it"})
_ENDING = re.compile(r"(?<=ss|sh|ch|zz)es$|(?<=[xo])es$|(?<=focus)es$|(?<!s)s$")


def opposite(passage: Passage, at: int) -> str:
    word = passage.lowered[at]
    if word == "her":
        return "his" if _owns(passage, at) and not _is_object(passage, at) else "him"
    if word == "his":
        return "her" if _owns(passage, at) or passage.is_adverb(at + 1) else "hers"
    return _OTHER[word]


def is_generic(passage: Passage, at: int) -> bool:
    """Tells whether it speaks of anyone, as in "he or she" and "his/her"."""
    sex = SEX_OF[passage.lowered[at]]
    return passage.word(at - 2) + passage.word(at - 1) in ("s/", "s)") or any(
        passage.word(at + step) in ("or", "/")
        and SEX_OF.get(passage.word(at + 2 * step), sex) != sex
        for step in (-1, 1)
    )


def _owns(passage: Passage, at: int) -> bool:
    """Tells whether a noun phrase follows."""
    following = passage.word(at + 1)
    if following in _OPENING:  # a quotation mark that opens touches the next word
        return passage.starts[at + 1] > passage.span(at, at)[1]
    if not following[:1].isalnum():
        return following.startswith("{{")
    if passage.hyphen_at(at + 2) or (passage.token(at + 1).istitle() and following != "i"):
        return True
    if following in ("over", "about") and passage.word(at + 2)[:1].isdigit():
        return passage.word(at + 3) in ("years", "year", "-", "+")
    if following in _NEVER_OWNED or (
        following == "all" and passage.word(at + 2) in words("english", "determiners")
    ):
        return False
    if following in _ALSO_NOUNS:
        return (
            following == "will"
            or (_noun_at(passage, at + 2) and passage.word(at + 2) not in ("day", "week", "year"))
            or (following == "first" and passage.word(at - 1) in ("is", "was"))
        )
    if following in ("back", "home"):
        return passage.word(at - 1) not in words("english", "moving")
    if passage.is_adverb(at + 1):
        return _noun_at(passage, at + 2) and not _adverb_ends(passage, at + 1)
    return not is_function_word(following)


def _adverb_ends(passage: Passage, at: int) -> bool:
    """Recognises cases such as "visit her online today"."""
    return passage.is_adverb(at + 1) and not _noun_at(passage, at + 2)


def _is_quality(passage: Passage, at: int) -> bool:
    """Tells whether an adjective has no noun after it, as in "made her very influential"."""
    phrase = list(passage.phrase_from(at))
    graded = len(phrase) == 2 and phrase[0] in ("very", "more", "well", "highly")
    bare = len(phrase) == 1 and frequency(re.sub("y$", "i", phrase[0]) + "ness") > 0
    return bare or (graded and phrase[1].endswith(_ADJECTIVE_ENDS))


def _is_mostly_verb(word: str) -> bool:
    """Tells "settle" from "team" by how common its past tense is."""
    past = frequency(re.sub("(?<![aeiou])y$", "i", word).removesuffix("e") + "ed")
    return 5 * past > frequency(word) and not is_person_word(word)


def _noun_at(passage: Passage, at: int) -> bool:
    return passage.word(at)[:1].isalnum() and not is_function_word(passage.word(at))


def _is_object(passage: Passage, at: int) -> bool:
    """Tells whether a noun phrase only seems to follow: "helped her find", "gave her flowers"."""
    verb, following = passage.word(at - 1), passage.word(at + 1)
    if following in ("last", "next") and passage.word(at + 2) in ("week", "month", "night"):
        return not is_function_word(verb)
    if following == "very" and passage.word(at + 2) in ("much", "well"):
        return True
    if verb == "like" and is_person_word(passage.word(at - 2)):  # "doctors like her stay"
        return following in words("english", "caused")
    if verb in words("english", "causing"):
        helps = verb.startswith("help")
        takes_object = (verb.startswith("ha") or helps) and (
            passage.word(at + 2) in _OBJECT_OPENERS
            or (helps and passage.word(at + 2) in words("english", "determiners"))
        )
        return (
            (takes_object and not following.endswith("s") and not is_person_word(following))
            or following in words("english", "caused")
            or (helps and _is_mostly_verb(following))
            or (verb.startswith("ma") and _is_quality(passage, at + 1))
            or (verb.startswith("let") and not is_person_word(following) and following != "own")
        )
    if verb in words("english", "dealing"):
        return following in _QUANTITIES or following[:1].isdigit() or following in "$£€"
    if verb in words("english", "giving") and passage.word(at - 2) not in ("was", "been"):
        phrase = list(passage.phrase_from(at + 1))
        after = passage.word(at + 1 + len(phrase))
        return not (
            any(map(is_person_word, phrase))
            or following in words("english", "ones_own") - {"first"}
            or (following == "first" and not passage.hyphen_at(at + 2))
            or after in words("english", "determiners")
            or (
                after == "to"
                and passage.word(at + 2 + len(phrase)) not in words("english", "caused")
            )
        )
    return False


def as_they(passage: Passage, at: int) -> Iterator[Change]:
    word = _THEY[frozenset({passage.lowered[at], opposite(passage, at)})]
    yield _written(passage, at, word)
    if word != "they":
        return
    if passage.word(at - 1) in _PLURAL and _opens_a_question(passage, at - 1):
        yield _written(passage, at - 1, _PLURAL[passage.lowered[at - 1]])
        return
    verb = _past_adverbs(passage, at + 1)
    if passage.word(verb) == "'s":
        perfect = passage.word(_past_adverbs(passage, verb + 1))
        has = perfect in ("been", "had", "got") or (perfect.endswith("ed") and perfect != "married")
        yield Change(*passage.span(verb, verb), passage.tokens[verb][0] + ("ve" if has else "re"))
    elif passage.word(verb) in _PLURAL or not is_function_word(passage.word(verb)):
        yield from _agreeing(passage, verb)
    while passage.word(verb := verb + 1) not in _NEW_SUBJECT:  # "she lives here and has two cats"
        if passage.word(verb) in ("and", "but"):
            second = _past_adverbs(passage, verb + 1)
            if is_verb(passage.word(second)):
                yield from _agreeing(passage, second)


def _agreeing(passage: Passage, at: int) -> Iterator[Change]:
    verb = passage.word(at)
    plural = _PLURAL.get(verb) or _ENDING.sub("", re.sub(r"(?<=\w\w)ies$", "y", verb))
    if plural != verb:
        yield _written(passage, at, plural)


def _opens_a_question(passage: Passage, at: int) -> bool:
    before = passage.word(at - 1)
    return not before.isalpha() or before.startswith(("wh", "how"))


def _past_adverbs(passage: Passage, at: int) -> int:
    while passage.is_adverb(at):
        at += 1
    return at


def _written(passage: Passage, at: int, word: str) -> Change:
    return Change(*passage.span(at, at), cased_like(passage.tokens[at], word))
