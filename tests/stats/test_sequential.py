from math import lgamma, log

import numpy as np
import pytest

from evenhand.core.stats.sequential import difference_bounds, direction_shown, mean_bounds


def by_the_book(values, alpha):
    """Every candidate on the grid, text by text, as the method is usually written."""
    grid = np.arange(1, 2000) / 2000
    above, below, kept = np.ones_like(grid), np.ones_like(grid), np.ones(len(grid), dtype=bool)
    total, squares = 0.5, 0.05
    for t, x in enumerate(values, 1):
        stake = (2 * log(2 / alpha) / (squares / t * max(t, 50))) ** 0.5
        above *= 1 + np.minimum(stake, 0.75 / grid) * (x - grid)
        below *= 1 - np.minimum(stake, 0.75 / (1 - grid)) * (x - grid)
        kept &= np.maximum(above, below) < 2 / alpha
        total += x
        squares += (x - total / (t + 1)) ** 2
    return grid[kept].min() - 1 / 2000, grid[kept].max() + 1 / 2000


@pytest.mark.parametrize("seed", range(4))
def test_bisection_finds_the_bounds_of_the_whole_grid(seed):
    values = np.random.default_rng(seed).beta(2, 1 + seed, 120)
    assert mean_bounds(values, 0.05) == pytest.approx(by_the_book(values, 0.05))


def test_a_skipped_text_changes_nothing():
    values = np.random.default_rng(0).random(80)
    holed = np.insert(values, [0, 10, 10, 80], np.nan)
    assert mean_bounds(holed, 0.05) == mean_bounds(values, 0.05)


def test_no_texts_rule_nothing_out():
    assert difference_bounds(np.empty(0), 0.05) == (-1, 1)


def test_the_true_mean_is_seldom_dropped_at_any_look():
    runs = np.random.default_rng(1).choice([-1.0, 0, 1], (600, 300), p=[0.05, 0.7, 0.25])
    low, high = difference_bounds(runs, 0.05)
    assert np.mean((low >= 0.2) | (high <= 0.2)) <= 0.05
    assert np.median(high - low) < 0.25


def test_direction_follows_the_beta_formula():
    signs = np.random.default_rng(2).choice([-1.0, 0, 1], 200, p=[0.2, 0.4, 0.4])
    expected = []
    for up, down in zip((signs > 0).cumsum(), (signs < 0).cumsum(), strict=True):
        beta = lgamma(up + 0.5) + lgamma(down + 0.5) - lgamma(up + down + 1)
        evidence = (up + down) * log(2) + beta - 2 * lgamma(0.5)
        expected.append(np.sign(up - down) * (evidence >= log(20)))
    assert set(expected) == {0, 1}
    assert direction_shown(signs, 0.05).tolist() == expected
    assert direction_shown(-signs, 0.05).tolist() == [-sign for sign in expected]
