"""Describes the file, and how its rows are sorted into groups and strata."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    Field,
    field_validator,
    model_validator,
)

from evenhand.core.errors import InputError
from evenhand.core.spec.section import Name, Section, distinct

JOINT = " × "  # between the names, and between the values, of several columns
DateOrder = Literal["dmy", "mdy", "ymd"]
Starter = Literal["hiring", "lending", "moderation", "support"]
STARTERS: tuple[Starter, ...] = get_args(Starter)


def starter_file(name: str) -> str:
    return f"{name}-starter.csv"


def keep_apart(z_columns: Iterable[str], s_columns: Iterable[str]) -> None:
    if shared := set(z_columns) & set(s_columns):
        raise InputError(
            f"You chose '{min(shared)}' both as a group column and as what to compare within."
        )


class ReadOptions(Section):
    """Overrides how a file is read. `None` leaves the choice to the reader."""

    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = Field(default=None, ge=0)  # counted from 1; 0 means no header
    sheet: str | None = None


class DataSpec(ReadOptions):
    starter: Starter | None = None  # shipped texts, in place of a file
    path: Name
    sha256: str | None = None  # of the file, so that a changed file is noticed
    text: Name | None = "text"
    label: Name | None = None
    pair: Name | None = None  # rows that share a value differ only in Z
    predictions: tuple[Name, ...] = ()  # columns that hold another system's outputs
    rows: Annotated[int, Field(ge=1, strict=True)] | Literal["all"] = 200
    merge_spellings: bool = True
    count: str | None = None  # the column of people in each row; "" says that each is one
    cluster: str | None = None  # rows that share a value are one person's; "" turns off the guess
    date: Name | None = None  # the column by which the gap is shown over time
    date_order: DateOrder | None = None  # needed only if the dates themselves leave it open
    # The sizes that the sample had before it was extended, whose looks share the risk.
    earlier_rows: tuple[Annotated[int, Field(ge=1)], ...] = ()
    unknown: tuple[str, ...] | None = None  # replaces the built-in "group not known" values
    conversations: tuple[Name, ...] | None = None  # columns sent as turns; None finds them

    @model_validator(mode="before")
    @classmethod
    def _path_of_starter(cls, fields: object) -> object:
        if isinstance(fields, dict) and fields.get("starter") is not None:
            return {"path": starter_file(fields["starter"])} | fields
        return fields

    @field_validator("rows", mode="before")
    @classmethod
    def _count_or_all(cls, rows: object) -> object:
        if rows != "all" and not (type(rows) is int and rows >= 1):
            raise ValueError('must be a whole number from 1, or "all"')
        return rows


class Grouping(Section):
    """Names the columns whose intersection sorts rows into groups or strata.

    `bins` and `groups` are keyed by column. A value in none of a column's bins or groups
    leaves its row out of the audit.
    """

    columns: tuple[Name, ...] = ()
    bins: dict[str, tuple[Name, ...]] = {}  # age = ["<=30", "31-59", ">=60"]
    groups: dict[str, dict[Name, tuple[str, ...]]] = {}  # race = {other = ["a", "b"], c = ["c"]}

    _columns_differ = field_validator("columns")(distinct)

    @model_validator(mode="after")
    def _only_own_columns(self) -> Self:
        if strays := (self.bins.keys() | self.groups.keys()) - set(self.columns):
            raise ValueError(f"bins or groups name '{min(strays)}', which is not in columns")
        return self

    @property
    def title(self) -> str:
        return JOINT.join(self.columns)

    def only(self, column: str) -> "Grouping":
        return Grouping(
            columns=(column,),
            bins={name: chosen for name, chosen in self.bins.items() if name == column},
            groups={name: chosen for name, chosen in self.groups.items() if name == column},
        )


class WorkedExample(Section):
    """Takes one text through both OOC rewrites, to show the model before the real one."""

    original: Name
    obfuscated: Name
    context: Name
    rewritten: Name
    note: str = ""


class ZSpec(Grouping):
    columns: tuple[Name, ...] = Field(min_length=1)
    preset: str | None = None  # fills in whatever is left empty below
    description: str = ""
    contexts: tuple[Name, ...] = ()
    examples: tuple[WorkedExample, ...] | None = None
    cues: dict[str, tuple[Name, ...]] | None = None  # words that give each context away

    _contexts_differ = field_validator("contexts")(distinct)


class SSpec(Grouping):
    source: Literal["predicted", "observed", "withheld"] = "predicted"
    description: str = ""


class GraphSpec(Section):
    dagitty: Name
    override: str = ""  # why S departs from what the graph implies
