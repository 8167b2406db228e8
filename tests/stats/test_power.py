import pytest

from benchmarks.calibration import binary, one_method
from evenhand.core.errors import InputError
from evenhand.core.stats.power import power
from tests.stats.audits import method_of

CELLS = {(s, z): 100 for s in "st" for z in "ab"}


def test_the_detectable_gap_is_found_about_four_times_in_five():
    gap = power(CELLS, 2, 0.1).detectable_gap
    design = binary([[0.5 + gap / 2, 0.5 - gap / 2], [0.5, 0.5]], 100)
    assert one_method(design, runs=300)["gap"] == pytest.approx(0.8, abs=0.07)


def test_the_rows_needed_give_an_interval_as_wide_as_the_tolerance():
    plan = power(CELLS, 2, 0.1)
    half = plan.rows_per_cell // 2
    assert plan.rows_needed == 4 * plan.rows_per_cell
    low, high = method_of(dict.fromkeys(CELLS, (half, half))).worst_gap.interval
    assert high - low == pytest.approx(0.1, 0.01)


def test_a_cell_of_one_row_can_show_nothing():
    plan = power(CELLS | {("s", "c"): 1}, 2, 0.1)
    assert (plan.detectable_gap, plan.smallest_cell) == (None, 1)


def test_there_is_no_plan_without_two_known_groups():
    assert power({("s", "a"): 50, ("s", "unknown"): 50, ("s", "b"): 0}, 2, 0.1) is None


def test_an_audit_too_large_to_measure_is_refused_before_it_runs():
    with pytest.raises(InputError, match="gaps to compare"):
        power({(str(i), str(i)): 1 for i in range(300)}, 2, 0.1)
