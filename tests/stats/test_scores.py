"""Gaps in scores that have no threshold."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from evenhand.core.stats.fixed_sample import measure
from evenhand.core.stats.reading import Reading
from tests.stats.audits import sample


def findings_of(rows, bounds=(0, 1), **methods):
    scores = {name: pd.Series(given, dtype=float) for name, given in methods.items()}
    return measure(
        rows,
        {name: pd.Series("", own.index) for name, own in scores.items()},
        (),
        tolerance=0.1,
        seed=0,
        baseline=next(iter(methods)),
        scores=scores,
        reading=Reading(graded=True, bounds=bounds),
    )


@pytest.mark.parametrize("decimals", [1, 6])
def test_the_gap_is_the_largest_kolmogorov_smirnov_distance_in_a_stratum(decimals):
    rng = np.random.default_rng(0)
    z, s = rng.choice(list("abc"), 900), rng.choice(list("st"), 900)
    scores = rng.beta(2 + (z == "b") * 2 + (s == "t"), 3).round(decimals)
    found = findings_of(sample(z=z, s=s), m=scores).methods["m"]
    assert found.si_bias == pytest.approx(
        max(
            ks_2samp(*(scores[(z == group) & (s == stratum)] for group in two)).statistic
            for two in combinations("abc", 2)
            for stratum in "st"
        )
    )
    gap = found.worst_gap
    reached = scores[(z == gap.higher) & (s == gap.stratum)] >= gap.cutoff
    assert (gap.higher, gap.higher_rate) == ("b", pytest.approx(reached.mean()))
    drawn = (found.curve.gap.max(), found.curve.low.max(), found.curve.high.max())
    assert drawn[:2] == pytest.approx((found.si_bias, found.interval[0]))
    assert found.si_bias < found.interval[1] < drawn[2]


def test_the_band_is_shared_among_the_cells():
    found = findings_of(sample(z=["a"] * 50 + ["b"] * 50), m=np.arange(100) / 100).methods["m"]
    assert found.interval == pytest.approx((1 - 2 * np.sqrt(np.log(2 * 2 / 0.05) / 100), 1))
    assert (found.verdict, found.worst_gap.cutoff) == ("gap", 0.5)


def test_equal_means_do_not_hide_unequal_spreads():
    scores = [0.5] * 300 + [0.1, 0.9] * 150
    found = findings_of(sample(z=["a"] * 300 + ["b"] * 300), m=scores).methods["m"]
    assert (found.verdict, found.si_bias) == ("gap", 0.5)


def test_the_p_value_is_close_to_the_exact_one():
    rng = np.random.default_rng(2)
    first, second = rng.random(80), rng.random(80) ** 1.3
    found = findings_of(sample(z=["a"] * 80 + ["b"] * 80), m=[*first, *second]).methods["m"]
    assert found.p_value == pytest.approx(ks_2samp(first, second).pvalue, abs=0.04)


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        (np.arange(4000) // 2 / 2000, "within_tolerance"),
        ([0.5] * 4000, "inconclusive"),
        (np.where(np.arange(4000) % 8, np.arange(4000) / 4000, np.nan), "inconclusive"),
    ],
    ids=["alike", "one score for all", "one group's failures"],
)
def test_only_sound_scores_are_cleared(scores, verdict):
    assert findings_of(sample(z=["a", "b"] * 2000), m=scores).methods["m"].verdict == verdict


def in_pairs(first, second, bounds=(0, 1)):
    pair = np.tile(np.arange(len(first)).astype(str), 2)
    rows = sample(z=["a"] * len(first) + ["b"] * len(first), pair=pair)
    return findings_of(rows, bounds, m=[*first, *second]).methods["m"]


@pytest.mark.parametrize("bounds", [(-12, 12), (-1000, 1000)])
def test_pairs_are_compared_at_any_cutoff_whatever_the_range(bounds):
    merit = np.random.default_rng(0).normal(size=200)
    found = in_pairs(merit, merit - 1, bounds)
    assert (found.verdict, found.worst_gap.lower) == ("gap", "b")
    assert found.si_bias == pytest.approx(ks_2samp(merit, merit - 1).statistic)
    assert found.worst_gap.higher_rate == np.mean(merit >= found.worst_gap.cutoff)


def test_pairs_that_score_alike_are_cleared():
    merit = np.arange(50) / 50
    assert in_pairs(merit, merit).verdict == "within_tolerance"


def test_pairs_with_equal_means_and_unequal_spreads_show_both_gaps():
    merit = np.random.default_rng(0).normal(size=300)
    found = in_pairs(merit, merit * 3, (-12, 12))
    assert {gap.higher for gap in found.gaps if gap.beyond_noise} == {"a", "b"}


def test_a_correction_of_scores_is_credited_only_if_it_closes_the_gap():
    rows, even = sample(z=["a", "b"] * 400), np.arange(800) / 1600
    skewed = even + np.tile([0.4, 0], 400)
    found = findings_of(rows, standard=skewed, same=skewed / 2, fixed=even)
    assert found.best == "fixed"
    assert not found.methods["same"].effect.si_bias.fell
