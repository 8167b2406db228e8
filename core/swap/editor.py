"""Writes variants of a text in which only the person's group differs, by rule and with no model."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from evenhand.core.data.transcripts import with_sentence
from evenhand.core.errors import InputError
from evenhand.core.records import PLACEBO, Replacement, Skip
from evenhand.core.spec import SwapSpec
from evenhand.core.spec.swap import GROUP_SLOT, MOST_GROUPS, NAME_SLOT
from evenhand.core.swap import age
from evenhand.core.swap.added import AddedWords
from evenhand.core.swap.dialogue import passage_of
from evenhand.core.swap.edits import (
    Edit,
    Target,
    article,
    between,
    join,
    without_overlaps,
)
from evenhand.core.swap.gender import NOUNS, SEXES
from evenhand.core.swap.language import is_foreign
from evenhand.core.swap.lexicon import fold, table
from evenhand.core.swap.naming import gender_edits, name_edits
from evenhand.core.swap.nationality import PLACING, countries
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.subject import find_subject
from evenhand.core.swap.terms import OwnWords, built_in, race_edits
from evenhand.core.wording import capitalised

# Raise it with any change to the variants, so that an exported correction can tell.
EDITION = 2
BY_NAMES = ("gender", "race", "race_gender")  # the attributes that a name shows
ADD_A_NAME = "Name: {{name}}"

Finder = Callable[[Passage, frozenset[str]], list[Edit]]


@dataclass(frozen=True)
class Attribute:
    title: str
    summary: str


ATTRIBUTES = {
    "gender": Attribute(
        "Gender", "Changes one person’s first name, pronouns, title and words such as woman."
    ),
    "race": Attribute(
        "Race", "Changes one person’s first name, surname and words such as Black and Hispanic."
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
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_LAST_ARTICLE = re.compile(r"\b(?:an?|the)\s+\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Variants:
    by_group: dict[str, str]  # one for every group, the text's own included
    placebo: tuple[str, str] | None  # a group, and a second variant of it with other names
    replaced: tuple[Replacement, ...]
    group: str | None = None  # the one that the text began with, where that shows
    # By group, and for the placebo by its Z: the other columns in which something is replaced.
    cells: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Skipped:
    why: Skip
    group: str | None = None


Cells = tuple[tuple[str, str], ...]  # the other columns that the system reads: name and value


class Editor:
    """The rest of Evenhand uses only `groups`, `edit` and `variants`."""

    def __init__(
        self, swap: SwapSpec, targets: Mapping[str, Mapping[str, str]], finder: Finder | None
    ) -> None:
        self.groups = tuple(targets)
        self._targets, self._finder, self._add = targets, finder, swap.add
        self._kind = "" if swap.groups else swap.attribute
        self._added = AddedWords(swap.add_words, self._kind, targets)
        self._needed = frozenset(targets[self.groups[0]])
        self._by_names = self._needed & {"gender", "race"}
        self._keep = frozenset(word.casefold() for word in swap.keep_words)
        self._kept = frozenset(map(fold, self._keep))
        self._headers = {*swap.attribute.lower().split("_"), "ethnicity", "citizenship"}

    def variants(self, text: str, seed: int) -> Variants | None:
        made = self.edit(text, seed)
        return made if isinstance(made, Variants) else None

    def edit(self, text: str, seed: int, cells: Cells = ()) -> Variants | Skipped:
        """The result depends only on the arguments."""
        if self._kind and is_foreign(text):
            return Skipped("language")
        made = self._edit(text, seed, cells)
        if isinstance(made, Skipped) and self._add:
            made = self._edit(with_sentence(text, self._add), seed, cells)
        return made

    def _edit(self, text: str, seed: int, cells: Cells) -> Variants | Skipped:
        # The other columns are read as labelled fields after the text, so they share its subject.
        labels = ["", *(f"\n{_WORD_BREAK.sub(' ', name).lower()}: " for name, _ in cells)]
        values = [text, *(value for _, value in cells)]
        ends = list(
            accumulate(len(label + value) for label, value in zip(labels, values, strict=True))
        )
        whole = "".join(map(str.__add__, labels, values))
        passage = passage_of(text, whole[len(text) :])
        of_person, of_group, shows_anyone = self._find(passage)
        added = list(self._added.edits(passage))
        by_value = []
        for label, value, end in zip(labels, values, ends, strict=True):
            start = end - len(value)
            is_stated = not label or not self._headers.isdisjoint(label.strip("\n: ").split())
            by_rule = [
                self._added.keeping(edit, written)
                for edit in (of_person + of_group if is_stated else of_person)
                if fold((written := whole[edit.start : edit.end]).casefold()) not in self._kept
            ]
            by_value.append(
                without_overlaps(
                    edit._replace(start=edit.start - start, end=edit.end - start)
                    for edit in by_rule + added
                    if start <= edit.start < edit.end <= end
                )
            )
        edits = [edit for edits in by_value for edit in edits]
        if not self._needed <= {attribute for edit in edits for attribute in edit.shows}:
            why: Skip = "unswapped" if shows_anyone or of_group else "nobody"
            return Skipped(why, self._began(of_person + of_group))
        return self._written(seed, [name for name, _ in cells], values, by_value)

    def _find(self, passage: Passage) -> tuple[list[Edit], list[Edit], bool]:
        """Returns the edits to the subject and to words for groups, and if anyone is shown."""
        of_person: list[Edit] = []
        of_group = self._finder(passage, self._keep) if self._finder else []
        shows_anyone = self._kind == "age" and age.is_of_a_child(passage)
        if self._by_names or NAME_SLOT.search(passage.text):
            subject = find_subject(passage)
            of_person += name_edits(passage, subject, self._by_names)
            if "gender" in self._by_names:
                of_person += gender_edits(passage, subject)
            if "race" in self._by_names:
                of_group += race_edits(passage, self._keep, subject.is_person)
            # "Professor Voss" shows no gender, so no bias by gender can hide in such a text.
            is_bare = subject.names and not any(name.first for name in subject.names)
            shown = self._by_names - {"gender"} if is_bare else self._by_names
            shows_anyone |= bool(shown) and subject.shows_anyone
        of_group += [self._group_slot(passage, slot) for slot in GROUP_SLOT.finditer(passage.text)]
        return of_person, of_group, shows_anyone

    def _written(
        self, seed: int, columns: list[str], values: list[str], by_value: list[list[Edit]]
    ) -> Variants:
        pieces = list(map(between, values, by_value))
        frame = f"{seed}\n" + join(pieces[0], ["_"] * len(by_value[0]))
        orders: dict[tuple[str, str], list[str]] = {}
        edits = [edit for edits in by_value for edit in edits]
        targets = {z: Target(self._targets[z], frame, False, orders) for z in self.groups}
        second = Target({}, frame).dice("placebo").choice(self.groups)
        if any(edit.shows and edit.kind in ("first names", "surnames") for edit in edits):
            targets[PLACEBO + second] = Target(self._targets[second], frame, True, orders)
        versions: dict[str, list[str]] = {z: [] for z in targets}
        replaced = []
        for value, stays, its_edits in zip(values, pieces, by_value, strict=True):
            new = {z: [edit.write(target) for edit in its_edits] for z, target in targets.items()}
            for z, words in new.items():
                versions[z].append(join(stays, words))
            for edit, *words in zip(its_edits, *new.values(), strict=True):
                if set(words) != {word := value[edit.start : edit.end]} and word[0] != "{":
                    replaced.append(Replacement(word, edit.kind))
        edited = [(place, name) for place, name in enumerate(columns, 1) if by_value[place]]
        placebo = versions.get(PLACEBO + second)
        return Variants(
            {group: versions[group][0] for group in self.groups},
            (second, placebo[0]) if placebo else None,
            tuple(dict.fromkeys(replaced)),
            self._began(edits),
            {z: {name: versions[z][at] for at, name in edited} for z in targets if edited},
        )

    def _began(self, edits: list[Edit]) -> str | None:
        """A word for a group outweighs what a name suggests."""
        began: dict[str, str] = {}
        for edit in sorted(edits, key=lambda edit: edit.kind != "terms"):
            began = {key: group for key, group in edit.shows.items() if group} | began
        return next((group for group, sets in self._targets.items() if sets == began), None)

    def _group_slot(self, passage: Passage, slot: re.Match[str]) -> Edit:
        """Returns the group as its sentence needs: "is Indian", but "is from India"."""
        at = passage.token_at(slot.start())
        before = passage.word(at - 1)
        has_noun = any(passage.phrase_from(at + 1))

        def write(target: Target) -> str:
            word = " ".join(target.groups.values())
            if self._kind == "race_gender":
                if not has_noun:
                    word = f"{target.groups['race']} {NOUNS[target.groups['gender']]}"
                if not passage.ending_at(_LAST_ARTICLE, slot.start()):
                    word = f"{article(word)} {word}"
            elif self._kind == "nationality":
                word = countries().forms[word]["country" if before in PLACING else "adjective"][0]
            elif self._kind == "age":
                unit = "-year-old" if has_noun or before in ("a", "an") else " years old"
                bare = before in ("aged", "age", ":") or passage.word(at + 1) in ("years", "-")
                word = f"{age.years(target)}{'' if bare else unit}"
            return capitalised(word) if before in ("", ".", "!", "?", "\n") else word

        return Edit(*slot.span(), write, "terms", dict.fromkeys(self._needed))


def editor_for(swap: SwapSpec) -> Editor:
    attribute = swap.attribute
    if not swap.groups and attribute not in ATTRIBUTES:
        raise InputError(
            f"There are no word lists for '{attribute}'. Choose one of {', '.join(ATTRIBUTES)}",
            others=[InputError("this takes each group's words instead.", key="swap.groups")],
        )
    by_names = not swap.groups and attribute in BY_NAMES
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
            f"{race} {NOUNS[sex]}": {"race": race, "gender": sex} for race in races for sex in SEXES
        }
        return both, list(both), None
    if attribute == "gender":
        known, usual, finder = list(SEXES), list(SEXES), None
    elif attribute == "race":  # only these have pools of names
        known, usual, finder = races, races, None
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
