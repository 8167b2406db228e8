"""The membership functions that a class chooses from: the paper's 19 triangles, and weights."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.stats.encoding import Floats


@dataclass(frozen=True)
class Triangle:
    """Scores `weight` at `b`, and 0 at `a` and at `c`. At an edge, `a` or `c` equals `b`."""

    a: float
    b: float
    c: float
    weight: float = 1.0

    def score(self, probabilities: ArrayLike) -> Floats:
        offset = np.asarray(probabilities, dtype=np.float64) - self.b
        # An upright side has no slope to divide by, and no probability lies beyond it.
        half_width = max(self.b - self.a, self.c - self.b)
        return self.weight * np.maximum(0.0, 1.0 - np.abs(offset) / half_width)

    @property
    def is_weight(self) -> bool:
        """Tell whether it only scales the probability down."""
        return self.weight != 1

    @property
    def name(self) -> str:
        """Return the paper's name for it, f1 to f19, or a weight's factor."""
        return f"×{self.weight:.2f}" if self.is_weight else f"f{TRIANGLES.index(self) + 1}"


@dataclass(frozen=True)
class Family:
    """The options that every class has in one search."""

    options: tuple[Triangle, ...]

    def __len__(self) -> int:
        return len(self.options)

    @property
    def unchanged(self) -> int:
        return self.options.index(DONT_CHANGE)

    def scores(self, probabilities: Floats) -> Floats:
        return np.stack([option.score(probabilities) for option in self.options])


def _around(peak: float, half_width: float) -> Triangle:
    return Triangle(max(0.0, peak - half_width), peak, min(1.0, peak + half_width))


DONT_CHANGE = _around(1.0, 1.0)
TRIANGLES = (
    *(_around(step / steps, 1 / steps) for steps in (2, 4, 8) for step in range(steps + 1)),
    DONT_CHANGE,
    _around(0.0, 1.0),
)
_WEIGHTS = tuple(replace(DONT_CHANGE, weight=round(step / 19, 6)) for step in range(18, 0, -1))

FUZZY = Family(TRIANGLES)
WEIGHTED = Family((DONT_CHANGE, *_WEIGHTS))
MIXED = Family((*TRIANGLES, *_WEIGHTS))
UNCHANGED = Family((DONT_CHANGE,))
