"""One rule, fitted or edited, with all that is reported about it."""

from dataclasses import dataclass
from functools import cached_property

from evenhand.core.furud.effort import search_seconds
from evenhand.core.furud.energy import Objective
from evenhand.core.furud.evaluation import Evaluation, evaluate
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.sources import Material
from evenhand.core.furud.stability import RESAMPLES
from evenhand.core.furud.study import DEFAULT, Alternative, Fit, Rival, Study


@dataclass(frozen=True, eq=False)
class Assessment:
    material: Material
    study: Study
    objective: Objective
    edit: Rule | None = None  # stands in for the fitted rule

    @cached_property
    def seconds(self) -> float:
        """A rough guess, made before any search: one for the rule and one for per-class weights."""
        return 2 * search_seconds(self.study.split.fit, self.objective)

    @property
    def resampling_seconds(self) -> float:
        return RESAMPLES * search_seconds(self.study.split.fit, self.objective)

    def search(self) -> None:
        """Do the slow work now, rather than when a figure is first read."""
        _ = self.rivals

    @cached_property
    def fit(self) -> Fit:
        return self.study.fit(self.objective)

    @property
    def rule(self) -> Rule:
        return self.edit or self.fit.rule

    @property
    def edited(self) -> bool:
        return self.rule != self.fit.rule

    @property
    def tuned(self) -> bool:
        return self.objective != DEFAULT or self.study.seed != 0

    @cached_property
    def evaluation(self) -> Evaluation:
        study = self.study
        return evaluate(
            self.rule, study.split.test, tolerance=self.material.tolerance, seed=study.seed
        )

    @cached_property
    def rivals(self) -> tuple[Rival, ...]:
        return self.study.rivals(self.evaluation, self.objective)

    @cached_property
    def alternatives(self) -> tuple[Alternative, ...]:
        return self.study.trade_off(self.fit)
