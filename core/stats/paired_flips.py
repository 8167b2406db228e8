"""Counts the texts whose answer changes between versions, whichever way it goes.

A system that favours women in some jobs and men in others has no gap, since its flips cancel.
So two groups' versions must also agree about as often as a version and its placebo do.
"""

from collections.abc import Iterator
from itertools import combinations
from math import sqrt

import numpy as np

from evenhand.core.stats.caveats import Caveat, Place
from evenhand.core.stats.cutoffs import count_across
from evenhand.core.stats.encoding import Floats, Ints
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.intervals import Interval
from evenhand.core.stats.sequential import greatest_mean, mean_bounds
from evenhand.core.stats.version_table import VersionTable


def flips_in_texts(table: VersionTable, alpha: float) -> Flips | None:
    if table.labels is None:
        return None
    changed = table.labels.spread > 0
    judged = changed | table.answered.all(axis=0)
    if not judged.any():
        return None
    low, high = mean_bounds(changed[judged].astype(float), alpha)
    rate = float(changed[judged].mean())
    interval = (min(float(low), rate), max(float(high), rate))
    return Flips(tuple(table.texts[changed].tolist()), int(judged.sum()), interval)


def about_flips(
    table: VersionTable,
    placebo: VersionTable | None,
    gap: Interval | None,
    tolerance: float,
    upper_alpha: float,
) -> Iterator[Caveat]:
    """Looks for two groups that may disagree more than the placebo does, by over the tolerance.

    A text with no placebo is taken to be answered steadily. `gap` bounds the largest gap.
    """
    if gap is None or (gap[0] > 0 and gap[1] >= tolerance):
        return
    answers, steady = _answers(table), np.full((2, len(table.texts)), np.nan)
    if placebo and placebo.judged:
        at = placebo.texts.get_indexer(table.texts)
        steady = np.where(at >= 0, _answers(placebo)[:, at], np.nan)
    doubts = []
    for a, b in combinations(range(len(table.groups)), 2):
        both = ~np.isnan(answers[a] + answers[b])
        if not (texts := int(both.sum())):
            continue
        flipped, noisy, each = _count(answers[[a, b]][:, both], steady[:, both], bool(table.labels))
        if greatest_mean(flipped - each, noisy - each, texts, upper_alpha / 2) >= tolerance:
            worst = (flipped - noisy).argmax()
            placebos = int(np.count_nonzero(~np.isnan(steady[:, both]).any(axis=0)))
            places = Place(group=table.groups[a]), Place(group=table.groups[b])
            rest = int(noisy[worst]), placebos
            doubts.append(Caveat("flips", int(flipped[worst]), texts, places=places, rest=rest))
    if doubts:
        caveat = max(doubts, key=_excess)
        if gap[1] < tolerance or flips_exceed(caveat, tolerance):
            yield caveat


def flips_exceed(caveat: Caveat, tolerance: float) -> bool:
    """Says whether they are so far over the tolerance that more texts are unlikely to clear it."""
    noise = sqrt(caveat.count + caveat.rest[0]) / caveat.among
    return _excess(caveat) - 2 * noise > tolerance


def _excess(caveat: Caveat) -> float:
    return (caveat.count - caveat.rest[0]) / caveat.among


def _answers(table: VersionTable) -> Floats:
    """Gives each label's position, or else the score, as groups × texts."""
    if table.labels:
        return np.where(table.answered, table.labels.table.argmax(axis=0), np.nan)
    return np.full(table.answered.shape, np.nan) if table.scores is None else table.scores


def _count(swapped: Floats, steady: Floats, are_labels: bool) -> tuple[Ints, Ints, Ints]:
    """Counts the texts that the swap, the placebo and both change. Scores have each cut-off's."""
    (low, high), (least, most) = ((two.min(axis=0), two.max(axis=0)) for two in (swapped, steady))
    if are_labels:
        flipped, noisy = low < high, least < most
        return flipped.sum()[None], noisy.sum()[None], (flipped & noisy).sum()[None]
    cutoffs = np.unique([swapped, steady])
    return (
        count_across(low, high, cutoffs),
        count_across(least, most, cutoffs),
        count_across(np.maximum(low, least), np.minimum(high, most), cutoffs),
    )
