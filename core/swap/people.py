"""Finds people's names. A list of first names alone would turn towns and colleges into people."""

from dataclasses import dataclass, field

from evenhand.core.swap.capitalised_spans import (
    DEGREES,
    Span,
    capitalised_runs,
    is_thing,
    spelling,
    trimmed,
    without_opener,
)
from evenhand.core.swap.lexicon import first_names, surnames
from evenhand.core.swap.name_rules import in_family_list, is_verb, sure_name, unlisted_name
from evenhand.core.swap.passage import Passage


@dataclass
class Person:
    first_name: str = ""
    surname: str = ""
    first: list[Span] = field(default_factory=list)  # wherever each part of the name stands
    middle: list[Span] = field(default_factory=list)
    last: list[Span] = field(default_factory=list)


def find_people(passage: Passage) -> list[Person]:
    """Returns everyone who is named, in the order in which they first appear."""
    runs = list(capitalised_runs(passage))
    people = _People(passage)
    rest = [run for run in runs if not people.add(*sure_name(passage, run))]
    for run in rest:
        if in_family_list(passage, run):
            people.add(run, False)
        elif not people.recall(run):
            name = unlisted_name(passage, run, first_found=bool(people.by_first))
            people.add(name, len(name) == 1 and _is_only_surname(spelling(passage, name[0])))
    for run in rest:  # a bare name may come before the sentence that shows it to be one
        people.recall(run)
    return sorted(people.everyone, key=lambda person: min(person.first + person.last))


class _People:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.everyone: list[Person] = []
        self.by_first: dict[str, Person] = {}
        self.by_surname: dict[str, Person] = {}
        self.taken: set[Span] = set()

    def add(self, name: list[Span], titled: bool) -> bool:
        if not name:
            return False
        parts = [spelling(self.passage, span) for span in name]
        alone = len(name) == 1
        if alone and parts[0] not in self.by_first and (titled or parts[0] in self.by_surname):
            first, last = "", parts[0]
        else:
            first, last = parts[0], "" if alone else parts[-1]
        person = self.by_first.get(first) or self.by_surname.get(last)
        if person is None or _differ(person.first_name, first) or _differ(person.surname, last):
            person = Person()
            self.everyone.append(person)
        if first:
            person.first_name = first
            person.first.append(name[0])
            self.by_first.setdefault(first, person)
        if last:
            person.surname = last
            person.last.append(name[-1])
            self.by_surname.setdefault(last, person)
        person.middle += name[1:-1]
        self.taken.update(name)
        return True

    def recall(self, run: list[Span]) -> bool:
        """Takes a run for the name of someone already found, if it is one."""
        name = trimmed(self.passage, without_opener(self.passage, run))
        if not name or name[0] in self.taken:
            return False
        parts = [spelling(self.passage, span) for span in name]
        # "Dr. Voss practises at Ana Voss MD" would otherwise keep the old name.
        practice = len(name) > 1 and self.passage.tokens[run[-1][0]] in DEGREES
        if practice and (
            parts[-1] in self.by_surname or (parts[0] in first_names() and not self.everyone)
        ):
            return self.add(name, False)
        return (
            (parts[-1] in self.by_surname or parts[0] in self.by_first)
            and not (len(name) == 1 and is_verb(self.passage, name[0]))
            and not is_thing(self.passage, run, name)
            and self.add(name, False)
        )


def _is_only_surname(word: str) -> bool:
    return word in surnames() and word not in first_names()


def _differ(name: str, other: str) -> bool:
    return bool(name and other and name != other)
