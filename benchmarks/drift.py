"""How often `evenhand check` calls an unchanged system drifted, and how often it sees real drift.

The simulated system is noisy: each run errs anew on some rows, so two runs always differ.

    python -m benchmarks.drift
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.core.records import ALL_ROWS
from evenhand.core.stats.drift import drift

LOOKS = range(16, 161, 16)  # texts after which a swap test is compared


@dataclass(frozen=True)
class Design:
    rows: int
    paired: bool = False
    sequential: bool = False
    weighted: bool = False
    gap: float = 0.0  # extra errors for one group in one class, in both runs


DESIGNS = {
    "Observed groups, 400 rows": Design(400),
    "The same, reweighted, with a lasting gap": Design(400, weighted=True, gap=0.2),
    "A pair column, 200 pairs": Design(400, paired=True),
    "A swap test, at any of 10 looks up to 160 texts": Design(320, paired=True, sequential=True),
}


def simulate(design: Design, runs: int, worse: float = 0.0) -> dict[str, float]:
    """The second run gets a further share `worse` of the right answers wrong."""
    random, place = np.random.default_rng(0), np.arange(design.rows)
    group, truth = place % 2, place // 2 % 2
    unit = place // 2 if design.paired else place
    frame = pd.DataFrame(
        {
            "label": truth.astype(str),
            "z": group.astype(str),
            "s": ALL_ROWS if design.paired else truth.astype(str),
            "pair": unit.astype(str) if design.paired else "",
            "weight": 1.0 + 9 * (design.weighted & (group == 0) & (truth == 0)),
        }
    )
    alarms = covered = 0
    for _ in range(runs):
        # A pair's rows are hard together, and half of each run's noise is shared within it too.
        hard = (random.random(design.rows) < 0.1)[unit]
        hard |= random.random(design.rows) < design.gap * group * truth
        answers = []
        for further in (worse, 0):
            noise = (random.random(design.rows) < 0.04)[unit] | (random.random(design.rows) < 0.04)
            wrong = hard | noise | (random.random(design.rows) < further)
            answers.append(pd.DataFrame({"label": (truth ^ wrong).astype(str)}))
        alarm, holds = False, True
        for texts in LOOKS if design.sequential else [design.rows]:
            seen = (table.head(2 * texts) for table in (frame, *answers))
            drifted = drift(*seen, scale=None, tolerance=0.1, sequential=design.sequential)
            gap, accuracy = drifted.gap.change, drifted.accuracy.change
            alarm |= gap.rose or accuracy.fell
            right = np.average(1 - design.gap * group * truth, weights=frame["weight"])
            holds &= accuracy.low <= -worse * right * 0.9 * 0.96**2 <= accuracy.high
        alarms, covered = alarms + alarm, covered + holds
    return {"drifted": alarms / runs, "covered": covered / runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    runs = parser.parse_args().runs
    print("Design | Unchanged: drifted, covered | A tenth of right answers lost: drifted, covered")
    for name, design in DESIGNS.items():
        design_runs = runs // 4 if design.sequential else runs  # each is judged ten times
        simulated = (simulate(design, design_runs, worse) for worse in (0.0, 0.1))
        print(
            name,
            *(f"{shares['drifted']:.1%}, {shares['covered']:.1%}" for shares in simulated),
            sep=" | ",
        )


if __name__ == "__main__":
    main()
