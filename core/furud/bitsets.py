"""Count the rows that a class wins, under many rules, without predicting any row.

A class wins a row when it beats every rival, and whether it beats one rival depends on two
triangles only. With those outcomes packed as bits, a count is an AND and a popcount.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.core.furud.rule import rank_key, tie_order
from evenhand.core.furud.triangles import Family
from evenhand.core.stats.encoding import Floats, Ints

Bits = NDArray[np.uint64]
Choices = NDArray[np.int8]  # rules × classes: the position of each class's option

WORD_BITS = 64
_WORDS_AT_ONCE = 2**18  # keeps the intermediate arrays in the processor's cache


def words_for(groups: Sequence[Ints]) -> list[int]:
    """Return each group's number of words. A group starts a new one, to be counted on its own."""
    return [-(-len(rows) // WORD_BITS) for rows in groups]


class Contest:
    """One class against all its rivals, over groups of rows."""

    def __init__(self, family: Family, values: Floats, label: int, groups: Sequence[Ints]) -> None:
        self._label = label
        self._edges = np.cumsum([0, *words_for(groups)])
        # Indexed by rival, own option, rival's option and word.
        shape = (values.shape[1], len(family), len(family), self._edges[-1])
        self._beats: Bits = np.zeros(shape, dtype=np.uint64)
        for rows, first_word in zip(groups, self._edges, strict=False):
            group = values[rows]
            ranks = tie_order(group)
            mine = rank_key(family.scores(group[:, label]), ranks[:, label])
            for rival, beats in enumerate(self._beats):
                theirs = rank_key(family.scores(group[:, rival]), ranks[:, rival])
                # Only a class and itself stand equal, so ≥ makes that pair drop out of the AND.
                packed = np.packbits(mine[:, None] >= theirs, axis=-1)
                beats[..., first_word:].view(np.uint8)[..., : packed.shape[-1]] = packed

    def wins(self, choices: Choices) -> Ints:
        """Count the rows won under each of the given rules, as rules × groups."""
        rivals = np.arange(len(self._beats))[:, None]
        won = np.bitwise_and.reduce(self._beats[rivals, choices[:, self._label], choices.T])
        return np.add.reduceat(np.bitwise_count(won), self._edges[:-1], axis=1, dtype=np.int64)

    def wins_under_every_rule(self, group: int) -> NDArray[np.int32]:
        """Count the rows won in one group, in the order of `every_rule`."""
        classes, options = self._beats.shape[:2]
        words = slice(*self._edges[group : group + 2])
        rivals = np.delete(self._beats[..., words], self._label, axis=0)
        counts = np.stack([_count_all(rivals[:, option]) for option in range(options)])
        return np.moveaxis(counts.reshape((options,) * classes), 0, self._label).ravel()


def every_rule(options: int, classes: int) -> Choices:
    return np.indices((options,) * classes, dtype=np.int8).reshape(classes, -1).T


def _count_all(rivals: Bits) -> NDArray[np.int32]:
    """Count the bits for every way to take one bitset of each rival, met from two halves."""
    half = len(rivals) // 2
    left, right = _intersections(rivals[:half]), _intersections(rivals[half:])
    counts = np.zeros((left.shape[1], right.shape[1]), dtype=np.int32)
    step = max(1, _WORDS_AT_ONCE // counts.size)
    for word in range(0, len(left), step):
        both = left[word : word + step, :, None] & right[word : word + step, None, :]
        counts += np.bitwise_count(both).sum(axis=0, dtype=np.int32)
    return counts


def _intersections(rivals: Bits) -> Bits:
    """Return words × combinations of the rivals' options."""
    words = rivals.shape[-1]
    combined = np.full((words, 1), np.iinfo(np.uint64).max)
    for beats in rivals:
        combined = (combined[:, :, None] & beats.T[:, None, :]).reshape(words, -1)
    return np.ascontiguousarray(combined)
