"""Short runs of the calibration benchmark. Each target allows for the runs' own noise."""

import pytest

from benchmarks import calibration, calibration_scores


def allowance(share, runs):
    return 2 * (share * (1 - share) / runs) ** 0.5


@pytest.mark.parametrize("design", calibration.FAIR)
def test_a_fair_classifier_is_seldom_accused(design):
    found = calibration.one_method(calibration.FAIR[design], runs=400)
    assert found["gap"] <= 0.06 + allowance(0.06, 400)
    assert found["covered"] >= 0.93 - allowance(0.93, 400)


def test_a_real_gap_is_usually_found():
    found = calibration.one_method(calibration.ONE_GAP, runs=400)
    assert found["gap"] >= 0.70 - allowance(0.70, 400)
    assert found["covered"] >= 0.93


@pytest.mark.parametrize("case", ["A gap of 0.101, 2 groups × 800", "A ratio of 0.8, 20% of 1,000"])
def test_a_system_at_a_limit_is_seldom_cleared(case):
    design, favourable = calibration.CLEARING[case]
    found = calibration.clearing(design, 200, favourable)
    assert max(found["cleared"], found["ratio under"] if favourable else 0) <= 0.05
    assert found["ratio covered"] >= 0.93 - allowance(0.93, 200)


@pytest.mark.parametrize(
    "case", ["Both fair", "Same gap, in pairs", "Gap changes sign", "Two tied gaps become one"]
)
def test_a_method_that_does_not_help_is_seldom_said_to(case):
    found = calibration.two_methods(*calibration.CHANGES[case], runs=120)
    assert found["helped"] <= 0.025 + allowance(0.025, 120)
    assert found["covered"] >= 0.93 - allowance(0.93, 120)


def test_a_method_that_helps_is_often_seen_to():
    assert calibration.two_methods(*calibration.CHANGES["0.4 falls to 0"], runs=100)["helped"] > 0.5


@pytest.mark.parametrize("design", calibration.SCORED)
def test_score_intervals_cover_the_truth(design):
    found = calibration.scores(calibration.SCORED[design], runs=200)
    assert min(found.values()) >= 0.93 - allowance(0.93, 200)


@pytest.mark.parametrize("design", ["Fair: 20 rows against 400", "Fair: 100 pairs"])
def test_fair_scores_are_seldom_accused(design):
    found = calibration_scores.gaps(calibration_scores.GAPS[design], runs=100)
    assert found["gap"] <= 0.06 + allowance(0.06, 100)


@pytest.mark.parametrize("design", ["A gap, 2 groups × 300 rows", "A shift, 100 pairs"])
def test_a_gap_in_scores_is_usually_found_and_covered(design):
    found = calibration_scores.gaps(calibration_scores.GAPS[design], runs=100)
    assert min(found["gap"], found["covered"]) >= 0.93 - allowance(0.93, 100)


@pytest.mark.slow
@pytest.mark.parametrize("design", ["Rare positives, skewed scores", "100 pairs"])
def test_each_groups_intervals_cover_the_truth(design):
    found = calibration_scores.group_figures(calibration_scores.GROUPS[design], runs=100)
    assert min(found.values()) >= 0.93 - allowance(0.93, 200)
