"""Each group's figures against Fairlearn, scikit-learn and published intervals."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from scipy.stats import binomtest
from sklearn.metrics import precision_score, roc_auc_score

from evenhand.core.stats.fixed_sample import measure
from evenhand.core.stats.ratios import ratios_to_highest
from evenhand.core.stats.reading import Reading
from tests.stats.audits import sample


def groups_of(rows, scores, favourable="yes"):
    scores = pd.Series(scores, dtype=float)
    found = measure(
        rows,
        {"m": (scores >= 0.5).map({True: "yes", False: "no"})},
        ("no", "yes"),
        tolerance=0.1,
        seed=0,
        baseline=None,
        scores={"m": scores},
        reading=Reading(threshold=0.5, bounds=(0, 1), positive="yes", favourable=favourable),
    )
    return {own.group: own.figures for own in found.methods["m"].by_group}


@pytest.mark.parametrize("weighted", [False, True])
def test_figures_equal_fairlearn_and_scikit_learn(weighted):
    rng = np.random.default_rng(1)
    z, truth = rng.choice(list("abc"), 600), rng.integers(2, size=600)
    scores = np.clip(rng.normal(0.3 + 0.3 * truth + 0.1 * (z == "a"), 0.2), 0, 1).round(1)
    weight = rng.choice([1.0, 4.0], 600) if weighted else np.ones(600)
    ours = groups_of(sample(z=z, label=np.where(truth, "yes", "no"), weight=weight), scores)

    def theirs(metric, given):
        return fair.MetricFrame(
            metrics=metric,
            y_true=truth,
            y_pred=given,
            sensitive_features=z,
            sample_params={"sample_weight": weight},
        ).by_group

    said = (scores >= 0.5).astype(int)
    expected = {
        "selection_rate": theirs(fair.selection_rate, said),
        "false_positive_rate": theirs(fair.false_positive_rate, said),
        "false_negative_rate": theirs(fair.false_negative_rate, said),
        "precision": theirs(precision_score, said),
        "auc": theirs(roc_auc_score, scores),
        "mean_score": theirs(fair.mean_prediction, scores),
    }
    for figure, by_group in expected.items():
        assert {g: own[figure].value for g, own in ours.items()} == pytest.approx(dict(by_group))
    assert min(own["impact_ratio"].value for own in ours.values()) == pytest.approx(
        fair.demographic_parity_ratio(truth, said, sensitive_features=z, sample_weight=weight)
    )


def test_a_rate_has_wilsons_interval_on_its_own_rows():
    rows = sample(z="a", label=["no"] * 30 + ["yes"] * 70)
    found = groups_of(rows, [1] * 6 + [0] * 24 + [1] * 70)["a"]["false_positive_rate"]
    assert found.interval == pytest.approx(binomtest(6, 30).proportion_ci(method="wilson"))


def test_copies_within_a_set_do_not_narrow_an_interval():
    def interval(copies):
        pair = np.repeat(np.arange(40).astype(str), 2 * copies)
        rows = sample(z=["a", "b"] * 40 * copies, pair=pair)
        return groups_of(rows, pair.astype(int) < 10)["a"]["selection_rate"].interval

    assert interval(5) == pytest.approx(interval(1))


def test_a_ratio_has_koopmans_interval():
    """His 1984 example: 36 of 40 against 16 of 80 gives 2.94 to 7.15."""
    _, lower = ratios_to_highest(np.array([36 / 40, 16 / 80]), np.array([40.0, 80.0]))
    assert (1 / lower.high, 1 / lower.low) == pytest.approx((2.94, 7.15), abs=0.005)


def test_a_tiny_group_that_looks_highest_proves_nothing_of_the_others():
    _, large = ratios_to_highest(np.array([1.0, 0.6]), np.array([2.0, 1000.0]))
    assert (large.value, large.high) == (0.6, 1)


def test_what_cannot_be_measured_is_none():
    rows = sample(z=["a", "a", "b", "b", "unknown"], label=["no", "yes", "no", "no", "no"])
    found = groups_of(rows, [0.2, 0.9, 0.1, 0.3, 0.8])
    assert [found["b"][key] for key in ("false_negative_rate", "precision", "auc")] == [None] * 3
    assert (found["a"]["impact_ratio"].value, found["unknown"]["impact_ratio"]) == (1, None)
    assert "impact_ratio" not in groups_of(rows, [0.2] * 5, favourable=None)["a"]


@pytest.mark.parametrize(("favourable", "rates"), [("yes", [0.25, 0.75]), ("no", [0.75, 0.25])])
def test_the_scoring_rate_counts_the_favourable_side_of_the_median(favourable, rates):
    scores = np.array([1, 2, 3, 5, 4, 6, 7, 8]) / 10
    found = groups_of(sample(z=list("aaaabbbb")), scores, favourable)
    assert [own["scoring_rate"].value for own in found.values()] == rates
