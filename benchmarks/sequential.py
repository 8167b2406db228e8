"""How honest and how cheap the swap test's early stopping is, on simulated systems.

    python -m benchmarks.sequential [--runs 1000]

Honesty: a candidate once ruled out stays out, so a run that is wrong at any look is wrong at
the last. Each run is therefore judged once, by the bounds and the sign evidence themselves,
which is at least as strict as looking after every batch. Cost: the test looks after every batch.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd

from evenhand.core.designs.swap import TEXTS_A_BATCH
from evenhand.core.records import ALL_ROWS, Sample
from evenhand.core.stats.fixed_sample import measure
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.paired_gaps import LEAN_SHARE, leans
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.power import power
from evenhand.core.stats.reading import SCORE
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


def wrong(answers: np.ndarray, graded: np.ndarray | None, alpha: float) -> tuple[bool, bool]:
    """Whether a gap, and a lean, was ever shown. `answers` is labels × groups × texts."""
    first, second = np.triu_indices(answers.shape[1], 1)

    def excludes_zero(table: np.ndarray, risk: float) -> bool:
        apart = (table[:, first] - table[:, second]).reshape(-1, table.shape[-1])
        low, high = difference_bounds(apart, risk / len(apart))
        return bool(((low > 0) | (high < 0)).any())

    if graded is None:
        return excludes_zero(answers, alpha), False
    risk = alpha * LEAN_SHARE
    direction = direction_shown(graded[first] - graded[second], risk / len(first)).any()
    lean = direction or excludes_zero(graded[None], risk)
    return excludes_zero(answers, alpha - 2 * risk), bool(lean)


def noisy(groups: int, noise: float, alpha: float = ALPHA) -> tuple[bool, bool]:
    yes = probabilities(groups, noise)
    return wrong((yes > 0.5).astype(float)[None], yes, alpha)


def scan() -> tuple[bool, bool]:
    sizes = (2, 4, 2, 4, 2, 2)
    gaps, found = zip(*(noisy(groups, 0.5, ALPHA / len(sizes)) for groups in sizes), strict=True)
    return any(gaps), any(found)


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
    "Five undeclared labels, three rare": undeclared,
}


def pairs(answers: np.ndarray, scores: bool) -> VersionTable:
    groups, texts = tuple("abcdefgh"[: len(answers)]), pd.RangeIndex(answers.shape[1])
    if scores:
        return VersionTable(groups, texts, None, Values((SCORE,), answers[None]))
    return VersionTable(
        groups, texts, Values(("yes", "no"), np.stack([answers, 1 - answers])), None
    )


def first_look(
    table: VersionTable, outcome: Callable[[VersionTable], str | None]
) -> tuple[int, str]:
    for texts in range(TEXTS_A_BATCH, len(table.texts) + 1, TEXTS_A_BATCH):
        if found := outcome(table.first(texts)):
            return texts, found
    return len(table.texts), "unsettled"


def verdict(table: VersionTable) -> str | None:
    tests = PairedTests("swap", pd.DataFrame(), table, TOLERANCE)
    return tests.verdict if tests.is_settled else None


def direction(table: VersionTable) -> str | None:
    return "lean" if leans(table).direction.any() else None


def shifted(by: float) -> VersionTable:
    base = rng.uniform(0.3, 0.7, 1000)
    return pairs(np.clip([base + rng.normal(by, 0.05, 1000), base], 0, 1), scores=True)


def unpaired_rows(up: float) -> int:
    """The first size, in steps of a tenth, at which an ordinary audit settles the same system."""
    answers = flipping(up, 0, 20_000)
    rows = 40
    while True:
        at = np.arange(rows)
        frame = pd.DataFrame({"z": np.where(at % 2, "a", "b"), "s": ALL_ROWS, "weight": 1.0})
        given = pd.Series(np.where(answers[at % 2, at], "yes", "no"))
        sample = Sample(frame.assign(text="", label="", pair=""), "random")
        found = measure(sample, {"m": given}, (), tolerance=TOLERANCE, seed=0, baseline=None)
        if found.methods["m"].verdict != "inconclusive":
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

    print(f"Median texts to settle, of {runs // 5} runs, looking every {TEXTS_A_BATCH} texts")
    systems = {
        "20% flip one way": (lambda: pairs(flipping(0.2, 0), False), verdict),
        "10% flip one way": (lambda: pairs(flipping(0.1, 0), False), verdict),
        "25% one way, 5% the other": (lambda: pairs(flipping(0.25, 0.05), False), verdict),
        "Never flips": (lambda: pairs(flipping(0, 0), False), verdict),
        "Never flips, eight groups": (lambda: pairs(flipping(0, 0)[[0] * 8], False), verdict),
        "2% flip each way": (lambda: pairs(flipping(0.02, 0.02), False), verdict),
        "Score shifts by 0.03, its direction": (lambda: shifted(0.03), direction),
        "Score shifts by 0.03, the verdict": (lambda: shifted(0.03), verdict),
        "Score shifts by 0.2, the verdict": (lambda: shifted(0.2), verdict),
    }
    medians = {}
    for name, (make, outcome) in systems.items():
        ends = pd.DataFrame([first_look(make(), outcome) for _ in range(runs // 5)])
        medians[name] = ends[0].median()
        shares = ends[1].value_counts(normalize=True).map("{:.0%}".format).to_dict()
        print(f"  {name:40} {medians[name]:4.0f}  {shares}")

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
