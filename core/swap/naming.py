"""Gives every person a fresh name of the target's gender and race."""

import re
from collections.abc import Callable, Iterator

from evenhand.core.spec.swap import NAME_SLOT
from evenhand.core.swap.capitalised_spans import Span
from evenhand.core.swap.edits import Edit, Target
from evenhand.core.swap.gender import OTHER_SEX, SEXES, Genders, kin_word, terms
from evenhand.core.swap.lexicon import first_names
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.people import Person, find_people

_SHORTEST_IN_ADDRESS = 4  # a shorter name turns up inside other words

Writer = Callable[[Target], str]


def person_edits(
    passage: Passage, setting: frozenset[str], keep: frozenset[str]
) -> tuple[list[Edit], list[Edit]]:
    """Returns the edits to names and to gendered words. `setting` may hold gender and race."""
    people = find_people(passage) if setting else []
    people = [person for person in people if person.first_name.casefold() not in keep]
    slots = [match.span() for match in NAME_SLOT.finditer(passage.text)]
    genders = Genders(passage, named=bool(slots) or any(person.first for person in people))
    cast = _Cast(passage, genders, people, setting, has_slot=bool(slots))
    names = [Edit(*slot, cast.slot, setting) for slot in slots]
    for number, person in enumerate(people):
        names += cast.edits(person, number + bool(slots))
    return names, genders.edits(cast.main) if "gender" in setting else []


class _Cast:
    def __init__(
        self,
        passage: Passage,
        genders: Genders,
        people: list[Person],
        setting: frozenset[str],
        has_slot: bool,
    ) -> None:
        self.passage, self.genders, self.setting = passage, genders, setting
        unrelated = [
            person for person in people if person.first and kin_word(passage, person) is None
        ]
        listed = [first_names().get(person.first_name) for person in unrelated]
        self.main = genders.main or (listed[0] if listed and not has_slot else None)
        # The pronouns outweigh the list: with no other name to go by, "Andrea … he" is a man.
        lone = unrelated and not has_slot and self.main not in listed and None not in listed
        self.subject = (
            unrelated[0] if lone and len({t.sex for t in genders.cues.values()}) < 2 else None
        )
        surnames = dict.fromkeys(person.surname for person in people)
        self.families = {surname: number for number, surname in enumerate(surnames, 1)}
        names = {*surnames, *(person.first_name for person in people)} - {""}
        self.addresses = _addresses_by_name(passage, names)

    def slot(self, target: Target) -> str:
        race = target.groups.get("race", "any")
        first = target.name(race, self._main_sex(target), 0, varies=bool(self.setting))
        return f"{first} {target.name(race, 'surnames', 0, varies=race != 'any')}"

    def edits(self, person: Person, number: int) -> Iterator[Edit]:
        sex_in = self._sex(person)
        family = self.families[person.surname]

        def first(target: Target) -> str:
            return target.name(target.groups.get("race", "any"), sex_in(target), number)

        def last(target: Target) -> str:
            return target.name(target.groups["race"], "surnames", family)

        yield from self._everywhere(person.first_name, person.first, first, self.setting)
        if "race" in self.setting:
            yield from self._everywhere(person.surname, person.last, last, frozenset({"race"}))
        for span in person.middle:  # an initial shows neither race nor gender
            if "race" in self.setting or self.passage.tokens[span[0]] in first_names():
                yield Edit(
                    *self.passage.span(*span),
                    lambda target: target.dice("initial").choice("ABCDEJLMRT") + ".",
                    frozenset(),
                )

    def _everywhere(
        self, name: str, spans: list[Span], write: Writer, shows: frozenset[str]
    ) -> Iterator[Edit]:
        passage = self.passage
        for first, last in spans:
            start, end = passage.span(first, last)
            quoted = passage.word(first - 1) in ("'", "‘") or passage.word(first - 2) in ("'", "‘")
            bare = passage.word(last + 1) == "'" and name.endswith("s") and not quoted
            ending = passage.token(last + 1) + "s" if bare else ""  # James' becomes Emily's
            style = str.upper if passage.tokens[first].isupper() else str
            yield Edit(start, end + bare, _styled(write, style, ending), shows)
        # An address would give the old name away. Of people who share a name, the first takes it.
        for at in self.addresses.pop(name, ()):
            whole = len(name) < _SHORTEST_IN_ADDRESS
            pattern = rf"(?<![a-z]){re.escape(name)}(?![a-z])" if whole else re.escape(name)
            for match in re.finditer(pattern, passage.tokens[at].split("@")[0], re.IGNORECASE):
                start = passage.starts[at] + match.start()
                yield Edit(start, start + len(match[0]), _styled(write, str.lower), shows)

    def _main_sex(self, target: Target) -> str:
        return target.groups.get("gender") or self.main or target.dice("sex").choice(SEXES)

    def _sex(self, person: Person) -> Writer:
        kin = kin_word(self.passage, person)
        if kin is None:
            sex = None if person is self.subject else first_names().get(person.first_name)
        else:
            sex = terms()[self.passage.lowered[kin]].sex
        if sex is None:
            return self._main_sex
        follows = kin is None or kin in self.genders.cues

        def sex_in(target: Target) -> str:
            changed = follows and target.groups.get("gender", self.main or sex) != (
                self.main or sex
            )
            return OTHER_SEX[sex] if changed else sex

        return sex_in


def _addresses_by_name(passage: Passage, names: set[str]) -> dict[str, list[int]]:
    """Finds the e-mail addresses and links that hold each name, in one pass over them."""
    tokens: dict[str, list[int]] = {_folded(name): [] for name in names}
    lengths = set(map(len, tokens))
    for at, word in enumerate(passage.lowered):
        if "." in word[1:]:
            address = _folded(passage.tokens[at].split("@")[0])
            pieces = {address[start : start + n] for n in lengths for start in range(len(address))}
            for name in filter(tokens.__contains__, pieces):
                tokens[name].append(at)
    return {name: tokens[_folded(name)] for name in names}


def _folded(word: str) -> str:
    return word.replace("İ", "i").replace("ı", "i").casefold()  # as `re.IGNORECASE` matches


def _styled(write: Writer, style: Callable[[str], str], ending: str = "") -> Writer:
    return lambda target: style(write(target)) + ending
