"""Class probabilities with their true labels, checked on the way in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from evenhand.core.data.columns import match_key
from evenhand.core.errors import InputError
from evenhand.core.records import ALL_ROWS, UNKNOWN
from evenhand.core.spec import MAX_CLASSES
from evenhand.core.stats.encoding import Floats, Ints
from evenhand.core.wording import counted, listed, quoted

Texts = NDArray[np.object_]

SUM_TOLERANCE = 1e-6  # what saving to seven digits leaves behind
FEW_ROWS = 30  # in a class or a group


@dataclass(frozen=True, eq=False)
class Probabilities:
    """Labelled rows. Build one with `from_arrays` or `from_table`."""

    classes: tuple[str, ...]
    values: Floats  # rows × classes; each row sums to 1
    labels: Ints  # positions in `classes`
    rows: Ints  # positions in the source table, from 0; messages count from 1
    texts: Texts | None = None
    z: Texts | None = None
    s: Texts | None = None  # set whenever `z` is
    pairs: Texts | None = None  # rows that share a value differ only in Z; "" for none
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))

    @cached_property
    def sets(self) -> Ints:
        """Number each row's set. A row without a pair value is a set of its own."""
        alone = np.arange(len(self))
        if self.pairs is None:
            return alone
        paired = len(self) + pd.factorize(self.pairs)[0]
        return np.asarray(pd.factorize(np.where(self.pairs == "", alone, paired))[0])

    @property
    def class_sets(self) -> Ints:
        """Count the sets that have a row of each class."""
        labels = np.unique(np.stack([self.labels, self.sets]), axis=1)[0]
        return np.bincount(labels, minlength=len(self.classes))

    def take(self, positions: Ints) -> Self:
        def cut(column: Texts | None) -> Texts | None:
            return None if column is None else column[positions]

        return replace(
            self,
            values=self.values[positions],
            labels=self.labels[positions],
            rows=self.rows[positions],
            texts=cut(self.texts),
            z=cut(self.z),
            s=cut(self.s),
            pairs=cut(self.pairs),
        )

    def in_order_of(self, classes: tuple[str, ...]) -> Self:
        """Return the same rows, with the classes ordered and spelt as given."""
        order = class_order(self.classes, classes)
        labels = np.argsort(order)[self.labels]
        return replace(self, classes=classes, values=self.values[:, order], labels=labels)


def from_arrays(
    classes: Sequence[str],
    values: ArrayLike,
    labels: Sequence[str],
    *,
    texts: Sequence[str] | None = None,
    z: Sequence[str] | None = None,
    s: Sequence[str] | None = None,
    pairs: Sequence[str] | None = None,
    rows: Sequence[int] | None = None,
) -> Probabilities:
    """Check and gather the labelled rows. `values` has one column a class."""
    names = checked_classes(classes)
    matrix = np.asarray(values, dtype=np.float64)
    if not len(labels):
        raise InputError("There are no rows of probabilities.")
    if matrix.shape != (len(labels), len(names)):
        raise InputError(f"Expected {len(labels):,} rows of {len(names)} probabilities.")
    optional = (texts, z, s, pairs, rows)
    if any(column is not None and len(column) != len(labels) for column in optional):
        raise InputError(
            f"Texts, groups, strata, pairs and row numbers must each be {len(labels):,} long."
        )
    numbers = np.arange(len(labels)) if rows is None else np.asarray(rows, dtype=np.int64)
    kept, notes = labelled(labels)
    matrix, sum_notes = normalised(matrix[kept], names, numbers[kept])
    strata = [ALL_ROWS] * len(labels) if s is None else s
    return Probabilities(
        classes=names,
        values=matrix,
        labels=_positions([labels[row] for row in kept], names, numbers[kept]),
        rows=numbers[kept],
        texts=None if texts is None else np.fromiter(texts, dtype=object)[kept],
        z=None if z is None else _groups(z)[kept],
        s=None if z is None else _groups(strata)[kept],
        pairs=None if pairs is None else np.fromiter(pairs, dtype=object)[kept],
        notes=notes + sum_notes,
    )


def checked_classes(classes: Sequence[str]) -> tuple[str, ...]:
    names = tuple(name.strip() for name in classes)
    if len(names) < 2:
        given = f"only '{names[0]}'" if names else "none"
        raise InputError(f"FuRud needs at least two classes, and found {given}.")
    if len(names) > MAX_CLASSES:
        raise InputError(f"FuRud takes up to {MAX_CLASSES} classes, and found {len(names):,}.")
    seen: dict[str, str] = {}
    for name in names:
        if not name:
            raise InputError("One class has no name.")
        if (key := match_key(name)) in seen:
            raise InputError(f"'{seen[key]}' and '{name}' name the same class.")
        seen[key] = name
    return names


def class_order(given: Sequence[str], wanted: Sequence[str]) -> Ints:
    """Return where each wanted class stands among those given, which must be the same classes."""
    position = {match_key(name): index for index, name in enumerate(given)}
    for name in wanted:
        if match_key(name) not in position:
            raise InputError(f"The rule's class '{name}' has no probabilities in these rows.")
    order = [position.pop(match_key(name)) for name in wanted]
    if position:
        stray = given[min(position.values())]
        raise InputError(f"Class '{stray}' is not among the rule's: {listed(wanted)}.")
    return np.array(order)


def labelled(labels: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Return the positions of the rows that have a label, and a note on the rest."""
    kept = np.flatnonzero([bool(label.strip()) for label in labels])
    if not len(kept):
        raise InputError("No row has a label, and FuRud learns from labelled rows.")
    missing = len(labels) - len(kept)
    return kept, (f"Left out {counted(missing)} with no label.",) if missing else ()


def normalised(
    values: Floats, classes: Sequence[str], rows: Ints
) -> tuple[Floats, tuple[str, ...]]:
    """Check every probability, and scale the rows that do not sum to 1."""
    for wrong, fault in (
        (np.isnan(values), "is missing"),
        (values < 0, "is negative. Give probabilities, not logits or log-probabilities"),
        (np.isinf(values), "is infinite"),
    ):
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            name = classes[column]
            raise InputError(f"Data row {rows[row] + 1}: the probability of '{name}' {fault}.")
    sums = values.sum(axis=1)
    if not sums.all():
        raise InputError(f"Data row {rows[sums.argmin()] + 1}: every probability is 0.")
    off = np.abs(sums - 1) > SUM_TOLERANCE
    scaled = np.minimum(values / np.where(off, sums, 1.0)[:, None], 1.0)
    if not off.any():
        return scaled, ()
    first = off.argmax()
    return scaled, (
        f"Normalised {counted(off.sum())} whose probabilities did not sum to 1 "
        f"(data row {rows[first] + 1} summed to {sums[first]:.7g}).",
    )


def _positions(labels: Sequence[str], classes: tuple[str, ...], rows: Ints) -> Ints:
    keys = pd.Index([match_key(name) for name in classes])
    key_of = {label: match_key(label) for label in set(labels)}
    positions = keys.get_indexer(pd.Index([key_of[label] for label in labels]))
    if (positions < 0).any():
        first = int(positions.argmin())
        raise InputError(
            f"Data row {rows[first] + 1}: the label {quoted(labels[first])} has no probability "
            f"column. The classes are {listed(classes)}."
        )
    return positions


def _groups(values: Sequence[str]) -> Texts:
    return np.array([value.strip() or UNKNOWN for value in values], dtype=object)
