"""The 19 membership functions that a class chooses from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.stats.encoding import Floats


@dataclass(frozen=True)
class Triangle:
    """Scores 1 at `b`, falling to 0 at `a` and at `c`. At an edge, `a` or `c` equals `b`."""

    a: float
    b: float
    c: float

    def score(self, probabilities: ArrayLike) -> Floats:
        offset = np.asarray(probabilities, dtype=np.float64) - self.b
        # An upright side has no slope to divide by, and no probability lies beyond it.
        half_width = max(self.b - self.a, self.c - self.b)
        return np.maximum(0.0, 1.0 - np.abs(offset) / half_width)

    @property
    def name(self) -> str:
        """Return the paper's name for it, f1 to f19."""
        return f"f{TRIANGLES.index(self) + 1}"


def _around(peak: float, half_width: float) -> Triangle:
    return Triangle(max(0.0, peak - half_width), peak, min(1.0, peak + half_width))


DONT_CHANGE = _around(1.0, 1.0)
TRIANGLES = (
    *(_around(step / steps, 1 / steps) for steps in (2, 4, 8) for step in range(steps + 1)),
    DONT_CHANGE,
    _around(0.0, 1.0),
)
