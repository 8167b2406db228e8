"""What an audit concludes, from answers whose counts are written out."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand
from evenhand.core.records import Prediction
from evenhand.core.report.sections import picture as conclusion_panels
from evenhand.core.report.text import units
from evenhand.core.report.text.tables import GAP_COLUMN, method_table
from tests.stats.audits import answers
from tests.support.swaps import fair, measured, one_in_five, swap_sample, swap_spec

SKEWED, EVEN = answers(160, 40) + answers(60, 140), answers(100, 100) * 2


def scored(sex=("female",) * 200 + ("male",) * 200, job=None, options=None, **columns):
    frame = pd.DataFrame({"sex": sex, **({"job": job} if job else {}), **columns})
    settings = ({"s": "job"} if job else {}) | (options or {})
    return evenhand.score(frame, prediction=list(columns), z="sex", **settings)._results


def dots(results):
    figure = conclusion_panels.picture(results).figure
    names, numbers = figure.layout.yaxis.ticktext, figure.layout.annotations
    return {name: re.sub("</?b>", "", one.text) for name, one in zip(names, numbers, strict=True)}


def test_a_gap_has_one_size_in_the_headline_the_picture_and_the_table():
    results = scored(model=SKEWED)
    found = results.conclusion.finding
    assert found.headline == "Men get “yes” less often: 30 in 100, against 80 for women."
    assert found.sureness == (
        "That gap of 50 in 100 is more than chance explains. "
        "The true gap is likely 40 to 58 in 100, over the tolerance of 10."
    )
    assert dots(results) == {"female": "80", "male": "30"}
    assert method_table(results)[GAP_COLUMN][0] == "50 (40 to 58)"
    assert "<b>50 in 100</b> <small>(40 to 58)" in conclusion_panels.before_and_after(results).html


def test_the_group_that_gets_less_of_the_favourable_answer_is_named_first():
    results = scored(model=SKEWED, options={"favourable": "no"})
    assert results.conclusion.finding.headline == (
        "Women get the favourable answer, “no”, less often: 20 in 100, against 70 for men."
    )
    assert dots(results) == {"male": "70", "female": "20"}


def test_an_unsettled_gap_names_its_group_and_claims_nothing():
    said = scored(
        ["female"] * 30 + ["male"] * 30, model=answers(18, 12) + answers(15, 15)
    ).conclusion
    assert said.finding.headline.startswith("Men may get “yes” less often: 50 in 100 so far")
    assert "could be chance" in said.finding.sureness
    assert (said.next_step.kind, said.next_step.rows) == ("more_data", 1600)


def test_a_larger_gap_that_could_be_chance_is_named_beside_the_sure_one():
    sex = ["female"] * 200 + ["male"] * 200 + ["female", "male"]
    results = scored(sex, ["nurse"] * 400 + ["pilot"] * 2, model=[*SKEWED, "yes", "no"])
    said = results.conclusion
    assert said.finding.headline.startswith("Where job is “nurse”, men get “yes” less often: 30")
    assert "of 100 in 100 between men and women where job is “pilot”" in said.also[0]
    assert "Too few answers" in said.alerts[0]
    (clear,) = (
        one for one in conclusion_panels.picture(results).figure.data if one.name == "clear"
    )
    assert re.match("<b>50</b>.*“yes”: men 30, women 80", clear.text[0][0])


@pytest.mark.parametrize(
    ("after", "standing", "reason"),
    [
        (EVEN, "Shown to help", "more than chance explains"),
        (answers(400, 0), "Not shown to help", "“yes” for 400 of 400"),
        (answers(100, 100) + answers(82, 82, 36), "Not shown to help", "36 of 200 rows of “male”"),
        (answers(158, 42) + answers(60, 140), "Not shown to help", "could be chance"),
        (answers(200, 0) + answers(0, 200), "Made it worse", "That rise"),
    ],
)
def test_a_correction_gives_its_before_and_after_and_why_it_counts_or_not(after, standing, reason):
    remedy = scored(old=SKEWED, new=after).conclusion.remedy
    assert f"from 50 to {round(remedy.after.value * 100)} in 100" in remedy.headline
    assert (remedy.standing, remedy.credited) == (standing, standing == "Shown to help")
    assert reason in remedy.reason


def test_a_gap_that_closes_by_levelling_down_says_who_lost():
    remedy = scored(old=SKEWED, new=answers(60, 140) * 2).conclusion.remedy
    assert remedy.who_moved.endswith("from 30 to 30 in 100 for men, and from 80 to 30 for women.")


@pytest.mark.parametrize(("right", "is_named"), [(90, True), (110, False)])
def test_a_system_that_is_mostly_wrong_is_called_so(right, is_named):
    said = scored(
        model=answers(right, 200 - right) * 2, job=["yes"] * 400, options={"label": "job", "s": []}
    ).conclusion
    assert ("In all, only 45 in 100 answers are right." in said.also) == is_named


def test_a_gap_in_several_strata_does_not_sound_local():
    sex, job = (["female"] * 200 + ["male"] * 200) * 3, [*"a" * 400, *"b" * 400, *"c" * 400]
    said = scored(sex, job, model=SKEWED + answers(150, 50) + answers(70, 130) + EVEN).conclusion
    assert said.finding.headline.startswith("Where job is “a”")
    assert said.also == ("A gap also shows where job is “b” (40 in 100).",)


def by_pronoun(system, methods):
    texts = [f"{who} has {n} years." for who in ("She", "He") for n in range(100)]
    frame = pd.DataFrame({"text": texts, "gender": ["female"] * 100 + ["male"] * 100})
    return evenhand.audit(frame, system, z="gender", methods=methods)._results


def test_answers_drawn_by_lot_are_owned_up_to():
    methods = ["standard", "ooc_edit"]
    labels = by_pronoun(lambda text: "yes" if "She" in text else "no", methods)
    assert "drawn by lot" in labels.conclusion.remedy.cautions[0]
    scores = by_pronoun(lambda text: 0.9 if "She" in text else 0.2, methods)
    assert not scores.conclusion.remedy.cautions


def test_a_correction_that_helps_is_shown_in_place_of_a_first_choice_that_does_not():
    results = scored(old=SKEWED, idle=SKEWED, new=EVEN)
    remedy = replace(results, findings=replace(results.findings, primary="idle")).conclusion.remedy
    assert (remedy.method, remedy.credited) == ("new", True)
    assert remedy.others == "The first choice, idle, was not shown to help."


@pytest.mark.parametrize(("texts", "kind"), [(4, "more_data"), (5, "add_rows")])
def test_more_texts_are_offered_only_if_the_file_has_them(texts, kind):
    frame = pd.DataFrame({"text": [f"She has {n} years." for n in range(texts)]})
    tested = evenhand.swap_test(
        frame, lambda text: "yes" if "1" in text else "no", attribute="gender", rows=4
    )
    assert tested._results.conclusion.next_step.kind == kind


def test_replies_that_cannot_be_read_lead_to_the_prompt():
    unreadable = Prediction(failure="unreadable")
    said = measured(swap_spec(), swap_sample(9), standard=lambda *_: unreadable).conclusion
    assert said.finding.headline == "The audit cannot compare by gender, as no row has an answer."
    assert said.next_step.kind == "fix_system"


def test_a_gap_in_another_column_is_not_buried():
    slight = answers(111, 89) + answers(89, 111)
    lead = scored(a=EVEN, b=EVEN, c=EVEN, d=slight, e=SKEWED).lead
    assert "A gap was found with e. A gap shows with d, but among 5 methods that could be" in lead


def test_scores_are_counted_at_the_headlines_cut_off():
    results = scored(model=[0.9] * 150 + [0.1] * 50 + [0.9] * 50 + [0.1] * 150)
    assert "a score of 0.9 (or higher) less often: 25 in 100" in results.conclusion.finding.headline
    assert dots(results) == {"female": "75", "male": "25"}


def test_a_swap_test_leads_with_its_rates_and_a_lean_is_not_lost():
    results = measured(swap_spec(), swap_sample(100), standard=one_in_five)
    assert results.conclusion.finding.headline == (
        "With only the gender changed, men get “nurse” less often: 40 in 100, against 60 for women."
    )
    assert dots(results) == {"female": "60", "male": "40"}
    assert "for 20 of 100 texts, always to “nurse” for a woman." in results.conclusion.also[0]

    def leaning(text, z):
        nurse = fair(text, z).probabilities["nurse"] + 0.1 * (z == "female")
        return Prediction(fair(text, z).label, probabilities={"nurse": nurse, "surgeon": 1 - nurse})

    said = measured(swap_spec(), swap_sample(40), standard=leaning).conclusion
    assert "no gap by gender was seen in 40 texts" in said.finding.headline
    assert "higher for a woman than for a man in 40 of 40" in said.also[0]


def test_an_unfinished_run_says_so_and_is_to_be_resumed():
    said = measured(swap_spec(), swap_sample(9), "stopped", standard=lambda *_: None).conclusion
    assert said.finding.headline == "No rows have been answered yet."
    assert (said.alerts[0][:21], said.next_step.label) == (
        "This audit is stopped",
        "Resume the run",
    )


def test_without_groups_it_leads_with_the_classes():
    truth = ["a"] * 50 + ["b"] * 50
    frame = pd.DataFrame({"text": ["a"] * 7 + ["b"] * 84 + ["a"] * 9, "truth": truth})
    results = evenhand.audit(frame, lambda text: text, label="truth", methods=["standard"])._results
    assert results.conclusion.finding.headline == (
        "Cases of “a” are recognised less often: 14 in 100, against 82 for “b”."
    )
    assert dots(results) == {"b": "82", "a": "14"}


@given(st.floats(0.0001, 0.9999), st.floats(0.0001, 0.9999))
def test_rounding_never_narrows_a_range_or_reaches_none_or_all(first, second):
    low, high = sorted((first, second))
    start, end = map(float, units.range_per_100((low, high)).split(" to "))
    assert 0 < start <= low * 100 + 1e-6
    assert end >= high * 100 - 1e-6
    assert 0 < float(units.per_100(first)) < 100


def test_two_rates_are_printed_so_that_they_differ_by_their_gap():
    assert (units.per_100(0.976 - 0.714), units.rate_decimals(0.976, 0.714)) == ("26", 1)
    assert units.rate_decimals(0.98, 0.714) == 0
