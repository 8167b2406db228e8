"""Predictions that a file already holds, from a system that Evenhand never calls."""

import pandas as pd

from evenhand.core.data import limits
from evenhand.core.data.columns import categories, conform
from evenhand.core.data.scores import as_scores
from evenhand.core.errors import InputError
from evenhand.core.records import Sample
from evenhand.core.spec import DesignSpec


def read_predictions(
    frame: pd.DataFrame, spec: DesignSpec, sample: Sample
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """Each column's `label`, `score` and `failure` for the sampled rows, and notes."""
    truth = set(sample.rows["label"].unique()) - {""}
    spellings = sorted(truth)
    cells = {name: frame[name].loc[sample.rows.index].str.strip() for name in spec.data.predictions}
    scores = _score_columns(cells, truth, spec)
    columns, notes = {}, []
    for name, answers in cells.items():
        failure = pd.Series("", answers.index, "str").mask(answers == "", "blank")
        if name in scores:
            failure = failure.mask(scores[name].isna() & (answers != ""), "not a number")
            columns[name] = pd.DataFrame({"label": "", "score": scores[name], "failure": failure})
            continue
        values, merged = categories(frame[name], spec.data.merge_spellings)
        values = conform(values, spellings).loc[sample.rows.index]
        given = set(values.unique()) - {""}
        notes += [*_check_classes(name, given, truth, spec), *merged]
        spellings += sorted(given - set(spellings))
        failure = failure.mask(values == "", "blank")
        columns[name] = pd.DataFrame({"label": values, "score": float("nan"), "failure": failure})
    return columns, notes


def _score_columns(
    cells: dict[str, pd.Series], truth: set[str], spec: DesignSpec
) -> dict[str, pd.Series]:
    output = spec.output
    numeric = {
        name: scores
        for name, answers in cells.items()
        if (scores := as_scores(answers, {*truth, *spec.labels}, output)) is not None
    }
    # Beside a column of scores, one of noughts and ones holds decisions.
    graded = {
        name: column for name, column in numeric.items() if not column.dropna().isin([0, 1]).all()
    }
    numeric = graded or numeric
    classes = [name for name in cells if name not in numeric]
    if not numeric and (output.kind == "score" or output.cuts):
        raise InputError(f"'{classes[0]}' does not hold numbers, so it cannot be read as scores.")
    if numeric and classes and (not output.cuts or output.positive is None):
        raise InputError(
            f"'{min(numeric)}' holds scores, but '{classes[0]}' holds classes. To compare them, "
            "give a threshold and the positive class; or audit each column on its own."
        )
    return numeric


def _check_classes(name: str, given: set[str], truth: set[str], spec: DesignSpec) -> list[str]:
    if not given:
        raise InputError(f"The prediction column '{name}' is empty.")
    are_numbers = all(value.lstrip("+-").isdigit() for value in given)
    hint = " If they are scores, say so or give a threshold." if are_numbers else ""
    try:
        limits.CLASSES.check(len(given), f"'{name}', with {len(given):,} values,")
    except InputError as error:
        raise InputError(f"{error}{hint}") from None
    if truth and len(given) > 1 and not truth & given:
        raise InputError(
            f"'{name}' holds values such as '{min(given)}', but '{spec.data.label}' holds "
            f"values such as '{min(truth)}'. Write predictions and labels the same way.{hint}"
        )
    if truth and (strays := given - truth):
        return [
            f"'{name}' holds values that '{spec.data.label}' never does, such as "
            f"'{min(strays)}'. They count as classes of their own, and as wrong."
        ]
    return []
