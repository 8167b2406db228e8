"""Finds gaps between groups in scores that no threshold has turned into labels.

Between different rows, the gap is the largest at any cut-off: the Kolmogorov–Smirnov distance.
Each cell's distribution lies within a Dvoretzky–Kiefer–Wolfowitz band at every cut-off at once,
and the cells share the 5%, so searching for the worst cut-off cannot make a gap.
Within sets it is the largest at any cut-off too, and each cut-off gets a paired interval.
"""

from dataclasses import dataclass, replace
from math import log

import numpy as np

from evenhand.core.stats.comparison import CorrectionEffect
from evenhand.core.stats.cutoffs import plain_cutoff
from evenhand.core.stats.encoding import Floats, Ints, Mask, Rows
from evenhand.core.stats.gaps import (
    KEPT,
    Gaps,
    GapTable,
    count_claims,
    criticals,
    gap_table,
    gaps_in_sets,
    largest_interval,
    shortlist,
)
from evenhand.core.stats.intervals import ALPHA, Measured, change_between, critical
from evenhand.core.stats.people import rows_for_scores
from evenhand.core.stats.within_sets import within_sets

_STEPS = 200  # cut-offs that are plotted, or tried when shuffling
_STEPS_IN_SETS = 20  # cut-offs that share the risk of a false gap within sets
_LEADS = 8  # further ones, at which some group leads another most


@dataclass(frozen=True, eq=False)
class Curve:
    """Holds the largest gap at each cut-off, with a band that holds at all of them at once."""

    cutoffs: Floats
    gap: Floats
    low: Floats
    high: Floats


def score_gaps(rows: Rows, scores: Floats, which: Mask, methods: int = 1) -> Gaps:
    """Does for scores what `find_gaps` does for labels. That many `methods` share the 5%."""
    claims = methods * count_claims(rows, which, 1)
    exponent, (z, upper_z) = _exponent(rows, which, methods), criticals(rows, claims, methods)
    by_stratum = {}
    for stratum, at in rows.by_stratum(which):
        if rows.paired:
            gaps = _in_sets(rows, scores, which, at, claims, upper_z)
        else:
            gaps = _at_worst_cutoffs(rows, scores, at, exponent, upper_z)
            width = (2 * exponent) ** 0.5 + critical() * 0.5**0.5  # for cells of one row
            gaps["variance"] *= (width / (z + critical())) ** 2
        if len(gaps):
            kept = by_stratum[stratum] = shortlist(gaps, KEPT)
            cutoffs, places = np.unique(kept["cutoff"], return_inverse=True)
            plain = np.array([plain_cutoff(cutoff, scores[at]) for cutoff in cutoffs.tolist()])
            kept["cutoff"] = plain[places]
    return Gaps(by_stratum, np.zeros((len(rows.strata), len(rows.groups), 1), bool), claims)


def compare_scores(
    rows: Rows, scores: Floats, baseline: Floats, methods_tried: int
) -> CorrectionEffect:
    """Does for scores what `compare` does for labels, from the two methods' own intervals."""
    both = rows.counted(~np.isnan(scores) & ~np.isnan(baseline))

    def measured(sharing: int) -> list[Gaps]:
        return [score_gaps(rows, given, both, sharing) for given in (scores, baseline)]

    new, old = measured(2)
    if not new.by_stratum:
        return CorrectionEffect(rows=int(both.sum()))
    by_stratum = {
        rows.strata[s]: _change(gaps, old.by_stratum[s]) for s, gaps in new.by_stratum.items()
    }
    return CorrectionEffect(
        rows=int(both.sum()),
        si_bias=_change(new.table, old.table),
        by_stratum=by_stratum,
        beats_luck=_change(*(gaps.table for gaps in measured(methods_tried + 1))).fell,
    )


def curve(rows: Rows, scores: Floats, which: Mask, also: list[float]) -> Curve | None:
    """Measures the gap at evenly ranked cut-offs, and `also` at these."""
    strata = list(rows.by_stratum(which))
    if not strata:
        return None
    cutoffs = np.union1d(_steps(scores[which & rows.comparable]), also)
    exponent, lines = _exponent(rows, which, 1), []
    for _, stratum in strata:
        members = rows.by_group(stratum)
        rates = np.array([_at_least(np.sort(scores[at]), cutoffs) for at in members])
        margin = np.sqrt(exponent / 2 / _worth(rows, members, scores, exponent))[:, None]
        low, high = np.maximum(rates - margin, 0), np.minimum(rates + margin, 1)
        lines.append((np.ptp(rates, axis=0), low.max(0) - high.min(0), high.max(0) - low.min(0)))
    return Curve(cutoffs, *np.maximum(np.max(lines, axis=0), 0))


def in_steps(scores: Floats, answers: Ints) -> Ints:
    """Returns the answers, with each score's place among the cut-offs in place of a label."""
    done = answers >= 0
    return np.where(done, np.searchsorted(_steps(scores[done]), scores, side="right"), answers)


def _steps(scores: Floats, most: int = _STEPS) -> Floats:
    if len(distinct := np.unique(scores)) <= most:
        return distinct
    return np.unique(np.quantile(scores, np.linspace(0, 1, most), method="nearest"))


def _exponent(rows: Rows, which: Mask, methods: int) -> float:
    """A cell of n rows has the band ± √(this / 2n)."""
    groups = np.count_nonzero(rows.count(which & rows.comparable), axis=1)
    alpha = ALPHA * replace(rows.risk, cutoffs=1).of_gap  # the band allows for every cut-off
    return log(2 * max(int(groups[groups > 1].sum()), 1) * methods / alpha)


def _worth(rows: Rows, cells: list[Ints], scores: Floats, exponent: float) -> Floats:
    z = (2 * exponent) ** 0.5  # the band's width, in standard errors of a rate of one half
    return np.array([rows_for_scores(rows, cell, scores, z) for cell in cells])


def _at_least(ordered: Floats, cutoffs: Floats) -> Floats:
    return np.asarray((len(ordered) - np.searchsorted(ordered, cutoffs)) / len(ordered))


def _at_worst_cutoffs(
    rows: Rows, scores: Floats, at: Ints, exponent: float, upper_z: float
) -> GapTable:
    cells = rows.by_group(at)
    ordered = [np.sort(scores[cell]) for cell in cells]
    n, worth = np.array([len(cell) for cell in cells]), _worth(rows, cells, scores, exponent)
    # A group leads another furthest at one of its own scores. These are groups × groups.
    cutoff, own_rate, other_rate = np.zeros((3, len(n), len(n)))
    for group, given in enumerate(ordered):
        cutoffs = np.unique(given)
        rates = np.array([_at_least(other, cutoffs) for other in ordered])
        worst = (rates[group] - rates).round(12).argmax(axis=1)
        cutoff[group], own_rate[group] = cutoffs[worst], rates[group, worst]
        other_rate[group] = rates[np.arange(len(n)), worst]
    lead = own_rate - other_rate
    first, second = np.triu_indices(len(n), 1)
    ahead = lead[first, second] >= lead[second, first]
    higher, lower = np.where(ahead, first, second), np.where(ahead, second, first)
    size, margin = lead[higher, lower], np.sqrt(exponent / (2 * worth))
    # Only the truly worst cut-off's upper bound must hold, and no rate varies more than a half.
    high = np.minimum(size + upper_z * np.sqrt(1 / worth[higher] + 1 / worth[lower]) / 2, 1)
    return gap_table(
        rows,
        at,
        higher,
        lower,
        cutoff=cutoff[higher, lower],
        higher_rows=n[higher],
        lower_rows=n[lower],
        higher_rate=own_rate[higher, lower],
        lower_rate=other_rate[higher, lower],
        size=size,
        low=np.maximum(size - margin[higher] - margin[lower], -1),
        high=high,
        most=high,
        variance=(n / worth).max(),
    )


def _in_sets(
    rows: Rows, scores: Floats, which: Mask, at: Ints, claims: int, upper_z: float
) -> GapTable:
    """Finds the cut-off at which each group leads another most, in the sets that hold both.

    The lower bound is the best of those at evenly ranked cut-offs, which are chosen blind to the
    groups, and of that on their average, which shows a small shift soonest.
    """

    def compared(values: Floats, sharing: int) -> GapTable:
        shared = within_sets(rows, which, at, values)
        return gaps_in_sets(rows, at, shared, criticals(rows, claims * sharing)[0], upper_z)

    given, steps = scores[at], _steps(scores[at], _STEPS_IN_SETS)
    leads = shortlist(_at_worst_cutoffs(rows, scores, at, 0, 0), KEPT)["cutoff"][:_LEADS]
    cutoffs = np.union1d(steps, leads)
    tried = np.stack([compared(1.0 * (given >= cutoff), 2 * len(steps)) for cutoff in cutoffs])
    tried["cutoff"] = cutoffs[:, None]
    average = compared(np.searchsorted(steps, given, side="right") / len(steps), 2)
    tests = np.vstack([tried[np.isin(cutoffs, steps)], average])
    off_centre = np.abs(np.arange(len(cutoffs)) - len(cutoffs) / 2)[:, None] * 1e-12  # for ties

    def worst(size: Floats) -> GapTable:
        gaps: GapTable = tried[(size - off_centre).argmax(axis=0), np.arange(tried.shape[1])]
        low = np.where(tests["higher"] == gaps["higher"], tests["low"], 0).max(axis=0)
        gaps["low"] = low.clip(0, gaps["size"])
        gaps["high"] = gaps["most"] = tried["most"].max(axis=0)
        widening = (critical(2 * claims * len(steps)) / critical(claims)) ** 2
        gaps["variance"] = tried["variance"].max(axis=0) * widening
        return gaps

    largest = worst(tried["size"])
    reverse = worst(tried["size"] * (tried["higher"] != largest["higher"]))
    is_shown = (reverse["higher"] != largest["higher"]) & (reverse["low"] > 0)
    return np.concatenate([largest, reverse[is_shown]])


def _change(new: GapTable, old: GapTable) -> Measured:
    return change_between(
        *(Measured(float(gaps["size"][0]), largest_interval(gaps)) for gaps in (new, old))
    )
