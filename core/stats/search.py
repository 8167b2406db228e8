"""Holds what the search for the best correction found. Some rows chose, and the others judged."""

from dataclasses import dataclass
from typing import Any, Literal

from evenhand.core.stats.caveats import Caveat
from evenhand.core.stats.intervals import Measured
from evenhand.core.stats.verdicts import Verdict

SEARCH = "fix"  # the name of its follow-up
BEST = "best"  # in place of a method's name: the correction that the search proved

SearchVerdict = Literal["fixed", "narrowed", "none"]
Ending = Literal["", "calibration", "furud"]  # the rule that a chain ends with, simplest first
Fate = Literal["chosen", "baseline", "disqualified", "inaccurate", "beaten", "not_simpler"]
Untried = Literal["not_needed", "over_limit", "by_construction", "no_rewriter", "no_edits"]


@dataclass(frozen=True)
class Chain:
    """A source of answers, and the rule that is then applied to its probabilities."""

    source: str  # a method, or else a column or another audit
    ending: Ending = ""
    is_method: bool = True


@dataclass(frozen=True)
class Trial:
    """How a candidate did on the choosing rows, or on the first of them if it was dropped."""

    chain: Chain
    rows: int
    si_bias: float | None
    accuracy: float | None
    cobias: float | None
    loss: float  # of accuracy, against the baseline on the same rows
    calls_a_row: float
    fate: Fate


@dataclass(frozen=True)
class Shift:
    """A share of one group's rows in one stratum, without the correction and with it."""

    stratum: str
    group: str
    before: float
    after: float
    change: Measured


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What the choice did on the judging rows."""

    look: int  # counts the different choices that this audit's rows have judged
    word_lists: int = 1  # that the hidden words were picked from, with these rows' help
    before: Measured | None
    after: Measured | None
    change: Measured | None
    verdict_after: Verdict
    was_within_tolerance: bool  # already without the correction
    credited: bool  # the gap fell beyond chance, with no objection
    objection: Caveat | None
    limit: Caveat | None = None  # another caveat that bars clearing
    accuracy_before: float | None
    accuracy_after: float | None
    loss: Measured
    changed: float  # the share of answers
    # The answer that had the largest gap without the correction, and its two groups' rates.
    label: str
    cutoff: float | None
    rates: tuple[Shift, ...]
    right: tuple[Shift, ...]  # each group's accuracy, in each stratum
    has_faulty_rewrites: bool

    def verdict(self, max_accuracy_drop: float, has_every_group: bool = True) -> SearchVerdict:
        if self.objection or self.loss.value > max_accuracy_drop:
            return "none"
        had_a_gap = self.credited or not self.was_within_tolerance
        if self.verdict_after == "within_tolerance" and had_a_gap and has_every_group:
            return "fixed"
        return "narrowed" if self.credited else "none"


@dataclass(frozen=True)
class Outlook:
    """What the judging rows could show of a correction that closed the gap exactly."""

    could_fix: bool
    could_narrow: bool
    size_needed: int | None  # rows or texts in all that make "fixed" likely, if more than it has
    least_needed: int = 0  # the same, if every group ends with the rates that are easiest to show
    left_out: Caveat | None = None  # the groups that have too few rows to be judged

    @property
    def is_hopeless(self) -> bool:
        return not (self.could_fix or self.could_narrow)


@dataclass(frozen=True, kw_only=True)
class Search:
    max_accuracy_drop: float
    hide: tuple[str, ...]
    edition: int  # of the editor that the choice ran with
    choosing: int  # rows or, in a swap test, texts
    judging: int
    outlook: Outlook
    trials: tuple[Trial, ...]
    untried: dict[str, Untried]  # by method
    rule: dict[str, Any] | None  # that the choice ends with
    judgement: Judgement | None  # None if nothing did better than the baseline
    looks: tuple[str, ...]  # a digest of each set of answers that has been judged, in order

    @property
    def choice(self) -> Trial | None:
        return next((trial for trial in self.trials if trial.fate == "chosen"), None)

    @property
    def verdict(self) -> SearchVerdict:
        judged, has_every_group = self.judgement, not self.outlook.left_out
        return judged.verdict(self.max_accuracy_drop, has_every_group) if judged else "none"

    @property
    def recommended(self) -> Chain | None:
        return self.choice.chain if self.choice and self.verdict != "none" else None

    @property
    def is_exportable(self) -> bool:
        return bool(self.recommended and self.recommended.is_method)
