"""Names the fewest of several Z columns that explain a gap.

The largest gap among many combinations is overstated, and its name is mostly chance. So half of
the people pick a subgroup, and the other half say how it fares against everyone else.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from evenhand.core.records import EVERYONE_ELSE, UNKNOWN
from evenhand.core.spec import JOINT
from evenhand.core.stats.encoding import Encoded, Floats, Mask, Rows, comparisons
from evenhand.core.stats.gaps import Gap, find_gaps, named_gap, telling_label

_MOST_COLUMNS = 3
_DECILES = np.linspace(0.1, 0.9, 9)
_COST_OF_A_COLUMN = 2.0  # in chi-square, beyond what the number of candidates explains
_SPLIT_STREAM = 2


@dataclass(frozen=True)
class Subgroup:
    name: str  # one side of `gap`
    columns: tuple[str, ...]
    gap: Gap  # on the rows that did not pick it
    across: tuple[str, ...]  # the other columns, if it stands apart at each of their values


@dataclass(frozen=True, eq=False)
class _Candidate:
    columns: tuple[int, ...]
    values: tuple[str, ...]
    members: Mask  # of the groups
    cost: float


def find_subgroup(
    answers: Encoded, columns: Sequence[str], graded: bool, seed: int
) -> Subgroup | None:
    """Returns None unless the rows that did not pick the subgroup confirm it."""
    rows, compared = answers.rows, answers.compared & answers.rows.comparable
    parts = [name.split(JOINT) for name in rows.groups if name != UNKNOWN]
    if len(parts) < 3 or any(len(values) != len(columns) for values in parts):
        return None
    picks = (np.random.default_rng([seed, _SPLIT_STREAM]).random(len(compared)) < 0.5)[rows.unit]
    if not (compared & picks).any():
        return None
    candidates = list(_candidates(parts, len(rows.groups)))
    members = np.array([candidate.members for candidate in candidates], dtype=float).T
    costs = np.array([candidate.cost for candidate in candidates])

    outcomes = list(_outcomes(answers, compared & picks, graded))
    leads = np.array([_leads(rows, compared & picks, hit, members) for _, _, hit in outcomes])
    outcome, stratum, best = np.unravel_index((leads**2 - costs).round(9).argmax(), leads.shape)
    (label, cutoff, hit), chosen = outcomes[outcome], candidates[best]
    is_ahead, here = leads[outcome, stratum, best] > 0, compared & (rows.stratum == stratum)

    rest = {values[chosen.columns[0]] for values in parts} - {chosen.values[0]}
    name = JOINT.join(chosen.values)
    other = rest.pop() if len(chosen.columns) == len(rest) == 1 else EVERYONE_ELSE
    inside = chosen.members[rows.group]
    two = replace(rows, groups=(other, name), group=inside.astype(np.int64), labels=("no", "yes"))
    two = replace(two, strata=tuple(map(str, range(len(rows.strata)))))
    table = find_gaps(two, hit.astype(np.int64), two.partnered(here & ~picks)).table
    if not len(table):
        return None
    gap = named_gap(two, table[0], at_cutoff=False)
    if not gap.beyond_noise or (gap.higher == name) != is_ahead:
        return None
    gap = replace(gap, stratum=rows.strata[stratum], label=label, cutoff=cutoff)
    if label and len(rows.labels) == 2 and label != telling_label(rows.labels, gap.stratum):
        gap = gap.mirrored(telling_label(rows.labels, gap.stratum))

    cells = np.unique(rows.group[here & inside])
    apart = np.array([hit[here & (rows.group == cell)].mean() for cell in cells])
    apart = (apart - hit[here & ~inside].mean()) * (1 if is_ahead else -1)
    is_everywhere = len(columns) == 2 and len(cells) > 1 and (apart > gap.size / 2).all()
    named = tuple(columns[at] for at in chosen.columns)
    across = tuple(column for column in columns if column not in named and is_everywhere)
    return Subgroup(name, named, gap, across)


def _candidates(parts: list[list[str]], groups: int) -> Iterator[_Candidate]:
    for size in range(1, _MOST_COLUMNS + 1):
        of_size: dict[tuple[tuple[int, ...], tuple[str, ...]], Mask] = {}
        for columns in combinations(range(len(parts[0])), size):
            for group, values in enumerate(parts):
                key = columns, tuple(values[at] for at in columns)
                of_size.setdefault(key, np.zeros(groups, dtype=bool))[group] = True
        for key, members in of_size.items():
            yield _Candidate(*key, members, 2 * np.log(len(of_size)) + _COST_OF_A_COLUMN * size)


def _outcomes(
    answers: Encoded, which: Mask, graded: bool
) -> Iterator[tuple[str, float | None, Mask]]:
    """Yields each label or cut-off, with the rows that reach it."""
    if graded:
        for cutoff in np.unique(np.quantile(answers.scores[which], _DECILES, method="higher")):
            yield "", float(cutoff), answers.scores >= cutoff
        return
    labels = answers.rows.labels
    for code, label in enumerate(labels[: comparisons(2, len(labels))]):
        yield label, None, answers.codes == code


def _leads(rows: Rows, which: Mask, hit: Mask, members: Floats) -> Floats:
    """Gives each candidate's lead over the rest in standard errors, as strata × candidates."""
    counts, hits = rows.count(which), rows.count(which & hit)
    total = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    rate, inside = hits.sum(axis=1, keepdims=True) / total, counts @ members
    variance = rate * (1 - rate) * inside * (1 - inside / total)
    return np.asarray((hits @ members - rate * inside) / np.sqrt(np.maximum(variance, 1e-9)))
