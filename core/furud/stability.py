"""How much the rule depends on which rows it was fitted on."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.core.furud.forms import FORMS, Fitter
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.split import Split
from evenhand.core.furud.study import Fit
from evenhand.core.furud.triangles import Triangle
from evenhand.core.stats.intervals import Measured, measured_rate

RESAMPLES = 30


@dataclass(frozen=True)
class Stability:
    rules: tuple[Rule, ...]  # one a resample
    accuracies: tuple[float, ...]  # of each, on the held-out rows
    options: tuple[Triangle, ...]

    def picks(self, name: str) -> dict[Triangle, Measured]:
        """Count how often a class picked each option."""
        counts = Counter(rule.triangle(name) for rule in self.rules)
        return {option: measured_rate(counts[option], len(self.rules)) for option in self.options}


def stability(
    split: Split,
    fitted: Fit,
    *,
    seed: int = 0,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Stability:
    """Refit the same form on sets drawn with replacement within each class."""
    fit, test, random = split.fit, split.test, np.random.default_rng(seed)
    objective, form = fitted.objective, FORMS[fitted.form]
    keys = pd.DataFrame({"label": fit.labels})
    if objective.si_bias and fit.z is not None:
        keys = keys.assign(z=fit.z, s=fit.s)  # so that no resample loses a gap that the term needs
    cell_of_row = keys.groupby(list(keys.columns)).ngroup().to_numpy()
    rows_of_set = np.split(np.argsort(fit.sets, kind="stable"), np.bincount(fit.sets).cumsum()[:-1])
    # Sets that have rows in the same cells stand in for each other.
    sets_by_cells = defaultdict(list)
    for number, rows in enumerate(rows_of_set):
        sets_by_cells[tuple(np.unique(cell_of_row[rows]))].append(number)
    kinds = [sets_by_cells[cells] for cells in sorted(sets_by_cells)]
    rules = []
    for done in range(1, RESAMPLES + 1):
        drawn = np.concatenate([random.choice(sets, len(sets)) for sets in kinds])
        resample = fit.take(np.concatenate([rows_of_set[number] for number in drawn]))
        fitter = Fitter(resample, form)
        rules.append(fitter.rule(fitter.search.best(objective, seed).choice))
        on_progress(done / RESAMPLES)
    accuracies = (float((rule.predict(test.values) == test.labels).mean()) for rule in rules)
    return Stability(tuple(rules), tuple(accuracies), form.family.options)
