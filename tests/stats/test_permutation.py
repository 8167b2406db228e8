import numpy as np
import pytest

from evenhand.core.stats.encoding import encode
from evenhand.core.stats.permutation import null_distribution
from tests.stats.audits import method_of, sample


def shuffled_by_hand(group, answers, blocks, rng, draws=4000):
    """SI-bias after moving the answers about inside each block."""
    order = np.argsort(blocks, kind="stable")
    moved = answers[np.argsort(blocks + rng.random((draws, len(blocks))), axis=1)]
    rates = [
        [(moved[:, group[order] == g] == y).mean(axis=1) for g in np.unique(group)]
        for y in np.unique(answers)
    ]
    return np.ptp(rates, axis=1).max(axis=0)


@pytest.mark.parametrize(
    ("set_size", "groups", "labels"),
    [(1, 2, 2), (1, 3, 3), (1, 12, 8), (2, 2, 2), (3, 3, 2), (4, 4, 4), (40, 2, 2)],
)
def test_every_shortcut_gives_the_distribution_of_a_plain_shuffle(set_size, groups, labels):
    rng = np.random.default_rng(0)
    kept = np.flatnonzero(rng.random(240) < 0.9)  # leaves some sets incomplete
    group, pair = kept % groups, kept // set_size
    answers = rng.integers(labels, size=len(kept))
    frame = sample(z=group.astype(str), pair=pair.astype(str)).rows
    ours = null_distribution(encode(frame, list("abcdefgh")[:labels]), answers, seed=0)
    blocks = np.where(np.bincount(pair)[pair] == 1, -1, pair)
    theirs = shuffled_by_hand(group, answers, blocks, rng)
    for value in np.quantile(theirs, [0.25, 0.5, 0.75, 0.95]) + 1e-9:
        assert (ours <= value).mean() == pytest.approx((theirs <= value).mean(), abs=0.04)


def test_the_noise_floor_at_fifty_rows_a_cell_is_repeatable():
    cells = {(s, z): (25, 25) for s in "st" for z in "ab"}
    first, second = method_of(cells), method_of(cells)
    assert 0.2 <= first.noise_floor == second.noise_floor <= 0.24 + 1e-9
    assert first.p_value == 1
