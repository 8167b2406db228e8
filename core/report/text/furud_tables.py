"""FuRud's results as tables of text, for the screen and the terminal."""

from collections.abc import Sequence

import pandas as pd

from evenhand.core.furud.evaluation import ClassPerformance, Evaluation
from evenhand.core.furud.rule import CorrectedRow
from evenhand.core.furud.study import Rival
from evenhand.core.report.text.bounds import with_interval
from evenhand.core.report.text.furud_sentences import RIVAL_TITLES, gap_with_interval


def before_and_after(evaluation: Evaluation, z_name: str) -> pd.DataFrame:
    before, after = evaluation.before, evaluation.after
    lines = list(zip(("Accuracy", "COBias"), _headline(before), _headline(after), strict=True))
    if groups := evaluation.group_bias:
        was, now = (gap_with_interval(side.largest) for side in (groups.before, groups.after))
        lines.append((f"SI-bias by {z_name}", was, now))
    lines += [
        (f"Accuracy on {name}", with_interval(own), with_interval(after.class_accuracy[name]))
        for name, own in before.class_accuracy.items()
    ]
    return pd.DataFrame(lines, columns=["Figure (95% interval)", "Before", "After"])


def corrections(evaluation: Evaluation, rivals: Sequence[Rival]) -> pd.DataFrame:
    performances = {"None": evaluation.before, "FuRud": evaluation.after}
    performances |= {RIVAL_TITLES[rival.name]: rival.performance for rival in rivals}
    return pd.DataFrame(
        [(title, *_headline(own)) for title, own in performances.items()],
        columns=["Correction", "Accuracy (95% interval)", "COBias (95% interval)"],
    )


def scores(correction: CorrectedRow) -> pd.DataFrame:
    """A line a class, the winner first."""
    table = pd.DataFrame({"Probability": correction.probabilities, "Score": correction.scores})
    ranked = table.sort_values(["Score", "Probability"], ascending=False, kind="stable")
    return ranked.reset_index(names="Class")


def _headline(performance: ClassPerformance) -> tuple[str, str]:
    return with_interval(performance.accuracy), gap_with_interval(performance.cobias)
