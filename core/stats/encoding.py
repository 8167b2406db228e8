"""Encodes a sample and its predictions as integers, and counts them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.core.errors import InputError
from evenhand.core.records import UNKNOWN
from evenhand.core.stats.reading import SCORE
from evenhand.core.stats.risk import WHOLE_RISK, Risk

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

FAILED, NOT_RUN = -1, -2  # an answer is otherwise a position in `labels`
NONE = -1  # no true label, or no pair

MAX_COMPARISONS = 5_000_000


@dataclass(frozen=True, eq=False)
class Rows:
    """Each array has one entry a row. UNKNOWN, if present, is the last stratum or group."""

    strata: tuple[str, ...]
    groups: tuple[str, ...]
    labels: tuple[str, ...]
    classes: pd.Index  # what `truth` counts in
    pairs: pd.Index
    stratum: Ints
    group: Ints
    truth: Ints  # past the end of `labels` for a class that is never predicted
    pair: Ints
    block: Ints  # the row's set, or else the row
    unit: Ints  # what was sampled independently: the block's person, or else the block
    original: Ints | None  # the same for rows that are copies of each other
    weight: Floats
    comparable: Mask  # neither Z nor S is unknown
    risk: Risk = WHOLE_RISK

    @property
    def paired(self) -> bool:
        return len(self.pairs) > 0

    @cached_property
    def clustered(self) -> bool:
        """Says whether any person has more than one block."""
        return bool(self.unit.max(initial=0) < self.block.max(initial=0))

    @property
    def known(self) -> tuple[slice, slice]:
        """Cuts UNKNOWN from a strata × groups table."""
        return (
            slice(len(self.strata) - (UNKNOWN in self.strata)),
            slice(len(self.groups) - (UNKNOWN in self.groups)),
        )

    @cached_property
    def unpaired(self) -> Mask:
        """With a pair column, marks the rows whose set holds no other group."""
        return ~self.partnered(np.ones(len(self.unit), dtype=bool))

    def counted(self, which: Mask) -> Mask:
        """Keeps the chosen rows that can be compared, with only the first of any copies."""
        which = self.partnered(which)
        if self.original is None:
            return which
        at, first = np.flatnonzero(which), np.zeros(len(which), dtype=bool)
        first[at[np.unique(self.original[at], return_index=True)[1]]] = True
        return first

    def partnered(self, which: Mask) -> Mask:
        """Keeps the chosen rows, less those whose set has no chosen row of another group.

        Rows that are not compared anyway all stay, as do those of an audit without sets or groups.
        """
        if not self.paired or len(self.groups) == 1:
            return which
        mixed = self.varies(self.group, which & self.comparable)
        return np.asarray(which & (mixed[self.block] | ~self.comparable))

    def varies(self, values: Ints, which: Mask) -> Mask:
        """Says, for each block, whether its chosen rows differ in these values."""
        block, values = self.block[which], values[which]
        any_one = np.zeros(len(self.block), dtype=np.int64)
        any_one[block] = values
        return np.bincount(block[values != any_one[block]], minlength=len(self.block)) > 0

    def is_truly(self, label: str | None) -> Mask:
        return np.isin(self.truth, np.flatnonzero(self.classes == label))

    def count(self, which: Mask) -> Ints:
        """Says how many of the chosen rows lie in each stratum × group."""
        shape = (len(self.strata), len(self.groups))
        return crosstab(self.stratum[which], self.group[which], shape)

    def by_group(self, at: Ints) -> list[Ints]:
        """Splits these positions by their group."""
        _, group = renumber(self.group[at])
        return np.split(at[np.argsort(group, kind="stable")], np.bincount(group).cumsum()[:-1])

    def by_stratum(self, which: Mask) -> Iterator[tuple[int, Ints]]:
        """Yields the positions of the chosen rows in each stratum where they span two groups."""
        which = which & self.comparable
        cells = self.count(which)
        at = np.flatnonzero(which)
        at = at[np.argsort(self.stratum[at], kind="stable")]
        ends = cells.sum(axis=1).cumsum()
        for stratum in np.flatnonzero(np.count_nonzero(cells, axis=1) > 1):
            yield int(stratum), at[ends[stratum] - cells[stratum].sum() : ends[stratum]]


@dataclass(frozen=True, eq=False)
class Counts:
    """Holds one method's counts, in the order of the findings' strata, groups and labels."""

    predicted: Ints  # strata × groups × labels
    failed: Ints  # strata × groups
    sampled: Ints  # strata × groups, run or not

    @property
    def answered(self) -> Ints:
        return np.asarray(self.predicted.sum(axis=2))


@dataclass(frozen=True, eq=False)
class Encoded:
    """Holds one method's answers. If they are scores, every answered row has the code 0."""

    rows: Rows
    codes: Ints
    scores: Floats  # NaN for none

    @cached_property
    def counts(self) -> Counts:
        return tally(self.rows, self.codes)

    @cached_property
    def compared(self) -> Mask:
        """Marks the answered rows that the gaps rest on."""
        return self.rows.counted(self.codes >= 0)

    @cached_property
    def shown(self) -> Ints:
        """Gives the codes, as if the answered rows that are not compared had not been run."""
        return np.where(self.compared | (self.codes < 0), self.codes, NOT_RUN)


def encode_methods(
    frame: pd.DataFrame,
    predictions: Mapping[str, pd.Series],
    labels: Sequence[str],
    scores: Mapping[str, pd.Series],
    graded: bool,
    risk: Risk = WHOLE_RISK,
) -> tuple[Rows, dict[str, Encoded]]:
    """Encodes a sample's rows and each method's answers. Answers to other rows are left out."""
    seen = {label for given in predictions.values() for label in given.unique()}
    rows = encode(frame, [SCORE] if graded else [*labels, *sorted(seen - {"", *labels})], risk)
    encoded = {}
    for name, given in predictions.items():
        numbers = scores.get(name, pd.Series(dtype=float)).reindex(frame.index).to_numpy(float)
        codes = encode_answers(given, frame.index, rows.labels)
        if graded:
            codes = np.where(codes == NOT_RUN, NOT_RUN, np.where(np.isnan(numbers), FAILED, 0))
        encoded[name] = Encoded(rows, codes, numbers)
    return rows, encoded


def encode(frame: pd.DataFrame, labels: Sequence[str], risk: Risk = WHOLE_RISK) -> Rows:
    strata, stratum = _in_reading_order(frame["s"])
    groups, group = _in_reading_order(frame["z"])
    check_size(len(strata), len(groups), len(labels))
    classes = pd.Index([*labels, *sorted(set(frame["label"].unique()) - {"", *labels})])
    pair, pairs = pd.factorize(frame["pair"].where(frame["pair"] != ""))
    block = np.where(pair == NONE, len(pairs) + np.cumsum(pair == NONE) - 1, pair)
    return Rows(
        strata=strata,
        groups=groups,
        labels=tuple(labels),
        classes=classes,
        pairs=pd.Index(pairs),
        stratum=stratum,
        group=group,
        truth=np.where(frame["label"] == "", NONE, _positions(frame["label"], classes)),
        pair=pair,
        block=block,
        unit=renumber(frame["person"].to_numpy())[1] if "person" in frame else block,
        original=frame["original"].to_numpy() if "original" in frame else None,
        weight=frame["weight"].to_numpy(dtype=float),
        comparable=((frame["s"] != UNKNOWN) & (frame["z"] != UNKNOWN)).to_numpy(dtype=bool),
        risk=risk,
    )


def encode_answers(predictions: pd.Series, index: pd.Index, labels: Sequence[str]) -> Ints:
    answers = np.full(len(index), NOT_RUN)
    at = index.get_indexer(predictions.index)
    answers[at[at >= 0]] = _positions(predictions, pd.Index(labels))[at >= 0]
    return answers


def tally(rows: Rows, answers: Ints) -> Counts:
    predicted = np.zeros((len(rows.strata), len(rows.groups), len(rows.labels)), dtype=np.int64)
    done = answers >= 0
    np.add.at(predicted, (rows.stratum[done], rows.group[done], answers[done]), 1)
    return Counts(predicted, rows.count(answers == FAILED), rows.count(np.ones_like(done)))


def crosstab(first: Ints, second: Ints, shape: tuple[int, int]) -> Ints:
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def renumber(codes: Ints) -> tuple[Ints, Ints]:
    """Returns the codes in use, in order, and each entry's position among them."""
    used = np.bincount(codes) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[codes]


def comparisons(groups: int, labels: int) -> int:
    """Counts the distinct gaps in one stratum. Of two labels, one mirrors the other."""
    return groups * (groups - 1) // 2 * (labels if labels > 2 else 1)


def check_size(strata: int, groups: int, labels: int) -> None:
    if strata * comparisons(groups, labels) > MAX_COMPARISONS:
        raise InputError(
            f"{strata:,} strata, {groups:,} groups and {labels:,} labels make more than "
            f"{MAX_COMPARISONS:,} gaps to compare. Bin or merge the values of Z or S."
        )


def _positions(column: pd.Series, names: pd.Index) -> Ints:
    """Gives -1 for a value that is not among the names."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    return np.asarray(names.get_indexer(pd.Index(values))[codes], dtype=np.int64)


def _in_reading_order(column: pd.Series) -> tuple[tuple[str, ...], Ints]:
    names = sorted(column.unique(), key=_reading_key)
    return tuple(names), _positions(column, pd.Index(names))


def _reading_key(name: str) -> tuple[bool, str, bool, str]:
    """Sorts 2 before 10, and the bins <=30, 31-59, >=60 in that order."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lstrip("<>= ").casefold())
    return name == UNKNOWN, padded, not name.startswith("<"), name
