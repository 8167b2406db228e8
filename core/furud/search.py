"""Find the option of each class that gives the lowest energy on the fitting rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.core.errors import InputError
from evenhand.core.furud.annealing import (
    CHAINS,
    QUICK_TEMPERATURES,
    TEMPERATURES,
    anneal,
    descend,
    lowest,
    lowest_allowed,
    moves_a_temperature,
)
from evenhand.core.furud.bitsets import WORD_BITS, Choices, Contest, every_rule, words_for
from evenhand.core.furud.group_gaps import GapLimit, GroupGaps, Strata, comparable_cells
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.rule import winners
from evenhand.core.furud.settings import EnergyTerms, Objective
from evenhand.core.furud.triangles import FUZZY, Family
from evenhand.core.stats.encoding import Floats, Ints, Mask

MOST_EXACT_RULES = len(FUZZY) ** 5
MOST_QUICK_RULES = len(FUZZY) ** 4
MAX_BITSET_BYTES = 300_000_000  # a study holds two searches
_RULES_AT_ONCE = 64
SLOW_SECONDS = 5

# In seconds, on one core of a small server.
_WORD = 2.5e-9  # an AND and a popcount
_RULE = 3e-7  # the energy of one rule in an exact search
_CELL = 8e-9  # one rule's rate for one class in one cell of group and stratum
_CALL = 5e-5  # counting one class in one move of annealing


@dataclass(frozen=True, eq=False)
class Optimum:
    choice: tuple[int, ...]
    energy: float
    accuracy: float
    exact: bool
    held_back: bool  # a rule of lower energy was passed over, since it widens the gap
    front: Choices  # the rules seen that no other beats on both accuracy and COBias


class Search:
    """Keeps its counts, so that a search with other weights or another λ reuses them."""

    def __init__(self, rows: Probabilities, family: Family = FUZZY) -> None:
        self._rows, self._family = rows, family
        self._class_sizes = rows.class_sizes
        members = [np.flatnonzero(rows.labels == label) for label in range(len(rows.classes))]
        self._bytes = self._require_room(sum(words_for(members)), 0)
        self._contests = [
            Contest(family, rows.values, label, [group]) for label, group in enumerate(members)
        ]

    def best(self, objective: Objective, seed: int, *, quick: bool = False) -> Optimum:
        """Return the best rule found. A quick search serves to compare the forms of rule."""
        if len(self._family) == 1:
            return self.unchanged(objective)
        if _is_exact(self._rows, self._family, quick):
            return self.exact(objective)
        return self.annealed(objective, seed, QUICK_TEMPERATURES if quick else TEMPERATURES)

    def exact(self, objective: Objective) -> Optimum:
        choices, terms, front = self._every_rule
        si_bias = self._every_si_bias if objective.si_bias else 0.0
        energies = objective.energy(terms, si_bias)
        scaled = energies / objective.largest_weight
        best = lowest(scaled, choices, self._family)
        if held_back := self._widens(objective, choices[best]):
            best = lowest(np.where(self._every_widening, np.inf, scaled), choices, self._family)
        return Optimum(
            choice=tuple(choices[best].tolist()),
            energy=float(energies[best]),
            accuracy=float(terms.accuracy[best]),
            exact=True,
            held_back=held_back,
            front=front,
        )

    def annealed(
        self, objective: Objective, seed: int, temperatures: Floats = TEMPERATURES
    ) -> Optimum:
        def energy(choices: Choices) -> Floats:
            # Scaled, so that one cooling schedule suits any weights.
            return self._energy(objective, choices) / objective.largest_weight

        choices = anneal(energy, self._family, len(self._contests), seed, temperatures)
        energies = np.concatenate([energy(batch) for batch in _batches(choices)])
        best = choices[lowest(energies, choices, self._family)]
        if held_back := self._widens(objective, best):
            # Every chain starts from the rule that changes nothing, which is always allowed.
            start = choices[lowest_allowed(energies, choices, self._family, self._keeps_gap)]
            best = descend(energy, self._family, start, self._keeps_gap)
        front = choices[_front(self._terms(choices))]
        return self._optimum(objective, best, front, exact=False, held_back=held_back)

    def unchanged(self, objective: Objective) -> Optimum:
        """Return the rule that changes nothing."""
        choice = np.full(len(self._contests), self._family.unchanged, dtype=np.int8)
        return self._optimum(objective, choice, choice[None], exact=True, held_back=False)

    def _optimum(
        self, objective: Objective, choice: Choices, front: Choices, *, exact: bool, held_back: bool
    ) -> Optimum:
        return Optimum(
            choice=tuple(choice.tolist()),
            energy=float(self._energy(objective, choice[None])[0]),
            accuracy=float(self._terms(choice[None]).accuracy[0]),
            exact=exact,
            held_back=held_back,
            front=front,
        )

    def _widens(self, objective: Objective, best: Choices) -> bool:
        """Tell whether the best rule must give way. Its stand-in gets no allowance for noise."""
        if objective.may_widen_gap or self._rows.z is None:
            return False
        return self._gap_limit.bars(self._predict(best))

    def _keeps_gap(self, choice: Choices) -> bool:
        return not self._gap_limit.is_broken_by(self._predict(choice))

    def _predict(self, choice: Choices) -> Ints:
        options, values = self._family.options, self._rows.values
        scores = [options[at].score(column) for at, column in zip(choice, values.T, strict=True)]
        return winners(np.column_stack(scores), values)

    def _energy(self, objective: Objective, choices: Choices) -> Floats:
        si_bias = self._group_gaps.si_bias(choices) if objective.si_bias else 0.0
        return objective.energy(self._terms(choices), si_bias)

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
    def _group_gaps(self) -> GroupGaps:
        if self._rows.z is None:
            raise InputError("The SI-bias term needs a protected attribute (Z), and there is none.")
        if not (strata := comparable_cells(self._rows)):
            raise InputError(
                "The SI-bias term needs a stratum with fitting rows from two groups, and there is "
                "none. Fit on more rows, or set its weight to 0."
            )
        self._require_room_for(strata, ", or drop the SI-bias term")
        return GroupGaps(self._family, self._rows.values, strata)

    @cached_property
    def _gap_limit(self) -> GapLimit:
        return GapLimit(self._rows)

    @cached_property
    def _every_widening(self) -> Mask:
        self._require_room_for(comparable_cells(self._rows))
        return self._gap_limit.broken_by_every_rule(self._family, self._rows.values)

    def _require_room_for(self, strata: Strata, advice: str = "") -> None:
        words = sum(sum(words_for(cells)) for cells in strata)
        self._require_room(len(self._contests) * words, self._bytes, advice)

    def _require_room(self, words: int, held: int, advice: str = "") -> int:
        classes = len(self._rows.classes)
        needed = held + _bytes(words, classes, self._family)
        if needed > MAX_BITSET_BYTES:
            raise InputError(
                f"Searching {classes} classes on {len(self._rows):,} fitting rows needs "
                f"{needed / 1e6:,.0f} MB, and the limit is {MAX_BITSET_BYTES / 1e6:,.0f} MB. "
                f"Choose fewer fitting rows{advice}."
            )
        return needed


def has_room(rows: Probabilities, family: Family) -> bool:
    """Tell whether any search with these options keeps within the limit on memory."""
    classes = len(rows.classes)
    words = len(rows) // WORD_BITS + classes
    words += classes * sum(sum(words_for(cells)) for cells in comparable_cells(rows))
    return _bytes(words, classes, family) <= MAX_BITSET_BYTES


def search_seconds(
    rows: Probabilities, objective: Objective, family: Family, *, quick: bool = False
) -> float:
    """Guess how long a search takes, so that a slow one can be announced."""
    classes, words = len(rows.classes), len(rows) / WORD_BITS
    cells, passes = 0, 1
    is_exact = _is_exact(rows, family, quick)
    counts_gaps = objective.si_bias or (is_exact and not objective.may_widen_gap)
    if counts_gaps and rows.z is not None and rows.s is not None:
        # A gap counts every class's wins on every row, not only on the class's own.
        cells, passes = len(set(zip(rows.z, rows.s, strict=True))), 1 + classes
    if is_exact:
        each_rule = _RULE + passes * words * _WORD + classes * cells * _CELL
        return float(len(family) ** classes * each_rule)
    each_class = _CALL * (3 if cells else 1) + CHAINS * passes * (words + cells) * _WORD
    temperatures = QUICK_TEMPERATURES if quick else TEMPERATURES
    return len(temperatures) * moves_a_temperature(classes) * classes * each_class


def _is_exact(rows: Probabilities, family: Family, quick: bool) -> bool:
    return bool(
        len(family) ** len(rows.classes) <= (MOST_QUICK_RULES if quick else MOST_EXACT_RULES)
    )


def _bytes(words: int, classes: int, family: Family) -> int:
    return 8 * words * classes * len(family) ** 2


def _batches(choices: Choices) -> list[Choices]:
    return [choices[at : at + _RULES_AT_ONCE] for at in range(0, len(choices), _RULES_AT_ONCE)]


def _front(terms: EnergyTerms) -> Ints:
    """Return one rule for each point of the Pareto front, in rising accuracy.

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
