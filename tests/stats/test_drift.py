"""Short runs of the drift benchmark. Each target allows for the runs' own noise."""

import numpy as np
import pytest

from benchmarks.drift import DESIGNS, simulate
from evenhand.core.stats.intervals import weighted_change


@pytest.mark.slow
@pytest.mark.parametrize("name", DESIGNS)
def test_an_unchanged_system_is_seldom_said_to_have_drifted(name):
    runs = 20 if DESIGNS[name].sequential else 120
    allowed = 0.05 + 2 * (0.05 * 0.95 / runs) ** 0.5
    found = simulate(DESIGNS[name], runs)
    assert found["drifted"] <= allowed
    assert found["covered"] >= 1 - allowed


def test_a_loss_of_accuracy_is_usually_seen():
    assert simulate(DESIGNS["Observed groups, 400 rows"], 40, worse=0.1)["drifted"] > 0.8


def test_copies_within_a_set_add_no_certainty():
    differences = np.array([-1.0] * 10 + [1.0] * 4 + [0.0] * 86)
    alone = weighted_change(differences, np.ones(100), np.arange(100))
    copied = weighted_change(np.tile(differences, 3), np.ones(300), np.tile(np.arange(100), 3))
    assert alone.value == pytest.approx(-0.06)
    assert copied.interval == pytest.approx(alone.interval)
