"""Everything that is learned from one split: the rule, its rivals and its alternatives."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress
from math import ceil
from typing import Literal

from evenhand.core.furud.calibration import batch_calibration, logistic_calibration
from evenhand.core.furud.evaluation import ClassPerformance, Evaluation, effect_between
from evenhand.core.furud.forms import FORMS, Fitter, Form, cross_validate
from evenhand.core.furud.group_gaps import GapLimit
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.search import Optimum
from evenhand.core.furud.settings import FormName, Objective
from evenhand.core.furud.split import Split
from evenhand.core.furud.triangles import WEIGHTED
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
    form: FormName
    forms: dict[FormName, float]  # cross-validated energies; empty if the form was given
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
        # A search can hold hundreds of megabytes, so only the rule's and its rival's are kept.
        self._fitter = lru_cache(maxsize=2)(lambda form: Fitter(split.fit, form))
        self._fits: dict[Objective, Fit] = {}
        self._weights: dict[Objective, Rule] = {}

    def fit(self, objective: Objective = DEFAULT) -> Fit:
        if objective not in self._fits:
            self._fits[objective] = self._fit(objective)
        return self._fits[objective]

    def _fit(self, objective: Objective) -> Fit:
        """Fit the form that was asked for, or else the best that keeps the gap between groups."""
        rows, energies = self.split.fit, {}
        if objective.form == "best":
            energies = cross_validate(rows, objective, self.seed)
        held_back = False
        for form in list(energies) if objective.form == "best" else [objective.form]:
            fitter = self._fitter(FORMS[form])
            optimum = fitter.search.best(objective, self.seed)
            fit = _as_fit(fitter, optimum, objective, form, energies)
            if not self._calibration_widens_gap(fit):
                return replace(fit, held_back=held_back or fit.held_back)
            held_back = True
        return self.withdraw(fit)

    def withdraw(self, fit: Fit) -> Fit:
        """Return the fit with the rule that changes nothing in place of its own."""
        fitter, objective = self._fitter(FORMS["paper"]), fit.objective
        unchanged = _as_fit(fitter, fitter.search.unchanged(objective), objective, "paper", {})
        return replace(unchanged, held_back=True, front=fit.front)

    def rivals(self, furud: Evaluation, objective: Objective = DEFAULT) -> tuple[Rival, ...]:
        """Compare the rivals with an evaluation on `split.test`. Class weights share its energy."""
        test = self.split.test
        weights = self._class_weights(objective.but(form="best"))
        weighted = ClassPerformance.of(test, weights.predict(test.values))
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

    def _class_weights(self, objective: Objective) -> Rule:
        if objective not in self._weights:
            fitter = self._fitter(Form(False, WEIGHTED))
            self._weights[objective] = fitter.rule(fitter.search.best(objective, self.seed).choice)
        return self._weights[objective]

    def _calibration_widens_gap(self, fit: Fit) -> bool:
        """A search keeps the gap of the probabilities that it reads, which are calibrated."""
        if fit.objective.may_widen_gap or not fit.rule.calibration:
            return False
        return GapLimit(self.split.fit).bars(fit.rule.predict(self.split.fit.values))

    @cached_property
    def _calibrations(self) -> dict[RivalName, ClassPerformance]:
        fit, test = self.split.fit, self.split.test
        return {
            "batch_calibration": ClassPerformance.of(test, batch_calibration(fit, test.values)),
            "logistic_calibration": ClassPerformance.of(
                test, logistic_calibration(fit, test.values)
            ),
        }


def _as_fit(
    fitter: Fitter,
    optimum: Optimum,
    objective: Objective,
    form: FormName,
    energies: dict[FormName, float],
) -> Fit:
    return Fit(
        rule=fitter.rule(optimum.choice),
        objective=objective,
        form=form,
        forms=energies,
        exact=optimum.exact,
        held_back=optimum.held_back,
        energy=optimum.energy,
        fitting_accuracy=optimum.accuracy,
        front=tuple(map(fitter.rule, optimum.front)),
    )
