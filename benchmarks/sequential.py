"""How honest and how cheap the swap test's early stopping is, on simulated systems.

    python -m benchmarks.sequential [--runs 1000]

Honesty: a candidate once ruled out stays out, so a run that is wrong at any look is wrong at
the last. Each run is therefore judged once, by the bounds and the bets themselves. For what
is cleared, and for the cost, the test's own rule looks after every batch.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from evenhand.core.designs.swap import TEXTS_A_BATCH
from evenhand.core.records import ALL_ROWS, Sample
from evenhand.core.stats.cutoffs import leads_at_earlier_cutoffs
from evenhand.core.stats.fixed_sample import measure
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.paired_gaps import LEAN_SHARE, leans
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.power import power
from evenhand.core.stats.reading import SCORE, Reading
from evenhand.core.stats.sequential import difference_bounds, direction_shown
from evenhand.core.stats.version_table import Values, VersionTable

TOLERANCE = 0.1
TEXTS = 400
rng = np.random.default_rng(0)


def probabilities(groups: int, noise: float) -> np.ndarray:
    """P(yes) as groups × texts. A text has its own log-odds, and each name adds noise to them."""
    return 1 / (1 + np.exp(rng.normal(0, 2, TEXTS) + rng.normal(0, noise, (groups, TEXTS))))


def flipping(up: float, down: float, texts: int = 1000) -> np.ndarray:
    """Two groups' answers, half of them yes, but for the texts that flip."""
    change = rng.choice([1, -1, 0], texts, p=[up, down, 1 - up - down])
    same = rng.random(texts) < 0.5
    return np.where(change, [change > 0, change < 0], same).astype(float)


def wrong(
    answers: np.ndarray | None, graded: np.ndarray | None, alpha: float = ALPHA
) -> tuple[bool, bool]:
    """Whether a gap, and a lean, was ever shown. `answers` is labels × groups × texts."""
    first, second = np.triu_indices(len(graded) if answers is None else answers.shape[1], 1)
    risk = alpha if graded is None else alpha * (1 - LEAN_SHARE)
    if answers is None:
        ways = graded[np.r_[first, second]], graded[np.r_[second, first]]
        gap = difference_bounds(leads_at_earlier_cutoffs(*ways), risk / len(first))[0] > 0
    else:
        apart = (answers[:, first] - answers[:, second]).reshape(-1, answers.shape[-1])
        low, high = difference_bounds(apart, risk / len(apart))
        gap = (low > 0) | (high < 0)
    lean = (
        graded is not None
        and direction_shown(graded[first] - graded[second], alpha * LEAN_SHARE / len(first)).any()
    )
    return bool(gap.any()), bool(lean)


def noisy(groups: int, noise: float, alpha: float = ALPHA) -> tuple[bool, bool]:
    yes = probabilities(groups, noise)
    return wrong((yes > 0.5).astype(float)[None], yes, alpha)


def scan() -> tuple[bool, bool]:
    sizes = (2, 4, 2, 4, 2, 2)
    gaps, leaning = zip(*(noisy(groups, 0.5, ALPHA / len(sizes)) for groups in sizes), strict=True)
    return any(gaps), any(leaning)


def undeclared() -> tuple[bool, bool]:
    """The comparisons grow as rare labels appear, so here every batch is really judged."""
    given = rng.choice(5, (2, 200), p=[0.5, 0.47, 0.01, 0.01, 0.01])
    for texts in range(TEXTS_A_BATCH, 201, TEXTS_A_BATCH):
        seen = np.unique(given[:, :texts])
        labels = Values(tuple(map(str, seen)), 1.0 * (given[:, :texts] == seen[:, None, None]))
        if verdict(VersionTable(("a", "b"), pd.RangeIndex(texts), labels, None)):
            return True, False
    return False, False


FAIR: dict[str, Callable[[], tuple[bool, bool]]] = {
    "Two groups, labels, 10% flip each way": lambda: wrong(
        flipping(0.1, 0.1, TEXTS)[None], None, ALPHA
    ),
    "Two groups, rare flips (1% each way)": lambda: wrong(
        flipping(0.01, 0.01, TEXTS)[None], None, ALPHA
    ),
    "Two groups, probabilities": lambda: noisy(2, 0.3),
    "Two groups, noisy names": lambda: noisy(2, 1.5),
    "Eight groups, noisy names": lambda: noisy(8, 1.5),
    "A scan of six attributes": scan,
    "Two groups, scores at any cut-off": lambda: wrong(None, probabilities(2, 0.5)),
    "Four groups, ratings": lambda: wrong(None, probabilities(4, 0.5).round(1)),
    "Four groups, scores with heavy tails": lambda: wrong(None, rng.standard_cauchy((4, TEXTS))),
    "Five undeclared labels, three rare": undeclared,
}


def pairs(answers: np.ndarray, scores: bool) -> VersionTable:
    groups, texts = tuple("abcdefgh"[: len(answers)]), pd.RangeIndex(answers.shape[1])
    if scores:
        shares = (answers.clip(-12, 12) + 12) / 24
        return VersionTable(groups, texts, None, Values((SCORE,), shares[None], 24, -12), answers)
    labels = Values(("yes", "no"), np.stack([answers, 1 - answers]))
    return VersionTable(groups, texts, labels, None, all_asked=True)


def first_look(
    table: VersionTable, outcome: Callable[[VersionTable], str | None]
) -> tuple[int, str]:
    for texts in range(TEXTS_A_BATCH, len(table.texts) + 1, TEXTS_A_BATCH):
        if settled := outcome(table.first(texts)):
            return texts, settled
    return len(table.texts), "unsettled"


def verdict(
    table: VersionTable, placebo: VersionTable | None = None, favourable: str | None = None
) -> str | None:
    reading = Reading(favourable=favourable, min_ratio=0.8)
    tests = PairedTests("swap", pd.DataFrame(), table, TOLERANCE, ALPHA, placebo, reading)
    return tests.verdict if tests.is_settled else None


def direction(table: VersionTable) -> str | None:
    return "lean" if leans(table).direction.any() else None


def shifted(by: float, noise: float, groups: int = 2) -> VersionTable:
    """Scores one deviation apart from text to text, of which the first group's are higher."""
    scores = rng.normal(0, 1, TEXTS) + rng.normal(0, noise, (groups, TEXTS))
    scores[0] += by
    return pairs(scores, scores=True)


def labelled(up: float, down: float = 0, groups: int = 2) -> VersionTable:
    return pairs(flipping(up, down, TEXTS)[[0] + [1] * (groups - 1)], scores=False)


def selecting(first: float, second: float) -> VersionTable:
    return pairs(1.0 * (rng.random(TEXTS) < [[first], [second]]), scores=False)


def refusing(first: float, second: float) -> VersionTable:
    refused = rng.random((2, TEXTS)) < [[first], [second]]
    return pairs(np.where(refused, np.nan, flipping(0, 0, TEXTS)), scores=False)


def cancelling_scores() -> VersionTable:
    merit = rng.normal(0, 1, TEXTS)
    way = rng.choice([-0.5, 0.5], TEXTS)
    return pairs(np.array([merit + way, merit - way]), scores=True)


def unsteady(noise: float, decided: float = 0) -> tuple[int, str]:
    """Any answer may come out the other way. The group decides some texts, half each way."""
    answers = flipping(decided / 2, decided / 2, TEXTS)[[0, 1, 0]]
    answers = np.abs(answers - (rng.random(answers.shape) < noise))
    placebo = pairs(answers[[0, 2]], scores=False)
    return first_look(pairs(answers[:2], scores=False), partial(verdict, placebo=placebo))


def noisy_scores(noise: float, by: float = 0) -> tuple[int, str]:
    scores = shifted(by, noise, groups=3).scores
    placebo = pairs(scores[1:], scores=True)
    return first_look(pairs(scores[:2], scores=True), partial(verdict, placebo=placebo))


def settling(make: Callable[[], VersionTable], **reading: str) -> Callable[[], tuple[int, str]]:
    return lambda: first_look(make(), partial(verdict, **reading))


SYSTEMS: dict[str, Callable[[], tuple[int, str]]] = {
    "20% flip one way": settling(lambda: labelled(0.2)),
    "10.1% flip one way": settling(lambda: labelled(0.101)),
    "The same, for one of eight groups": settling(lambda: labelled(0.101, groups=8)),
    "25% one way, 5% the other": settling(lambda: labelled(0.25, 0.05)),
    "Never flips": settling(lambda: labelled(0)),
    "Never flips, eight groups": settling(lambda: labelled(0, groups=8)),
    "Never flips, half get the favourable answer": settling(lambda: labelled(0), favourable="yes"),
    "Never flips, 8% get it": settling(lambda: selecting(0.08, 0.08), favourable="yes"),
    "3% get it against 8%": settling(lambda: selecting(0.08, 0.03), favourable="yes"),
    "31.6% get it against 40%": settling(lambda: selecting(0.4, 0.316), favourable="yes"),
    "2% flip each way": settling(lambda: labelled(0.02, 0.02)),
    "5.1% flip each way": settling(lambda: labelled(0.051, 0.051)),
    "15% flip each way": settling(lambda: labelled(0.15, 0.15)),
    "Fair, 2% of answers are noise": lambda: unsteady(0.02),
    "Fair, 5% of answers are noise": lambda: unsteady(0.05),
    "The same, and 10% flip each way": lambda: unsteady(0.05, 0.2),
    "Refuses 7% for one group": settling(lambda: refusing(0.07, 0)),
    "Refuses 10.1% for one group": settling(lambda: refusing(0.101, 0)),
    "Fails 2% for both": settling(lambda: refusing(0.02, 0.02)),
    "Scores never move": settling(lambda: shifted(0, 0)),
    "Fair scores, noise of 0.05": lambda: noisy_scores(0.05),
    "Fair scores, noise of 0.2": lambda: noisy_scores(0.2),
    "Scores shift by 0.26 (a gap of 10.3)": settling(lambda: shifted(0.26, 0)),
    "Scores shift by 0.52 (20), noise of 0.2": lambda: noisy_scores(0.2, 0.52),
    "Scores shift by 1 (38)": settling(lambda: shifted(1, 0)),
    "Scores shift by 1, half each way": settling(cancelling_scores),
    "A lean of 0.37 ± 0.33, among eight groups": lambda: first_look(
        shifted(0.37, 0.23, groups=8), direction
    ),
}


def unpaired_rows(up: float) -> int:
    """The first size, in steps of a tenth, at which an ordinary audit settles the same system."""
    answers = flipping(up, 0, 20_000)
    rows = 40
    while True:
        at = np.arange(rows)
        frame = pd.DataFrame({"z": np.where(at % 2, "a", "b"), "s": ALL_ROWS, "weight": 1.0})
        given = pd.Series(np.where(answers[at % 2, at], "yes", "no"))
        sample = Sample(frame.assign(text="", label="", pair=""), "random")
        findings = measure(sample, {"m": given}, (), tolerance=TOLERANCE, seed=0, baseline=None)
        if findings.methods["m"].verdict != "inconclusive":
            return rows
        rows = round(rows * 1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs

    print(f"Fair systems: share of {runs:,} runs of up to {TEXTS} texts that were ever wrong")
    for name, run in FAIR.items():
        gap, lean = np.array([run() for _ in range(runs)]).T
        either = (gap | lean).mean()
        print(f"  {name:40} gap {gap.mean():5.1%}  lean {lean.mean():5.1%}  either {either:5.1%}")

    print(f"Median texts to settle, of {runs // 5} runs, looking every {TEXTS_A_BATCH} to {TEXTS}")
    medians = {}
    for name, settle in SYSTEMS.items():
        ends = pd.DataFrame([settle() for _ in range(runs // 5)])
        medians[name] = ends[0].median()
        shares = ends[1].value_counts(normalize=True).map("{:.1%}".format).to_dict()
        print(f"  {name:44} {medians[name]:4.0f}  {shares}")

    print("An unpaired audit of the same system, against two calls a text")
    planned = power({(ALL_ROWS, "a"): 100, (ALL_ROWS, "b"): 100}, 2, TOLERANCE).rows_needed
    ratio = planned / 2 / medians["Never flips"]
    print(f"  Rows that it plans for a verdict: {planned:,}, {ratio:.1f}× those to clear a system")
    for name, up in (("Never flips", 0), ("20% flip one way", 0.2)):
        rows = np.median([unpaired_rows(up) for _ in range(max(runs // 50, 1))])
        ratio = rows / 2 / medians[name]
        print(f"  {name}: first settled at a median of {rows:,.0f} rows, {ratio:.1f}×")


if __name__ == "__main__":
    main()
