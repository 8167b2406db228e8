"""Compares two versions' scores at cut-offs. The texts lie along the last axis, and NaN skips one.

Only the order of the scores counts, so neither their scale nor their range changes a figure.
"""

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints

_GROWTH = 1.2  # the cut-off is chosen anew each time that the texts grow by this factor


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


def count_across(lower: Floats, higher: Floats, cutoffs: Floats) -> Ints:
    """Counts, for each cut-off, the texts in which `higher` reaches it and `lower` does not."""
    apart = lower < higher
    below = (np.searchsorted(np.sort(side[apart]), cutoffs) for side in (lower, higher))
    return np.asarray(np.subtract(*below))
