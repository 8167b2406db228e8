"""The forms that a rule can take, and the choice among them by cross-validation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from evenhand.core.furud.calibration import Calibration, balanced_calibration
from evenhand.core.furud.group_gaps import comparable_cells, largest_gap
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.search import Search, has_room, search_seconds
from evenhand.core.furud.settings import EnergyTerms, FormName, Objective
from evenhand.core.furud.triangles import FUZZY, MIXED, UNCHANGED, Family
from evenhand.core.stats.encoding import Ints

FOLDS = 5
MOST_ROWS_TO_CHOOSE = 5000


@dataclass(frozen=True)
class Form:
    calibrates: bool
    family: Family


# Of forms that do equally well, the earlier wins.
FORMS: dict[FormName, Form] = {
    "paper": Form(False, FUZZY),
    "mixed": Form(False, MIXED),
    "calibration": Form(True, UNCHANGED),
    "calibrated": Form(True, FUZZY),
    "calibrated_mixed": Form(True, MIXED),
}


class Fitter:
    """Fits rules of one form on one set of rows."""

    def __init__(
        self, rows: Probabilities, form: Form, calibration: Calibration | None = None
    ) -> None:
        self._classes, self._family, self._calibration = rows.classes, form.family, None
        if form.calibrates:
            self._calibration = calibration or balanced_calibration(rows)
            rows = replace(rows, values=self._calibration.apply(rows.values))
        self.search = Search(rows, form.family)

    def rule(self, choice: Iterable[int]) -> Rule:
        triangles = tuple(self._family.options[position] for position in choice)
        return Rule(self._classes, triangles, self._calibration)


def cross_validate(rows: Probabilities, objective: Objective, seed: int) -> dict[FormName, float]:
    """Return each form's energy on fitting rows that it did not learn from, the lowest first."""
    names = [name for name, form in FORMS.items() if _is_tried(rows, form)]
    rows, folds = _in_folds(rows)
    predicted = {name: rows.values.argmax(axis=1) for name in names}
    for fold in range(FOLDS):
        learning, tested = rows.take(np.flatnonzero(folds != fold)), folds == fold
        if not tested.any() or (objective.si_bias and not comparable_cells(learning)):
            continue
        calibration = balanced_calibration(learning)
        for name in names:
            fitter = Fitter(learning, FORMS[name], calibration)
            rule = fitter.rule(fitter.search.best(objective, seed, quick=True).choice)
            predicted[name][tested] = rule.predict(rows.values[tested])
    energies = {name: _energy(rows, predicted[name], objective) for name in names}
    return dict(sorted(energies.items(), key=lambda entry: entry[1]))


def cross_validation_seconds(rows: Probabilities, objective: Objective) -> float:
    rows = rows.take(np.arange(min(len(rows), MOST_ROWS_TO_CHOOSE)))
    families = (form.family for form in FORMS.values() if _is_tried(rows, form))
    return FOLDS * sum(search_seconds(rows, objective, family, quick=True) for family in families)


def _is_tried(rows: Probabilities, form: Form) -> bool:
    """Weights double the options, which must not put a search that fits out of reach."""
    return len(form.family) <= len(FUZZY) or has_room(rows, form.family)


def _in_folds(rows: Probabilities) -> tuple[Probabilities, Ints]:
    """Deal whole sets to the folds, class by class. The first set of a class is in none."""
    sets = pd.DataFrame({"label": rows.labels, "set": rows.sets})
    sets["place"] = sets.groupby("label")["set"].rank(method="dense").astype(int) - 1
    label, first = sets.groupby("set").transform("min").to_numpy().T
    folds = np.where(first == 0, -1, (first + label) % FOLDS)
    kept = np.flatnonzero(first <= rows.class_sets[rows.labels] * MOST_ROWS_TO_CHOOSE / len(rows))
    return rows.take(kept), folds[kept]


def _energy(rows: Probabilities, predicted: Ints, objective: Objective) -> float:
    correct = np.bincount(rows.labels[predicted == rows.labels], minlength=len(rows.classes))
    gap = largest_gap(predicted, comparable_cells(rows)) if objective.si_bias else 0.0
    return float(objective.energy(EnergyTerms.of(correct[None], rows.class_sizes), gap)[0])
