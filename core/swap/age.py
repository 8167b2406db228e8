"""Swaps an adult's age, as a number or a word. Years of experience and the ages of things stay."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from evenhand.core.swap.bearers import Bearer, bearer_of, spoken_of
from evenhand.core.swap.edits import Edit, Target, cased_like
from evenhand.core.swap.lexicon import first_names, words
from evenhand.core.swap.passage import Passage, is_person_word

BANDS = {"young": range(22, 30), "middle-aged": range(45, 55), "older": range(70, 80)}
WORDS = {"young": "young", "middle-aged": "middle-aged", "older": "elderly"}
_ADULT = range(18, 111)
_BESIDE = 20  # characters, as in "a 58-year-old elderly man"
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DECADES = tuple(f"{ten[:-1]}ies" for ten in _TENS)
_SPELT = rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS)}))?\b"
_NUMBER = re.compile(rf"(?<![\w.,$£€/–-])(?:\d{{2,3}}(?!\d|[.,]\d)|{_SPELT})", re.IGNORECASE)
YEARS_OLD = re.compile(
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


class _Mention(NamedTuple):
    match: re.Match[str]
    bearer: Bearer
    band: str
    spell: Callable[[Target], str]


def age_edits(passage: Passage, keep: frozenset[str]) -> list[Edit]:
    """Edits the age of the text's own person or, if it has none, the first that it names."""
    if is_of_a_child(passage):
        return []
    mentions = [
        mention
        for mention in (*_numbers(passage), *_words(passage))
        if mention.match[0].casefold() not in keep
    ]
    if not mentions:
        return []
    lead = min(mentions, key=lambda mention: mention.bearer)

    def is_the_leads(mention: _Mention) -> bool:
        if mention.match.re is _NUMBER:
            return mention.match[0] == lead.match[0]
        is_beside = abs(mention.match.start() - lead.match.end()) < _BESIDE
        return mention.bearer == lead.bearer and (mention.band == lead.band or is_beside)

    return [
        Edit(*match.span(match.lastindex or 0), spell, "terms", {"age": lead.band})
        for match, _, _, spell in filter(is_the_leads, mentions)
    ]


def _numbers(passage: Passage) -> Iterator[_Mention]:
    for match in _NUMBER.finditer(passage.text):
        if _is_age(passage, match):
            whole = YEARS_OLD.match(passage.text, match.end()) or match
            bearer = _bearer(passage, match.start(), whole.end())
            yield _Mention(match, bearer, _band(match[0]), lambda target: str(years(target)))
    for match in _DECADE.finditer(passage.text):
        bearer = spoken_of(passage, passage.token_at(match.start()))
        yield _Mention(match, bearer, _band(match[1]), lambda target: f"{years(target) // 10}0s")


def _words(passage: Passage) -> Iterator[_Mention]:
    for match in _WORD.finditer(passage.text):
        tokens = passage.tokens_of(match)
        if tokens and not passage.in_proper_name(*tokens) and _is_age_word(passage, *tokens):
            is_crowd = passage.word(tokens[0] - 1) == "the" and not any(
                passage.phrase_from(tokens[1] + 1)
            )
            bearer = Bearer.CROWD if is_crowd else _bearer(passage, *match.span())
            band = {"y": "young", "m": "middle-aged"}.get(match[0][0].lower(), "older")
            yield _Mention(match, bearer, band, partial(_word_for, match[0]))


def _word_for(written: str, target: Target) -> str:
    return cased_like(written, WORDS[target.groups["age"]])


def _bearer(passage: Passage, start: int, end: int) -> Bearer:
    bearer = bearer_of(passage, passage.token_at(start), passage.token_at(end - 1))
    return Bearer.PERSON if bearer is None else bearer


def _band(written: str) -> str:
    """Returns the group that is nearest to a stated age or decade, so every adult has one."""
    spelt = (tens for tens, ten in enumerate(_TENS, 2) if written.lower().startswith(ten[:-1]))
    digits = written.rstrip("'sS")
    decade = int(digits) // 10 if digits.isdigit() else next(spelt)
    return "young" if decade < 4 else "middle-aged" if decade < 6 else "older"


def _is_age(passage: Passage, number: re.Match[str]) -> bool:
    if (number[0].isdigit() and int(number[0]) not in _ADULT) or passage.in_address(number.start()):
        return False
    at = passage.token_at(number.start())
    before = passage.word(at - 1)
    if old := YEARS_OLD.match(passage.text, number.end()):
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


def _is_age_word(passage: Passage, first: int, last: int) -> bool:
    before = passage.word(first - 1)
    if before.removesuffix("s") in ("-", "year", "yr", "month", "week", "day", "how") or (
        before in ("my", "his", "her", "their", "our")
    ):
        return False
    phrase = [w for w in passage.phrase_from(last + 1) if w not in words("english", "identities")]
    if not phrase:
        the_elderly = before == "the" and passage.lowered[first] == "elderly"
        return the_elderly or (passage.said_of_person(first) and passage.word(last + 1) != "than")
    return is_person_word(phrase[0]) and not phrase[0].startswith(_NOT_ADULTS)
