import numpy as np
import pytest

from evenhand.core.records import Prediction
from evenhand.core.stats.sequential import difference_bounds
from tests.support.swaps import measured, swap_sample, swap_spec

METHODS = ["standard", "unbiased"]
SPECS = {
    "swap": swap_spec(methods=METHODS),
    "pairs": swap_spec(methods=METHODS).but(swap=None),
}


def job(text):
    return ("nurse", "surgeon")[text % 2]


def effect_of(spec, correction):
    """The baseline takes every woman for a nurse, and is right about every man."""
    sample = swap_sample(200)
    sample.rows["label"] = [job(int(pair) - 1) for pair in sample.rows["pair"]]

    def biased(text, z):
        return Prediction("nurse" if z == "female" else job(text))

    results = measured(spec, sample, standard=biased, unbiased=correction)
    return results.findings.methods["unbiased"].effect


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_an_effect_shows_what_closing_the_gap_cost_in_right_answers(spec):
    effect = effect_of(spec, lambda text, z: Prediction(job(text // 2)))
    assert (effect.outcome, effect.change.value) == ("helped", -0.5)
    assert effect.accuracy.value == pytest.approx(-0.25)
    assert effect.accuracy.fell


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_one_answer_for_everyone_earns_no_credit(spec):
    effect = effect_of(spec, lambda text, z: Prediction("nurse"))
    assert effect.beats_luck
    assert (effect.outcome, effect.disqualified_by.kind) == ("not_shown", "constant")


def test_a_swap_tests_change_in_accuracy_holds_at_every_look():
    effect = effect_of(SPECS["swap"], lambda text, z: Prediction(job(text)))
    assert effect.accuracy.interval == difference_bounds(np.arange(200) % 2 / 2, 0.05)
