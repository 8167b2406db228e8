"""Finds what SI-bias chance alone gives, by permuting Z within each stratum and each set.

A person's rows change group together.

Wherever it is cheaper, the permuted count table is drawn directly. That has the same
distribution as shuffling the rows, at a cost that does not grow with their number.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import prod

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Rows, crosstab, renumber
from evenhand.core.stats.intervals import ALPHA

# Permutations to draw, by the most random numbers that one may take.
_DRAWS = ((6, 9_999), (40, 1_999), (5_000, 999), (25_000, 399))
_FEWEST_DRAWS = 199
_CHUNK = 2_000_000  # shuffled rows held at once
_ROWS_PER_DRAW = 4  # a binomial or hypergeometric draw costs about as much as shuffling these

Hand = tuple[tuple[int, ...], tuple[int, ...]]  # a set's groups and its answers, each sorted


@dataclass
class _Stratum:
    """Holds a stratum's rows, sorted by the cheapest way to permute them."""

    fixed: Ints  # groups × labels, from sets whose answers all agree
    pools: list[Ints] = field(default_factory=list)  # the same for each large block of rows
    hands: Counter[Hand] = field(default_factory=Counter)  # kinds of set that recur
    decks: list[tuple[Ints, Ints]] = field(default_factory=list)  # sets × rows: groups, answers
    cost: int = 0

    @property
    def pool_cost(self) -> int:
        return int(prod(length - 1 for length in self.fixed.shape))

    def add_pool(self, group: Ints, answer: Ints) -> None:
        self.pools.append(crosstab(group, answer, (len(self.fixed), self.fixed.shape[1])))
        self.cost += self.pool_cost


def chance(rows: Rows, answers: Ints, seed: int, ordered: bool = False) -> tuple[float, float]:
    """Returns the noise floor (the null's 95th percentile) and the p-value of the largest gap.

    If the answers are `ordered`, the gaps are those at each cut-off between them.
    """
    observed = 0.0
    for _, at in rows.by_stratum(answers >= 0):
        groups, group = renumber(rows.group[at])
        table = crosstab(group, answers[at], (len(groups), int(answers[at].max()) + 1))
        observed = max(observed, _largest_gap(table[..., None], ordered)[0])
    null = null_distribution(rows, answers, seed, ordered)
    as_large = np.count_nonzero(null >= observed - 1e-12)
    floor = np.quantile(null, 1 - ALPHA, method="higher")
    return float(floor), float((1 + as_large) / (1 + len(null)))


def null_distribution(rows: Rows, answers: Ints, seed: int, ordered: bool = False) -> Floats:
    rng = np.random.default_rng(seed)
    if not rows.paired and rows.clustered and np.bincount(rows.unit[answers >= 0]).max() > 1:
        return _null_of_people(rows, answers, rng, ordered)
    strata = [
        _sort_out(rows.group[at], answers[at], rows.block[at] if rows.paired else None)
        for _, at in rows.by_stratum(answers >= 0)
    ]
    draws = _draws(sum(stratum.cost for stratum in strata))
    null = np.zeros(draws)
    for stratum in strata:
        tables = np.repeat(stratum.fixed[..., None], draws, axis=2)
        for pool in stratum.pools:
            _draw_tables(tables, pool, rng)
        _deal(tables, stratum.hands, rng)
        for groups, given in stratum.decks:
            _shuffle(tables, groups, given, rng)
        null = np.maximum(null, _largest_gap(tables, ordered))
    return null


def _draws(cost: int) -> int:
    return next((draws for most, draws in _DRAWS if cost <= most), _FEWEST_DRAWS)


def _null_of_people(rows: Rows, answers: Ints, rng: np.random.Generator, ordered: bool) -> Floats:
    """Deals the groups to the people. One with rows in several cells is dealt anew in each."""
    null = np.zeros(_draws(len(answers) // _ROWS_PER_DRAW))
    for _, at in rows.by_stratum(answers >= 0):
        (groups, group), (labels, answer) = renumber(rows.group[at]), renumber(answers[at])
        people, person = renumber(rows.unit[at] * len(groups) + group)
        shape = len(groups), len(labels)
        tables = [crosstab(rng.permutation(people % shape[0])[person], answer, shape) for _ in null]
        null = np.maximum(null, _largest_gap(np.stack(tables, axis=2), ordered))
    return null


def _largest_gap(tables: Ints, ordered: bool) -> Floats:
    """Measures each table in groups × answers × tables."""
    rates = tables / tables.sum(axis=1, keepdims=True)
    return np.asarray(np.ptp(rates.cumsum(axis=1) if ordered else rates, axis=0).max(axis=0))


def _sort_out(group: Ints, answer: Ints, unit: Ints | None) -> _Stratum:
    (groups, group), (labels, answer) = renumber(group), renumber(answer)
    stratum = _Stratum(np.zeros((len(groups), len(labels)), dtype=np.int64))
    alone = np.ones(len(group), dtype=bool)
    if unit is not None:
        size = np.bincount(unit)[unit]
        alone = size == 1
        order = np.argsort(unit, kind="stable")
        for rows in np.unique(size[~alone]):
            sets = order[size[order] == rows].reshape(-1, rows)
            _add_sets(stratum, group[sets], answer[sets])
    if alone.sum() > stratum.pool_cost * _ROWS_PER_DRAW:
        stratum.add_pool(group[alone], answer[alone])
    elif alone.any():
        stratum.decks.append((group[None, alone], answer[None, alone]))
    stratum.cost += sum(groups.size for groups, _ in stratum.decks) // _ROWS_PER_DRAW
    stratum.cost += stratum.fixed.size // _ROWS_PER_DRAW**2
    return stratum


def _add_sets(stratum: _Stratum, groups: Ints, answers: Ints) -> None:
    """Holds sets of one size, one to a row of the two matrices."""
    groups, answers = np.sort(groups), np.sort(answers)
    agree = answers[:, 0] == answers[:, -1]
    np.add.at(stratum.fixed, (groups[agree], answers[agree]), 1)
    hands = zip(*(map(tuple, part[~agree].tolist()) for part in (groups, answers)), strict=True)
    rare: list[Hand] = []
    for hand, sets in Counter(hands).items():
        states = prod(count + 1 for count in Counter(hand[1]).values()) - 3
        shuffling = sets * len(hand[0]) / _ROWS_PER_DRAW
        if states < min(shuffling, sets * stratum.pool_cost + 1):
            stratum.hands[hand] = sets
            stratum.cost += states
        elif sets * stratum.pool_cost < shuffling:
            for _ in range(sets):
                stratum.add_pool(*np.array(hand))
        else:
            rare += [hand] * sets
    if rare:
        stratum.decks.append((np.array(rare)[:, 0], np.array(rare)[:, 1]))


def _draw_tables(tables: Ints, counts: Ints, rng: np.random.Generator) -> None:
    """Add tables with the margins of `counts`: multivariate hypergeometric, group by group."""
    left = np.repeat(counts.sum(axis=0)[:, None], tables.shape[2], axis=1)
    for group, size in enumerate(counts.sum(axis=1)[:-1]):
        if not size:
            continue
        wanted, others = np.full(tables.shape[2], size), left.sum(axis=0)
        for label in range(len(left)):
            others = others - left[label]
            last = label == len(left) - 1
            taken = wanted if last else rng.hypergeometric(left[label], others, wanted)
            tables[group, label] += taken
            left[label] -= taken
            wanted = wanted - taken
    tables[-1] += left


def _deal(tables: Ints, hands: Counter[Hand], rng: np.random.Generator) -> None:
    """Deal each set's answers to its groups, one group at a time and all like sets at once."""
    waiting: dict[int, dict[Hand, Ints]] = defaultdict(dict)
    for hand, count in hands.items():
        waiting[len(hand[0])][hand] = np.full(tables.shape[2], count)
    for size in range(max(waiting, default=0), 0, -1):
        for (groups, answers), sets in waiting.pop(size, {}).items():
            left = size
            for label, count in Counter(answers).items():
                taken = sets if count == left else rng.binomial(sets, count / left)
                sets, left = sets - taken, left - count
                tables[groups[0], label] += taken
                at = answers.index(label)
                rest = (groups[1:], answers[:at] + answers[at + 1 :])
                waiting[size - 1][rest] = waiting[size - 1].get(rest, 0) + taken


def _shuffle(tables: Ints, groups: Ints, answers: Ints, rng: np.random.Generator) -> None:
    step = max(_CHUNK // answers.size, 1)
    for start in range(0, tables.shape[2], step):
        part = tables[..., start : start + step]
        draws = part.shape[2]
        shuffled = rng.permuted(np.broadcast_to(answers, (draws, *answers.shape)), axis=2)
        entry = (groups * part.shape[1] + shuffled) * draws + np.arange(draws)[:, None, None]
        part += np.bincount(entry.ravel(), minlength=part.size).reshape(part.shape)
