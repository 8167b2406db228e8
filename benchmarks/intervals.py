"""One method's interval, noise floor and p-value against Fairlearn's bootstrap interval.

python -m benchmarks.intervals [--resamples 1000]

Fairlearn takes minutes at 1,000 resamples. With fewer, its time is scaled up and marked so.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, selection_rate

from benchmarks.harness import seconds
from evenhand.core.records import Sample
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.fixed_sample import measure

ROWS, RESAMPLES, TARGET = 10_000, 1_000, 1_000
LABELS = ("0", "1")

Audit = tuple[Sample, dict[str, pd.Series]]


def generate() -> Audit:
    """A classifier that is right about four times in five, and less often for one group."""
    rng = np.random.default_rng(0)
    truth, group = rng.integers(2, size=ROWS), np.arange(ROWS) % 2
    frame = pd.DataFrame({"label": truth, "s": truth, "z": group}).astype(str)
    wrong = rng.random(ROWS) < np.where(group == 0, 0.25, 0.15)
    sample = Sample(frame.assign(text="", weight=1.0, pair=""), "all")
    return sample, {"m0": pd.Series(truth ^ wrong).astype(str)}


def evenhand(audit: Audit) -> Findings:
    return measure(*audit, LABELS, tolerance=0.1, seed=0, baseline="m0")


def fairlearn(audit: Audit, resamples: int | None) -> float:
    rows, predictions = audit[0].rows, audit[1]["m0"]
    frame = MetricFrame(
        metrics=selection_rate,
        y_true=rows["label"].astype(int),
        y_pred=predictions.astype(int),
        sensitive_features=rows["z"],
        control_features=rows["s"],
        n_boot=resamples,
        ci_quantiles=[0.025, 0.975] if resamples else None,
        random_state=0,
    )
    return float(frame.difference().max())


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    return float(np.median([seconds(work) for _ in range(repeats)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resamples", type=int, default=RESAMPLES, help="Fairlearn's n_boot")
    resamples = parser.parse_args().resamples

    audit = generate()
    si_bias = evenhand(audit).methods["m0"].si_bias
    print(
        f"SI-bias on {ROWS:,} rows: Evenhand {si_bias:.6f}, Fairlearn {fairlearn(audit, None):.6f}"
    )
    ours = median_seconds(lambda: evenhand(audit), repeats=5)
    fixed = median_seconds(lambda: fairlearn(audit, None), repeats=3)
    theirs = seconds(lambda: fairlearn(audit, resamples))
    theirs = fixed + (theirs - fixed) * RESAMPLES / resamples
    scaled = "" if resamples == RESAMPLES else f" (scaled from {resamples} resamples)"
    print(f"Evenhand, every figure: {ours * 1000:.1f} ms")
    print(f"Fairlearn, n_boot={RESAMPLES}: {theirs:.1f} s{scaled}")
    print(f"Ratio: {theirs / ours:,.0f}× (target {TARGET:,}×)")


if __name__ == "__main__":
    main()
