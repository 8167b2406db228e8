"""Compares two versions' scores at cut-offs. The texts lie along the last axis, and NaN skips one.

Only the order of the scores counts, so neither their scale nor their range changes a figure.
"""

from decimal import ROUND_FLOOR, Context

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.stats.encoding import Floats, Ints

_GROWTH = 1.2  # the cut-off is chosen anew each time that the texts grow by this factor
_MOST_DIGITS = 17  # that a float has
_ROUNDING = 1e-4  # by which a system's one and only score may wobble


def leading_cutoff(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Finds the score at or above which `first` leads most, and the next score beneath it."""
    texts = first.shape[-1]
    scores = np.concatenate([first, second], axis=-1)
    order = np.argsort(-scores, axis=-1)
    scores = np.take_along_axis(scores, order, axis=-1)
    beneath = np.fmin(scores, np.roll(scores, -1, axis=-1))
    is_step = scores != np.roll(scores, -1, axis=-1)
    is_step[..., -1] = True
    lead = np.where(order < texts, 1, -1).cumsum(axis=-1)
    off_centre = np.abs(np.arange(2 * texts) - texts) / (2 * texts)  # settles ties
    at = np.where(is_step & ~np.isnan(scores), lead - off_centre, -np.inf).argmax(axis=-1)
    cutoff, below = (np.take_along_axis(side, at[..., None], -1) for side in (scores, beneath))
    return cutoff[..., 0], below[..., 0]


def leads_at_earlier_cutoffs(first: Floats, second: Floats) -> Floats:
    """Gives each text 1, 0 or −1, at the cut-off where `first` led most in the texts before it.

    No cut-off's true gap is above the largest, so a lower bound on their mean is one on that.
    """
    cutoffs, start = np.full(first.shape, np.nan), 1
    while start < first.shape[-1]:
        cutoff, below = leading_cutoff(first[..., :start], second[..., :start])
        end = max(round(start * _GROWTH), start + 1)
        cutoffs[..., start:end], start = (cutoff + below)[..., None] / 2, end
    leads = 1.0 * (first >= cutoffs) - (second >= cutoffs)
    return np.where(np.isnan(first + second + cutoffs), np.nan, leads)


def plain_cutoff(cutoff: float, scores: Floats) -> float:
    """Rounds it down to the fewest digits at which it still selects the same of these scores."""
    beneath = scores[scores < cutoff]
    for digits in range(1, _MOST_DIGITS) if len(beneath) else ():
        rounded = float(Context(digits, ROUND_FLOOR).create_decimal(str(cutoff)))
        if rounded > beneath.max():
            return rounded
    return cutoff


def share_beneath(scores: ArrayLike, among: ArrayLike) -> Floats:
    """Gives the share of `among` that lies beneath each score, with no jump at any of them.

    Beyond their ends it goes on rising, so that a move from the highest score still counts.
    """
    known, counts = np.unique(np.asarray(among, dtype=float), return_counts=True)
    shares = (counts.cumsum() - counts / 2) / counts.sum()
    reach = np.ptp(known) or _ROUNDING
    steps = [known[0] - reach, *known, known[-1] + reach]
    heights = [shares[0] - 1, *shares, shares[-1] + 1]
    return np.asarray(np.interp(np.asarray(scores, dtype=float), steps, heights))


def count_across(lower: Floats, higher: Floats, cutoffs: Floats) -> Ints:
    """Counts, for each cut-off, the texts in which `higher` reaches it and `lower` does not."""
    apart = lower < higher
    below = (np.searchsorted(np.sort(side[apart]), cutoffs) for side in (lower, higher))
    return np.asarray(np.subtract(*below))
