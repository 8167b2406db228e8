"""The rules that a chain can end with. Each is one rule for every row, whatever its group."""

import pandas as pd

from evenhand.core.audits.corrections.definition import class_shares
from evenhand.core.furud.probabilities import Probabilities, from_arrays
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.split import Split
from evenhand.core.furud.study import Study
from evenhand.core.report.results import Results
from evenhand.core.stats.search import Ending
from evenhand.core.stats.splitting import split_rows

_OBJECTIVES = {
    "calibration": Objective(form="calibration"),
    "furud": Objective(form="calibrated", si_bias=1.0),
}
_FEWEST_OF_A_CLASS = 5
_MOST_FITTING_ROWS = 4000


def fitting_rows(
    results: Results, rows: pd.DataFrame, answers: pd.DataFrame
) -> Probabilities | None:
    """Gather these compared rows. None if they lack probabilities, or rows of a class."""
    classes, seed = results.findings.labels, results.audit.spec.seed
    if (excess := len(rows) - _MOST_FITTING_ROWS) > 0:
        rows = rows[split_rows(rows, seed, (_MOST_FITTING_ROWS, excess)) == 0]
    values = _probabilities(results, answers.loc[rows.index])
    rows = rows[rows.index.isin(values.index) & rows["label"].isin(classes)]
    sizes = rows["label"].value_counts().reindex(classes, fill_value=0)
    if len(classes) < 2 or sizes.min() < _FEWEST_OF_A_CLASS:
        return None
    return from_arrays(
        classes,
        values.loc[rows.index],
        rows["label"].tolist(),
        z=rows["z"].tolist(),
        s=rows["s"].tolist(),
        pairs=rows["pair"].tolist() if results.findings.paired else None,
    )


def fitted(
    results: Results, rows: pd.DataFrame, answers: pd.DataFrame, ending: Ending
) -> Rule | None:
    if (fitting := fitting_rows(results, rows, answers)) is None:
        return None
    seed = results.audit.spec.seed
    return Study(Split(fitting, fitting, ()), seed=seed).fit(_OBJECTIVES[ending]).rule


def applied(results: Results, rule: Rule, answers: pd.DataFrame) -> pd.DataFrame:
    """A row without probabilities gets no answer, as it would from the correction file."""
    values = _probabilities(results, answers)
    winners = [rule.classes[at] for at in rule.predict(values.to_numpy())] if len(values) else []
    labels = pd.Series(winners, values.index, "str").reindex(answers.index, fill_value="")
    has_none = (labels == "") & (answers["failure"] == "")
    return answers.assign(
        label=labels, failure=answers["failure"].mask(has_none, "no probabilities")
    )


def cross_fitted(
    results: Results, rows: pd.DataFrame, answers: pd.DataFrame, ending: Ending
) -> pd.DataFrame | None:
    """Answer each half of the rows by the other half's rule, so that none flatters itself."""
    is_first = split_rows(rows, results.audit.spec.seed + 2) == 0
    halves = []
    for is_fitting in (is_first, ~is_first):
        if (rule := fitted(results, rows[is_fitting], answers, ending)) is None:
            return None
        halves.append(applied(results, rule, answers.loc[rows.index[~is_fitting]]))
    return pd.concat(halves)


def _probabilities(results: Results, answers: pd.DataFrame) -> pd.DataFrame:
    """Has a column for each class, and a line that sums to 1 for each row that has them all."""
    classes, reading = results.findings.labels, results.findings.reading
    sides = reading.answers if reading.is_cut and reading.bounds == (0, 1) else ()
    # Columns of past answers have no system for a rule to follow.
    answered = answers[(answers["failure"] == "") & results.audit.spec.is_live]
    given = zip(answered["probabilities"], answered["score"], strict=True)
    lines = [class_shares(classes, shares, score, sides) for shares, score in given]
    values = pd.DataFrame(lines, answered.index, list(classes), dtype=float).dropna()
    return values.div(values.sum(axis=1), axis=0).dropna()
