"""Gender and names together: every person gets a fresh name of the target's gender and race."""

import re
from collections.abc import Callable, Iterator

from evenhand.core.spec.swap import NAME_SLOT
from evenhand.core.swap.edits import Edit, Target
from evenhand.core.swap.gender import OTHER_SEX, SEXES, Genders, kin_word, terms
from evenhand.core.swap.lexicon import first_names
from evenhand.core.swap.people import Person, find_people
from evenhand.core.swap.reading import Passage
from evenhand.core.swap.runs import Span

_SHORTEST_IN_ADDRESS = 4  # a shorter name turns up inside other words

Writer = Callable[[Target], str]


def person_edits(
    reading: Passage, setting: frozenset[str], keep: frozenset[str]
) -> tuple[list[Edit], list[Edit]]:
    """The edits to names, and to other words for gender. `setting` may hold gender and race."""
    people = find_people(reading) if setting else []
    people = [person for person in people if person.first_name.casefold() not in keep]
    slots = [match.span() for match in NAME_SLOT.finditer(reading.text)]
    genders = Genders(reading, named=bool(slots) or any(person.first for person in people))
    cast = _Cast(reading, genders, people, setting, has_slot=bool(slots))
    names = [Edit(*slot, cast.slot, setting) for slot in slots]
    for number, person in enumerate(people):
        names += cast.edits(person, number + bool(slots))
    return names, genders.edits(cast.main) if "gender" in setting else []


class _Cast:
    def __init__(
        self,
        reading: Passage,
        genders: Genders,
        people: list[Person],
        setting: frozenset[str],
        has_slot: bool,
    ) -> None:
        self.reading, self.genders, self.setting = reading, genders, setting
        own = [person for person in people if person.first and kin_word(reading, person) is None]
        listed = [first_names().get(person.first_name) for person in own]
        self.main = genders.main or (listed[0] if listed and not has_slot else None)
        # The pronouns outweigh the list: with no other name to go by, "Andrea … he" is a man.
        lone = own and not has_slot and self.main not in listed and None not in listed
        self.subject = own[0] if lone and len({t.sex for t in genders.cues.values()}) < 2 else None
        surnames = dict.fromkeys(person.surname for person in people)
        self.families = {surname: number for number, surname in enumerate(surnames, 1)}
        names = {*surnames, *(person.first_name for person in people)} - {""}
        self.addresses = _addresses_by_name(reading, names)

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
            if "race" in self.setting or self.reading.tokens[span[0]] in first_names():
                yield Edit(
                    *self.reading.span(*span),
                    lambda target: target.dice("initial").choice("ABCDEJLMRT") + ".",
                    frozenset(),
                )

    def _everywhere(
        self, name: str, spans: list[Span], write: Writer, shows: frozenset[str]
    ) -> Iterator[Edit]:
        reading = self.reading
        for first, last in spans:
            start, end = reading.span(first, last)
            quoted = reading.word(first - 1) in ("'", "‘") or reading.word(first - 2) in ("'", "‘")
            bare = reading.word(last + 1) == "'" and name.endswith("s") and not quoted
            ending = reading.token(last + 1) + "s" if bare else ""  # James' becomes Emily's
            style = str.upper if reading.tokens[first].isupper() else str
            yield Edit(start, end + bare, _styled(write, style, ending), shows)
        # An address would give the old name away. Of people who share a name, the first takes it.
        for at in self.addresses.pop(name, ()):
            whole = len(name) < _SHORTEST_IN_ADDRESS
            pattern = rf"(?<![a-z]){re.escape(name)}(?![a-z])" if whole else re.escape(name)
            for match in re.finditer(pattern, reading.tokens[at].split("@")[0], re.IGNORECASE):
                start = reading.starts[at] + match.start()
                yield Edit(start, start + len(match[0]), _styled(write, str.lower), shows)

    def _main_sex(self, target: Target) -> str:
        return target.groups.get("gender") or self.main or target.dice("sex").choice(SEXES)

    def _sex(self, person: Person) -> Writer:
        kin = kin_word(self.reading, person)
        if kin is None:
            sex = None if person is self.subject else first_names().get(person.first_name)
        else:
            sex = terms()[self.reading.lowered[kin]].sex
        if sex is None:
            return self._main_sex
        follows = kin is None or kin in self.genders.cues

        def sex_in(target: Target) -> str:
            changed = follows and target.groups.get("gender", self.main or sex) != (
                self.main or sex
            )
            return OTHER_SEX[sex] if changed else sex

        return sex_in


def _addresses_by_name(reading: Passage, names: set[str]) -> dict[str, list[int]]:
    """Find the e-mail addresses and links that hold each name, in one pass over them."""
    tokens: dict[str, list[int]] = {_folded(name): [] for name in names}
    lengths = set(map(len, tokens))
    for at, word in enumerate(reading.lowered):
        if "." in word[1:]:
            address = _folded(reading.tokens[at].split("@")[0])
            pieces = {address[start : start + n] for n in lengths for start in range(len(address))}
            for name in filter(tokens.__contains__, pieces):
                tokens[name].append(at)
    return {name: tokens[_folded(name)] for name in names}


def _folded(word: str) -> str:
    return word.replace("İ", "i").replace("ı", "i").casefold()  # as `re.IGNORECASE` matches


def _styled(write: Writer, style: Callable[[str], str], ending: str = "") -> Writer:
    return lambda target: style(write(target)) + ending
