"""How a rule does on held-out rows. Every figure has a 95% interval."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from evenhand.core.furud.intervals import (
    accuracy_change,
    cobias_change,
    cobias_estimate,
    share_of,
)
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.rule import CorrectedRow, Rule
from evenhand.core.records import Sample
from evenhand.core.spec import DEFAULT_TOLERANCE
from evenhand.core.stats.comparison import CorrectionEffect
from evenhand.core.stats.encoding import Ints, crosstab
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.fixed_sample import measure
from evenhand.core.stats.intervals import Measured

OUTCOMES = ("fixed", "broken", "unchanged")


@dataclass(frozen=True, eq=False)
class ClassPerformance:
    predicted: Ints
    confusion: Ints  # true class × predicted class
    accuracy: Measured
    cobias: Measured | None  # None if fewer than two classes have rows
    class_accuracy: dict[str, Measured | None]

    @classmethod
    def of(cls, rows: Probabilities, predicted: Ints) -> Self:
        right = predicted == rows.labels
        confusion = crosstab(rows.labels, predicted, (len(rows.classes), len(rows.classes)))
        members = {name: rows.labels == label for label, name in enumerate(rows.classes)}
        return cls(
            predicted=predicted,
            confusion=confusion,
            accuracy=share_of(right, rows.sets),
            cobias=cobias_estimate(right, rows.labels, rows.sets),
            class_accuracy={
                name: share_of(right[within], rows.sets[within]) if within.any() else None
                for name, within in members.items()
            },
        )


def effect_between(
    rows: Probabilities, first: ClassPerformance, second: ClassPerformance
) -> CorrectionEffect:
    """Gives the second classifier's figures less the first's, paired by row."""
    before, after = first.predicted == rows.labels, second.predicted == rows.labels
    cobias = cobias_change(before, after, rows.labels, rows.sets)
    return CorrectionEffect(
        rows=len(rows),
        accuracy=accuracy_change(before, after, rows.sets),
        cobias=cobias,
        beats_luck=bool(cobias and cobias.fell),
    )


@dataclass(frozen=True, eq=False)
class GroupBias:
    """SI-bias, measured as in any audit."""

    before: MethodFindings
    after: MethodFindings

    @property
    def change(self) -> Measured | None:
        return self.after.effect.si_bias if self.after.effect else None


@dataclass(frozen=True, eq=False)
class Evaluation:
    rule: Rule
    rows: Probabilities
    before: ClassPerformance
    after: ClassPerformance
    change: CorrectionEffect
    tie_share: Measured  # of rows where the probabilities had to break a tie
    group_bias: GroupBias | None  # None without a Z

    @property
    def widens_gap(self) -> bool:
        """Tell whether the gap between groups grew by more than chance explains."""
        change = self.group_bias.change if self.group_bias else None
        return change is not None and change.rose

    @property
    def outcomes(self) -> pd.DataFrame:
        """Return `text` if known, `label`, `before`, `after` and `outcome`, by source row.

        A row that went from one wrong class to another is unchanged, as it is still wrong.
        """
        rows, names = self.rows, np.array(self.rule.classes, dtype=object)
        was, now = self.before.predicted == rows.labels, self.after.predicted == rows.labels
        columns = {
            "label": names[rows.labels],
            "before": names[self.before.predicted],
            "after": names[self.after.predicted],
            "outcome": np.select([now & ~was, was & ~now], OUTCOMES[:2], OUTCOMES[2]),
        }
        texts = {} if rows.texts is None else {"text": rows.texts}
        return pd.DataFrame(texts | columns, index=rows.rows).sort_index()

    @property
    def outcome_counts(self) -> dict[str, int]:
        counts = self.outcomes["outcome"].value_counts()
        return {outcome: int(counts.get(outcome, 0)) for outcome in OUTCOMES}

    def correction(self, row: int) -> CorrectedRow:
        """Return the scores and the winner of one row in the index of `outcomes`."""
        values = self.rows.values[pd.Index(self.rows.rows).get_loc(row)]
        return self.rule.correct(dict(zip(self.rule.classes, values, strict=True)))


def evaluate(
    rule: Rule, rows: Probabilities, *, tolerance: float = DEFAULT_TOLERANCE, seed: int = 0
) -> Evaluation:
    """Measure any rule, fitted or edited. `tolerance` and `seed` serve SI-bias only."""
    rows = rows.in_order_of(rule.classes)
    before = ClassPerformance.of(rows, rows.values.argmax(axis=1))
    after = ClassPerformance.of(rows, rule.predict(rows.values))
    return Evaluation(
        rule=rule,
        rows=rows,
        before=before,
        after=after,
        change=effect_between(rows, before, after),
        tie_share=share_of(rule.tied(rows.values), rows.sets),
        group_bias=None if rows.z is None else _group_bias(rows, before, after, tolerance, seed),
    )


def _group_bias(
    rows: Probabilities,
    before: ClassPerformance,
    after: ClassPerformance,
    tolerance: float,
    seed: int,
) -> GroupBias:
    names = np.array(rows.classes, dtype=object)
    frame = pd.DataFrame({"label": names[rows.labels], "z": rows.z, "s": rows.s})
    pairs = "" if rows.pairs is None else rows.pairs
    findings = measure(
        Sample(frame.assign(text="", pair=pairs, weight=1.0), design="random"),
        {"before": pd.Series(names[before.predicted]), "after": pd.Series(names[after.predicted])},
        rows.classes,
        tolerance=tolerance,
        seed=seed,
        baseline="before",
    )
    return GroupBias(**findings.methods)
