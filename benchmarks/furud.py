"""FuRud's reference results, search speed, memory and interval coverage.

    python -m benchmarks.furud DATA [--loop-share 0.05] [--only PART]

DATA holds probs_agnews_gpt2.csv and probs_sst2_gpt2.csv. Larger inputs are simulated.
"""

import argparse
import itertools
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks import furud_forms
from evenhand.core.furud.evaluation import evaluate
from evenhand.core.furud.intervals import cobias_change, cobias_estimate
from evenhand.core.furud.probabilities import Probabilities, from_arrays
from evenhand.core.furud.search import Search
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.split import Split, split_files
from evenhand.core.furud.study import Study
from evenhand.core.furud.triangles import FUZZY
from evenhand.core.stats.performance import cobias

FILES = ("probs_agnews_gpt2", "probs_sst2_gpt2")
# Memory goes first, because a new process inherits its parent's peak.
PARTS = ("memory", "reference", "exact", "annealing", "coverage")
TRIALS = 200
TRUE_RECALLS = {
    "2 equal": [0.8] * 2,
    "2 far apart": [0.2, 0.98],
    "4 equal": [0.7] * 4,
    "4 close": [0.66, 0.7, 0.72, 0.76],
    "4 far apart": [0.96, 0.14, 0.4, 0.2],
    "14, one weak": [0.1] + [0.8] * 13,
}


def read(folder: Path, name: str) -> Split:
    return furud_forms.read(folder / f"{name}.csv")


def simulated(rows: int, classes: int, seed: int = 0) -> Probabilities:
    """A classifier that favours the first classes."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    logits = random.normal(size=(rows, classes)) + np.linspace(1.5, -1.5, classes)
    odds = np.exp(logits + 2 * np.eye(classes)[labels])
    return from_arrays(
        [str(number) for number in range(classes)],
        odds / odds.sum(axis=1, keepdims=True),
        labels.astype(str).tolist(),
        z=random.choice(["a", "b"], rows).tolist(),
    )


def reference(folder: Path) -> None:
    print(furud_forms.table({name: read(folder, name) for name in FILES}))


def plain_loop(rows: Probabilities, rules: list[tuple[int, ...]]) -> float:
    """The lowest energy, a rule at a time. Scores are looked up, not recomputed, to be fair."""
    classes, sizes = np.arange(len(rows.classes)), rows.class_sizes
    table = np.stack([FUZZY.scores(column) for column in rows.values.T]).round(9)
    values, lowest = np.ascontiguousarray(rows.values.T), np.inf
    for rule in rules:
        scores = table[classes, rule]
        right = np.where(scores == scores.max(axis=0), values, -1).argmax(axis=0) == rows.labels
        recalls = np.bincount(rows.labels, right) / sizes
        gaps = np.abs(recalls[:, None] - recalls).sum() / (len(classes) * (len(classes) - 1))
        lowest = min(lowest, 1 - right.mean() + gaps + np.maximum(0, 0.5 - recalls).sum())
    return float(lowest)


def exact(folder: Path, loop_share: float) -> None:
    rows = read(folder, FILES[0]).fit
    runs = []
    for _ in range(5):
        start = perf_counter()
        best = Search(rows).exact(Objective())
        runs.append(perf_counter() - start)
    seconds = float(np.median(runs))
    rules = list(itertools.product(range(len(FUZZY)), repeat=len(rows.classes)))
    timed = rules[:: round(1 / loop_share)]
    start = perf_counter()
    plain_loop(rows, timed)
    loop = (perf_counter() - start) * len(rules) / len(timed)
    assert np.isclose(plain_loop(rows, [best.choice]), best.energy)
    how = "all timed" if timed == rules else f"scaled up from {len(timed):,} timed"
    print(f"Exact search, {len(rows):,} × {len(rows.classes)}: {seconds:.3f} s (median of 5)")
    print(f"  plain loop over {len(rules):,} rules ({how}): {loop:.1f} s")
    print(f"  {loop / seconds:.0f}× faster (target 200×)")
    for classes in (4, 5):
        search = Search(simulated(3000, classes))
        start = perf_counter()
        search.exact(Objective())
        first = perf_counter()
        search.exact(Objective(threshold=0.6))
        refit = perf_counter() - first
        print(f"  simulated 3,000 × {classes}: {first - start:.3f} s; another λ: {refit:.3f} s")


def annealing(folder: Path) -> None:
    rows = simulated(5000, 14)
    start = perf_counter()
    Search(rows).annealed(Objective(), seed=0)
    print(f"Annealing, 5,000 × 14: {perf_counter() - start:.1f} s (target about 5 s)")
    cases = {name: read(folder, name).fit for name in FILES}
    for name, rows in (cases | {"simulated 3,000 × 5": simulated(3000, 5)}).items():
        search = Search(rows)
        best = search.exact(Objective()).energy
        close = sum(search.annealed(Objective(), seed).energy <= best + 0.005 for seed in range(10))
        print(f"  {name}: within 0.005 of exact for {close} seeds in 10 (target 9)")


def whole_study(classes: int, si_bias: float) -> tuple[float, float]:
    """Seconds, and the process's peak megabytes, to fit, evaluate and compare."""
    split = split_files(simulated(100_000, classes), simulated(100_000, classes, seed=1))
    start, study, objective = perf_counter(), Study(split), Objective(si_bias=si_bias)
    fit = study.fit(objective)
    study.rivals(evaluate(fit.rule, split.test), objective)
    study.trade_off(fit)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def memory() -> None:
    print("100,000 fitting and 100,000 held-out rows, rivals included (limit 1,000 MB)")
    for classes, si_bias in ((4, 0), (5, 0), (5, 1), (14, 0)):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            seconds, peak = fresh.submit(whole_study, classes, si_bias).result()
        print(f"  {classes} classes, SI-bias weight {si_bias}: {peak:.0f} MB, {seconds:.0f} s")


def coverage() -> None:
    """The second classifier is right 75% of the time on every class, and shares 70% of luck."""
    random = np.random.default_rng(0)
    print(f"Coverage of 95% intervals in {TRIALS} trials: COBias / its change")
    for name, true in TRUE_RECALLS.items():
        recalls, cells = np.array(true), []
        truth = float(cobias(recalls))
        designs = {"5": 5, "30": 30, "300": 300, "8 to 400": np.geomspace(8, 400, len(true))}
        for design, sizes in designs.items():
            labels = np.repeat(np.arange(len(true)), np.asarray(sizes).round().astype(int))
            covered = np.zeros(2)
            for _ in range(TRIALS):
                luck, other, mix = random.random((3, len(labels)))
                before, after = luck < recalls[labels], np.where(mix < 0.7, luck, other) < 0.75
                sets = np.arange(len(labels))
                level, change = (
                    cobias_estimate(before, labels, sets),
                    cobias_change(before, after, labels, sets),
                )
                assert level
                assert change
                covered += level.low <= truth <= level.high, change.low <= -truth <= change.high
            cells.append(f"{design} a class: {covered[0] / TRIALS:.1%} / {covered[1] / TRIALS:.1%}")
        print(f"  {name:14}" + "; ".join(cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA")
    parser.add_argument("--loop-share", type=float, default=1, help="time this share of the loop")
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments = parser.parse_args()
    if not 0 < arguments.loop_share <= 1:
        parser.error("--loop-share must be above 0 and at most 1")
    parts = {
        "reference": lambda: reference(arguments.folder),
        "exact": lambda: exact(arguments.folder, arguments.loop_share),
        "annealing": lambda: annealing(arguments.folder),
        "memory": memory,
        "coverage": coverage,
    }
    for part in sorted(arguments.only or PARTS, key=PARTS.index):
        parts[part]()


if __name__ == "__main__":
    main()
