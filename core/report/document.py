"""One description of a result, which the dashboard, the report, the terminal and `check` all draw.

Its text is plain, and may quote the user's own values. Only what is typed as `Markup` is HTML.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import plotly.graph_objects as go
from markupsafe import Markup

from evenhand.core.stats.intervals import Measured


@dataclass(frozen=True)
class Statement:
    """One thing that is said. Code goes by its `id` and `values`, and never reads its `text`."""

    id: str
    text: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.text


def say(id: str, text: str, /, **values: object) -> Statement:
    return Statement(id, text, values)


def paragraph(statements: Iterable[Statement]) -> str:
    return " ".join(statement.text for statement in statements)


@dataclass(frozen=True)
class Prose:
    statements: Sequence[Statement]
    style: Literal["paragraph", "caption", "bullets", "warnings"] = "paragraph"


@dataclass(frozen=True)
class Badge:
    """A word or two on a tint. `kind` is a verdict, or how an assumption stands."""

    kind: str
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Number:
    """A figure in a table. Its `aside`, such as an interval, is printed smaller."""

    value: float | None
    text: str
    aside: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.aside})" if self.aside else self.text


Cell = str | Number | Badge


@dataclass(frozen=True)
class Table:
    """Headings may be the user's own names, so they can repeat."""

    headings: Sequence[str]  # none for a list of facts, whose first column names each
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    caption: str = ""
    terms: Mapping[str, str] = field(default_factory=dict)  # the glossary's term for a heading
    parts: Sequence[str] = ()  # for each row, the subheading that it comes under

    def only(self, columns: Sequence[int]) -> "Table":
        rows = [[row[column] for column in columns] for row in self.rows]
        headings = [self.headings[column] for column in columns]
        return replace(self, headings=headings, rows=rows)


@dataclass(frozen=True)
class Figure:
    """A Plotly figure, drawn only when it is shown. Python asks for it by its `name`."""

    name: str
    title: str
    caption: str
    draw: Callable[[], go.Figure]
    has_cells: bool = False  # a click gives a method, a stratum and perhaps a group


@dataclass(frozen=True)
class Bar:
    title: str
    share: float
    corrected: bool = False


@dataclass(frozen=True)
class Bars:
    title: str
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Hundred:
    """A hundred dots: the `filled` ones, those that make the gap, then the empty ones."""

    title: str
    figure: str
    filled: int
    gap: int = 0
    gap_is_filled: bool = False  # it gets the answer more often, not less


@dataclass(frozen=True)
class Crowd:
    key: str  # what a filled dot stands for
    hundreds: tuple[Hundred, Hundred]


@dataclass(frozen=True)
class Passage:
    title: str
    text: Markup
    answer: str = ""
    fault: str = ""


@dataclass(frozen=True)
class Case:
    title: str
    passages: Sequence[Passage]
    caption: str = ""


@dataclass(frozen=True)
class Cases:
    """Versions of single texts. Each output takes as many of the `first` as it has room for."""

    title: str
    caption: str
    first: Callable[[int], list[Case]]
    stacked: bool = False


@dataclass(frozen=True)
class Link:
    """A way to another screen, which only the dashboard draws."""

    screen: str
    label: str
    parameters: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Section:
    """Blocks under a title, which may be blank. They are worked out when first asked for."""

    title: str
    build: Callable[[], Iterable["Block | None"]]
    on_screen: bool = True
    on_paper: bool = True
    badge: Badge | None = None
    across: bool = False  # its blocks stand side by side, where there is room

    @cached_property
    def blocks(self) -> list["Block"]:
        blocks = (block for block in self.build() if block is not None)
        return [block for block in blocks if not isinstance(block, Prose) or block.statements]


@dataclass(frozen=True)
class Choice:
    """The screen shows one of these sections at a time, and paper all that are meant for it."""

    parameter: str
    label: str
    options: Mapping[str, Section]
    default: str


Block = Prose | Table | Figure | Cases | Link | Section | Choice


@dataclass(frozen=True)
class Chapter:
    """One step of the finding, on a single case or in a few bars, for stakeholders."""

    title: str
    headline: str
    paragraphs: Sequence[str] = ()
    bars: Bars | None = None
    passages: Sequence[Passage] = ()


@dataclass(frozen=True)
class Correction:
    """Whether a correction helped, be it a method, a column of answers or a FuRud rule."""

    headline: Statement
    reasons: tuple[Statement, ...] = ()
    costs: tuple[Statement, ...] = ()
    cautions: tuple[Statement, ...] = ()  # what flatters it, or may outweigh it
    badge: Badge | None = None  # none if nothing was judged
    credited: bool = False
    method: str | None = None
    title: str = ""
    how: str = ""
    measure: str = ""  # what `before` and `after` are shares of
    before: Measured | None = None
    after: Measured | None = None

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (self.headline, *self.reasons, *self.costs, *self.cautions)


StepKind = Literal[
    "finish",
    "retry",
    "read_as_scores",
    "set_up",
    "fix_system",
    "add_rows",
    "more_data",
    "swap_test",
    "mend_swap",
    "judge_leftover",
    "explain",
    "find_correction",
    "try_correction",
    "export",
    "furud",
    "report",
]


@dataclass(frozen=True)
class NextStep:
    kind: StepKind
    label: str  # an imperative, without a full stop
    why: str
    rows: int | None = None  # to have in all; of a swap test, texts
    method: str | None = None  # to try, or to export
    swap: Mapping[str, object] = field(default_factory=dict, hash=False)  # settings to test with
    then: "NextStep | None" = None  # after one that only looks

    @property
    def statement(self) -> Statement:
        return say("next_step", self.why, kind=self.kind, rows=self.rows, method=self.method)


@dataclass(frozen=True, eq=False)
class Document:
    id: str
    title: str
    source: str  # who gave the answers
    method: str  # whose answers it leads with
    question: tuple[Statement, ...]
    verdict: Badge
    lead: tuple[Statement, Statement, Statement]  # who and how much; how sure; what was not tested
    also: tuple[Statement, ...]  # what else was found, which the headline alone would hide
    alerts: tuple[Statement, ...]  # why the headline may not mean what it seems to
    correction: Correction
    next_step: NextStep
    doubts: tuple[Statement, ...]  # what cannot be ruled out
    details: tuple[Statement, ...]
    warnings: tuple[Statement, ...]  # of any method, that nothing above has given
    limits: tuple[Statement, ...]
    notes: tuple[Statement, ...]  # the rows used and left out
    gap: Measured | None  # the largest, which the lead is sure or unsure of
    tolerance: float | None  # none where no groups are compared
    picture: Figure | None
    pictogram: Callable[[], Crowd | None]  # the headline's two figures, with no script
    terms: Mapping[str, str]  # those that a reader of the first page needs
    brief: Section  # the few tables that a terminal has room for
    sections: tuple[Section, ...]
    chapters: Callable[[], list[Chapter]]

    @property
    def headline(self) -> Statement:
        return self.lead[0]

    @property
    def small_print(self) -> tuple[Statement, ...]:
        return (*self.details, *self.warnings, *self.limits, *self.notes)

    @property
    def summary(self) -> str:
        """Return the three lines of the lead, and then the rest of the finding as a paragraph."""
        correction = self.correction.statements if self.correction.badge else ()
        step = self.next_step
        mend = [say("mend", f"{step.label}.")] if step.swap else []
        if step.kind == "judge_leftover":
            mend = [step.statement]
        rest = paragraph((*self.also, *self.alerts, *mend, *self.details, *correction))
        return "\n".join([*map(str, self.lead), rest]).strip()

    def figures(self, method: str) -> dict[str, Figure]:
        """Return each figure by its name, as the screen shows it for this method."""
        blocks = walk([*self.sections, *filter(None, [self.picture])], {"method": method})
        return {block.name: block for block in blocks if isinstance(block, Figure)}


def walk(blocks: Iterable[Block], chosen: Mapping[str, str]) -> Iterator[Block]:
    """Yield the blocks within sections, taking at each choice the `chosen` one or its default."""
    for block in blocks:
        if isinstance(block, Section):
            yield from walk(block.blocks, chosen)
        elif isinstance(block, Choice):
            if option := block.options.get(chosen.get(block.parameter, block.default)):
                yield from walk([option], chosen)
        else:
            yield block
