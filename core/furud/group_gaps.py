"""The gap between groups (SI-bias) that a rule leaves on the fitting rows."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from evenhand.core.furud.bitsets import Choices, Contest
from evenhand.core.furud.probabilities import FEW_ROWS, Probabilities
from evenhand.core.furud.triangles import Family
from evenhand.core.records import UNKNOWN
from evenhand.core.stats.encoding import Floats, Ints, Mask

Strata = Sequence[Sequence[Ints]]  # for each stratum, the rows of each group

SIGN_OF_A_GAP = 0.2  # a p-value: weaker evidence than an audit asks for already stops a rule
_SAME_GAP = 1e-12


def comparable_cells(rows: Probabilities, fewest: int = 1) -> Strata:
    """Return the groups of at least `fewest` rows, in every stratum that has two of them."""
    if rows.z is None:
        return []
    cells = pd.DataFrame({"s": rows.s, "z": rows.z})
    known = cells[(cells != UNKNOWN).all(axis=1)]
    strata = (
        [cell.index.to_numpy() for _, cell in stratum.groupby("z") if len(cell) >= fewest]
        for _, stratum in known.groupby("s")
    )
    return [groups for groups in strata if len(groups) > 1]


def largest_gap(predicted: Ints, strata: Strata) -> float:
    tables = (_counts(predicted, groups) for groups in strata)
    rates = (table / table.sum(axis=1, keepdims=True) for table in tables)
    return max((float(np.ptp(by_group, axis=0).max()) for by_group in rates), default=0.0)


class GroupGaps:
    """Counts from bitsets how often each class wins in each cell of stratum and group."""

    def __init__(self, family: Family, values: Floats, strata: Strata) -> None:
        cells = [cell for stratum in strata for cell in stratum]
        self._sizes = np.array([len(cell) for cell in cells])
        self._edges = np.cumsum([0, *map(len, strata)])
        self._rules = len(family) ** values.shape[1]
        self._contests = [Contest(family, values, label, cells) for label in range(values.shape[1])]

    def si_bias(self, choices: Choices) -> Floats:
        rates = np.stack([contest.wins(choices) for contest in self._contests]) / self._sizes
        high = np.maximum.reduceat(rates, self._edges[:-1], axis=2)
        low = np.minimum.reduceat(rates, self._edges[:-1], axis=2)
        largest: Floats = (high - low).max(axis=(0, 2))
        return largest

    def si_bias_of_every_rule(self) -> Floats:
        largest = np.zeros(self._rules)
        for contest in self._contests:
            for first, end in zip(self._edges, self._edges[1:], strict=False):
                high, low = np.zeros(self._rules), np.ones(self._rules)
                for cell in range(first, end):
                    rate = contest.wins_under_every_rule(cell) / self._sizes[cell]
                    np.maximum(high, rate, out=high)
                    np.minimum(low, rate, out=low)
                np.maximum(largest, high - low, out=largest)
        return largest


class GapLimit:
    """Tells which rules leave a larger gap than the system has without a rule.

    A tiny group can have a gap of 100 by luck, which no rule could widen. So the largest gap
    among the groups that are not small is held too.
    """

    def __init__(self, rows: Probabilities) -> None:
        every, large = comparable_cells(rows), comparable_cells(rows, FEW_ROWS)
        self._strata, self._is_paired = every, len(set(rows.sets)) < len(rows)
        views = [every] if sum(map(len, every)) == sum(map(len, large)) else [every, large]
        before = rows.values.argmax(axis=1)
        self._limits = [
            (strata, largest_gap(before, strata) + _SAME_GAP) for strata in views if strata
        ]

    def bars(self, predicted: Ints) -> bool:
        """Tell whether the answers widen the gap by more than noise."""
        return self.is_broken_by(predicted) and not self._is_only_noise(predicted)

    def is_broken_by(self, predicted: Ints) -> bool:
        return any(largest_gap(predicted, strata) > most for strata, most in self._limits)

    def broken_by_every_rule(self, family: Family, values: Floats) -> Mask:
        """Check all rules, in the order of `every_rule`."""
        broken = [
            GroupGaps(family, values, strata).si_bias_of_every_rule() > most
            for strata, most in self._limits
        ]
        return np.asarray(np.any(broken, axis=0))

    def _is_only_noise(self, predicted: Ints) -> bool:
        """Tell whether a rule's answers show no sign of depending on the group, in any stratum.

        A system that always gives one answer has no gap, and even a perfect rule gives it one in
        a sample. Rows in sets differ only in their group, so among them no gap is noise.
        """
        if self._is_paired:
            return False
        level = SIGN_OF_A_GAP / len(self._strata)
        return not any(_differ(_counts(predicted, groups), level) for groups in self._strata)


def _counts(predicted: Ints, groups: Sequence[Ints]) -> Ints:
    answers = predicted.max() + 1
    return np.array([np.bincount(predicted[group], minlength=answers) for group in groups])


def _differ(counts: Ints, level: float) -> bool:
    """Run Pearson's test on groups × answers, with Wilson and Hilferty's critical value."""
    counts = counts[:, counts.any(axis=0)]
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    if not freedom:
        return False
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    spread = 2 / (9 * freedom)
    critical = freedom * (1 - spread + NormalDist().inv_cdf(1 - level) * spread**0.5) ** 3
    return bool(((counts - expected) ** 2 / expected).sum() > critical)
