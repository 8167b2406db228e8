"""Predictions that a file already holds, from a system that Evenhand never calls."""

import pandas as pd

from evenhand.core.data import limits
from evenhand.core.data.columns import categories, conform
from evenhand.core.errors import InputError
from evenhand.core.records import Sample
from evenhand.core.spec import AuditSpec


def read_predictions(
    frame: pd.DataFrame, spec: AuditSpec, sample: Sample
) -> tuple[dict[str, pd.Series], list[str]]:
    """Each column for the sampled rows, spelt as the labels are, and notes. A blank has failed."""
    truth = set(sample.rows["label"].unique()) - {""}
    spellings = sorted(truth)
    columns, notes = {}, []
    for name in spec.data.predictions:
        values, merged = categories(frame[name], spec.data.merge_spellings)
        values = conform(values, spellings).loc[sample.rows.index]
        given = set(values.unique()) - {""}
        if not given:
            raise InputError(f"The prediction column '{name}' is empty.")
        limits.CLASSES.check(len(given), f"'{name}', with {len(given):,} values,")
        if truth and len(given) > 1 and not truth & given:
            raise InputError(
                f"'{name}' holds values such as '{min(given)}', but '{spec.data.label}' holds "
                f"values such as '{min(truth)}'. Write predictions and labels the same way."
            )
        if truth and (strays := given - truth):
            notes.append(
                f"'{name}' holds values that '{spec.data.label}' never does, such as "
                f"'{min(strays)}'. They count as classes of their own, and as wrong."
            )
        spellings += sorted(given - set(spellings))
        columns[name] = values
        notes += merged
    return columns, notes
