"""Selects the best scores by rank, as a shortlist does."""

import numpy as np
import pandas as pd

from evenhand.core.data.columns import categories, find_column
from evenhand.core.records import Sample
from evenhand.core.spec import AuditSpec


def in_top(
    scores: pd.Series, sample: Sample, spec: AuditSpec, frame: pd.DataFrame | None
) -> pd.Series:
    """Marks the scores within `output.top`, and any that tie with them. The best always is.

    A row counts for as many of the file's as it stands for. In a swap test a text counts once, and
    its variants are ranked against the other texts, never against each other.
    """
    output, rows = spec.output, sample.rows.join(scores.dropna().rename("score"), how="inner")
    assert output.top
    rows["pool"] = ""
    if output.top_within and frame is not None:
        pools, _ = categories(
            frame[find_column(frame, output.top_within)], spec.data.merge_spellings
        )
        rows["pool"] = sample.file_rows.map(pools)
    half = rows["weight"].groupby([rows["pool"], rows["score"]]).transform("min") / 2
    if sample.design == "swap" and spec.z:
        rows["weight"] = rows["z"].isin(spec.z.contexts) / len(spec.z.contexts)
        ahead = _ahead(rows, "pool") - _ahead(rows, "pair")
    else:
        ahead = _ahead(rows, "pool")
    places = output.top * (rows.groupby("pool")["weight"].transform("sum") if output.top < 1 else 1)
    chosen = np.round(ahead + half - np.maximum(places, half), 9) <= 0
    return pd.Series(chosen).reindex(scores.index, fill_value=False)


def _ahead(rows: pd.DataFrame, within: str) -> pd.Series:
    """Adds up, for each row, the weight of the rows of its kind that score higher."""
    ordered = rows.sort_values("score", ascending=False)
    before = ordered.groupby(within)["weight"].cumsum() - ordered["weight"]
    return before.groupby([ordered[within], ordered["score"]]).transform("min").reindex(rows.index)
