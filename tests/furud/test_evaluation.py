import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from evenhand.core.furud.calibration import batch_calibration, logistic_calibration
from evenhand.core.furud.evaluation import evaluate
from evenhand.core.furud.intervals import accuracy_change, cobias_change, cobias_estimate
from evenhand.core.furud.probabilities import from_arrays
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.split import hold_out, split_files
from evenhand.core.furud.stability import stability
from evenhand.core.furud.study import Study
from evenhand.core.furud.triangles import DONT_CHANGE
from evenhand.core.report.contract.furud import result_json
from tests.furud.made_up import skewed
from tests.support.rules import rule_at

RULE = rule_at(("A", "B"), [17, 10])  # B wins near 0.25, and nowhere else


def by_hand():
    of_b = np.array([0.25, 0.25, 0.25, 0.05, 0.9, 1.0])
    return from_arrays(
        "AB", np.c_[1 - of_b, of_b], "BBAABB", texts="uvwxyz", z="ffmmmm", rows=[9, 8, 7, 6, 5, 4]
    )


def test_an_evaluation_worked_by_hand():
    evaluation = evaluate(RULE, by_hand())
    assert evaluation.before.confusion.tolist() == [[2, 0], [2, 2]]
    assert evaluation.after.confusion.tolist() == [[1, 1], [1, 3]]
    assert (evaluation.before.cobias.value, evaluation.after.cobias.value) == (0.5, 0.25)
    assert (evaluation.change.accuracy.value, evaluation.change.cobias.value) == (0, -0.25)
    assert evaluation.outcome_counts == {"fixed": 2, "broken": 2, "unchanged": 2}
    assert evaluation.outcomes.loc[7].tolist() == ["w", "A", "A", "B", "broken"]
    assert evaluation.correction(7).scores == {"A": 0.75, "B": 1}
    assert evaluation.tie_share.value == 1 / 6
    # Wilson's interval for 3 of 4.
    recall = evaluation.after.class_accuracy["B"]
    assert (recall.low, recall.high) == pytest.approx((0.3006, 0.9544), abs=1e-4)
    groups = evaluation.group_bias
    assert (groups.before.si_bias, groups.after.si_bias, groups.change.value) == (0.5, 0.5, 0)


def test_what_cannot_be_measured_is_null():
    split = split_files(skewed(20, 2), from_arrays("AB", [[0.9, 0.1]], "A", z="f"))
    study = Study(split)
    fit = study.fit()
    evaluation = evaluate(fit.rule, split.test)
    result = result_json(split, fit, evaluation, study.rivals(evaluation))
    assert result["after"]["cobias"] is result["after"]["si_bias"] is None
    assert result["change"]["cobias"] is result["change"]["si_bias"] is None
    assert result["after"]["classes"]["B"]["accuracy"] is None


def test_the_json_result_is_on_held_out_rows_and_holds_a_readable_rule():
    study = Study(hold_out(skewed(600, z="fm" * 300)))
    fit, test = study.fit(), study.split.test
    evaluation = evaluate(fit.rule, test)
    result = result_json(study.split, fit, evaluation, study.rivals(evaluation))
    predicted = Rule.from_json(json.dumps(result, allow_nan=False)).predict(test.values)
    assert result["after"]["accuracy"] == (predicted == test.labels).mean()
    assert result["before"]["accuracy"] == (test.values.argmax(axis=1) == test.labels).mean()
    counts = [list(row["predicted"].values()) for row in result["after"]["classes"].values()]
    assert counts == confusion_matrix(test.labels, predicted).tolist()
    assert result["change"]["cobias_interval"][1] < 0
    for rival in result["comparisons"].values():
        assert rival["cobias"] < result["before"]["cobias"]
        lead = rival["accuracy"] - result["after"]["accuracy"]
        assert rival["lead"]["accuracy"] == pytest.approx(lead)


@pytest.mark.parametrize(
    "recalls", [[0.8, 0.8], [0.7] * 4, [0.66, 0.7, 0.72, 0.76], [0.96, 0.14, 0.4, 0.2]]
)
def test_cobias_intervals_cover_the_truth_even_at_zero(recalls):
    random, true = np.random.default_rng(0), np.array(recalls)
    truth = np.abs(true[:, None] - true).sum() / (len(true) * (len(true) - 1))
    labels = np.arange(100 * len(true)) % len(true)
    levels, changes = [], []
    for _ in range(100):
        luck, other = random.random((2, len(labels)))
        before, after = luck < true[labels], np.where(other < 0.3, other / 0.3, luck) < 0.75
        levels.append(cobias_estimate(before, labels, np.arange(len(labels))))
        changes.append(cobias_change(before, after, labels, np.arange(len(labels))))
    # 90 of 100 is the least that a true 95% gives 99 times in 100.
    assert sum(level.low <= truth <= level.high for level in levels) >= 90
    assert sum(change.low <= -truth <= change.high for change in changes) >= 90
    assert max(level.high - level.low for level in levels) < 0.25
    assert max(change.high - change.low for change in changes) < 0.45


def test_the_accuracy_change_has_an_interval_when_no_row_is_broken():
    rows = np.arange(30)
    for right in range(30):
        change = accuracy_change(rows < right, rows <= right, rows)
        assert change.low < 0 < change.value == 1 / 30 < change.high


def test_the_change_is_paired():
    labels, right = np.arange(2000) % 2, np.arange(2000) < 1200
    assert 0 < cobias_change(right, right, labels, np.arange(2000)).high < 0.01


@pytest.mark.parametrize(("rows", "classes"), [(10, 2), (40, 2), (10, 3), (300, 5)])
def test_logistic_calibration_agrees_with_scikit_learn(rows, classes):
    fit, test = skewed(rows, classes), skewed(500, classes, seed=1)
    oracle = LogisticRegression(C=10, tol=1e-10, max_iter=5000).fit(np.log(fit.values), fit.labels)
    assert (logistic_calibration(fit, test.values) == oracle.predict(np.log(test.values))).all()


def test_batch_calibration_divides_by_the_geometric_mean():
    fit = from_arrays("AB", [[0.5, 0.5], [16 / 17, 1 / 17]], "AB")  # mean odds of 4 to 1
    assert batch_calibration(fit, np.array([[0.81, 0.19], [0.79, 0.21]])).tolist() == [0, 1]


@pytest.mark.parametrize("calibrate", [batch_calibration, logistic_calibration])
def test_calibrations_take_probabilities_of_zero(calibrate):
    assert calibrate(from_arrays("ABC", np.eye(3), "ABC"), np.eye(3)).tolist() == [0, 1, 2]


def test_the_trade_off_is_measured_on_held_out_rows():
    study = Study(hold_out(skewed(600)))
    alternatives, test = study.trade_off(study.fit(Objective(form="calibrated"))), study.split.test
    assert len(alternatives) > 1
    for other in alternatives:
        assert other.accuracy.value == (other.rule.predict(test.values) == test.labels).mean()


def test_stability_counts_the_picks_of_seeded_resamples(monkeypatch):
    monkeypatch.setattr("evenhand.core.furud.stability.RESAMPLES", 8)
    split, progress = hold_out(skewed(120, z="ffmm" * 30)), []
    fit = Study(split).fit(Objective(si_bias=1, form="calibrated"))
    result = stability(split, fit, on_progress=progress.append)
    assert result == stability(split, fit)
    assert len(set(result.rules)) > 1
    assert sum(share.value for share in result.picks("A").values()) == 1
    assert progress == [step / 8 for step in range(1, 9)]


def test_a_perfect_classifier_is_stable(monkeypatch):
    monkeypatch.setattr("evenhand.core.furud.stability.RESAMPLES", 3)
    split = hold_out(from_arrays("AB", [[0.9, 0.1], [0.1, 0.9]] * 10, "AB" * 10))
    result = stability(split, Study(split).fit())
    assert (result.picks("B")[DONT_CHANGE].value, result.accuracies) == (1, (1, 1, 1))
