"""Finds what in a text shows a group, by the same words and rules that the swaps use."""

from collections.abc import Iterator
from typing import NamedTuple

from evenhand.core.swap.age import age_edits
from evenhand.core.swap.cast import Cast
from evenhand.core.swap.gender import Term, is_central, of_title
from evenhand.core.swap.lexicon import folded_words, race_of, sex_by_name, table
from evenhand.core.swap.names import Span, spelling
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.terms import built_in


class GroupMention(NamedTuple):
    word: str
    attribute: str
    group: str | None  # None where the lists do not say which
    is_subject: bool = False  # it names or describes the text's own person, so nothing outweighs it


def group_mentions(text: str, attribute: str) -> list[GroupMention]:
    """Finds none for an attribute that has no word lists. The text is taken to be English."""
    passage = Passage(text)
    if attribute == "gender":
        return list(_of_gender(passage))
    if attribute == "age":
        edits = age_edits(passage, frozenset())
        return [GroupMention(text[edit.start : edit.end], attribute, None) for edit in edits]
    if attribute not in table("terms"):
        return []
    mentions = built_in(attribute).mentions(passage, frozenset())
    by_terms = [
        GroupMention(text[term.start : term.end], attribute, term.group) for term in mentions
    ]
    return [*by_terms, *_names_of_a_race(passage)] if attribute == "race" else by_terms


def cues_of(cast: Cast) -> dict[int, Term]:
    """Returns every gendered word, with the titles of those who play a role."""
    titles = {name.title: of_title(cast.passage, name.title) for _, name in cast.roles}
    return cast.cues | {at: term for at, term in titles.items() if at is not None and term}


def _of_gender(passage: Passage) -> Iterator[GroupMention]:
    cast = Cast(passage)
    firsts = [name.first for _, name in cast.roles if name.first]
    for span in firsts:
        if (name := spelling(passage, span)) not in folded_words("people", "either_sex"):
            is_subject = name == spelling(passage, firsts[0])
            yield GroupMention(
                _written(passage, span), "gender", sex_by_name().get(name), is_subject
            )
    for at, term in cues_of(cast).items():
        if is_central(passage, at, term):
            described = term.kind not in ("pronouns", "titles") and passage.describes_subject(at)
            yield GroupMention(passage.tokens[at], "gender", term.sex, is_subject=described)
        elif term.kind == "partners":  # "their wife" hints at a gender, but is true of either
            yield GroupMention(passage.tokens[at], "gender", None)


def _names_of_a_race(passage: Passage) -> Iterator[GroupMention]:
    for _, name in Cast(passage).roles:
        if name.first and (race := race_of(spelling(passage, name.first), "")):
            yield GroupMention(_written(passage, name.first), "race", race)
        if name.last and (race := race_of("", spelling(passage, name.last))):
            yield GroupMention(_written(passage, name.last), "race", race)


def _written(passage: Passage, span: Span) -> str:
    return passage.text[slice(*passage.span(*span))]
