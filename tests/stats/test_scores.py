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
    assert drawn[2] <= found.interval[1] + 1e-9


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


def test_pairs_are_compared_by_their_mean_difference_as_a_share_of_the_range():
    ratings = np.arange(200) % 9 + 2
    rows = sample(z=["a"] * 200 + ["b"] * 200, pair=np.tile(np.arange(200).astype(str), 2))
    found = findings_of(rows, (1, 10), m=[*ratings, ratings[0], *(ratings[1:] - 1)]).methods["m"]
    assert (found.verdict, found.worst_gap.lower) == ("gap", "b")
    assert found.si_bias == pytest.approx(199 / 200 / 9)


def test_a_correction_of_scores_is_credited_only_if_it_closes_the_gap():
    rows, even = sample(z=["a", "b"] * 400), np.arange(800) / 1600
    skewed = even + np.tile([0.4, 0], 400)
    found = findings_of(rows, standard=skewed, same=skewed / 2, fixed=even)
    assert found.best == "fixed"
    assert not found.methods["same"].effect.si_bias.fell
