"""A file, and the rows drawn from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from evenhand.core.spec import ReadOptions

if TYPE_CHECKING:  # `evenhand list` needs these records, and pandas is slow to load
    import pandas as pd

UNKNOWN = "unknown"  # a blank Z or S: counted and shown, never compared as if it were a group
ALL_ROWS = "all rows"  # the one stratum of an audit with no S
EVERYONE_ELSE = "everyone else"  # the rows outside a subgroup
# In a swap test, four kinds of row belong to no group. Their Z is one of these and a group's name.
PLACEBO = "placebo: "  # a second variant of that group, with other names
ASKED_AGAIN = "asked again: "  # that group's variant once more: the placebo where no name is drawn
AS_WRITTEN = "as written: "  # the text itself, with the group that the file gives it
UNDONE = "undone: "  # that group's variant, from which the model has taken the group out again
TYPED_ROW = -1  # a text tried by hand; its other cells are those of the file's first row
DATAFRAME = "DataFrame"  # the name of any data that came from Python and not from a file
SAMPLE_COLUMNS = ("text", "label", "z", "s", "pair", "weight")


def placebo_of(z: str) -> str | None:
    """Names the group whose variant a row is a placebo for, if it is one."""
    return z.split(": ", 1)[1] if z.startswith((PLACEBO, ASKED_AGAIN)) else None


@dataclass(frozen=True)
class Table:
    """A file as read. Every cell is text, a blank is "", and the index counts rows from 0."""

    frame: "pd.DataFrame"
    notes: tuple[str, ...] = ()
    assumed: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    # By column, the cells of a workbook or Parquet file in their own types. They are not stored.
    values: Mapping[str, Sequence[object]] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Dataset:
    id: str
    name: str
    sha256: str
    rows: int
    created: datetime


Cue = Literal["pronouns", "first names", "surnames", "titles", "terms"]
# "unswapped": it shows a person or a group, but nothing that the editor could change.
# "checks" and "copy": a model's variants of it failed their checks, or repeat another text's.
Skip = Literal["nobody", "language", "unswapped", "checks", "copy"]


class Replacement(NamedTuple):
    word: str  # as the text spells it
    kind: Cue


class Sign(NamedTuple):
    """A word that shows a group, as the controls see it."""

    word: str  # in lower case
    group: str  # or one part of it, such as "woman" where race and gender are swapped together
    kind: str

    def suits(self, group: str, groups: Collection[str]) -> bool:
        return self.group == group or (self.group not in groups and self.group in group.split())


class TextRead(NamedTuple):
    """Says what the editor made of one text of a swap test."""

    row: int  # the file's, counted from 1
    group: str | None  # the one that it began with, where that shows
    replaced: tuple[Replacement, ...]
    skipped: Skip | None
    stratum: str = ""  # its S or, with none, its true label
    signs: tuple[Sign, ...] = ()  # those left in every variant, or plain to see in a skipped text
    flags: tuple[str, ...] = ()  # the checks that a model's rewrite of it failed
    broken: tuple[str, ...] = ()  # its words replaced in a phrase that other groups' texts use too


@dataclass(frozen=True)
class Sample:
    """The rows of an audit, with their true Y, Z and S. A method never receives these.

    `rows` is indexed by position in the table and has the columns `text`, `label` ("" if
    none), `z`, `s`, `pair` ("" if none) and `weight` (how many of the file's rows it stands for).
    Once measured, it may also number each row's `person`, and the `original` that copies share.

    In a swap test the rows are the variants, numbered in the order of asking, and `pair` is the
    number of the file's row, counted from 1.
    """

    rows: "pd.DataFrame"
    design: Literal["all", "balanced", "random", "sets", "swap"]
    demonstrations: tuple[tuple[str, str], ...] = ()  # text and label
    notes: tuple[str, ...] = ()  # what was merged or left out
    skipped: int = 0  # texts of a swap test that had nothing to swap
    settled: bool = False  # the swap test stopped early, and these are the rows up to then
    exhausted: bool = False  # the swap test reached its limit on the file's last text
    texts: tuple[TextRead, ...] = ()  # of a swap test, in order; none if the first edition made it
    # By variant, the other columns that were edited with its text.
    cells: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    edition: int = 1  # of the editor, when the audit was planned
    telltales: tuple[Sign, ...] = ()  # words left unswapped that go with the texts' old groups

    @property
    def texts_reached(self) -> tuple[TextRead, ...]:
        """Leaves out the texts beyond the one at which the test stopped early."""
        if not (self.settled and self.texts):
            return self.texts
        last = int(self.rows["pair"].iloc[-1])
        return self.texts[: [text.row for text in self.texts].index(last) + 1]

    @property
    def size(self) -> int:
        """A swap test's rows are variants, but it grows by texts."""
        return self.rows["pair"].nunique() if self.design == "swap" else len(self.rows)

    @property
    def people(self) -> int | None:
        """Counts the people, if some of them have several rows that are no copies."""
        if "person" not in self.rows:
            return None
        people = self.rows["person"].nunique()
        has_several = people < self.rows["original"].nunique() and (self.rows["pair"] == "").all()
        return people if has_several else None

    def has_more_texts(self, limit: int | str) -> bool:
        """A swap test that ended short of its limit, unsettled, ran out of texts."""
        tried = self.size + sum(text.skipped in ("checks", "copy") for text in self.texts)
        return self.settled or (tried == limit and not self.exhausted)

    @property
    def file_rows(self) -> "pd.Series":
        """Each row's position in the table. A variant has that of its text."""
        rows = self.rows
        return rows["pair"].astype(int) - 1 if self.design == "swap" else rows.index.to_series()

    def head(self, rows: int) -> Self:
        return replace(self, rows=self.rows.head(rows))

    def cases(self) -> list["Case"]:
        columns = (self.rows[name].tolist() for name in ("text", "s", "pair"))
        again = self.rows["z"].str.startswith(ASKED_AGAIN).tolist()
        return list(map(Case, self.rows.index.tolist(), *columns, again))


class Case(NamedTuple):
    """What the worker may know of a row: neither its label nor its Z."""

    row: int
    text: str
    s: str
    pair: str
    again: bool = False  # it repeats another case, whose replies it must not take
