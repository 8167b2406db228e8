from math import log

import numpy as np
import pytest

from evenhand.core.stats.sequential import (
    difference_bounds,
    direction_shown,
    greatest_mean,
    lean_bounds,
    least_ratio,
    mean_bounds,
)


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


@pytest.mark.parametrize("scale", [1e-6, 1])
def test_a_lean_is_found_on_any_scale(scale):
    moves = np.random.default_rng(2).normal(0.37, 0.33, (100, 40)) * scale
    assert np.mean(direction_shown(moves, 0.02 / 28) == 1) > 0.9
    assert np.mean(direction_shown(-moves, 0.02 / 28) == -1) > 0.9


def test_heavy_tails_make_no_lean_and_hide_none():
    moves = np.random.default_rng(3).standard_cauchy((500, 200))
    assert np.mean(direction_shown(moves, 0.05) != 0) <= 0.05
    assert direction_shown(np.where(np.arange(200) % 10, 1e-5, moves[0]), 0.05) == 1


def test_a_leans_size_is_bounded_by_its_own_spread():
    low, high = lean_bounds(np.random.default_rng(4).normal(0.015, 0.014, (400, 30)), 0.05)
    assert np.mean((low < 0.015) & (high > 0.015)) >= 0.95
    assert np.median(high - low) < 0.02


def test_bounds_from_counts_seldom_miss_at_any_look():
    rng = np.random.default_rng(5)
    up, down, both = rng.multinomial(1, [0.2, 0.1, 0.3, 0.4], (60, 200)).cumsum(axis=1).T[:3, 9::38]
    missed = [
        any(greatest_mean(up[[n], run], down[[n], run], 10 + 38 * n, 0.025) < 0.1 for n in range(6))
        for run in range(60)
    ]
    assert np.mean(missed) <= 0.05
    low = least_ratio(both.ravel(), down.ravel(), up.ravel(), 0.025).reshape(up.shape)
    assert np.mean((low > 0.8).any(axis=0)) <= 0.05
    assert np.median(low[-1]) > 0.5
