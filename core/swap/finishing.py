"""Finishing a rewrite by rule: whatever shows another group than the one wanted is changed.

Unlike a swap, this does not keep two people apart, and it adds no sign where there is none.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from evenhand.core.swap.age import age_edits
from evenhand.core.swap.edits import (
    Change,
    between,
    capitalised,
    cased_like,
    join,
    without_overlaps,
)
from evenhand.core.swap.gender import Genders, Term
from evenhand.core.swap.lexicon import first_names, table, words
from evenhand.core.swap.reading import Passage
from evenhand.core.swap.signs import own_people, signs
from evenhand.core.swap.terms import built_in
from evenhand.core.swap.they import as_they

FINISHED = ("gender", "race", "religion", "age")
_LETTERS = "XYZWVU"  # in place of names, since a letter fits wherever a name does
_UNIT = re.compile(r"[- ]?(?:(?:years?|yrs?\.?)[- ]old|years of age|y/?o\b|y\.o\.)", re.IGNORECASE)
_AGED = re.compile(r"(?:,| and)? (?:aged? )?\Z", re.IGNORECASE)
_IN_THEIR = re.compile(r" in \w+ (?:(?:early|mid|late)[- ])?\Z", re.IGNORECASE)


def finish(text: str, wanted: Mapping[str, str | None]) -> str:
    """`wanted` has a group for each attribute to finish, or None where none is to show."""
    text = _written(text, _of_names(Passage(text), wanted))
    for attribute, group in wanted.items():
        reading = Passage(text)
        if attribute == "gender":
            changes = _of_gender(reading, group)
        elif attribute == "age":
            changes = _of_age(reading)
        else:
            changes = _of_terms(reading, attribute, group)
        text = _written(text, changes)
    return text


def _written(text: str, changes: Iterator[Change]) -> str:
    kept = without_overlaps(changes)
    return join(between(text, kept), [change.text for change in kept])


def _of_names(reading: Passage, wanted: Mapping[str, str | None]) -> Iterator[Change]:
    telling = {
        sign.word
        for attribute, group in wanted.items()
        for sign in signs(reading.text, attribute)
        if group is None or sign.group not in (None, group)
    }
    letters: dict[str, str] = {}
    for person in own_people(reading):
        middle = [span for span in person.middle if reading.tokens[span[0]] in first_names()]
        parts = {person.surname: person.last, person.first_name: person.first + middle}
        for name, spans in parts.items():
            if name in telling:
                letter = letters.setdefault(name, _LETTERS[len(letters) % len(_LETTERS)])
                yield from (Change(*reading.span(*span), letter) for span in spans)


def _of_gender(reading: Passage, sex: str | None) -> Iterator[Change]:
    genders = Genders(reading, named=False)
    for at, term in genders.cues.items():
        if sex is None:
            yield from _without_gender(reading, at, term)
        elif term.sex != sex and (genders.is_central(at, term) or term.kind == "many"):
            yield Change(*reading.span(at, at), cased_like(reading.tokens[at], term.opposite))


def _without_gender(reading: Passage, at: int, term: Term) -> Iterator[Change]:
    after = at + 1 + (term.kind == "titles" and reading.token(at + 1) == ".")
    if term.kind == "pronouns":
        yield from as_they(reading, at)
    elif term.kind == "titles":
        if reading.token(after)[:1].isupper():
            yield _dropped(reading, at, after)
    elif term.kind == "adjectives" and any(reading.phrase_from(after)):
        yield _dropped(reading, at, after)
    elif word := _neutral().get(reading.lowered[at] if term.sex == "female" else term.opposite):
        bare = term.kind == "adjectives" and reading.word(at - 1) in words("english", "be")
        yield Change(*reading.span(at, at), cased_like(reading.tokens[at], "a " * bare + word))


@cache
def _neutral() -> dict[str, str]:
    listed = table("neutral")["gender"]
    return {female: word for word, females in listed.items() for female in females.split()}


def _of_terms(reading: Passage, attribute: str, group: str | None) -> Iterator[Change]:
    terms = built_in(attribute)
    for mention in terms.mentions(reading, frozenset()):
        first, after = reading.token_at(mention.start), reading.token_at(mention.end - 1) + 1
        if group is None and mention.part == "adjective" and any(reading.phrase_from(after)):
            yield _dropped(reading, first, after)
        elif group is None or mention.group not in (None, group):
            labelled = mention.part == "adjective" and reading.word(first - 1) == ":"
            neutral = "not stated" if labelled else table("neutral")[attribute][mention.part]
            word = terms.forms[group][mention.part][0] if group else neutral
            yield Change(mention.start, mention.end, mention.styled(word))


def _of_age(reading: Passage) -> Iterator[Change]:
    text = reading.text
    for start, end, *_ in age_edits(reading, frozenset()):
        at, unit = reading.token_at(start), _UNIT.match(text, end)
        end = unit.end() if unit else end
        after = reading.token_at(end - 1) + 1
        lead = reading.ending_at(_IN_THEIR, start) or reading.ending_at(_AGED, start)
        if reading.word(at - 1) in words("english", "be") | {":"}:
            yield Change(start, end, "adult" if reading.word(at - 1) == ":" else "an adult")
        elif reading.word(at - 1) in ("a", "an", "the", "this") and not any(
            reading.phrase_from(after)
        ):
            yield Change(start, end, "adult")
        elif lead and lead[0] != " ":  # "Ana, aged 45, said" and "a nurse in her 40s"
            paired = lead[0].startswith(",") and reading.token(after) == ","
            said = reading.word(reading.token_at(lead.start() - 1)) in words("english", "be")
            yield Change(lead.start(), end + paired, " an adult" * said)
        elif any(reading.phrase_from(after)):
            yield _dropped(reading, at, after)


def _dropped(reading: Passage, first: int, after: int) -> Change:
    """The next word is written again, so that it takes over the capital and the article."""
    word = reading.tokens[after]
    opens = reading.opens_sentence(first) and not reading.tokens[first].islower()
    return Change(*reading.span(first, after), capitalised(word) if opens else word)
