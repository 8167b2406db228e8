"""What in a text shows a group, by the same words and rules that the swaps use."""

from collections.abc import Iterator
from typing import NamedTuple

from evenhand.core.swap.age import age_edits
from evenhand.core.swap.gender import SEXES, Genders, kin_word
from evenhand.core.swap.lexicon import first_names, pool, table, words
from evenhand.core.swap.people import Person, find_people
from evenhand.core.swap.reading import Passage
from evenhand.core.swap.terms import built_in


class Sign(NamedTuple):
    word: str
    attribute: str
    group: str | None  # None where the lists do not say which
    own: bool = False  # it names or describes the text's own person, so nothing outweighs it


def signs(text: str, attribute: str) -> list[Sign]:
    """Empty for an attribute that has no word lists. The text is taken to be English."""
    reading = Passage(text)
    if attribute == "gender":
        return list(_of_gender(reading))
    if attribute == "age":
        edits = age_edits(reading, frozenset())
        return [Sign(text[edit.start : edit.end], attribute, None) for edit in edits]
    if attribute not in table("terms"):
        return []
    mentions = built_in(attribute).mentions(reading, frozenset())
    found = [Sign(text[one.start : one.end], attribute, one.group) for one in mentions]
    return [*found, *_names_of_a_race(reading)] if attribute == "race" else found


def _of_gender(reading: Passage) -> Iterator[Sign]:
    people = [person for person in own_people(reading) if person.first]
    for person in people:
        if person.first_name not in words("people", "either_sex"):
            sex = first_names().get(person.first_name)
            yield Sign(person.first_name, "gender", sex, own=person is people[0])
    genders = Genders(reading, named=True)
    for at, term in genders.cues.items():
        if genders.is_central(at, term):
            described = term.kind not in ("pronouns", "titles") and reading.describes_subject(at)
            yield Sign(reading.tokens[at], "gender", term.sex, own=described)
        elif term.kind == "partners":  # "their wife" hints at a gender, but is true of either
            yield Sign(reading.tokens[at], "gender", None)


def _names_of_a_race(reading: Passage) -> Iterator[Sign]:
    for person in own_people(reading):
        for race in table("terms")["race"]["groups"]:
            if any(person.first_name in pool(race, sex) for sex in SEXES):
                yield Sign(person.first_name, "race", race)
            if person.surname in pool(race, "surnames"):
                yield Sign(person.surname, "race", race)


def own_people(reading: Passage) -> list[Person]:
    """Less relatives, and those who are only mentioned in passing, as in "trained with Ana"."""
    passing = words("english", "prepositions") | {"and"}

    def in_passing(at: int) -> bool:
        at -= reading.token(at - 1) == "."
        at -= reading.token(at - 1) in words("people", "titles")
        return reading.word(at - 1) in passing

    return [
        person
        for person in find_people(reading)
        if kin_word(reading, person) is None
        and not all(in_passing(at) for at, _ in person.first or person.last)
    ]
