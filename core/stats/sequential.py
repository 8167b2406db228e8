"""Gives intervals and evidence that hold at every look at once, so a run may stop at any time.

Every array has the texts along its last axis, in the order of asking. NaN skips a text.

The size of a mean comes from a betting confidence sequence (Waudby-Smith and Ramdas 2024):
bet on each text lying above a candidate mean, with a stake chosen from earlier texts alone.
If the candidate is right, the chance that the wealth ever reaches 2/α is at most α/2.
"""

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Mask
from evenhand.core.stats.intervals import ALPHA, Measured

_GRID = 2000  # candidate means from 0 to 1, so a difference is bounded to a thousandth
_MOST_AT_RISK = 0.75  # of the wealth, on one text
_HORIZON = 50  # the first stakes are tuned for a run of this many texts
_PRIOR_VARIANCE = 0.05  # counts as one text
TIE = 1e-9  # a smaller difference is rounding


def mean_bounds(values: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Returns the interval for the mean of values from 0 to 1, after the last text."""
    stakes = _stakes(values, alpha)
    low, high = (_last_beaten(side, stakes, alpha) for side in (values, 1 - values))
    return low / _GRID, (_GRID - high) / _GRID


def difference_bounds(differences: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Does the same for values from −1 to 1."""
    low, high = mean_bounds((differences + 1) / 2, alpha)
    return np.round(2 * low - 1, 12), np.round(2 * high - 1, 12)


def rate_by_text(hits: Mask, text: Ints) -> Measured:
    """Returns the share of hits, where the rows of one text count as one observation."""
    means = _text_means(hits.astype(float), text)
    return _around(float(means.mean()), mean_bounds(means, ALPHA))


def change_by_text(differences: Floats, text: Ints) -> Measured:
    """Does the same for each row's −1, 0 or 1."""
    means = _text_means(differences, text)
    return _around(float(means.mean()), difference_bounds(means, ALPHA))


def direction_shown(differences: Floats, alpha: float) -> Ints:
    """Gives, after each text, 1 or −1 if more texts are shown to go up or down, and else 0.

    With p up and q down the evidence is 2^(p+q) B(p+½, q+½) / B(½, ½), built up text by text.
    """
    up, down = differences > TIE, differences < -TIE
    ups, downs = up.cumsum(axis=-1), down.cumsum(axis=-1)
    factor = (2 * np.where(up, ups, downs) - 1) / np.maximum(ups + downs, 1)
    evidence = np.log(np.where(up | down, factor, 1)).cumsum(axis=-1)
    return np.asarray(np.sign(ups - downs) * (evidence >= -np.log(alpha)), dtype=np.int64)


def _text_means(values: Floats, text: Ints) -> Floats:
    count, total = np.bincount(text), np.bincount(text, values)
    return np.asarray(total[count > 0] / count[count > 0])


def _around(mean: float, ends: tuple[Floats, Floats]) -> Measured:
    """A candidate once dropped stays dropped, so the mean seen can lie outside the bounds."""
    return Measured(mean, (min(float(ends[0]), mean), max(float(ends[1]), mean)))


def _stakes(values: Floats, alpha: float) -> Floats:
    seen = ~np.isnan(values)
    known = np.where(seen, values, 0)
    count = seen.cumsum(axis=-1)
    mean = (0.5 + known.cumsum(axis=-1)) / (count + 1)
    squares = seen * (known - mean) ** 2
    earlier = squares.cumsum(axis=-1) - squares
    variance = (_PRIOR_VARIANCE + earlier) / np.maximum(count, 1)
    stakes = np.sqrt(2 * np.log(2 / alpha) / (variance * np.maximum(count, _HORIZON)))
    return np.asarray(seen * stakes)


def _last_beaten(values: Floats, stakes: Floats, alpha: float) -> Ints:
    """Finds the highest candidate ever ruled out from below. Wealth falls as candidates rise."""
    known = np.nan_to_num(values)

    def beaten(candidate: Floats) -> Mask:
        stake = np.minimum(stakes, _MOST_AT_RISK / candidate)
        wealth = np.log1p(stake * (known - candidate)).cumsum(axis=-1)
        return np.asarray(wealth.max(axis=-1, initial=0) >= np.log(2 / alpha))

    low = np.zeros(values.shape[:-1], dtype=np.int64)
    high = low + _GRID
    for _ in range(_GRID.bit_length()):
        middle = (low + high + 1) // 2
        out = beaten(middle[..., None] / _GRID)
        low, high = np.where(out, middle, low), np.where(out, high, middle)
    return low
