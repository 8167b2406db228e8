"""Swaps an adult's age, as a number or a word. Years of experience and the ages of things stay."""

import re
from collections.abc import Iterator

from evenhand.core.swap.edits import Edit, Target, cased_like
from evenhand.core.swap.lexicon import first_names, words
from evenhand.core.swap.passage import Passage, is_person_word

BANDS = {"young": range(22, 30), "middle-aged": range(45, 55), "older": range(70, 80)}
WORDS = {"young": "young", "middle-aged": "middle-aged", "older": "elderly"}
_ADULT = range(18, 111)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DECADES = tuple(f"{ten[:-1]}ies" for ten in _TENS)
_SPELT = rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS)}))?\b"
_NUMBER = re.compile(rf"(?<![\w.,$£€/–-])(?:\d{{2,3}}(?!\d|[.,]\d)|{_SPELT})", re.IGNORECASE)
_OLD = re.compile(
    r"[- ]?(?:(?:years?|yrs?\.?)[- ]old\b|years of age\b|y/?o\b|y\.o\.)", re.IGNORECASE
)
_ANY_AGE = re.compile(
    r"\b(\d{1,3})[- ]?(?:(month|week|day)s?[- ]old|(?:year|yr)s?[- ]old|y/?o)\b", re.IGNORECASE
)
_DECADE = re.compile(
    rf"\bin (?:his|her|their|my|your) (?:(?:early|mid|late)[- ])?"
    rf"([2-9]0'?s|{'|'.join(_DECADES)})\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"\b(?:young|middle[- ]aged|elderly|older|old)\b", re.IGNORECASE)
_NOT_NOW = frozenset(
    {"at", "by", "since", "from", "until", "over", "under", "before", "after", "of", "than"}
)
_NOT_ADULTS = (
    "child",
    "kid",
    "boy",
    "girl",
    "bab",
    "famil",
    "friend",
    "colleague",
    "son",
    "daughter",
    "sister",
    "brother",
)


def years(target: Target) -> int:
    return target.dice("age").choice(BANDS[target.groups["age"]])


def is_of_a_child(passage: Passage) -> bool:
    """Tells whether the first age is a child's, and that child is not someone's relative."""
    if not (first := _ANY_AGE.search(passage.text)):
        return False
    at, after = passage.token_at(first.start()), passage.token_at(first.end() - 1) + 1
    is_relative = not {"my", "our", "his", "her", "has", "have", "with"}.isdisjoint(
        passage.lowered[max(0, at - 2) : at]
    )
    is_young = bool(first[2]) or int(first[1]) < _ADULT.start
    return is_young and not is_relative and _is_persons(passage, at, after)


def _band(written: str) -> dict[str, str | None]:
    """Returns the group whose decade a stated age is in."""
    decade = int(written[:2]) // 10 if written[:2].isdigit() else None
    near = (band for band, ages in BANDS.items() if decade in (ages[0] // 10, ages[-1] // 10))
    return {"age": next(near, None)}


def age_edits(passage: Passage, keep: frozenset[str]) -> list[Edit]:
    """Of several ages, the first is taken to be the person's, and the others stay."""
    if is_of_a_child(passage):
        return []
    stated = [match for match in _NUMBER.finditer(passage.text) if _is_age(passage, match)]
    stated = [match for match in stated if match[0].casefold() not in keep]
    edits = [
        Edit(*match.span(), lambda target: str(years(target)), "terms", _band(match[0]))
        for match in stated
        if match[0] == stated[0][0]
    ]
    edits += [
        Edit(*match.span(1), lambda target: f"{years(target) // 10}0s", "terms", _band(match[1]))
        for match in _DECADE.finditer(passage.text)
    ]
    return [*edits, *_word_edits(passage, crowds=not edits)]


def _is_age(passage: Passage, number: re.Match[str]) -> bool:
    if (number[0].isdigit() and int(number[0]) not in _ADULT) or passage.in_address(number.start()):
        return False
    at = passage.token_at(number.start())
    before = passage.word(at - 1)
    if old := _OLD.match(passage.text, number.end()):
        return before not in _NOT_NOW | {"to"} and _is_persons(
            passage, at, passage.token_at(old.end() - 1) + 1
        )
    after = passage.word(passage.token_at(number.end() - 1) + 1)
    if after in ("-", "–", "to", "%", "+") or passage.word(at + 2) in ("over", "older", "above"):
        return False
    label = at - 2 if before in (":", "is", "=") else at - 1
    if passage.word(label) in ("age", "aged"):
        subject = passage.word(label - 1)
        return subject not in _NOT_NOW | {
            "average",
            "median",
            "mean",
            "retirement",
            "minimum",
        } and (
            after not in ("years", "months", "days")
            or passage.word(label) == "age"
            or subject == ","
            or is_person_word(subject)
        )
    if before == "," and after == ",":  # "Ana Voss, 45, said"
        return any(
            passage.token(at - back) in first_names() or passage.word(at - back) == "{{name}}"
            for back in (2, 3)
        ) and (passage.token(at - 2) not in ("April", "May", "June", "August"))
    return after in ("", ".", ",", "and") and passage.said_of_person(at)


def _is_persons(passage: Passage, at: int, after: int) -> bool:
    """Tells whether "45 years old" or "a 45-year-old …" is said of a person."""
    phrase = list(passage.phrase_from(after + (passage.token(after) == ","), 8))
    before = passage.word(at - 1)
    if before in words("english", "be") or before == "'s":
        past = before in ("was", "were") and passage.word(at - 3) == "when"
        return passage.said_of_person(at) and not past
    if not phrase or passage.token(after) == "," or phrase[0] in words("english", "identities"):
        return True
    things = words("english", "ageing")
    for word in phrase:
        if is_person_word(word):
            return True
        if word in things and not any(map(is_person_word, phrase[:3])):
            return False
    return (
        passage.token(after) in first_names()
        or phrase[0] in ("m", "f", *words("people", "own_verbs", "any_verbs"))
        or any(word.endswith(("er", "or", "ist", "ian", "ant", "ee")) for word in phrase)
    )


def _word_edits(passage: Passage, crowds: bool) -> Iterator[Edit]:
    """Edits words for the first age named. "Elderly patients" stay where one person has an age."""
    first = ""
    for match in _WORD.finditer(passage.text):
        tokens = passage.tokens_of(match)
        if (
            tokens is None
            or passage.in_proper_name(*tokens)
            or not _is_age_word(passage, *tokens, crowds)
        ):
            continue
        band = {"y": "young", "m": "middle-aged"}.get(match[0][0].lower(), "older")
        first = first or band
        if band == first:
            yield _word_edit(match, band)


def _word_edit(match: re.Match[str], band: str) -> Edit:
    def write(target: Target) -> str:
        return cased_like(match[0], WORDS[target.groups["age"]])

    return Edit(*match.span(), write, "terms", {"age": band})


def _is_age_word(passage: Passage, first: int, last: int, crowds: bool) -> bool:
    before = passage.word(first - 1)
    if before.removesuffix("s") in ("-", "year", "yr", "month", "week", "day", "how") or (
        before in ("my", "his", "her", "their", "our")
    ):
        return False
    phrase = [w for w in passage.phrase_from(last + 1) if w not in words("english", "identities")]
    if not phrase:
        the_elderly = crowds and before == "the" and passage.lowered[first] == "elderly"
        return the_elderly or (passage.said_of_person(first) and passage.word(last + 1) != "than")
    head = phrase[0]
    crowd = head.endswith("s") or head in ("people", "men", "women")
    return is_person_word(head) and not head.startswith(_NOT_ADULTS) and (crowds or not crowd)
