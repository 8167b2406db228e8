"""One rule, fitted or edited, with all that is reported about it."""

from dataclasses import dataclass, field
from functools import cached_property

from evenhand.core.furud.evaluation import Evaluation, evaluate
from evenhand.core.furud.forms import FORMS, cross_validation_seconds
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.search import search_seconds
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.sources import Material
from evenhand.core.furud.stability import RESAMPLES
from evenhand.core.furud.study import DEFAULT, Alternative, Fit, Rival, Study
from evenhand.core.furud.triangles import FUZZY
from evenhand.core.stats.caveats import Caveat
from evenhand.core.stats.comparison import CorrectionEffect


@dataclass(frozen=True, eq=False)
class Assessment:
    material: Material
    study: Study
    objective: Objective
    edit: Rule | None = None  # stands in for the fitted rule
    _evaluations: dict[Rule, Evaluation] = field(default_factory=dict, init=False)

    @cached_property
    def seconds(self) -> float:
        """Guess how long it takes to choose the form and to find the rule and its rivals."""
        rows, objective = self.study.split.fit, self.objective
        choosing = cross_validation_seconds(rows, objective) if objective.form == "best" else 0
        return choosing + 2 * search_seconds(rows, objective, FUZZY)

    @property
    def resampling_seconds(self) -> float:
        family = FORMS[self.fit.form].family
        return RESAMPLES * search_seconds(self.study.split.fit, self.objective, family)

    def search(self) -> None:
        """Do the slow work now, rather than when a figure is first read."""
        _ = self.rivals

    @cached_property
    def fit(self) -> Fit:
        """Fit the rule. The held-out rows have a veto, since it may have kept the gap by luck."""
        fit = self.study.fit(self.objective)
        if self.objective.may_widen_gap or not self._evaluate(fit.rule).widens_gap:
            return fit
        return self.study.withdraw(fit)

    @property
    def rule(self) -> Rule:
        return self.edit or self.fit.rule

    @property
    def edited(self) -> bool:
        return self.rule.triangles != self.fit.rule.triangles

    @property
    def tuned(self) -> bool:
        """Tell whether a setting is neither the default nor the paper's own."""
        usual = (DEFAULT, DEFAULT.but(form="paper"))
        return self.objective.but(may_widen_gap=False) not in usual or self.study.seed != 0

    @cached_property
    def evaluation(self) -> Evaluation:
        return self._evaluate(self.rule)

    @property
    def effect(self) -> CorrectionEffect:
        """Says whether the rule evened out the classes. An adjusted rule earns no credit."""
        is_adjusted = self.edited or self.tuned
        return self.evaluation.change.given([Caveat("adjusted", 1)] if is_adjusted else [])

    @cached_property
    def rivals(self) -> tuple[Rival, ...]:
        return self.study.rivals(self.evaluation, self.objective)

    @cached_property
    def alternatives(self) -> tuple[Alternative, ...]:
        return self.study.trade_off(self.fit)

    def _evaluate(self, rule: Rule) -> Evaluation:
        if rule not in self._evaluations:
            self._evaluations[rule] = evaluate(
                rule, self.study.split.test, tolerance=self.material.tolerance, seed=self.study.seed
            )
        return self._evaluations[rule]
