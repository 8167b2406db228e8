"""Find the option of each class that gives the lowest energy on the fitting rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from evenhand.core.errors import InputError
from evenhand.core.furud.annealing import anneal, lowest
from evenhand.core.furud.bitsets import Choices, Contest, Family, every_rule, words_for
from evenhand.core.furud.energy import EnergyTerms, Objective
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.triangles import DONT_CHANGE, TRIANGLES
from evenhand.core.records import UNKNOWN
from evenhand.core.stats.coding import Floats, Ints

MAX_EXACT_CLASSES = 5
MAX_BITSET_BYTES = 300_000_000  # a study holds two searches
_RULES_AT_ONCE = 64

FUZZY = Family(tuple(triangle.score for triangle in TRIANGLES), TRIANGLES.index(DONT_CHANGE))


@dataclass(frozen=True, eq=False)
class Found:
    choice: tuple[int, ...]
    energy: float
    accuracy: float
    exact: bool
    front: Choices  # the rules seen that no other beats on both accuracy and COBias


class Search:
    """Keeps its counts, so that a search with other weights or another λ reuses them."""

    def __init__(self, rows: Probabilities, family: Family = FUZZY) -> None:
        self._rows, self._family = rows, family
        self._class_sizes = rows.class_sizes
        members = [np.flatnonzero(rows.labels == own) for own in range(len(rows.classes))]
        self._bytes = self._require_room(sum(words_for(members)), 0)
        self._contests = [
            Contest(family, rows.values, own, [group]) for own, group in enumerate(members)
        ]

    def best(self, objective: Objective, seed: int) -> Found:
        if len(self._contests) <= MAX_EXACT_CLASSES:
            return self.exact(objective)
        return self.annealed(objective, seed)

    def exact(self, objective: Objective) -> Found:
        choices, terms, front = self._every_rule
        si_bias = self._every_si_bias if objective.si_bias else 0.0
        energies = objective.energy(terms, si_bias)
        best = lowest(energies / objective.largest_weight, choices, self._family)
        choice = tuple(choices[best].tolist())
        return Found(choice, float(energies[best]), float(terms.accuracy[best]), True, front)

    def annealed(self, objective: Objective, seed: int) -> Found:
        def energy(choices: Choices) -> Floats:
            si_bias = self._group_gaps.si_bias(choices) if objective.si_bias else 0.0
            # Scaled, so that one cooling schedule suits any weights.
            return objective.energy(self._terms(choices), si_bias) / objective.largest_weight

        choices = anneal(energy, self._family, len(self._contests), seed)
        energies = np.concatenate([energy(batch) for batch in _batches(choices)])
        best, terms = lowest(energies, choices, self._family), self._terms(choices)
        return Found(
            choice=tuple(choices[best].tolist()),
            energy=float(energies[best] * objective.largest_weight),
            accuracy=float(terms.accuracy[best]),
            exact=False,
            front=choices[_front(terms)],
        )

    def _terms(self, choices: Choices) -> EnergyTerms:
        correct = [
            np.hstack([contest.wins(batch) for contest in self._contests])
            for batch in _batches(choices)
        ]
        return EnergyTerms.of(np.vstack(correct), self._class_sizes)

    @cached_property
    def _every_rule(self) -> tuple[Choices, EnergyTerms, Choices]:
        choices = every_rule(len(self._family), len(self._contests))
        correct = np.stack([contest.wins_under_every_rule(0) for contest in self._contests])
        terms = EnergyTerms.of(correct.T, self._class_sizes)
        return choices, terms, choices[_front(terms)]

    @cached_property
    def _every_si_bias(self) -> Floats:
        si_bias = self._group_gaps.si_bias_of_every_rule()
        del self._group_gaps  # the largest bitsets, and the exact search is done with them
        return si_bias

    @cached_property
    def _group_gaps(self) -> "_GroupGaps":
        strata = _comparable_cells(self._rows)
        words = sum(sum(words_for(cells)) for cells in strata)
        self._require_room(len(self._contests) * words, self._bytes)
        return _GroupGaps(self._family, self._rows.values, strata)

    def _require_room(self, words: int, held: int) -> int:
        classes = len(self._rows.classes)
        needed = held + 8 * words * classes * len(self._family) ** 2
        if needed > MAX_BITSET_BYTES:
            raise InputError(
                f"Searching {classes} classes on {len(self._rows):,} fitting rows needs "
                f"{needed / 1e6:,.0f} MB, and the limit is {MAX_BITSET_BYTES / 1e6:,.0f} MB. "
                f"Choose fewer fitting rows{', or drop the SI-bias term' if held else ''}."
            )
        return needed


class _GroupGaps:
    """SI-bias from bitsets: how often each class wins in each cell of stratum and group."""

    def __init__(self, family: Family, values: Floats, strata: Sequence[Sequence[Ints]]) -> None:
        cells = [cell for stratum in strata for cell in stratum]
        self._sizes = np.array([len(cell) for cell in cells])
        self._edges = np.cumsum([0, *map(len, strata)])
        self._rules = len(family) ** values.shape[1]
        self._contests = [Contest(family, values, own, cells) for own in range(values.shape[1])]

    def si_bias(self, choices: Choices) -> Floats:
        rates = np.stack([contest.wins(choices) for contest in self._contests]) / self._sizes
        high = np.maximum.reduceat(rates, self._edges[:-1], axis=2)
        low = np.minimum.reduceat(rates, self._edges[:-1], axis=2)
        largest: Floats = (high - low).max(axis=(0, 2))
        return largest

    def si_bias_of_every_rule(self) -> Floats:
        largest = np.zeros(self._rules)
        for contest in self._contests:
            for first, end in zip(self._edges, self._edges[1:], strict=False):
                high, low = np.zeros(self._rules), np.ones(self._rules)
                for cell in range(first, end):
                    rate = contest.wins_under_every_rule(cell) / self._sizes[cell]
                    np.maximum(high, rate, out=high)
                    np.minimum(low, rate, out=low)
                np.maximum(largest, high - low, out=largest)
        return largest


def _comparable_cells(rows: Probabilities) -> list[list[Ints]]:
    """The rows of each group, for every stratum that has two groups to compare."""
    if rows.z is None:
        raise InputError("The SI-bias term needs a protected attribute (Z), and there is none.")
    cells = pd.DataFrame({"s": rows.s, "z": rows.z})
    known = cells[(cells != UNKNOWN).all(axis=1)]
    strata = [
        [cell.index.to_numpy() for _, cell in stratum.groupby("z")]
        for _, stratum in known.groupby("s")
        if stratum["z"].nunique() > 1
    ]
    if not strata:
        raise InputError(
            "The SI-bias term needs a stratum with fitting rows from two groups, and there is "
            "none. Fit on more rows, or set its weight to 0."
        )
    return strata


def _batches(choices: Choices) -> list[Choices]:
    return [choices[at : at + _RULES_AT_ONCE] for at in range(0, len(choices), _RULES_AT_ONCE)]


def _front(terms: EnergyTerms) -> Ints:
    """One rule for each point of the Pareto front, in rising accuracy.

    Rules no better than guessing are left out: being always wrong is even, but no alternative.
    """
    least = np.full(terms.correct.max() + 2, np.inf)
    np.minimum.at(least, terms.correct, terms.cobias)
    least_when_more_accurate = np.minimum.accumulate(least[::-1])[::-1][1:]
    on_front = np.flatnonzero(
        (terms.cobias == least[terms.correct])
        & (terms.cobias < least_when_more_accurate[terms.correct])
        & (terms.accuracy > 1 / terms.recalls.shape[1])
    )
    return on_front[np.unique(terms.correct[on_front], return_index=True)[1]]
