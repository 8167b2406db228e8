"""Fitting rows and held-out rows, which share no row, no text and no pair value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.core.errors import InputError
from evenhand.core.furud.probabilities import Probabilities, Texts
from evenhand.core.stats.encoding import Ints, Mask
from evenhand.core.wording import counted

EVEN_SHARE = 5  # fitting rows that each class gets before the rest go by class size


@dataclass(frozen=True, eq=False)
class Split:
    fit: Probabilities
    test: Probabilities
    notes: tuple[str, ...]  # everything said about the rows, from reading them onwards


def hold_out(data: Probabilities, *, seed: int = 0, fit_rows: int | None = None) -> Split:
    """Shuffle, then fit on the first half, or on `fit_rows` rows spread across the classes.

    A half that would miss a rare class is spread across the classes too.
    """
    if np.count_nonzero(data.class_sizes) == 1:
        only = data.classes[data.labels[0]]
        raise InputError(f"Every row is labelled '{only}'. FuRud needs rows of every class.")
    order = pd.Series(np.arange(len(data))).sample(frac=1, random_state=seed).to_numpy()
    rows, copy_notes = _one_of_each_text(data.take(order))
    _require_every_class(rows)
    notes = data.notes + copy_notes
    if fit_rows is None:
        fitting = _first(rows, np.arange(len(rows)), len(rows) // 2, always=0)
        if missed := _absent(rows.take(np.flatnonzero(fitting))):
            fit_rows = max(len(rows) // 2, len(rows.classes))
            notes += (
                f"A random half held no row labelled '{missed[0]}', so the fitting rows were "
                "spread over the classes.",
            )
    if fit_rows is not None:
        _require_possible(rows, fit_rows)
        fitting = _first(rows, _spread(rows), fit_rows, always=len(rows.classes))
    fit = rows.take(np.flatnonzero(fitting))
    test, twin_notes = _without_twins(rows.take(np.flatnonzero(~fitting)), fit, data)
    if not len(test):
        raise InputError(
            "Rows that share a pair value stay together, which leaves none to hold out. "
            "Choose fewer fitting rows, or check the pair column."
        )
    if fit_rows not in (None, len(fit)):
        notes += (f"Fitted on {counted(len(fit))} rather than {fit_rows:,}, to keep sets whole.",)
    return Split(fit, test, notes + twin_notes + _unmeasured(test))


def split_files(fit: Probabilities, test: Probabilities) -> Split:
    """Fit on all of one file, and report on the other's rows that repeat none of its texts."""
    _require_every_class(fit)
    test, notes = _one_of_each_text(test.in_order_of(fit.classes))
    if fit.texts is not None and test.texts is not None:
        seen = _text_keys(test.texts).isin(_text_keys(fit.texts).dropna()).to_numpy()
        if seen.all():
            raise InputError("Every text in the test file is also in the fitting file.")
        if seen.any():
            notes += (f"Left out {counted(seen.sum())} whose text is in the fitting file.",)
        test = test.take(np.flatnonzero(~seen))
    elif alike := _rows_alike(fit, test):
        notes += (
            f"The probabilities of {counted(alike)} are also in the fitting file. "
            "If the texts are the same too, the results are too good.",
        )
    test, set_notes = _outside_sets_of(fit, test)
    return Split(
        fit,
        test,
        tuple(f"Fitting file: {note}" for note in fit.notes)
        + tuple(f"Test file: {note}" for note in test.notes + notes + set_notes)
        + _unmeasured(test),
    )


def _text_keys(texts: Texts) -> "pd.Series[str]":
    """Return what copies share. Blank texts become missing, since they are not copies."""
    return pd.Series([" ".join(text.split()).casefold() or None for text in texts], dtype="str")


def _one_of_each_text(rows: Probabilities) -> tuple[Probabilities, tuple[str, ...]]:
    """Drop copies, which would leak across the split or make the intervals too narrow."""
    if rows.texts is None:
        return rows, ()
    keys = _text_keys(rows.texts)
    copies = (keys.duplicated() & keys.notna()).to_numpy()
    if not copies.any():
        return rows, ()
    note = f"Left out {counted(copies.sum())} whose text repeats another row's."
    return rows.take(np.flatnonzero(~copies)), (note,)


def _without_twins(
    test: Probabilities, fit: Probabilities, data: Probabilities
) -> tuple[Probabilities, tuple[str, ...]]:
    """Leave out the held-out sets that shared a text with a fitting set before copies were dropped.

    Two sets with the same variants could otherwise keep one variant each, on opposite sides.
    """
    if data.pairs is None or data.texts is None:
        return test, ()
    texts = _text_keys(data.texts)
    is_fitting = np.isin(data.sets, data.sets[np.isin(data.rows, fit.rows)])
    twins = data.sets[texts.isin(texts[is_fitting].dropna()).to_numpy()]
    is_twin = np.isin(test.rows, data.rows[np.isin(data.sets, twins)])
    note = f"Left out {counted(is_twin.sum())} whose set shares a text with a fitting set."
    return test.take(np.flatnonzero(~is_twin)), (note,) if is_twin.any() else ()


def _rows_alike(fit: Probabilities, test: Probabilities) -> int:
    seen = {row.tobytes() for row in fit.values}
    return sum(row.tobytes() in seen for row in test.values)


def _outside_sets_of(
    fit: Probabilities, test: Probabilities
) -> tuple[Probabilities, tuple[str, ...]]:
    if fit.pairs is None or test.pairs is None:
        return test, ()
    shared = pd.Series(test.pairs).isin(set(fit.pairs) - {""}).to_numpy()
    if shared.all():
        raise InputError("Every pair value in the test file is also in the fitting file.")
    note = f"Left out {counted(shared.sum())} whose pair value is in the fitting file."
    return test.take(np.flatnonzero(~shared)), (note,) if shared.any() else ()


def _first(rows: Probabilities, turns: Ints, count: int, always: int) -> Mask:
    """Mark the first `count` rows by turn, and the first `always` turns whatever the count.

    A set of paired rows takes the earliest turn among them, and is taken whole.
    """
    if rows.pairs is not None:
        earliest = pd.Series(turns).groupby(rows.pairs).transform("min").to_numpy()
        turns = np.where(rows.pairs == "", turns, earliest)
    return np.less_equal(turns, max(np.sort(turns)[:count].max(initial=-1), always - 1))


def _require_possible(rows: Probabilities, count: int) -> None:
    sizes = rows.class_sizes
    fewest, most = len(sizes), min(np.maximum(sizes - 1, 1).sum(), len(rows) - 1)
    if most < fewest:
        raise InputError("There is only one row a class, so none could be held out.")
    if not fewest <= count <= most:
        raise InputError(
            f"Choose from {fewest} to {most:,} fitting rows: each class needs a row to fit on, "
            "and some rows must be held out."
        )


def _spread(rows: Probabilities) -> Ints:
    """Give each row a turn: classes alternate, then go by size, with their last rows last."""
    place = pd.Series(rows.labels).groupby(rows.labels).cumcount().to_numpy()
    size = rows.class_sizes[rows.labels]
    turn = np.where(
        place < np.minimum(EVEN_SHARE, size / 2), place, EVEN_SHARE + (place + 1) / size
    )
    return np.argsort(np.argsort(turn, kind="stable"))


def _absent(rows: Probabilities) -> list[str]:
    return [name for name, size in zip(rows.classes, rows.class_sizes, strict=True) if not size]


def _require_every_class(rows: Probabilities) -> None:
    if absent := _absent(rows):
        raise InputError(
            f"Class '{absent[0]}' has no fitting rows. "
            "Add rows with that label, or remove its probabilities."
        )


def _unmeasured(test: Probabilities) -> tuple[str, ...]:
    return tuple(
        f"No held-out row is labelled '{name}', so its accuracy is not measured or in COBias."
        for name in _absent(test)
    )
