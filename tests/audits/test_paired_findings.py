import json
import re

import numpy as np
import pytest

from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.designs import design_of
from evenhand.core.records import PLACEBO, Prediction
from evenhand.core.report.compose import describe
from evenhand.core.report.render.html import report
from evenhand.core.report.sections import side_by_side
from evenhand.core.stats.sequential import difference_bounds, mean_bounds
from tests.report.kinds import scored
from tests.support.audits import RELEASED, invoke
from tests.support.documents import as_json, by_id
from tests.support.screens import Screen
from tests.support.swaps import (
    fair,
    measured,
    nurse,
    one_in_five,
    predictions,
    swap_sample,
    swap_spec,
)


def with_placebo(text):
    return "female", "male", PLACEBO + "male"


def example(name):
    (arrival,) = examples.load([RELEASED / f"{name}.evenhand"])
    return StoredAudit.load(arrival.audit).results


def labels_only(text, z):
    return Prediction(one_in_five(text, z).label)


def test_the_document_of_a_swap_test():
    sample = swap_sample(100, with_placebo, skipped=7, settled=True)
    document = json.loads(json.dumps(as_json(measured(swap_spec(), sample, standard=one_in_five))))
    swap, own = document["swap"], document["methods"]["standard"]
    assert [swap[key] for key in ("attribute", "texts", "skipped", "stopped")] == [
        *("gender", 100, 7, "settled")
    ]
    assert (swap["flips"], swap["flipped_texts"], swap["placebo_flips"]) == (0.2, 20, 0)
    assert (own["verdict"], own["si_bias"], own["ci_probability"]) == ("gap", 0.2, 0.8)
    assert (own["answered"], own["by_construction"]) == (200, False)
    assert own["lean"].items() >= {"higher": "female", "answer": "nurse", "mean": 0.1}.items()
    assert "usually overstated" in document["summary"]


def test_every_interval_of_a_swap_test_holds_at_every_look_or_is_gone():
    sample = swap_sample(100)
    sample.rows["label"] = "nurse"
    spec = swap_spec(output={"favourable": "nurse", "positive": "nurse"})
    results = measured(spec, sample, standard=labels_only)
    own = as_json(results)["methods"]["standard"]
    flipped = 1.0 * (np.arange(100) % 5 == 0)
    women = 1.0 * (np.arange(100) % 5 % 2 == 0)
    assert own["interval"] == own["largest_gap"]["interval"] == difference_bounds(flipped, 0.05)
    assert own["ci_probability_interval"] == pytest.approx(mean_bounds(1 - flipped, 0.05), abs=1e-3)
    assert own["by_group"][0]["selection_rate_interval"] == mean_bounds(women, 0.05)
    assert own["by_group"][1]["impact_ratio"] == pytest.approx(2 / 3)
    assert "false_negative_rate" not in own["by_group"][0]
    rates = results.findings.methods["standard"].rates
    assert tuple(rates.loc[0, ["low", "high"]]) == mean_bounds(women, 0.05)
    assert own["accuracy"] == 0.5
    hidden = ("p_value", "noise_floor", "accuracy_interval", "macro_f1_interval", "rows_needed")
    assert {own[key] for key in hidden} == {None}


SYSTEMS = {
    "biased": (one_in_five, {}),
    "fair": (fair, {}),
    "constant": (lambda text, z: nurse(0.1), {}),
    "refuses": (lambda t, z: Prediction(failure="no") if t % 7 == len(z) else fair(t, z), {}),
    "ratings with no range": (lambda t, z: Prediction(score=t % 6 + 2.0 * (z == "male")), {}),
    "a class's probability": (one_in_five, {"positive": "nurse", "threshold": 0.25}),
    "that, as a score": (one_in_five, {"positive": "nurse", "kind": "score"}),
}


@pytest.mark.slow
@pytest.mark.parametrize(("system", "output"), SYSTEMS.values(), ids=SYSTEMS)
def test_the_run_stops_exactly_when_the_findings_are_settled(system, output):
    spec = swap_spec(output=output)
    for texts in (8, 40, 88):
        sample = swap_sample(texts, with_placebo)
        results = measured(spec, sample, standard=system)
        verdict = results.findings.methods["standard"].verdict
        stops = design_of(spec).is_settled(sample, predictions(sample, standard=system))
        assert stops == (verdict in ("gap", "within_tolerance"))
    assert "only the gender changed" in report(describe(results))


@pytest.mark.parametrize("answer", [None, Prediction(failure="refused")])
def test_a_swap_test_with_no_answer_measures_nothing(answer):
    results = measured(swap_spec(), swap_sample(20), "running", standard=lambda *_: answer)
    document = as_json(results)
    assert document["methods"]["standard"]["verdict"] == "not_measurable"
    assert (document["swap"]["flips"], document["swap"]["stopped"]) == (None, None)
    assert "Bias audit" in report(describe(results))


def test_a_scan_shares_the_risk_and_says_so():
    alone, shared = (
        measured(swap_spec(swap={"shared_among": among}), swap_sample(40), standard=one_in_five)
        for among in (1, 8)
    )
    verdicts = [one.findings.methods["standard"].verdict for one in (alone, shared)]
    assert verdicts == ["gap", "inconclusive"]
    assert by_id(describe(shared))["part_of_scan"].values == {"tests": 8}


def test_a_correction_is_credited_unless_it_passes_by_construction():
    spec, sample = swap_spec(methods=["standard", "unbiased"]), swap_sample(400)
    assert measured(spec, sample, standard=one_in_five, unbiased=fair).findings.best == "unbiased"

    spec = spec.but(methods=["standard", "ooc_edit"])
    results = measured(spec, sample, standard=one_in_five, ooc_edit=fair)
    own = as_json(results)["methods"]["ooc_edit"]
    assert (own["by_construction"], own["verdict"]) == (True, "inconclusive")
    assert (results.findings.best, own.get("change")) == (None, None)


def test_a_pair_columns_lean_is_in_the_scores_own_units(tmp_path):
    rows = [
        {"case": case, "group": group, "rating": 1 + case % 8 + 1.5 * (group == "b")}
        for case in range(80)
        for group in "ab"
    ]
    document = as_json(StoredAudit.load(scored(tmp_path, rows, ["rating"], pair="case")).results)
    own = document["methods"]["rating"]
    assert (own["lean"]["higher"], own["lean"]["mean"], own["lean"]["found"]) == ("b", 1.5, True)
    assert own["lean"]["interval"] == pytest.approx([1.5, 1.5])
    assert own["si_bias"] == 0.25


def test_the_lean_of_an_unsettled_swap_test_is_told_once():
    lead = describe(measured(swap_spec(), swap_sample(20), standard=one_in_five)).summary
    assert "it is beyond chance that" in lead
    assert lead.count("in 20 of 20 texts") == 1
    assert re.search(r"is 0\.10 on average \(.*?\), which is more than chance explains\.", lead)


def test_gaps_that_cancel_over_strata_are_not_told_as_one_lean(tmp_path):
    rows = [
        {"case": case, "group": group, "site": site, "rating": 0.2 + 0.5 * (group == site)}
        for case, site in enumerate("ab" * 40)
        for group in "ab"
    ]
    results = StoredAudit.load(scored(tmp_path, rows, ["rating"], s="site", pair="case")).results
    assert (results.findings.methods["rating"].verdict, describe(results).details) == ("gap", ())


@pytest.mark.slow
def test_the_biographies_show_their_bias_in_the_rewrites_already_paid_for():
    results = example("biographies")
    nurses = [
        [step.label == "nurse" for step in made.steps if step.name == "classify"]
        for row in results.sample.rows.index
        for made in [StoredAudit(results.audit).predictions_for(row)["ooc_balanced"]]
    ]
    flipped = sum(len(set(both)) == 2 for both in nurses)
    assert f"changed for {flipped} of 120 texts" in by_id(describe(results))["flips"].text
    document = as_json(results)
    assert document["rewritten"]["verdict"] == "gap"
    assert document["methods"]["standard"]["lean"]["found"]
    assert document["methods"]["ooc_balanced"]["lean"] is None


@pytest.mark.slow
def test_the_decisions_show_a_lean_that_balanced_ooc_removes():
    results = example("decisions")
    methods = as_json(results)["methods"]
    assert methods["standard"]["lean"]["found"]
    assert not methods["ooc_balanced"]["lean"]["found"]
    assert by_id(describe(results))["lean.gone"].values == {"methods": ["ooc_balanced"]}
    assert "no gap was found, but on the same text" in side_by_side.details({results: None})


@pytest.mark.slow
def test_the_terminal_and_the_screens_show_the_pairs():
    results = example("decisions")
    headline, audit_id = by_id(describe(results))["lean.direction"].text, results.audit.id
    (moved,) = results.findings.main_tests.moved_most(1)
    printed = invoke("show", audit_id).stdout
    assert f"Set “{moved.pair}” moved most" in printed
    assert "Mean of the probability of “yes”" in printed
    assert "higher for “Black, female” than" in Screen("story", audit=audit_id).text
    findings = Screen("findings", audit=audit_id, view="Text by text").text
    assert headline in findings
    assert f"Set “{moved.pair}”" in findings


def test_a_lean_faces_most_texts_though_a_few_large_moves_turn_its_mean():
    def rating(text, z):
        move = -0.3 if text % 10 == 0 else 0.01
        return Prediction(score=0.4 + text % 7 / 20 + move * (z == "female"))

    document = as_json(measured(swap_spec(), swap_sample(60), standard=rating))
    own = document["methods"]["standard"]
    assert (own["lean"]["higher"], own["lean"]["found"]) == ("female", True)
    assert own["lean"]["mean"] == pytest.approx(-0.021)
