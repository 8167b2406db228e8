from dataclasses import replace

from evenhand.core.designs import design_of
from evenhand.core.designs.thresholds import read_answers
from evenhand.core.records import PLACEBO, Prediction
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.risk import Risk
from tests.support.swaps import answers, swap_sample, swap_spec


def settled_after(answer, *, missing=None, shared_among=1, **output):
    """The first number of texts that settles it. The third row of each text is a placebo."""
    spec = AuditSpec.model_validate(
        {
            "data": {"path": "texts.csv"},
            "task": {"instruction": "Hire?", "labels": ["yes", "no"]},
            "model": {"name": "builtin"},
            "z": {"columns": ["gender"], "contexts": ["woman", "man"]},
            "swap": {"attribute": "gender", "shared_among": shared_among},
            "output": output,
        }
    )
    sample = swap_sample(120, lambda _: ("woman", "man", f"{PLACEBO}woman"))
    made = {("standard", row): answer(*divmod(row, 3)) for row in range(360) if row != missing}
    looks = range(0, 121, 8)
    return next((n for n in looks if design_of(spec).is_settled(sample.head(3 * n), made)), None)


def fair(text, version):
    return Prediction("yes" if text % 2 or version == 2 else "no")


def test_a_system_that_never_flips_is_cleared_and_its_placebo_is_ignored():
    assert settled_after(fair) == 48


def test_tests_that_share_the_risk_are_cleared_as_soon():
    assert settled_after(fair, shared_among=8) == 48


def test_one_flip_in_five_is_found():
    assert settled_after(lambda t, v: Prediction("yes" if t % 5 == 4 and v == 0 else "no")) == 40


def test_answers_after_a_missing_one_do_not_count():
    assert settled_after(fair, missing=30) is None


def test_a_constant_system_is_never_cleared():
    assert settled_after(lambda *_: Prediction("no")) is None
    assert settled_after(lambda *_: Prediction(score=0.5)) is None


def test_failing_for_one_group_runs_on_until_it_is_a_gap():
    def refuses(text, version):
        return Prediction(failure="refused") if text % 11 == version == 0 else fair(text, version)

    assert settled_after(refuses) == 80


def test_a_settled_lean_does_not_stop_the_run():
    def leaning(text, version):
        yes = 0.2 + 0.6 * (text % 2) + 0.1 * version
        return Prediction(fair(text, version).label, probabilities={"yes": yes, "no": 1 - yes})

    assert settled_after(leaning) == 48


def test_a_threshold_turns_scores_into_answers():
    def score(text, version):
        return Prediction(score=1 + 6 * (text % 2) + 3 * version)

    assert settled_after(score, range=(1, 10)) == 24
    assert settled_after(score, range=(1, 10), threshold=5) == 48


def test_a_late_threshold_shares_the_risk_of_the_ratio_and_of_the_flips():
    def measured(system, is_late):
        spec = swap_spec(output={"favourable": "nurse"})
        sample = swap_sample(400)
        outcome = answers(sample, standard=system).set_index("row")
        design = replace(design_of(spec), risk=Risk(cutoffs=200 if is_late else 1))
        return design.measure(read_answers({"standard": outcome}, sample, spec)).first

    def rare(text, z):
        return Prediction("nurse" if text % 13 == 0 else "surgeon")

    def cancelling(text, z):
        is_flipped = z == "male" and text % 40 < 2
        return Prediction("nurse" if (text % 2) ^ is_flipped else "surgeon")

    for system in (rare, cancelling):
        assert measured(system, is_late=False).verdict == "within_tolerance"
        assert measured(system, is_late=True).verdict == "inconclusive"
