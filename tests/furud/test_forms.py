from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from evenhand.core.errors import InputError
from evenhand.core.furud import search
from evenhand.core.furud.calibration import balanced_calibration
from evenhand.core.furud.forms import FORMS, cross_validate
from evenhand.core.furud.probabilities import from_arrays
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.split import hold_out, split_files
from evenhand.core.furud.study import Study
from tests.furud.made_up import skewed, winner


def test_balanced_calibration_agrees_with_scikit_learn():
    rows = skewed(300)
    rows = rows.take(np.flatnonzero((rows.labels == 0) | (rows.rows < 60)))
    logs = np.log(rows.values)
    oracle = LogisticRegression(class_weight="balanced", tol=1e-10).fit(logs, rows.labels)
    calibrated = balanced_calibration(rows).apply(rows.values)
    assert calibrated == pytest.approx(oracle.predict_proba(logs), abs=1e-4)


@pytest.mark.parametrize("form", FORMS)
def test_a_rule_file_holds_the_whole_rule(form):
    study = Study(hold_out(skewed(200)))
    rule, test = study.fit(Objective(form=form)).rule, study.split.test
    assert Rule.from_json(rule.to_json()) == rule
    lines = [dict(zip(("p_A", "p_B", "p_C"), row, strict=True)) for row in test.values]
    by_hand = [winner(rule.to_dict(), line) for line in lines]
    assert by_hand == [rule.classes[label] for label in rule.predict(test.values)]


@pytest.mark.parametrize("slope", ["NaN", "1e999", '"1"', "true"])
def test_a_slope_must_be_a_number(slope):
    entry = f'{{"a": 0, "b": 1, "c": 1, "intercept": 0, "slopes": {{"A": 1, "B": {slope}}}}}'
    with pytest.raises(InputError, match="'A' needs a number"):
        Rule.from_json(f'{{"A": {entry}, "B": {entry}}}')


def test_calibration_is_chosen_where_no_triangle_can_see_the_difference():
    rows = skewed(300)
    faint = rows.values * [1, 1e-6, 1e-9]
    fit = Study(hold_out(replace(rows, values=faint / faint.sum(axis=1, keepdims=True)))).fit()
    assert fit.rule.calibration
    assert fit.forms[fit.form] < fit.forms["paper"] - 0.5


def test_triangles_are_chosen_where_a_middling_probability_means_the_class():
    p = np.random.default_rng(0).random(400)
    labels = np.where(abs(p - 0.5) < 0.25, "B", "A")
    fit = Study(hold_out(from_arrays("AB", np.column_stack([p, 1 - p]), labels))).fit()
    assert fit.form != "calibration"
    assert fit.fitting_accuracy > 0.75


def test_the_held_out_rows_have_no_say():
    rows = skewed(90)
    honest, reversed_ = skewed(90, seed=1), replace(skewed(90, seed=1), labels=rows.labels[::-1])
    assert Study(split_files(rows, honest)).fit() == Study(split_files(rows, reversed_)).fit()


def test_copies_in_one_set_do_not_vouch_for_each_other():
    random = np.random.default_rng(0)
    noise = from_arrays("ABC", random.dirichlet([1] * 3, 18), "ABC" * 6)
    copies = noise.take(np.repeat(np.arange(18), 5))
    in_sets = replace(copies, pairs=copies.rows.astype(str))
    apart, together = (cross_validate(rows, Objective(), 0) for rows in (copies, in_sets))
    assert together["paper"] > apart["paper"] + 0.3


def test_a_class_with_one_row_is_always_learned_from():
    rows = skewed(60)
    rows = rows.take(np.flatnonzero((rows.labels < 2) | (rows.rows == 2)))
    assert np.isfinite(list(cross_validate(rows, Objective(), 0).values())).all()


def test_weights_are_not_tried_where_only_triangles_fit_in_memory(monkeypatch):
    monkeypatch.setattr(search, "MAX_BITSET_BYTES", 50_000)
    fit = Study(hold_out(skewed(120))).fit()
    assert set(fit.forms) == {"paper", "calibration", "calibrated"}
