"""Probabilities from a table of text cells, and a rule applied to one."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core.data.columns import find_column
from evenhand.core.errors import InputError
from evenhand.core.furud.probabilities import (
    Probabilities,
    checked_classes,
    class_order,
    from_arrays,
    labelled,
    normalised,
)
from evenhand.core.furud.rule import Rule
from evenhand.core.records import Table
from evenhand.core.stats.encoding import Floats
from evenhand.core.wording import listed, quoted

PREFIX = "p_"


def from_table(
    table: Table,
    label: str,
    *,
    prefix: str = PREFIX,
    text: str | None = None,
    z: Sequence[str] | None = None,
    s: Sequence[str] | None = None,
    pairs: Sequence[str] | None = None,
) -> Probabilities:
    """Read the rows. `label` and `text` name columns; `z`, `s` and `pairs` have a value a row."""
    frame = table.frame
    label, text = find_column(frame, label), text and find_column(frame, text)
    classes, cells = _probability_columns(frame, prefix, [label, text] if text else [label])
    labels = frame[label].tolist()
    # What an unlabelled row holds is no fault, since it is left out.
    kept, _ = labelled(labels)
    values = np.full(cells.shape, np.nan)
    values[kept] = _numbers(cells.iloc[kept])
    texts = None if text is None else frame[text].tolist()
    rows = frame.index.tolist()
    probabilities = from_arrays(
        classes, values, labels, texts=texts, z=z, s=s, pairs=pairs, rows=rows
    )
    return replace(probabilities, notes=table.notes + probabilities.notes)


def apply_rule(rule: Rule, table: Table, *, prefix: str = PREFIX) -> Table:
    """Return the table with each row's class before and after the rule. It needs no labels."""
    frame = table.frame
    classes, cells = _probability_columns(frame, prefix, ())
    values, notes = normalised(_numbers(cells), classes, frame.index.to_numpy())
    values = values[:, class_order(classes, rule.classes)]
    names = np.array(rule.classes, dtype=object)
    added = {"before_furud": names[values.argmax(axis=1)], "furud": names[rule.predict(values)]}
    for name in added:
        if name in frame.columns:
            raise InputError(f"The result goes in a column '{name}'. Rename the one in the file.")
    return replace(table, frame=frame.assign(**added), notes=table.notes + notes)


def _probability_columns(
    frame: pd.DataFrame, prefix: str, others: Collection[str]
) -> tuple[tuple[str, ...], pd.DataFrame]:
    columns = [
        name
        for name in frame.columns
        if name.strip()[: len(prefix)].casefold() == prefix.casefold() and name not in others
    ]
    if not columns:
        raise InputError(
            f"No column starts with '{prefix}'. FuRud reads one probability column a class, "
            f"such as {prefix}yes and {prefix}no. The columns are {listed(frame.columns)}."
        )
    if frame.empty:
        raise InputError("There are no rows of probabilities.")
    return checked_classes([name.strip()[len(prefix) :] for name in columns]), frame[columns]


def _numbers(cells: pd.DataFrame) -> Floats:
    """Read 0.25, 0,25 and 25 % alike. A blank becomes NaN, which `normalised` reports."""
    values = np.empty(cells.shape)
    for position, (name, column) in enumerate(cells.items()):
        written = column.str.strip()
        digits = written.str.removesuffix("%").str.strip().str.replace(",", ".")
        numbers = pd.to_numeric(digits.str.replace("−", "-"), errors="coerce")
        if (wrong := numbers.isna() & (written != "")).any():
            row = cells.index[wrong][0]
            raise InputError(
                f"Data row {row + 1}: {quoted(written[row])} in '{name}' is not a number."
            )
        values[:, position] = numbers / np.where(written.str.endswith("%"), 100, 1)
    return values
