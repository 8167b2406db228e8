"""FuRud's results as tables."""

from collections.abc import Sequence

import pandas as pd

from evenhand.core.furud.evaluation import ClassPerformance, Evaluation
from evenhand.core.furud.rule import CorrectedRow
from evenhand.core.furud.study import Rival
from evenhand.core.report.document import Number, Table
from evenhand.core.report.text.cells import NOT_MEASURED, measured_cell
from evenhand.core.report.text.furud_sentences import RIVAL_TITLES
from evenhand.core.report.text.units import in_100, range_per_100
from evenhand.core.stats.intervals import Measured


def before_and_after(evaluation: Evaluation, z_name: str) -> Table:
    before, after = evaluation.before, evaluation.after
    lines = list(zip(("Accuracy", "COBias"), _headline(before), _headline(after), strict=True))
    if groups := evaluation.group_bias:
        was, now = (_gap(side.largest) for side in (groups.before, groups.after))
        lines.append((f"SI-bias by {z_name}", was, now))
    lines += [
        (f"Accuracy on {name}", measured_cell(right), measured_cell(after.class_accuracy[name]))
        for name, right in before.class_accuracy.items()
    ]
    return Table(["Figure (95% interval)", "Before", "After"], lines)


def corrections(evaluation: Evaluation, rivals: Sequence[Rival]) -> Table:
    performances = {"None": evaluation.before, "FuRud": evaluation.after}
    performances |= {RIVAL_TITLES[rival.name]: rival.performance for rival in rivals}
    return Table(
        ["Correction", "Accuracy (95% interval)", "COBias (95% interval)"],
        [(title, *_headline(performance)) for title, performance in performances.items()],
    )


def scores(correction: CorrectedRow) -> pd.DataFrame:
    """A line a class, the winner first."""
    columns = {
        "Probability": correction.probabilities,
        "Calibrated": correction.calibrated,
        "Score": correction.scores,
    }
    table = pd.DataFrame({name: values for name, values in columns.items() if values})
    ranked = table.sort_values(list(table.columns[::-1]), ascending=False, kind="stable")
    return ranked.reset_index(names="Class")


def _headline(performance: ClassPerformance) -> tuple[Number, Number]:
    return measured_cell(performance.accuracy), _gap(performance.cobias)


def _gap(gap: Measured | None) -> Number:
    if gap is None:
        return NOT_MEASURED
    return Number(gap.value, in_100(gap.value), range_per_100(gap.interval))
