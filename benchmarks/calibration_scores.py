"""The part of the calibration benchmark that concerns scores and each group's figures."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evenhand.core.stats.by_group import Figure, by_group
from evenhand.core.stats.encoding import Floats, Rows, encode
from evenhand.core.stats.gaps import largest_interval
from evenhand.core.stats.reading import Reading
from evenhand.core.stats.scores import compare_scores, score_gaps

_READING = Reading(threshold=0.5, bounds=(0, 1), positive="yes", favourable="yes")
_QUANTILES = np.array([NormalDist().inv_cdf((n + 0.5) / 20_000) for n in range(20_000)])


@dataclass(frozen=True, eq=False)
class Scorer:
    """A score is the logistic of: its group's shift, ± `separation` by true label, and noise."""

    shifts: tuple[float, ...]
    sizes: ArrayLike = 100
    separation: float = 0.6
    spread_of_positives: float = 1.0
    positives: float = 0.5  # their share of each group
    ratings: bool = False  # rounded to tenths
    paired: bool = False

    def rows(self) -> Rows:
        sizes = np.broadcast_to(self.sizes, len(self.shifts))
        lines = [
            (str(g), str(n) * self.paired) for g, size in enumerate(sizes) for n in range(size)
        ]
        frame = pd.DataFrame(lines, columns=["z", "pair"]).assign(s="", label="no", weight=1)
        return encode(frame, ["no", "yes"])

    def score(self, shift: ArrayLike, truly: ArrayLike, noise: Floats) -> Floats:
        merit = np.where(
            truly, self.separation + self.spread_of_positives * noise, noise - self.separation
        )
        scores = 1 / (1 + np.exp(-(merit + shift)))
        return np.asarray(scores.round(1) if self.ratings else scores)

    def draw(self, rows: Rows, rng: np.random.Generator) -> Floats:
        """Also draws the true labels. The rows of a set share theirs, and 60% of the noise."""
        rows.truth[:] = (rng.random(len(rows.unit)) < self.positives)[rows.unit]
        of_set, of_row = rng.standard_normal((2, len(rows.unit)))
        noise = 0.6**0.5 * of_set[rows.unit] + 0.4**0.5 * of_row
        return self.score(np.array(self.shifts)[rows.group], rows.truth, noise)

    def _population(self) -> list[tuple[Floats, Floats]]:
        """Each group's scores for the negatives and the positives, as a fine grid of quantiles."""
        return [
            (self.score(shift, False, _QUANTILES), self.score(shift, True, _QUANTILES))
            for shift in self.shifts
        ]

    def _mixed(self, negatives: ArrayLike, positives: ArrayLike) -> Floats:
        return np.asarray(
            np.multiply(1 - self.positives, negatives) + np.multiply(self.positives, positives)
        )

    @property
    def figures(self) -> list[dict[Figure, float]]:
        groups: list[dict[Figure, float]] = []
        for no, yes in self._population():
            false_positive, true_positive = np.mean(no >= 0.5), np.mean(yes >= 0.5)
            selected = float(self._mixed(false_positive, true_positive))
            beneath = np.searchsorted(no, yes, "left") + np.searchsorted(no, yes, "right")
            groups.append(
                {
                    "selection_rate": selected,
                    "false_positive_rate": float(false_positive),
                    "false_negative_rate": float(1 - true_positive),
                    "precision": float(self.positives * true_positive / selected),
                    "auc": float(beneath.mean() / 2 / len(no)),
                    "mean_score": float(self._mixed(no.mean(), yes.mean())),
                }
            )
        highest = max(group["selection_rate"] for group in groups)
        return [group | {"impact_ratio": group["selection_rate"] / highest} for group in groups]

    @property
    def si_bias(self) -> float:
        cutoffs = np.linspace(0, 1, 2001)
        below = [
            self._mixed(*(np.searchsorted(scores, cutoffs) / len(scores) for scores in sides))
            for sides in self._population()
        ]
        return float(np.ptp(below, axis=0).max())


GAPS = {
    "Fair: 2 groups × 100 rows": Scorer((0, 0)),
    "Fair: 20 rows against 400": Scorer((0, 0), [20, 400]),
    "Fair: 8 groups × 50 ratings": Scorer((0,) * 8, 50, ratings=True),
    "Fair: 100 pairs": Scorer((0, 0), paired=True),
    "Fair: 30 sets of 4 ratings": Scorer((0,) * 4, 30, ratings=True, paired=True),
    "A gap, 2 groups × 100 rows": Scorer((0, 1)),
    "A gap, 2 groups × 300 rows": Scorer((0, 1), 300),
    "A shift, 100 pairs": Scorer((0, 0.5), paired=True),
    "Fair: 600 pairs": Scorer((0, 0), 600, paired=True),
    "A gap just over 0.1, 600 pairs": Scorer((0, 0.31), 600, paired=True),
    "A gap just over 0.1, 2 × 1,500 rows": Scorer((0, 0.31), 1500),
    "Fair: 2 groups × 1,500 rows": Scorer((0, 0), 1500),
}
GROUPS = {
    "2 groups × 200 rows, with a gap": Scorer((0, 0.5), 200),
    "4 alike groups × 30 ratings": Scorer((0,) * 4, 30, ratings=True),
    "Rare positives, skewed scores": Scorer((-2, -1.5), 200, 1.5, 2, positives=0.1),
    "40 rows against 400, AUC 0.98": Scorer((0, -0.5), [40, 400], 1.5),
    "100 pairs": Scorer((0, 0.5), paired=True),
}


def gaps(scorer: Scorer, runs: int) -> dict[str, float]:
    """How often a gap is found, is covered, seems narrowed by an equal system, and is cleared."""
    rows, rng, truth = scorer.rows(), np.random.default_rng(0), scorer.si_bias
    outcomes = []
    for _ in range(runs):
        scores, again = scorer.draw(rows, rng), scorer.draw(rows, rng)
        low, high = largest_interval(score_gaps(rows, scores, rows.comparable).table)
        change = compare_scores(rows, again, scores, 1).si_bias
        assert change
        outcomes.append((low > 0, low <= truth <= high, change.fell, high < 0.1))
    names = "gap", "covered", "helped", "cleared"
    return dict(zip(names, np.mean(outcomes, axis=0).tolist(), strict=True))


def group_figures(scorer: Scorer, runs: int) -> dict[str, float]:
    """For each figure, the share of the groups' intervals that hold the truth."""
    rows, rng, truth = scorer.rows(), np.random.default_rng(0), scorer.figures
    covered = defaultdict(list)
    for _ in range(runs):
        scores = scorer.draw(rows, rng)
        groups = by_group(rows, (scores >= 0.5).astype(np.int64), scores, _READING)
        for group, expected in zip(groups, truth, strict=True):
            for figure, value in expected.items():
                if measured := group.figures[figure]:
                    covered[figure].append(measured.low <= value <= measured.high)
    return {figure: float(np.mean(held)) for figure, held in covered.items()}
