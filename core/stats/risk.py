"""Shares an audit's 5% risk among its looks, and among the thresholds that could be chosen.

A sample that can be extended is judged again each time it grows. Its first look takes four
fifths of the risk of a false gap, and later looks share the rest. Clearing is one-sided, so the
first look uses only half of its risk, and later looks share the other half.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

_FIRST_LOOK = 0.8
# Neighbouring cut-offs are nearly one test, so a band for this many holds at any number of them.
_MOST_CUTOFFS = 200


@dataclass(frozen=True)
class Risk:
    """Says which look this is, and gives its shares of the 5%."""

    look: int = 1
    is_last: bool = True  # no rows are left to add
    cutoffs: int = 1  # that the threshold was picked from, in sight of the answers
    choices: int = 1  # of what is judged, among which these very rows helped to pick

    @property
    def of_gap(self) -> float:
        if self.look == 1:
            return (1 if self.is_last else _FIRST_LOOK) * self.of_clearing
        return (1 - _FIRST_LOOK) * self.of_clearing

    @property
    def of_clearing(self) -> float:
        """The k-th look takes 1/k of what is left, and the last takes all of it."""
        share = 1 / self.cutoffs / self.choices
        if self.look == 1:
            return share
        return share / (self.look - 1) / (1 if self.is_last else self.look)

    @property
    def next_look(self) -> Self:
        """Gives the risk with more rows. If none are left, they would come in a new audit."""
        return replace(self, look=1 if self.is_last else self.look + 1)

    def at_any_cutoff(self, scores: ArrayLike) -> Self:
        """Returns the risk of a threshold that could have been put between any two scores."""
        given = np.asarray(scores, dtype=float)
        between = len(np.unique(given[~np.isnan(given)])) - 1
        return replace(self, cutoffs=min(max(between, 1), _MOST_CUTOFFS))


WHOLE_RISK = Risk()
