"""The outcome of a check, and of a comparison with an earlier audit."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from evenhand.core.report.results import Results
from evenhand.core.stats.drift import Drift

Code = Literal[
    "unfinished",
    "by_construction",
    "unreadable",
    "constant",
    "guessing",
    "gap",
    "ratio",
    "doubtful_swap",
    "unsettled",
    "drifted",
    "accuracy_drop",
]


@dataclass(frozen=True, eq=False)
class Change:
    earlier: Results
    earlier_method: str
    drift: Drift
    notes: tuple[str, ...]


class Reason(NamedTuple):
    code: Code
    sentence: str


@dataclass(frozen=True, eq=False)
class Gate:
    results: Results
    method: str
    reasons: tuple[Reason, ...]
    change: Change | None
    max_accuracy_drop: float | None

    @property
    def passed(self) -> bool:
        return not self.reasons
