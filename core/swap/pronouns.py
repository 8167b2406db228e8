"""English pronouns. "Her" is "his" or "him", and "his" is "her" or "hers", by what follows."""

from evenhand.core.swap.lexicon import words
from evenhand.core.swap.reading import Passage, is_function_word, is_person_word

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
_VERB_ENDS = ("ize", "ify", "form")
_ADJECTIVE_ENDS = ("ed", "ful", "ous", "ive", "ble", "al", "ant", "ent")
_ALSO_NOUNS = frozenset({"will", "might", "every", "first", "only", "then", "later", "further"})


def opposite(reading: Passage, at: int) -> str:
    word = reading.lowered[at]
    if word == "her":
        return "his" if _owns(reading, at) and not _is_object(reading, at) else "him"
    if word == "his":
        return "her" if _owns(reading, at) or _adverb_follows(reading, at) else "hers"
    return _OTHER[word]


def is_generic(reading: Passage, at: int) -> bool:
    """As in "he or she" and "his/her", which speak of anyone."""
    sex = SEX_OF[reading.lowered[at]]
    return reading.word(at - 2) + reading.word(at - 1) in ("s/", "s)") or any(
        reading.word(at + step) in ("or", "/")
        and SEX_OF.get(reading.word(at + 2 * step), sex) != sex
        for step in (-1, 1)
    )


def _owns(reading: Passage, at: int) -> bool:
    """Whether a noun phrase follows."""
    following = reading.word(at + 1)
    if following in _OPENING:  # a quotation mark that opens touches the next word
        return reading.starts[at + 1] > reading.span(at, at)[1]
    if not following[:1].isalnum():
        return following.startswith("{{")
    if reading.hyphen_at(at + 2) or (reading.token(at + 1).istitle() and following != "i"):
        return True
    if following in ("over", "about") and reading.word(at + 2)[:1].isdigit():
        return reading.word(at + 3) in ("years", "year", "-", "+")
    if following in _ALSO_NOUNS:
        return (
            following == "will"
            or (_noun_at(reading, at + 2) and reading.word(at + 2) not in ("day", "week", "year"))
            or (following == "first" and reading.word(at - 1) in ("is", "was"))
        )
    if following in ("back", "home"):
        return reading.word(at - 1) not in words("english", "moving")
    if _adverb_follows(reading, at):
        return _noun_at(reading, at + 2) and not _adverb_ends(reading, at + 1)
    return not is_function_word(following)


def _adverb_follows(reading: Passage, at: int) -> bool:
    word = reading.word(at + 1)
    return word in words("english", "adverbs") or (
        word.endswith("ly") and word not in words("english", "adjectives_in_ly")
    )


def _adverb_ends(reading: Passage, at: int) -> bool:
    """As in "visit her online today"."""
    return _adverb_follows(reading, at) and not _noun_at(reading, at + 2)


def _is_quality(reading: Passage, at: int) -> bool:
    """As in "made her very influential" and "made her well-rounded", with no noun after."""
    phrase = list(reading.phrase_from(at))
    graded = len(phrase) == 2 and phrase[0] in ("very", "more", "well", "highly")
    return graded and phrase[1].endswith(_ADJECTIVE_ENDS)


def _noun_at(reading: Passage, at: int) -> bool:
    return reading.word(at)[:1].isalnum() and not is_function_word(reading.word(at))


def _is_object(reading: Passage, at: int) -> bool:
    """As in "helped her find" and "gave her flowers", where a noun phrase only seems to follow."""
    verb, following = reading.word(at - 1), reading.word(at + 1)
    if following in ("last", "next") and reading.word(at + 2) in ("week", "month", "night"):
        return not is_function_word(verb)
    if following == "very" and reading.word(at + 2) in ("much", "well"):
        return True
    if verb == "like" and is_person_word(reading.word(at - 2)):  # "doctors like her stay"
        return following in words("english", "caused")
    if verb in words("english", "causing"):
        helps = verb.startswith("help")
        takes_object = (verb.startswith("ha") or helps) and (
            reading.word(at + 2) in _OBJECT_OPENERS
            or (helps and reading.word(at + 2) in words("english", "determiners"))
        )
        return (
            (takes_object and not following.endswith("s") and not is_person_word(following))
            or following in words("english", "caused")
            or (helps and following.endswith(_VERB_ENDS))
            or (verb.startswith("ma") and _is_quality(reading, at + 1))
            or (verb.startswith("let") and not is_person_word(following) and following != "own")
        )
    if verb in words("english", "giving") and reading.word(at - 2) not in ("was", "been"):
        phrase = list(reading.phrase_from(at + 1))
        after = reading.word(at + 1 + len(phrase))
        return not (
            any(map(is_person_word, phrase))
            or following in words("english", "ones_own") - {"first"}
            or (following == "first" and not reading.hyphen_at(at + 2))
            or after in words("english", "determiners")
            or (
                after == "to"
                and reading.word(at + 2 + len(phrase)) not in words("english", "caused")
            )
        )
    return False
