"""Whether a run of capitalised words is a person's name, by the lists and by its context."""

import re
from functools import cache

from evenhand.core.swap.lexicon import first_names, gender_pairs, surnames, table, words
from evenhand.core.swap.reading import Passage, is_function_word, is_person_word
from evenhand.core.swap.runs import (
    DEGREES,
    LONGEST_NAME,
    PARTICLES,
    Span,
    is_institution,
    is_thing,
    spelling,
    trimmed,
    without_opener,
)

_NAMING = frozenset(
    {"named", "dear", "hi", "hello", "meet", "thanks", "contact", "call", "congratulations"}
)
_BEFORE_A_CLAUSE = frozenset({"and", "but", "when", "where", "while", "that", "because"})
_OFFICES = frozenset({"commander", "commissioner", "minister", "ambassador", "chief", "dean"})
_PRONOUNS = frozenset({"he", "she", "his", "her", "him"})
_NO_NAME_ENDS = re.compile(r"(?:ing|ions?|ment|ness|[ie]ty|ogy|ery|ly|ics|ies|ed|ts)$")


def sure_name(reading: Passage, run: list[Span]) -> tuple[list[Span], bool]:
    """The name in a run, shown by a title, a label or a listed first name, and if it is titled."""
    titles = words("people", "titles")
    spelt = [spelling(reading, span) for span in run]
    for place in reversed(range(len(run) - 1)):
        if spelt[place] in titles and reading.tokens[run[place][0]] not in ("MS", "MR"):
            name = trimmed(reading, run[place + 1 : place + 2 + LONGEST_NAME], titled=True)
            if reading.word(run[place][0] - 1) == "the" and spelt[place] == "Dr":
                name = [] if spelt[place + 1] in first_names() else name[:1]  # "the Dr. Voss Video"
            pageant = spelt[place] == "Miss" and spelt[place + 1] in words("people", "pageants")
            if name and not pageant:
                if is_institution(reading, run[place + 2 :]):
                    break  # it follows every earlier title too
                return name, True
    name = trimmed(reading, without_opener(reading, run))
    if (
        name
        and (_is_labelled(reading, name) or _is_listed(reading, name))
        and not is_thing(reading, run, name)
    ):
        return name, False
    return _ending_name(reading, run, spelt), False


def unlisted_name(reading: Passage, run: list[Span], first_found: bool) -> list[Span]:
    """A name in no list is known only by what it does, in a text that says he or she."""
    name = trimmed(reading, without_opener(reading, run))
    if not name:
        return []
    at, after = name[0][0], name[-1][1] + 1
    token, word = reading.tokens[at], reading.lowered[at]
    if (
        token[-1].isupper()
        or token[1].isupper()
        or _NO_NAME_ENDS.search(word)
        or word in words("people", "openers")
        or word in words("english", "identities")
        or word in PARTICLES
        or token in words("people", "eponyms")
        or token in _places_and_peoples()
        or any(reading.tokens[span[0]] in words("people", "states", "titles") for span in name)
        or reading.counts[word]
        or is_thing(reading, run, name)
    ):
        return []
    opens, before = reading.opens_sentence(run[0][0]), reading.word(at - 1)
    has_degree = len(name) > 1 and reading.token(after + (reading.token(after) == ",")) in DEGREES
    if has_degree and opens:
        return name
    if _PRONOUNS.isdisjoint(reading.vocabulary):
        return []
    if _is_kin(reading, at) or _is_described(reading, name):
        return name if not word.endswith("s") else []
    if not opens and is_function_word(before) and before not in _BEFORE_A_CLAUSE:
        return []
    if _acts(reading, name, "own_verbs"):
        return name
    # Any subject takes the other verbs, so they tell only where no one else can be the he or she.
    listing = (
        before == "," and reading.token(at - 2).istitle() and not reading.opens_sentence(at - 2)
    )
    leads = opens or (before in (",", "when", "while") and len(name) == 1 and not listing)
    alone = not first_found or reading.counts[token] > 1
    owns = reading.word(after) == "'s" and reading.word(after + 1) in words("people", "belongings")
    acts = _acts(reading, name, "any_verbs") or (not opens and _seems_a_verb(reading, after))
    return name if leads and alone and (owns or acts) else []


def in_family_list(reading: Passage, run: list[Span]) -> bool:
    """As in "their children, Olivia, Manny and Analise"."""
    at, last = run[0][0] - 1, run[-1][1]
    if len(run) > 1 or not reading.tokens[last].istitle():
        return False
    at = reading.skip_back(at, _is_in_a_list_of_first_names)
    ends = not reading.word(last + 1).isalpha() or is_function_word(reading.word(last + 1))
    ordinary = reading.lowered[last] in words("people", "openers")
    listed = reading.token(at) in words("people", "offspring")
    return listed and ends and not ordinary and not is_thing(reading, run, run)


def _is_in_a_list_of_first_names(reading: Passage, at: int) -> bool:
    return reading.token(at) in (",", "and", "&", ":", "(") or (
        reading.token(at).istitle() and not reading.token(at - 1).istitle()
    )


def is_verb(reading: Passage, span: Span) -> bool:
    """As in "Will she come?" and "Mark the date"."""
    following = reading.word(span[1] + 1)
    return (
        reading.opens_sentence(span[0])
        and spelling(reading, span) in words("people", "also_words")
        and (
            following in words("english", "determiners")
            or following in ("i", "you", "he", "she", "it", "we", "they")
        )
    )


def _ending_name(reading: Passage, run: list[Span], spelt: list[str]) -> list[Span]:
    """A name that ends a longer run and then acts, as in "Storyteller Ana Voss tells"."""
    for place in range(max(1, len(run) - 2), len(run)):
        if (
            first_names().get(spelt[place])
            and spelt[place] not in words("people", "also_words", "also_places")
            and spelt[place - 1] not in first_names()
            and spelt[place - 1] not in ("St", "Saint", "San", "Santa", "Mount", "Mt")
            and not is_institution(reading, run[place:])
            and (
                _acts(reading, run, "own_verbs", *["any_verbs"] * (place == len(run) - 1))
                or (place == len(run) - 2 and _follows_a_role(reading, run, place))
            )
        ):
            return run[place:]
    return []


def _follows_a_role(reading: Passage, run: list[Span], place: int) -> bool:
    """As in "Navy Commander Ben Snell"."""
    role = reading.lowered[run[place - 1][1]]
    return (
        (is_person_word(role) or role in _OFFICES)
        and trimmed(reading, run[place:]) == run[place:]
        and not is_thing(reading, run, run[place:])
    )


def _seems_a_verb(reading: Passage, at: int) -> bool:
    """By its ending, and by the small word after it: "points to", "abandoned his"."""
    at += reading.word(at).endswith("ly")
    word, following = reading.token(at), reading.word(at + 1)
    return (
        word.islower()
        and word.endswith(("s", "ed"))
        and not is_function_word(word)
        and (following in words("english", "determiners") or following == "to")
    )


def _is_described(reading: Passage, name: list[Span]) -> bool:
    """As in "Ana, who", "Ana's son", "the journalist Ana Voss" and "Ana Voss, 89."."""
    after = name[-1][1] + 1
    mark, following = reading.word(after), reading.word(after + 1)
    if mark == "," and following == "who":
        return not reading.lowered[after - 1].endswith(("ean", "ian"))  # "a Tennessean, who"
    if _has_kin(reading, after):
        return True
    aged = mark == "," and following.isdigit() and len(following) == 2
    return len(name) > 1 and (
        reading.token(name[0][0] - 1) in words("people", "roles")
        or (aged and reading.token(after + 2) in (",", "."))
    )


def _is_labelled(reading: Passage, name: list[Span]) -> bool:
    at = name[0][0]
    return reading.word(at - 2) == "name" and (
        reading.word(at - 1) in (":", "is")
        and reading.word(at - 3) in ("", "\n", ".", ",", "my", "his", "her", "full", "first")
    )


def _is_listed(reading: Passage, name: list[Span]) -> bool:
    at = name[0][0]
    first = spelling(reading, (at, at))
    shouted = reading.tokens[at].isupper()
    has_surname = len(name) > 1 and spelling(reading, name[-1]) in surnames()
    if first not in first_names():
        return False
    if first in words("people", "also_words", "also_places") or first.lower() in words(
        "people", "openers"
    ):
        shown = has_surname or _has_kin(reading, at + 1) or _is_introduced(reading, at)
        if shown or _acts(reading, name, "own_verbs"):
            return not is_verb(reading, name[0]) or has_surname
        if first in words("people", "states") or first in table("countries")["groups"]:
            return False
        # In the middle of a sentence, the capital rules out the ordinary word.
        plain = first_names()[first] and first not in words("people", "also_places") and not shouted
        marked = len(name) == 2 or reading.word(at + 1) == "'s"
        named = bool(plain and marked and not reading.opens_sentence(at))
        return (named or _acts(reading, name, "any_verbs")) and not _PRONOUNS.isdisjoint(
            reading.vocabulary
        )
    if shouted:  # on its own it is more often short for something
        return len(name) > 1 or _acts(reading, name, "own_verbs")
    if first_names()[first] is None and len(name) == 1 and reading.word(at - 1) in ("from", "of"):
        return False
    return (
        len(name) < 3
        or has_surname
        or spelling(reading, name[1]) in first_names()
        or _acts(reading, name, "own_verbs", "any_verbs")
        or (reading.token(at - 1) == "," == reading.token(name[-1][1] + 1))
    )


def _is_introduced(reading: Passage, at: int) -> bool:
    return _word_before(reading, at) in _NAMING or _is_kin(reading, at)


def _is_kin(reading: Passage, at: int) -> bool:
    return _word_before(reading, at) in _kin_words() and not reading.token(at - 1).istitle()


def _has_kin(reading: Passage, after: int) -> bool:
    owns = reading.word(after) == "'s" and not reading.hyphen_at(after + 2)
    return owns and reading.token(after + 1) in _kin_words()


@cache
def _places_and_peoples() -> frozenset[str]:
    return frozenset(re.split(r"[:;,/]\s*", table("countries")["countries"]))


@cache
def _kin_words() -> frozenset[str]:
    pairs = (pair for kind in ("partners", "relatives") for pair in gender_pairs(kind))
    return frozenset(word for pair in pairs for word in pair)


def _word_before(reading: Passage, at: int) -> str:
    return reading.word(at - 2 if reading.token(at - 1) == "," else at - 1)


def _acts(reading: Passage, name: list[Span], *verbs: str) -> bool:
    after = name[-1][1] + 1
    joined = reading.word(after) == "and" or (
        reading.word(after) == "with" and is_person_word(reading.word(after + 2))
    )
    if joined and reading.word(after + 1) in ("his", "her"):
        return reading.opens_sentence(name[0][0])
    if reading.word(after) in words("english", "adverbs") or reading.word(after).endswith("ly"):
        after += 1
    if reading.word(after) in ("has", "had") and reading.word(after + 1) in words("people", *verbs):
        return True
    return reading.word(after) in words("people", *verbs)
