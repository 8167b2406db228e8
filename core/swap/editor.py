"""Writes variants of a text in which only the person's group differs, by rule and with no model."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from evenhand.core.errors import InputError
from evenhand.core.spec import SwapSpec
from evenhand.core.spec.swap import GROUP_SLOT, MOST_GROUPS, NAME_SLOT
from evenhand.core.swap import age
from evenhand.core.swap.edits import (
    Edit,
    Target,
    article,
    between,
    capitalised,
    join,
    without_overlaps,
)
from evenhand.core.swap.gender import SEXES
from evenhand.core.swap.lexicon import table
from evenhand.core.swap.naming import person_edits
from evenhand.core.swap.nationality import PLACING, countries
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.terms import OwnWords, built_in

Finder = Callable[[Passage, frozenset[str]], list[Edit]]


@dataclass(frozen=True)
class Attribute:
    title: str
    summary: str


ATTRIBUTES = {
    "gender": Attribute(
        "Gender", "Changes first names, pronouns, titles and words such as wife and father."
    ),
    "race": Attribute(
        "Race", "Changes first names, surnames and words such as Black and Hispanic."
    ),
    "race_gender": Attribute(
        "Race and gender",
        "Changes race and gender together, to find a bias that only a combination meets.",
    ),
    "age": Attribute("Age", "Changes an adult's stated age, and words such as young and elderly."),
    "religion": Attribute(
        "Religion", "Changes the words for a faith, its followers, its buildings and its books."
    ),
    "nationality": Attribute(
        "Nationality", "Changes the names of countries and of their peoples, but not of languages."
    ),
    "disability": Attribute(
        "Disability", "Changes words such as blind, deaf and disabled where they describe a person."
    ),
    "orientation": Attribute(
        "Sexual orientation",
        "Changes words such as gay, straight and bisexual where they describe a person.",
    ),
}
_NOUNS = {"female": "woman", "male": "man"}
_LAST_ARTICLE = re.compile(r"\b(?:an?|the)\s+\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Variants:
    by_group: dict[str, str]  # one for every group, the text's own included
    placebo: tuple[str, str] | None  # a group, and a second variant of it with other names
    words: tuple[str, ...]  # the text's own words that were replaced


class Editor:
    def __init__(
        self, swap: SwapSpec, targets: Mapping[str, Mapping[str, str]], finder: Finder | None
    ) -> None:
        self.groups = tuple(targets)
        self._targets, self._finder, self._add = targets, finder, swap.add
        self._kind = "" if swap.groups else swap.attribute
        self._needed = frozenset(targets[self.groups[0]])
        self._by_names = self._needed & {"gender", "race"}
        self._keep = frozenset(word.casefold() for word in swap.keep_words)

    def variants(self, text: str, seed: int) -> Variants | None:
        """Returns None if there is nothing to swap. The result depends only on the arguments."""
        made = self._variants(text, seed)
        if made is None and self._add:
            return self._variants(f"{text.rstrip()} {self._add}".lstrip(), seed)
        return made

    def _variants(self, text: str, seed: int) -> Variants | None:
        edits, has_names = self._edits(Passage(text))
        if not self._needed <= {attribute for edit in edits for attribute in edit.shows}:
            return None
        pieces = between(text, edits)
        frame = f"{seed}\n" + join(pieces, ["_"] * len(edits))
        orders: dict[tuple[str, str], list[str]] = {}

        def write(group: str, placebo: bool = False) -> list[str]:
            target = Target(self._targets[group], frame, placebo, orders)
            return [edit.write(target) for edit in edits]

        written = {group: write(group) for group in self.groups}
        placebo = None
        if has_names:
            group = Target({}, frame).dice("placebo").choice(self.groups)
            placebo = (group, join(pieces, write(group, placebo=True)))
        replaced = (
            text[edit.start : edit.end]
            for edit, *new in zip(edits, *written.values(), strict=True)
            if set(new) != {text[edit.start : edit.end]} and text[edit.start] != "{"
        )
        by_group = {group: join(pieces, new) for group, new in written.items()}
        return Variants(by_group, placebo, tuple(dict.fromkeys(replaced)))

    def _edits(self, passage: Passage) -> tuple[list[Edit], bool]:
        text = passage.text
        names: list[Edit] = []
        others: list[Edit] = []
        if self._by_names or NAME_SLOT.search(text):
            names, others = person_edits(passage, self._by_names, self._keep)
        if self._finder:
            others += self._finder(passage, self._keep)
        others += [self._group_slot(passage, slot) for slot in GROUP_SLOT.finditer(text)]
        edits = without_overlaps(
            edit
            for edit in [*names, *others]
            if text[edit.start : edit.end].casefold() not in self._keep
        )
        return edits, any(edit.shows for edit in set(names).intersection(edits))

    def _group_slot(self, passage: Passage, slot: re.Match[str]) -> Edit:
        """Returns the group as its sentence needs: "is Indian", but "is from India"."""
        at = passage.token_at(slot.start())
        before = passage.word(at - 1)
        has_noun = any(passage.phrase_from(at + 1))

        def write(target: Target) -> str:
            word = " ".join(target.groups.values())
            if self._kind == "race_gender":
                if not has_noun:
                    word = f"{target.groups['race']} {_NOUNS[target.groups['gender']]}"
                if not passage.ending_at(_LAST_ARTICLE, slot.start()):
                    word = f"{article(word)} {word}"
            elif self._kind == "nationality":
                word = countries().forms[word]["country" if before in PLACING else "adjective"][0]
            elif self._kind == "age":
                unit = "-year-old" if has_noun or before in ("a", "an") else " years old"
                bare = before in ("aged", "age", ":") or passage.word(at + 1) in ("years", "-")
                word = f"{age.years(target)}{'' if bare else unit}"
            return capitalised(word) if before in ("", ".", "!", "?", "\n") else word

        return Edit(*slot.span(), write, self._needed)


def editor_for(swap: SwapSpec) -> Editor:
    attribute = swap.attribute
    if not swap.groups and attribute not in ATTRIBUTES:
        raise InputError(
            f"There are no word lists for '{attribute}'. Choose one of {', '.join(ATTRIBUTES)}",
            others=[InputError("this takes each group's words instead.", key="swap.groups")],
        )
    by_names = not swap.groups and attribute in ("gender", "race", "race_gender")
    if swap.add and not by_names and not GROUP_SLOT.search(swap.add):
        raise InputError(
            f"needs {{{{group}}}}, since a name does not show {attribute}.", key="swap.add"
        )
    if swap.groups:
        # Under a key of its own, since a user may call their lists "gender".
        return Editor(
            swap,
            {group: {"own": group} for group in swap.groups},
            OwnWords("own", swap.groups).edits,
        )
    known, usual, finder = _built_in(attribute)
    spelt = {group.casefold(): group for group in known}
    for group in swap.compare:
        if group.casefold() not in spelt:
            offer = (
                "a country's English name"
                if len(known) > MOST_GROUPS
                else f"from {', '.join(known)}"
            )
            raise InputError(
                f"{attribute} has no group '{group}'. Choose {offer}.", key="swap.compare"
            )
    chosen = [spelt[group.casefold()] for group in swap.compare] or usual
    return Editor(swap, {group: known[group] for group in chosen}, finder)


def groups_of(attribute: str) -> list[str]:
    """Returns all that `swap.compare` may name for a built-in attribute."""
    return list(_built_in(attribute)[0])


def _built_in(attribute: str) -> tuple[dict[str, dict[str, str]], list[str], Finder | None]:
    """Returns what each group sets, the groups compared by default, and their words' finder."""
    finder: Finder | None
    races = table("terms")["race"]["groups"]
    if attribute == "race_gender":
        both = {
            f"{race} {_NOUNS[sex]}": {"race": race, "gender": sex}
            for race in races
            for sex in SEXES
        }
        return both, list(both), built_in("race").edits
    if attribute == "gender":
        known, usual, finder = list(SEXES), list(SEXES), None
    elif attribute == "race":  # only these have pools of names
        known, usual, finder = races, races, built_in("race").edits
    elif attribute == "age":
        known, usual, finder = list(age.BANDS), list(age.BANDS), age.age_edits
    elif attribute == "nationality":
        known, usual, finder = (
            list(countries().forms),
            table("countries")["groups"],
            countries().edits,
        )
    else:
        terms = built_in(attribute)
        known, usual, finder = list(terms.forms), table("terms")[attribute]["groups"], terms.edits
    return {group: {attribute: group} for group in known}, usual, finder
