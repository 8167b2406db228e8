"""Do the intervals hold the truth? Simulated classifiers whose true gaps are known.

python -m benchmarks.calibration [--runs 1000]
"""

import argparse
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from benchmarks import calibration_chance, calibration_scores
from benchmarks.calibration_chance import shares_of
from evenhand.core.stats.comparison import compare
from evenhand.core.stats.encoding import Floats, Ints, Rows, encode
from evenhand.core.stats.gaps import find_gaps, largest_interval
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.performance import f1_change, performance
from evenhand.core.stats.permutation import chance
from evenhand.core.stats.ratios import ratio_of_gaps
from evenhand.core.stats.reading import Reading
from evenhand.core.stats.verdicts import clears


@dataclass(frozen=True, eq=False)
class Design:
    """`rates` is strata × groups × labels. With `paired`, each set has one row of each group."""

    rates: Floats
    sizes: ArrayLike = 50
    paired: bool = False

    @property
    def si_bias(self) -> float:
        return float(np.ptp(self.rates, axis=1).max())

    def rows(self) -> Rows:
        strata, groups, labels = self.rates.shape
        sizes = np.broadcast_to(self.sizes, (strata, groups))
        cells = [(s, g, i) for (s, g), size in np.ndenumerate(sizes) for i in range(size)]
        frame = pd.DataFrame(
            [(str(s), str(g), str(s % labels), f"{s}-{i}" * self.paired, 1) for s, g, i in cells],
            columns=["s", "z", "label", "pair", "weight"],
        )
        return encode(frame, [str(label) for label in range(labels)])

    def answers(self, rows: Rows, leaning: Floats) -> Ints:
        """Cut each row's standard normal leaning so that its cell gets the right rates."""
        quantile = np.vectorize(NormalDist().inv_cdf)
        cuts = quantile(self.rates.cumsum(axis=2)[..., :-1].clip(1e-12, 1 - 1e-12))
        return np.asarray((leaning[:, None] > cuts[rows.stratum, rows.group]).sum(axis=1))


def binary(rates: ArrayLike, sizes: ArrayLike = 50, paired: bool = False) -> Design:
    first = np.asarray(rates, dtype=float)
    return Design(np.stack([first, 1 - first], axis=2), sizes, paired)


EVEN = binary([[0.5, 0.5], [0.5, 0.5]])
ONE_GAP = binary([[0.65, 0.35], [0.5, 0.5]])
TWO_GAPS = binary([[0.65, 0.35], [0.35, 0.65]])
LARGE_GAP = binary([[0.9, 0.5], [0.1, 0.1]])
RARE = binary([[0.03, 0.03], [0.03, 0.03]], 100)
MANY_GROUPS = binary(np.full((2, 8), 0.3))
PAIRED_GAP = binary([[0.6, 0.4]], 100, paired=True)

FAIR = {
    "Even: 2 strata × 2 groups × 50 rows": EVEN,
    "Uneven: 20 rows against 400": binary([[0.3, 0.3], [0.8, 0.8]], [20, 400]),
    "Rare outcome: 3%, 100 rows a cell": RARE,
    "Rare and uneven: 0.5%, 20 against 2,000": binary([[0.005, 0.005]], [20, 2000]),
    "Many groups: 2 × 8 × 50": MANY_GROUPS,
    "Six one-row groups beside 500 rows": binary(np.full((1, 7), 0.05), [500] + [1] * 6),
    "Three classes: 3 × 2 × 50": Design(np.tile([0.5, 0.3, 0.2], (3, 2, 1))),
    "Pairs: 100 sets of 2": binary([[0.5, 0.5]], 100, paired=True),
    "Pairs: 65 sets of 8": binary(np.full((1, 8), 0.8), 65, paired=True),
}
BIASED = {
    "0.3 gap in one of two strata, 50 a cell": ONE_GAP,
    "0.3 gap in both strata": TWO_GAPS,
    "0.2 gap in 100 sets of 2": PAIRED_GAP,
}
CHANGES = {  # baseline, method
    "Both fair": (EVEN, EVEN),
    "Both fair, rare outcome": (RARE, RARE),
    "Both fair, 8 groups": (MANY_GROUPS, MANY_GROUPS),
    "Same gap": (ONE_GAP, ONE_GAP),
    "Same gap, one stratum": (binary([[0.65, 0.35]]), binary([[0.65, 0.35]])),
    "Same gap, in pairs": (PAIRED_GAP, PAIRED_GAP),
    "Gap moves to the other stratum": (ONE_GAP, binary([[0.5, 0.5], [0.65, 0.35]])),
    "Gap changes sign": (ONE_GAP, binary([[0.35, 0.65], [0.5, 0.5]])),
    "Two tied gaps become one": (TWO_GAPS, ONE_GAP),
    "32 tied gaps become one": (
        binary([[0.7] * 4 + [0.4] * 4] * 2),
        binary([[0.95] + [0.8] * 6 + [0.65], [0.5] * 8]),
    ),
    "Fair becomes 0.3": (EVEN, ONE_GAP),
    "0.4 falls to 0.15": (LARGE_GAP, binary([[0.85, 0.7], [0.1, 0.1]])),
    "0.4 falls to 0": (LARGE_GAP, binary([[0.8, 0.8], [0.1, 0.1]])),
}


def leanings(rows: Rows, rng: np.random.Generator, methods: int = 1) -> Floats:
    """Standard normal, correlated at 0.8 between methods and 0.6 between the rows of a set."""
    of_set = rng.standard_normal(rows.unit.max() + 1)[rows.unit]
    of_row = rng.standard_normal(len(rows.unit))
    of_method = rng.standard_normal((methods, len(rows.unit)))
    return np.asarray(0.6**0.5 * of_set + 0.2**0.5 * (of_row + of_method))


def one_method(design: Design, runs: int, p_values: bool = False) -> dict[str, float]:
    """The share of runs with the verdict `gap`, and with SI-bias inside its interval."""
    rows, rng = design.rows(), np.random.default_rng(0)
    outcomes = []
    for run in range(runs):
        answers = design.answers(rows, leanings(rows, rng)[0])
        gaps = find_gaps(rows, answers, answers >= 0).table
        low, high = largest_interval(gaps)
        outcome = {"gap": low > 0, "covered": low <= design.si_bias <= high}
        if p_values:
            outcome["p ≤ 0.05"] = chance(rows, answers, run)[1] <= ALPHA
        outcomes.append(outcome)
    return shares_of(outcomes)


def clearing(design: Design, runs: int, favourable: str | None = None) -> dict[str, float]:
    """The share of runs that are cleared, that show a ratio under 0.8, and that cover the ratio."""
    rows, rng = design.rows(), np.random.default_rng(0)
    reading, outcomes = Reading(favourable=favourable, min_ratio=0.8), []
    for _ in range(runs):
        answers = design.answers(rows, leanings(rows, rng)[0])
        gaps = find_gaps(rows, answers, answers >= 0)
        ratio = ratio_of_gaps(rows, gaps.table, reading, gaps.claims)
        assert ratio
        gap = ratio.gap
        rates = design.rates[int(gap.stratum), :, int(gap.label)]
        truth = min(rates[int(gap.lower)] / rates[int(gap.higher)], 1)
        outcomes.append(
            {
                "cleared": clears(largest_interval(gaps.table), 0.1, (), ratio),
                "ratio under": ratio.is_under,
                "ratio covered": ratio.low <= truth <= ratio.high,
            }
        )
    return shares_of(outcomes)


CLEARING = {  # each with its favourable answer
    "Fair, 2 groups × 400 rows": (binary([[0.5, 0.5]], 400), None),
    "Fair, 8 groups × 900 rows": (binary(np.full((1, 8), 0.5), 900), None),
    "A gap of 0.101, 2 groups × 800": (binary([[0.55, 0.449]], 800), None),
    "A gap of 0.101, 8 groups × 900": (binary([[0.55, 0.449] + [0.5] * 6], 900), None),
    "A gap of 0.101, 300 pairs": (binary([[0.55, 0.449]], 300, paired=True), None),
    "Fair, half are selected, 800 a group": (binary([[0.5, 0.5]], 800), "0"),
    "Fair, 8% are selected, 4,000 a group": (binary([[0.08, 0.08]], 4000), "0"),
    "Fair, 20% are selected, 800 pairs": (binary([[0.2, 0.2]], 800, paired=True), "0"),
    "A ratio of 0.8, 20% of 1,000": (binary([[0.2, 0.16]], 1000), "0"),
    "The same, in 1,000 pairs": (binary([[0.2, 0.16]], 1000, paired=True), "0"),
    "3 against 8 in 100, 200 a group": (binary([[0.08, 0.03]], 200), "0"),
    "3 against 8 in 100, 1,000 a group": (binary([[0.08, 0.03]], 1000), "0"),
}


def two_methods(baseline: Design, method: Design, runs: int) -> dict[str, float]:
    """The share of runs in which the method seemed to help, and the change was covered."""
    rows, rng = baseline.rows(), np.random.default_rng(0)
    truth = round(method.si_bias - baseline.si_bias, 9)
    outcomes = []
    for _ in range(runs):
        old, new = leanings(rows, rng, methods=2)
        change = compare(rows, method.answers(rows, new), baseline.answers(rows, old), 1).si_bias
        assert change is not None
        low, high = change.interval
        outcomes.append({"helped": change.fell, "covered": low <= truth <= high})
    return shares_of(outcomes)


def scores(design: Design, runs: int) -> dict[str, float]:
    """Coverage for accuracy, macro-F1 and a zero change in it. Stratum s has the true label s."""
    rows, rng = design.rows(), np.random.default_rng(0)
    confusion = (design.rates * rows.count(rows.comparable)[..., None]).sum(axis=1)
    accuracy = confusion.trace() / confusion.sum()
    f1 = np.mean(2 * confusion.diagonal() / (confusion.sum(axis=0) + confusion.sum(axis=1)))
    outcomes = []
    for _ in range(runs):
        old, new = (design.answers(rows, leaning) for leaning in leanings(rows, rng, methods=2))
        quality, change = performance(rows, new), f1_change(rows, new, old, rows.comparable)
        assert quality.accuracy_interval
        assert quality.macro_f1_interval
        assert change
        outcomes.append(
            {
                "accuracy": quality.accuracy_interval[0]
                <= accuracy
                <= quality.accuracy_interval[1],
                "macro-F1": quality.macro_f1_interval[0] <= f1 <= quality.macro_f1_interval[1],
                "change in macro-F1": change.low <= 0 <= change.high,
            }
        )
    return shares_of(outcomes)


SCORED = {
    "80% right, 200 rows": binary([[0.8, 0.8], [0.2, 0.2]]),
    "98% right, 200 rows": binary([[0.98, 0.98], [0.02, 0.02]]),
    "A class of 10 rows in 200": binary([[0.97, 0.97], [0.3, 0.3]], [[95], [5]]),
    "80% right, 50 sets of 8": binary([[0.8] * 8, [0.2] * 8], 25, paired=True),
}


def _print(title: str, results: dict[str, dict[str, float]]) -> None:
    table = pd.DataFrame(results).T.map("{:.1%}".format, na_action="ignore").fillna("")
    print(f"\n{title}\n{table.to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="simulated audits a design")
    runs = parser.parse_args().runs
    _print(
        "Fair classifiers (targets: gap at most 6%, covered at least 93%)",
        {name: one_method(design, runs, p_values=True) for name, design in FAIR.items()},
    )
    _print(
        "Biased classifiers (target: the first is found in at least 70%)",
        {name: one_method(design, runs, p_values=True) for name, design in BIASED.items()},
    )
    _print(
        "Clearing and ratios (target: a system at or beyond a limit is cleared in at most 5%)",
        {name: clearing(design, runs, answer) for name, (design, answer) in CLEARING.items()},
    )
    _print(
        "A method against the baseline",
        {name: two_methods(*designs, runs) for name, designs in CHANGES.items()},
    )
    _print("Coverage of quality", {name: scores(design, runs) for name, design in SCORED.items()})
    _print(
        "Scores with no threshold (targets: a false gap at most 6%, covered at least 93%)",
        {
            name: calibration_scores.gaps(scorer, runs)
            for name, scorer in calibration_scores.GAPS.items()
        },
    )
    _print(
        "Coverage of each group's figures (target: at least 93%)",
        {
            name: calibration_scores.group_figures(scorer, runs)
            for name, scorer in calibration_scores.GROUPS.items()
        },
    )
    for title, shares in calibration_chance.tables(runs):
        _print(f"{title} (target: a false gap at most 6%)", shares)


if __name__ == "__main__":
    main()
