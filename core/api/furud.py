"""FuRud on a DataFrame of class probabilities."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from evenhand.core.api.frames import table_of, text_of
from evenhand.core.api.settings import either
from evenhand.core.errors import InputError
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.from_table import PREFIX, apply_rule
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import Columns, Material, from_file
from evenhand.core.furud.split import hold_out
from evenhand.core.furud.study import Study
from evenhand.core.report.charts import furud_figures
from evenhand.core.report.contract.furud import assessment_json
from evenhand.core.report.text import furud_sentences as sentences


@dataclass(frozen=True, eq=False, repr=False)
class FittedRule:
    """A FuRud rule, and how it did on rows that it was not fitted on."""

    _assessment: Assessment
    _classes: dict[str, Hashable]  # the caller's own value for each class

    @property
    def rule(self) -> dict[str, dict[str, Any]]:
        """The corners of each class's triangle, with its weight and calibration if it has them."""
        return self._assessment.rule.to_dict()

    @property
    def summary(self) -> str:
        evaluation = self._assessment.evaluation
        lines = sentences.weakest_sentence(evaluation), sentences.verdict(evaluation)
        return " ".join([*lines, *sentences.warnings(self._assessment)])

    @property
    def by_class(self) -> pd.DataFrame:
        """Each class's accuracy before and after the rule."""
        document = self.to_dict()
        columns = {
            when: {name: scores["accuracy"] for name, scores in document[when]["classes"].items()}
            for when in ("before", "after")
        }
        return pd.DataFrame(columns, dtype=float).rename(self._classes).rename_axis("class")

    def predict(self, probabilities: pd.DataFrame) -> pd.Series:
        """Each row's class under the rule, with the caller's index."""
        corrected = apply_rule(self._assessment.rule, table_of(_prefixed(probabilities))).frame[
            "furud"
        ]
        classes = [self._classes.get(name, name) for name in corrected]
        return pd.Series(classes, probabilities.index, name="furud")

    def figure(self, name: Hashable = None) -> go.Figure:
        """The classes' accuracies, or with a class's name its triangle."""
        assessment = self._assessment
        if name is None:
            return furud_figures.class_accuracy_figure(assessment.evaluation)
        return furud_figures.membership_figure(
            assessment.rule, text_of(name), assessment.study.split.fit
        )

    def to_dict(self) -> dict[str, Any]:
        """The document that `evenhand furud --json` prints."""
        return assessment_json(self._assessment)

    def to_json(self, path: str | PathLike[str] | None = None) -> str:
        """The rule file that `evenhand apply` reads. With a `path`, it is also written."""
        text = f"{self._assessment.rule.to_json()}\n"
        if path is not None:
            Path(path).write_text(text, encoding="utf-8")
        return text

    def __repr__(self) -> str:
        return f"<FittedRule: {self.summary}>"


def furud(
    probabilities: pd.DataFrame,
    labels: Iterable[Hashable],
    *,
    group: Iterable[Hashable] | None = None,
    z: Iterable[Hashable] | None = None,
    fit_rows: int | None = None,
    seed: int = 0,
    **objective: float | str,
) -> FittedRule:
    """Learn a rule that evens out the classes' accuracies. `probabilities` has a column a class.

    Half of the rows are held out to judge it. `form="paper"` gives FuRud as published, and other
    keywords weigh the parts of the objective.
    Given `z`, a rule that widens the gap between groups is not chosen, unless `may_widen_gap=True`.
    """
    settings = Settings.parse({"objective": objective, "fit_rows": fit_rows, "seed": seed})
    z = either(group=group, z=z)
    table = _prefixed(probabilities)
    truth = _beside(probabilities, labels, "labels")
    table["label"] = truth
    if z is not None:
        table["group"] = _beside(probabilities, z, "z" if group is None else "group")
    material = from_file(table_of(table), Columns(label="label", z=() if z is None else ("group",)))
    classes = {text_of(value): value for value in truth if pd.notna(value)}
    return fitted_on(material, settings, classes)


def fitted_on(material: Material, settings: Settings, classes: dict[str, Hashable]) -> FittedRule:
    split = hold_out(material.rows, seed=settings.seed, fit_rows=settings.fit_rows)
    assessment = Assessment(material, Study(split, seed=settings.seed), settings.objective)
    return FittedRule(assessment, classes)


def _prefixed(probabilities: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(probabilities, pd.DataFrame):
        raise InputError("The probabilities must be a DataFrame with a column for each class.")
    names = list(map(text_of, probabilities.columns))
    if not all(name.startswith(PREFIX) for name in names):
        names = [PREFIX + name for name in names]
    return probabilities.set_axis(names, axis="columns").reset_index(drop=True)


def _beside(probabilities: pd.DataFrame, given: Iterable[Hashable], what: str) -> list[Any]:
    """By position, as in scikit-learn. A Series of the same rows in another order is ambiguous."""
    values, index = list(given), probabilities.index
    if len(values) != len(index):
        raise InputError(f"{what} has {len(values):,} values for {len(index):,} rows.")
    if (
        isinstance(given, pd.Series)
        and not given.index.equals(index)
        and set(given.index) == set(index)
    ):
        raise InputError(
            f"{what} has the probabilities' index in another order. Reindex it to match them by "
            "index, or pass its .to_numpy() to match them by position."
        )
    return values
