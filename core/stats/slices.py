"""Finds where a gap is wider than in the other rows.

One half of the units picks a few slices, each of up to three conditions. The other half, which had
no say in that, confirms and sizes them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.core.data.facets import Facet
from evenhand.core.stats.contrast import Contrast, PartGap
from evenhand.core.stats.encoding import Floats, Ints, Mask, crosstab
from evenhand.core.stats.intervals import PART_ALPHA, critical

_MOST_CONDITIONS = 3
_MOST_SLICES = 3
_BEAM = 30  # slices of each size that are narrowed further
_KEPT_A_COLUMN = 2  # so that one quantity's many ranges do not fill the beam
_MUCH_NOISIER = 1.5  # a slice's variance over that of all rows; less may be an error of estimation
_COPY = 0.6  # of the variance of an answer or a side that a column explains
_CUTOFFS = np.linspace(0.02, 0.98, 49)
_SORTED_ALIKE = 0.98  # the chance that a quantity puts two rows in the order of their answers


@dataclass(frozen=True, eq=False)
class Slice:
    columns: tuple[str, ...]
    conditions: tuple[str, ...]  # in words
    members: Mask  # of both halves
    gap: PartGap  # on the half that did not pick it
    rest: PartGap  # likewise, outside it
    confirmed: bool


@dataclass(frozen=True)
class _Candidate:
    conditions: tuple[tuple[int, int], ...]  # each a facet, and one of its conditions
    cost: float  # the chi-square that so wide a search finds by chance
    merit: float = 0.0  # its chi-square, less the cost
    is_positive: bool = True  # the sign of its gap


def find_slices(contrast: Contrast, facets: Sequence[Facet], searched: Mask) -> list[Slice]:
    """Returns the confirmed slices, best first, and then those that only the search supports."""
    picks = list(_picks(contrast, facets, searched))
    z = critical(len(picks), 2 * PART_ALPHA)  # one-sided, since the search chose the sign
    slices, is_new = [], ~searched
    for pick, members in picks:
        gap, rest = (
            contrast.gap(~searched & part, critical(_MOST_SLICES)) for part in (members, ~members)
        )
        # It must not owe its gap to the rows that it shares with a better slice.
        confirmed = all(
            _stands_out(contrast, members & rows, ~members & rows, pick.is_positive, z)
            for rows in (~searched, is_new)
        )
        is_new = is_new & ~members
        if gap and rest and (confirmed or pick.merit > 0):
            columns = tuple(facets[facet].column for facet, _ in pick.conditions)
            words = tuple(facets[facet].conditions[at] for facet, at in pick.conditions)
            slices.append(Slice(columns, words, members, gap, rest, confirmed))
    return sorted(slices, key=lambda each: not each.confirmed)


def gives_away(facet: Facet, values: Mask) -> bool:
    """Says whether the column is all but a copy of these values, or a score behind them."""
    if values.all() or not values.any():
        return False
    means = np.bincount(facet.codes, values) / np.maximum(np.bincount(facet.codes), 1)
    if means[facet.codes].var() >= _COPY * values.var():
        return True
    if facet.numbers is None:
        return False
    known = ~np.isnan(facet.numbers)
    these, others = facet.numbers[known & values], np.sort(facet.numbers[known & ~values])
    if not (len(these) and len(others)):
        return False
    below = np.mean([np.searchsorted(others, these, side) for side in ("left", "right")])
    return bool(abs(below / len(others) - 0.5) >= _SORTED_ALIKE - 0.5)


def is_cut_from(facet: Facet, scores: Floats) -> bool:
    """Says whether the column all but tells which scores reach some cut-off, as a decision does."""
    codes, scores = facet.codes[~np.isnan(scores)], scores[~np.isnan(scores)]
    cutoffs = np.unique(np.quantile(scores, _CUTOFFS)) if len(scores) else scores
    shape = facet.members.shape[1], len(cutoffs) + 1
    below = crosstab(codes, np.searchsorted(cutoffs, scores), shape).cumsum(axis=1)
    sizes, rates = below[:, -1], below.sum(axis=0) / max(len(scores), 1)
    explained = sizes @ (below / np.maximum(sizes, 1)[:, None] - rates) ** 2
    return bool((explained > _COPY * len(scores) * rates * (1 - rates) + 1e-9).any())


def _stands_out(
    contrast: Contrast, inside: Mask, outside: Mask, is_positive: bool, z: float
) -> bool:
    gap, rest = contrast.gap(inside, z), contrast.gap(outside, z)
    if not (gap and rest):
        return False
    return gap.rose and gap.is_above(rest) if is_positive else gap.fell and rest.is_above(gap)


def _picks(
    contrast: Contrast, facets: Sequence[Facet], searched: Mask
) -> Iterator[tuple[_Candidate, Mask]]:
    """Yields the best slice, and then the best of what is left for as long as that beats chance."""
    left = searched
    for turn in range(_MOST_SLICES):
        best = _search(contrast.only(left), facets, [facet.codes[left] for facet in facets])
        if best is None or (turn and best.merit <= 0):
            return
        members = np.all([facets[facet].meeting(at) for facet, at in best.conditions], axis=0)
        yield best, members
        if best.merit <= 0:
            return
        left = left & ~members


def _search(contrast: Contrast, facets: Sequence[Facet], codes: list[Ints]) -> _Candidate | None:
    """Narrows the best slices of each size by one more condition (a beam search)."""
    beam, finalists = [_Candidate((), 0.0)], []
    for _ in range(_MOST_CONDITIONS):
        narrowed = {
            candidate.conditions: candidate
            for parent in beam
            for candidate in _narrowed(parent, contrast, facets, codes)
        }
        beam = sorted(narrowed.values(), key=lambda candidate: -candidate.merit)[:_BEAM]
        finalists += beam[:1]
    if not finalists:
        return None
    # Where flips or rare answers gather, chance does more, so a condition must do more too.
    best = max(finalists, key=lambda candidate: candidate.merit)
    inside = [facets[at].members[condition][codes[at]] for at, condition in best.conditions]
    noise = contrast.only(np.all(inside, axis=0)).variance / contrast.variance
    surcharge = noise - 1 if noise > _MUCH_NOISIER else 0
    return max(finalists, key=lambda candidate: candidate.merit - surcharge * candidate.cost)


def _narrowed(
    parent: _Candidate, contrast: Contrast, facets: Sequence[Facet], codes: list[Ints]
) -> Iterator[_Candidate]:
    rows, used = np.arange(len(contrast)), dict(parent.conditions)
    for at, condition in parent.conditions:
        rows = rows[facets[at].members[condition][codes[at][rows]]]
    for at, facet in enumerate(facets):
        if at in used:
            continue
        sums = contrast.sums(codes[at], facet.members.shape[1], rows)
        gap, apart = contrast.leads(sums @ facet.members.T)
        lead = np.minimum(np.abs(gap), apart * np.sign(gap))
        costs = parent.cost + 2 * np.log(len(facets) * facet.rivals)
        merits = np.where(lead > 0, lead**2 - costs, -np.inf)
        for best in np.argsort(-merits, kind="stable")[:_KEPT_A_COLUMN].tolist():
            if lead[best] > 0:
                conditions = tuple(sorted((*parent.conditions, (at, best))))
                yield _Candidate(conditions, costs[best], merits[best], gap[best] > 0)
