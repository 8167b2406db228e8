"""Compare the forms of FuRud's rule on the built-in model's kept probabilities.

python -m benchmarks.furud_forms [FOLDER]

`python -m benchmarks.papers DATA --keep FOLDER` writes such a folder, with a file for each task.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from evenhand.core.furud.evaluation import evaluate
from evenhand.core.furud.forms import FORMS
from evenhand.core.furud.from_table import PREFIX, from_table
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.split import Split, hold_out
from evenhand.core.furud.study import Study
from evenhand.core.records import Table

KEPT = Path(__file__).with_name("probabilities")
PAPER = "The paper, on Llama-2-13B over seven tasks: accuracy +21% and COBias -56%."


def keep(rows: Probabilities, path: Path) -> None:
    """Write the labels and the probabilities, and no text."""
    frame = pd.DataFrame(rows.values, columns=[PREFIX + name for name in rows.classes])
    frame.insert(0, "label", np.array(rows.classes)[rows.labels])
    path.parent.mkdir(exist_ok=True)
    frame.to_csv(path, index=False, float_format="%.7g")


def read(path: Path) -> Split:
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    return hold_out(from_table(Table(frame), "label"))


def table(splits: Mapping[str, Split]) -> str:
    """Give held-out accuracy / COBias in 100, with a line a task and a column a correction."""
    figures, lines = {}, []
    for task, split in splits.items():
        study = Study(split)
        default = evaluate(study.fit().rule, split.test)
        performances = {"before": default.before, "default": default.after}
        for form in FORMS:
            performances[form] = evaluate(study.fit(Objective(form=form)).rule, split.test).after
        performances |= {rival.name: rival.performance for rival in study.rivals(default)}
        figures[task] = np.array(
            [
                (p.accuracy.value, p.cobias.value if p.cobias else np.nan)
                for p in performances.values()
            ]
        )
        lines.append([task, str(len(split.test)), study.fit().form, *_cells(figures[task])])
    means = np.mean(list(figures.values()), axis=0)
    header = ["Task", "Held out", "Chosen", *performances]
    body = [header, ["---"] * len(header), *lines, ["Mean", "", "", *_cells(means)]]
    accuracy, cobias = means[1] / means[0] - 1
    moved = f"The default moves mean accuracy by {accuracy:+.0%} and mean COBias by {cobias:+.0%}."
    return "\n".join([*(f"| {' | '.join(line)} |" for line in body), "", f"{moved} {PAPER}"])


def _cells(figures: np.ndarray) -> list[str]:
    return [f"{100 * accuracy:.1f} / {100 * cobias:.1f}" for accuracy, cobias in figures]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=KEPT, metavar="FOLDER")
    folder = parser.parse_args().folder
    if not (files := sorted(folder.glob("*.csv"))):
        parser.error(f"{folder} holds no probabilities.")
    print(table({path.stem: read(path) for path in files}))
