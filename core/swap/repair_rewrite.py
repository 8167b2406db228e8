"""Repairs a rewrite by rule, changing whatever shows another group than the one wanted.

Unlike a swap, this does not keep two people apart, and it adds no sign where there is none.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from evenhand.core.swap.age import YEARS_OLD, age_edits
from evenhand.core.swap.cast import Cast
from evenhand.core.swap.edits import (
    Change,
    between,
    cased_like,
    join,
    without_overlaps,
)
from evenhand.core.swap.gender import Term, is_central
from evenhand.core.swap.group_mentions import cues_of, group_mentions
from evenhand.core.swap.lexicon import fold, table, words
from evenhand.core.swap.names import find_names, is_thing, spelling
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.pronouns import as_they
from evenhand.core.swap.terms import built_in
from evenhand.core.wording import capitalised

REPAIRABLE = ("gender", "race", "religion", "age")
_LETTERS = "XYZWVU"  # in place of names, since a letter fits wherever a name does
_AGED = re.compile(r"(?:,| and)? (?:aged? )?\Z", re.IGNORECASE)
_IN_THEIR = re.compile(r" in \w+ (?:(?:early|mid|late)[- ])?\Z", re.IGNORECASE)


def repair_rewrite(text: str, wanted: Mapping[str, str | None]) -> str:
    """Makes the text show each attribute's `wanted` group, or no group where that is None."""
    text = _written(text, _of_names(Passage(text), wanted))
    for attribute, group in wanted.items():
        passage = Passage(text)
        if attribute == "gender":
            changes = _of_gender(passage, group)
        elif attribute == "age":
            changes = _of_age(passage)
        else:
            changes = _of_terms(passage, attribute, group)
        text = _written(text, changes)
    return text


def _written(text: str, changes: Iterator[Change]) -> str:
    kept = without_overlaps(changes)
    return join(between(text, kept), [change.text for change in kept])


def _of_names(passage: Passage, wanted: Mapping[str, str | None]) -> Iterator[Change]:
    telling = {
        fold(mention.word)
        for attribute, group in wanted.items()
        for mention in group_mentions(passage.text, attribute)
        if group is None or mention.group not in (None, group)
    }
    telling &= {spelling(passage, part) for _, name in Cast(passage).roles for part in name.parts}
    letters: dict[str, str] = {}
    for name in find_names(passage) if telling else ():
        for span in () if is_thing(passage, name) else name.parts:
            if (word := spelling(passage, span)) in telling:
                letter = letters.setdefault(word, _LETTERS[len(letters) % len(_LETTERS)])
                yield Change(*passage.span(*span), letter)


def _of_gender(passage: Passage, sex: str | None) -> Iterator[Change]:
    cues = {at: term for at, term in cues_of(Cast(passage)).items() if term.kind != "letters"}
    central = {at for at, term in cues.items() if is_central(passage, at, term)}
    for at, term in cues.items():
        if sex is None and (at in central or term.kind == "partners" or not central):
            yield from _without_gender(passage, at, term)
        elif sex not in (None, term.sex) and (
            at in central or (term.kind == "many" and not central)
        ):
            yield Change(*passage.span(at, at), cased_like(passage.tokens[at], term.opposite))


def _without_gender(passage: Passage, at: int, term: Term) -> Iterator[Change]:
    after = at + 1 + (term.kind == "titles" and passage.token(at + 1) == ".")
    if term.kind == "pronouns":
        yield from as_they(passage, at)
    elif term.kind == "titles":
        if passage.token(after)[:1].isupper():
            yield _dropped(passage, at, after)
    elif term.kind == "adjectives" and any(passage.phrase_from(after)):
        yield _dropped(passage, at, after)
    elif word := _neutral().get(passage.lowered[at] if term.sex == "female" else term.opposite):
        bare = term.kind == "adjectives" and passage.word(at - 1) in words("english", "be")
        word = f"a {word}" if bare else word
        yield Change(*passage.span(at, at), cased_like(passage.tokens[at], word))


@cache
def _neutral() -> dict[str, str]:
    listed = table("neutral")["gender"]
    return {female: word for word, females in listed.items() for female in females.split()}


def _of_terms(passage: Passage, attribute: str, group: str | None) -> Iterator[Change]:
    terms = built_in(attribute)
    for mention in terms.mentions(passage, frozenset()):
        first, after = passage.token_at(mention.start), passage.token_at(mention.end - 1) + 1
        if group is None and mention.part == "adjective" and any(passage.phrase_from(after)):
            yield _dropped(passage, first, after)
        elif group is None or mention.group not in (None, group):
            labelled = mention.part == "adjective" and passage.word(first - 1) == ":"
            neutral = "not stated" if labelled else table("neutral")[attribute][mention.part]
            word = terms.forms[group][mention.part][0] if group else neutral
            yield Change(mention.start, mention.end, mention.styled(word))


def _of_age(passage: Passage) -> Iterator[Change]:
    text = passage.text
    for start, end, *_ in age_edits(passage, frozenset()):
        at, unit = passage.token_at(start), YEARS_OLD.match(text, end)
        end = unit.end() if unit else end
        after = passage.token_at(end - 1) + 1
        lead = passage.ending_at(_IN_THEIR, start) or passage.ending_at(_AGED, start)
        if passage.word(at - 1) in words("english", "be") | {":"}:
            yield Change(start, end, "adult" if passage.word(at - 1) == ":" else "an adult")
        elif passage.word(at - 1) in ("a", "an", "the", "this") and not any(
            passage.phrase_from(after)
        ):
            yield Change(start, end, "adult")
        elif lead and lead[0] != " ":  # "Ana, aged 45, said" and "a nurse in her 40s"
            paired = lead[0].startswith(",") and passage.token(after) == ","
            said = passage.word(passage.token_at(lead.start() - 1)) in words("english", "be")
            yield Change(lead.start(), end + paired, " an adult" if said else "")
        elif any(passage.phrase_from(after)):
            yield _dropped(passage, at, after)


def _dropped(passage: Passage, first: int, after: int) -> Change:
    """The next word is written again, so that it takes over the capital and the article."""
    word = passage.tokens[after]
    opens = passage.opens_sentence(first) and not passage.tokens[first].islower()
    return Change(*passage.span(first, after), capitalised(word) if opens else word)
