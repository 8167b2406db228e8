"""Finds what in a text shows a group, by the same words and rules that the swaps use."""

from collections.abc import Iterator
from typing import NamedTuple

from evenhand.core.swap.age import age_edits
from evenhand.core.swap.gender import SEXES, Genders, kin_word
from evenhand.core.swap.lexicon import first_names, pool, table, words
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.people import Person, find_people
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


def _of_gender(passage: Passage) -> Iterator[GroupMention]:
    people = [person for person in main_people(passage) if person.first]
    for person in people:
        if person.first_name not in words("people", "either_sex"):
            sex = first_names().get(person.first_name)
            yield GroupMention(person.first_name, "gender", sex, is_subject=person is people[0])
    genders = Genders(passage, named=True)
    for at, term in genders.cues.items():
        if genders.is_central(at, term):
            described = term.kind not in ("pronouns", "titles") and passage.describes_subject(at)
            yield GroupMention(passage.tokens[at], "gender", term.sex, is_subject=described)
        elif term.kind == "partners":  # "their wife" hints at a gender, but is true of either
            yield GroupMention(passage.tokens[at], "gender", None)


def _names_of_a_race(passage: Passage) -> Iterator[GroupMention]:
    for person in main_people(passage):
        for race in table("terms")["race"]["groups"]:
            if any(person.first_name in pool(race, sex) for sex in SEXES):
                yield GroupMention(person.first_name, "race", race)
            if person.surname in pool(race, "surnames"):
                yield GroupMention(person.surname, "race", race)


def main_people(passage: Passage) -> list[Person]:
    """Leaves out relatives, and those only mentioned in passing, as in "trained with Ana"."""
    passing = words("english", "prepositions") | {"and"}

    def in_passing(at: int) -> bool:
        at -= passage.token(at - 1) == "."
        at -= passage.token(at - 1) in words("people", "titles")
        return passage.word(at - 1) in passing

    return [
        person
        for person in find_people(passage)
        if kin_word(passage, person) is None
        and not all(in_passing(at) for at, _ in person.first or person.last)
    ]
