"""Everything that is learned from one split: the rule, its rivals and its alternatives."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from math import ceil
from typing import Literal

from evenhand.core.furud.calibration import (
    WEIGHTED,
    WEIGHTS,
    batch_calibration,
    logistic_calibration,
)
from evenhand.core.furud.evaluation import ClassPerformance, Evaluation, effect_between
from evenhand.core.furud.rule import Rule, winners
from evenhand.core.furud.search import Optimum, Search
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.split import Split
from evenhand.core.furud.triangles import DONT_CHANGE
from evenhand.core.stats.comparison import CorrectionEffect
from evenhand.core.stats.intervals import Measured

RivalName = Literal["batch_calibration", "logistic_calibration", "class_weights"]
RivalStanding = Literal["better", "worse", "trade_off", "unclear"]

DEFAULT = Objective()
MAX_ALTERNATIVES = 25
_FIGURES = ("accuracy", "COBias")


@dataclass(frozen=True)
class Fit:
    rule: Rule
    objective: Objective
    exact: bool  # every rule was tried; otherwise it is the best that annealing found
    held_back: bool  # a rule that fits better was passed over, since it widens the gap
    energy: float  # on the fitting rows
    fitting_accuracy: float  # flattering, since these rows chose the rule
    front: tuple[Rule, ...]  # rules unbeaten on both accuracy and COBias, on the fitting rows


@dataclass(frozen=True, eq=False)
class Rival:
    name: RivalName
    performance: ClassPerformance
    lead: CorrectionEffect  # its figures less FuRud's

    @property
    def ahead_on(self) -> list[str]:
        """Return the figures on which it beats FuRud with an interval that excludes 0."""
        accuracy, cobias = self.lead.accuracy, self.lead.cobias
        return list(compress(_FIGURES, (accuracy and accuracy.rose, cobias and cobias.fell)))

    @property
    def behind_on(self) -> list[str]:
        accuracy, cobias = self.lead.accuracy, self.lead.cobias
        return list(compress(_FIGURES, (accuracy and accuracy.fell, cobias and cobias.rose)))

    @property
    def standing(self) -> RivalStanding:
        if self.ahead_on:
            return "trade_off" if self.behind_on else "better"
        return "worse" if self.behind_on else "unclear"


@dataclass(frozen=True)
class Alternative:
    rule: Rule
    accuracy: Measured
    cobias: Measured | None


class Study:
    """Fits rules on one split, and keeps the counts that make another λ or weight quick."""

    def __init__(self, split: Split, *, seed: int = 0) -> None:
        self.split, self.seed = split, seed
        self._optima: dict[tuple[Search, Objective], Optimum] = {}

    def fit(self, objective: Objective = DEFAULT) -> Fit:
        optimum, classes = self._best(self._search, objective), self.split.fit.classes
        return Fit(
            rule=Rule.from_choice(classes, optimum.choice),
            objective=objective,
            exact=optimum.exact,
            held_back=optimum.held_back,
            energy=optimum.energy,
            fitting_accuracy=optimum.accuracy,
            front=tuple(Rule.from_choice(classes, choice) for choice in optimum.front),
        )

    def withdraw(self, fit: Fit) -> Fit:
        """Return the fit with the rule that changes nothing in place of its own."""
        energy, accuracy = self._search.unchanged(fit.objective)
        rule = Rule(fit.rule.classes, (DONT_CHANGE,) * len(fit.rule.classes))
        return replace(fit, rule=rule, held_back=True, energy=energy, fitting_accuracy=accuracy)

    def rivals(self, furud: Evaluation, objective: Objective = DEFAULT) -> tuple[Rival, ...]:
        """Compare the rivals with an evaluation on `split.test`. Class weights share its energy."""
        test = self.split.test
        weights = WEIGHTS[list(self._best(self._weight_search, objective).choice)]
        weighted = ClassPerformance.of(test, winners(test.values * weights, test.values))
        performances = self._calibrations.copy()
        performances["class_weights"] = weighted
        return tuple(
            Rival(name, performance, effect_between(furud.rows, furud.after, performance))
            for name, performance in performances.items()
        )

    def trade_off(self, fit: Fit) -> tuple[Alternative, ...]:
        """Measure the front's rules on held-out rows, which had no say in picking them."""
        test, alternatives = self.split.test, []
        stride = max(1, ceil(len(fit.front) / MAX_ALTERNATIVES))
        for rule in fit.front[::-stride]:  # from the most accurate down
            performance = ClassPerformance.of(test, rule.predict(test.values))
            alternatives.append(Alternative(rule, performance.accuracy, performance.cobias))
        return tuple(alternatives)

    def _best(self, search: Search, objective: Objective) -> Optimum:
        if (search, objective) not in self._optima:
            self._optima[search, objective] = search.best(objective, self.seed)
        return self._optima[search, objective]

    @cached_property
    def _search(self) -> Search:
        return Search(self.split.fit)

    @cached_property
    def _weight_search(self) -> Search:
        return Search(self.split.fit, WEIGHTED)

    @cached_property
    def _calibrations(self) -> dict[RivalName, ClassPerformance]:
        fit, test = self.split.fit, self.split.test
        return {
            "batch_calibration": ClassPerformance.of(test, batch_calibration(fit, test.values)),
            "logistic_calibration": ClassPerformance.of(
                test, logistic_calibration(fit, test.values)
            ),
        }
