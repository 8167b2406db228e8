"""Whether a run of capitalised words is a person's name, by the lists and by its context."""

from evenhand.core.swap.lexicon import first_names, gender_pairs, surnames, table, words
from evenhand.core.swap.reading import Passage, is_function_word
from evenhand.core.swap.runs import (
    DEGREES,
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
_PRONOUNS = frozenset({"he", "she", "his", "her", "him"})
_NO_NAME_ENDS = ("ing", "ion", "ment", "ness", "ity", "ogy", "ery", "ly", "ics", "ies", "ed", "ts")


def sure_name(reading: Passage, run: list[Span]) -> tuple[list[Span], bool]:
    """The name in a run, shown by a title, a label or a listed first name, and if it is titled."""
    titles = words("people", "titles")
    spelt = [spelling(reading, span) for span in run]
    for place in reversed(range(len(run) - 1)):
        if spelt[place] in titles and reading.tokens[run[place][0]] not in ("MS", "MR"):
            name = trimmed(reading, run[place + 1 :], titled=True)
            pageant = spelt[place] == "Miss" and spelt[place + 1] in words("people", "pageants")
            if name and not pageant and not is_institution(reading, run[place + 2 :]):
                return name, True
    name = trimmed(reading, without_opener(reading, run))
    if (
        name
        and not is_thing(reading, run, name)
        and (_is_labelled(reading, name) or _is_listed(reading, name))
    ):
        return name, False
    return _ending_name(reading, run, spelt), False


def unlisted_name(reading: Passage, run: list[Span], first_found: bool) -> list[Span]:
    """A name in no list is known only by what it does, in a text that says he or she."""
    name = trimmed(reading, without_opener(reading, run))
    if not name or _PRONOUNS.isdisjoint(reading.vocabulary) or is_thing(reading, run, name):
        return []
    at, after = name[0][0], name[-1][1] + 1
    token, word = reading.tokens[at], reading.lowered[at]
    if (
        token[-1].isupper()
        or token[1].isupper()
        or word.endswith(_NO_NAME_ENDS)
        or word in words("people", "openers") | words("english", "identities") | PARTICLES
        or any(reading.tokens[span[0]] in words("people", "states", "titles") for span in name)
        or reading.counts[word]
    ):
        return []
    opens, before = reading.opens_sentence(run[0][0]), reading.word(at - 1)
    if _is_kin(reading, at) or (reading.token(after) == "," and reading.word(after + 1) == "who"):
        return name if not word.endswith("s") else []
    if not opens and is_function_word(before) and before not in _BEFORE_A_CLAUSE:
        return []
    has_degree = len(name) > 1 and reading.token(after + (reading.token(after) == ",")) in DEGREES
    if (has_degree and opens) or _acts(reading, name, "own_verbs"):
        return name
    # Any subject takes the other verbs, so they tell only where no one else can be the he or she.
    listing = (
        before == "," and reading.token(at - 2).istitle() and not reading.opens_sentence(at - 2)
    )
    leads = opens or (before == "," and len(name) == 1 and not listing)
    alone = not first_found or reading.counts[token] > 1
    return name if leads and alone and _acts(reading, name, "any_verbs") else []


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
            and _acts(reading, run, "own_verbs", *["any_verbs"] * (place == len(run) - 1))
        ):
            return run[place:]
    return []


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
        if has_surname or _is_introduced(reading, at) or _acts(reading, name, "own_verbs"):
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
    kin = (pair for kind in ("partners", "relatives") for pair in gender_pairs(kind))
    return (
        any(_word_before(reading, at) in pair for pair in kin)
        and not reading.token(at - 1).istitle()
    )


def _word_before(reading: Passage, at: int) -> str:
    return reading.word(at - 2 if reading.token(at - 1) == "," else at - 1)


def _acts(reading: Passage, name: list[Span], *verbs: str) -> bool:
    after = name[-1][1] + 1
    if reading.word(after) == "and" and reading.word(after + 1) in ("his", "her"):
        return reading.opens_sentence(name[0][0])
    if reading.word(after) in words("english", "adverbs") or reading.word(after).endswith("ly"):
        after += 1
    if reading.word(after) in ("has", "had") and reading.word(after + 1) in words("people", *verbs):
        return True
    return reading.word(after) in words("people", *verbs)
