"""Gives intervals and evidence that hold at every look at once, so a run may stop at any time.

Every array has the texts along its last axis, in the order of asking. NaN skips a text.

The size of a mean comes from a betting confidence sequence (Waudby-Smith and Ramdas 2024):
bet on each text lying above a candidate mean, with a stake chosen from earlier texts alone.
If the candidate is right, the chance that the wealth ever reaches 2/α is at most α/2.
Where only counts are known, the wealth is spread over several fixed stakes, which holds likewise.
"""

from collections.abc import Callable

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Mask
from evenhand.core.stats.intervals import ALPHA, Measured

_GRID = 2000  # candidate means from 0 to 1, so a difference is bounded to a thousandth
_MOST_AT_RISK = 0.75  # of the wealth, on one text
_HORIZON = 50  # the first stakes are tuned for a run of this many texts
_PRIOR_VARIANCE = 0.05  # counts as one text
_STAKES = np.array([0.95, 0.6, 0.3, 0.15, 0.06])  # fixed ones, as shares of the wealth
_SPREAD = np.array([0.4, 0.2, 0.15, 0.15, 0.1])  # of the wealth, over those
_FEW_MOVES = 10  # too few to tell the spread of a lean from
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


def greatest_mean(up: Ints, down: Ints, texts: int, risk: float) -> float:
    """Bounds from above the greatest of several means, each of texts that count 1, 0 or −1."""
    counts = np.stack([up, texts - up - down, down], axis=-1)

    def stands(candidate: Floats) -> Mask:
        gains = (candidate - np.array([1, 0, -1])) / (1 - candidate)
        return np.asarray(_evidence(counts @ _log_returns(gains)).min() < -np.log(risk))

    return min(float(_last_true(stands, ()) + 1) / _GRID, 1.0)


def least_ratio(both: Floats, only_first: Floats, only_second: Floats, risk: float) -> Floats:
    """Bounds from below the ratio of two versions' rates, from the texts that got the answer."""
    counts = np.stack([both, only_first, only_second], axis=-1)[:, None]

    def beaten(share: Floats) -> Mask:
        ratio = share / (1 - share)
        gains = np.array([1, 1, 0]) / ratio[:, None] - np.array([1, 0, 1])
        return np.asarray(_evidence((counts @ _log_returns(gains))[:, 0]) >= -np.log(risk))

    steps = _last_true(beaten, both.shape)
    return np.asarray(steps / (_GRID - steps))


def direction_shown(differences: Floats, alpha: float) -> Ints:
    """Gives 1 or −1 if the differences were ever shown to lean that way, and still do. Else 0.

    With no lean a difference is as likely as its opposite, so any odd function of it is a fair bet.
    One bet is on its size against the earlier ones', whatever the scale. The other is on its sign,
    which finds a small lean among a few large moves.
    """
    moved = np.abs(differences) > TIE
    moves = np.where(moved, differences, 0)
    squares = np.roll(moves**2, 1, axis=-1)
    squares[..., :1] = 0
    scale = np.sqrt(squares.cumsum(axis=-1) / np.maximum(moved.cumsum(axis=-1) - moved, 1))
    bets = np.tanh(moves / np.maximum(scale, TIE)), np.sign(moves)
    up, down = (
        np.logaddexp(*(_evidence(_log_returns(way * bet).cumsum(axis=-2)) for bet in bets))
        for way in (1, -1)
    )
    now = np.sign((up - down)[..., -1:].sum(axis=-1))
    most = np.where(now[..., None] > 0, up, down).max(axis=-1, initial=0)
    return np.asarray(now * (most >= np.log(4 / alpha)), dtype=np.int64)


def lean_bounds(differences: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Bounds a mean of values from −1 to 1 by their own spread, which may be far narrower.

    This confidence sequence (Waudby-Smith and others 2024) is asymptotic. It cannot allow for a
    rare large move that has not come yet, so no system is cleared by it.
    """
    texts = np.maximum(np.count_nonzero(~np.isnan(differences), axis=-1), 1)
    mean = np.nansum(differences, axis=-1) / texts
    variance = np.nansum((differences - mean[..., None]) ** 2, axis=-1) / np.maximum(texts - 1, 1)
    tuning = (np.log(1 - 2 * np.log(alpha)) - 2 * np.log(alpha)) * texts / _HORIZON
    margin = np.sqrt(variance / texts * (1 + 1 / tuning) * np.log((tuning + 1) / alpha**2))
    low, high = (mean - margin).clip(-1), (mean + margin).clip(max=1)
    few = np.count_nonzero(np.abs(differences) > TIE, axis=-1) < _FEW_MOVES
    low[few], high[few] = difference_bounds(differences[few], alpha)
    return low, high


def _log_returns(gains: Floats) -> Floats:
    """Adds an axis of fixed stakes. No gain may be under −1."""
    return np.asarray(np.log1p(gains[..., None] * _STAKES))


def _evidence(log_wealth: Floats) -> Floats:
    """Adds up the wealth of the fixed stakes, in logarithms."""
    most = log_wealth.max(axis=-1)
    return np.asarray(most + np.log(np.exp(log_wealth - most[..., None]) @ _SPREAD))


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

    def beaten(candidates: Floats) -> Mask:
        candidate = candidates[..., None]
        stake = np.minimum(stakes, _MOST_AT_RISK / candidate)
        wealth = np.log1p(stake * (known - candidate)).cumsum(axis=-1)
        return np.asarray(wealth.max(axis=-1, initial=0) >= np.log(2 / alpha))

    return _last_true(beaten, values.shape[:-1])


def _last_true(holds: Callable[[Floats], Mask], shape: tuple[int, ...]) -> Ints:
    """Finds the last step of the grid, between 0 and 1, up to which something holds. Else 0."""
    low = np.zeros(shape, dtype=np.int64)
    high = low + _GRID - 1
    for _ in range(_GRID.bit_length()):
        middle = (low + high + 1) // 2
        is_true = holds(middle / _GRID)
        low, high = np.where(is_true, middle, low), np.where(is_true, high, middle)
    return low
