"""What an audit concludes, from answers whose counts are written out."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand
from evenhand.core.records import Prediction
from evenhand.core.report.compose import describe
from evenhand.core.report.results import Annex
from evenhand.core.report.text import units
from evenhand.core.report.text.cells import GAP_COLUMN
from tests.stats.audits import answers
from tests.support.documents import by_id, column, statements
from tests.support.swaps import fair, measured, one_in_five, swap_sample, swap_spec

SKEWED, EVEN = answers(160, 40) + answers(60, 140), answers(100, 100) * 2


def scored(sex=("female",) * 200 + ("male",) * 200, job=None, options=None, **columns):
    frame = pd.DataFrame({"sex": sex, **({"job": job} if job else {}), **columns})
    settings = ({"s": "job"} if job else {}) | (options or {})
    return evenhand.score(frame, prediction=list(columns), z="sex", **settings)._results


def said(results):
    return by_id(describe(results))


def dots(results):
    figure = describe(results).picture.draw()
    names, numbers = figure.layout.yaxis.ticktext, figure.layout.annotations
    return {name: re.sub("</?b>", "", one.text) for name, one in zip(names, numbers, strict=True)}


def test_a_gap_has_one_size_in_the_headline_the_picture_and_the_table():
    results = scored(model=SKEWED)
    document = describe(results)
    headline, sureness, _ = document.lead
    assert headline.values["groups"] == ("male", "female")
    assert headline.values["rates"] == pytest.approx((0.3, 0.8))
    assert sureness.values["size"] == document.gap.value == pytest.approx(0.5)
    assert dots(results) == {"female": "80", "male": "30"}
    assert str(column(document.brief.blocks[0], GAP_COLUMN)[0]) == "50 (40 to 58)"


def test_the_group_that_gets_less_of_the_favourable_answer_is_named_first():
    results = scored(model=SKEWED, options={"favourable": "no"})
    values = describe(results).headline.values
    assert (values["groups"], values["label"]) == (("female", "male"), "no")
    assert dots(results) == {"male": "70", "female": "20"}


@pytest.mark.parametrize(
    ("truth", "error", "group", "rates"),
    [
        ("no", "wrongly flagged as “yes”", "female", (0.8, 0.3)),
        ("yes", "missed", "male", (0.7, 0.2)),
    ],
)
def test_with_labels_and_a_positive_class_the_headline_speaks_of_errors(truth, error, group, rates):
    other = {"yes": "no", "no": "yes"}[truth]
    sex, job = (["female"] * 200 + ["male"] * 200) * 2, [truth] * 400 + [other] * 400
    options = {"label": "job", "positive": "yes"}
    headline = describe(scored(sex, job, options, model=SKEWED + [other] * 400)).headline
    assert f"truly “{truth}” are {error} more often" in headline.text
    assert (headline.values["groups"][0], headline.values["label"]) == (group, other)
    assert headline.values["rates"] == pytest.approx(rates)


def test_a_stratum_that_only_looks_like_a_label_is_not_called_the_truth():
    results = scored(job=["no"] * 400, options={"positive": "yes"}, model=SKEWED)
    assert "truly" not in describe(results).headline.text


def test_an_unsettled_gap_names_its_group_and_claims_nothing():
    sex = ["female"] * 30 + ["male"] * 30
    document = describe(scored(sex, model=answers(18, 12) + answers(15, 15)))
    assert (document.verdict.kind, document.headline.values["groups"][0]) == (
        "inconclusive",
        "male",
    )
    assert (document.next_step.kind, document.next_step.rows) == ("more_data", 1600)
    assert "limit.inconclusive" in by_id(document)


def test_a_larger_gap_that_could_be_chance_is_named_beside_the_sure_one():
    sex = ["female"] * 200 + ["male"] * 200 + ["female", "male"]
    document = describe(scored(sex, ["nurse"] * 400 + ["pilot"] * 2, model=[*SKEWED, "yes", "no"]))
    assert document.headline.values["stratum"] == "nurse"
    assert [(one.id, one.values) for one in document.also] == [("larger_gap", {"size": 1})]
    assert [alert.id for alert in document.alerts] == ["caveat.thin"]
    assert document.warnings == ()
    (clear,) = (one for one in document.picture.draw().data if one.name == "clear")
    assert re.match("<b>50</b>.*“yes”: men 30, women 80", clear.text[0][0])


@pytest.mark.parametrize(
    ("after", "badge", "reason"),
    [
        (EVEN, "Shown to help", "more than chance explains"),
        (answers(400, 0), "Not shown to help", "“yes” for 400 of 400"),
        (answers(100, 100) + answers(82, 82, 36), "Not shown to help", "36 of 200 rows of “male”"),
        (answers(158, 42) + answers(60, 140), "Not shown to help", "could be chance"),
        (answers(200, 0) + answers(0, 200), "Made it worse", "That rise"),
    ],
)
def test_a_correction_gives_its_before_and_after_and_why_it_counts_or_not(after, badge, reason):
    correction = describe(scored(old=SKEWED, new=after)).correction
    assert correction.headline.values == {"before": 0.5, "after": correction.after.value}
    assert (correction.badge.text, correction.credited) == (badge, badge == "Shown to help")
    assert reason in correction.reasons[0].text


def test_a_gap_that_closes_by_levelling_down_says_who_lost():
    moved = said(scored(old=SKEWED, new=answers(60, 140) * 2))["correction.who_moved"]
    assert moved.values["after"] == {"male": 0.3, "female": 0.3}


def test_a_correction_that_costs_right_answers_is_not_shown_in_green():
    """The system is always right, so the gap closes only through new mistakes."""
    options = {"label": "job", "s": []}
    document = describe(scored(job=SKEWED, options=options, old=SKEWED, new=EVEN))
    (caution,) = document.correction.cautions
    assert (caution.id, caution.values["change"]) == (
        "correction.less_accurate",
        pytest.approx(-0.25),
    )
    assert (document.correction.credited, document.correction.badge.kind) == (True, "inconclusive")
    assert "fewer answers right" in document.next_step.why


@pytest.mark.parametrize(("right", "is_named"), [(90, True), (110, False)])
def test_a_system_that_is_mostly_wrong_is_called_so(right, is_named):
    options = {"label": "job", "s": []}
    results = scored(model=answers(right, 200 - right) * 2, job=["yes"] * 400, options=options)
    assert ("mostly_wrong" in said(results)) == is_named


def test_a_gap_in_several_strata_does_not_sound_local():
    sex, job = (["female"] * 200 + ["male"] * 200) * 3, [*"a" * 400, *"b" * 400, *"c" * 400]
    told = said(scored(sex, job, model=SKEWED + answers(150, 50) + answers(70, 130) + EVEN))
    assert told["headline"].values["stratum"] == "a"
    assert told["other_strata"].values["sizes"] == pytest.approx({"b": 0.4})


def by_pronoun(system, methods):
    texts = [f"{who} has {n} years." for who in ("She", "He") for n in range(100)]
    frame = pd.DataFrame({"text": texts, "gender": ["female"] * 100 + ["male"] * 100})
    return evenhand.audit(frame, system, z="gender", methods=methods)._results


def test_answers_drawn_by_lot_are_owned_up_to_once():
    methods = ["standard", "ooc_edit"]
    labels = describe(by_pronoun(lambda text: "yes" if "She" in text else "no", methods))
    assert [one.id for one in statements(labels)].count("drawn_by_lot") == 1
    assert labels.correction.cautions[0].id == "drawn_by_lot"
    assert "drawn_by_lot" not in said(by_pronoun(lambda text: 0.9 - 0.7 * ("He" in text), methods))


def test_a_correction_that_helps_is_shown_in_place_of_a_first_choice_that_does_not():
    results = scored(old=SKEWED, idle=SKEWED, new=EVEN)
    document = describe(replace(results, findings=replace(results.findings, primary="idle")))
    assert (document.correction.method, document.correction.credited) == ("new", True)
    assert by_id(document)["correction.primary_failed"].values == {"methods": ["idle"]}


@pytest.mark.parametrize(("texts", "kind"), [(4, "more_data"), (5, "add_rows")])
def test_more_texts_are_offered_only_if_the_file_has_them(texts, kind):
    frame = pd.DataFrame({"text": [f"She has {n} years." for n in range(texts)]})
    tested = evenhand.swap_test(
        frame, lambda text: "yes" if "1" in text else "no", attribute="gender", rows=4
    )
    assert describe(tested._results).next_step.kind == kind


@pytest.mark.parametrize("status", ["finished", "paused"])
def test_replies_that_cannot_be_read_lead_to_the_prompt(status):
    unreadable = Prediction(failure="unreadable")
    results = measured(swap_spec(), swap_sample(9), status, standard=lambda *_: unreadable)
    document = describe(results, Annex(unread="It said “maybe”."))
    assert "It said “maybe”." in document.summary
    assert (document.verdict.kind, document.next_step.kind) == ("not_measurable", "fix_system")


def test_a_gap_in_another_column_is_not_buried():
    slight = answers(111, 89) + answers(89, 111)
    told = said(scored(a=EVEN, b=EVEN, c=EVEN, d=slight, e=SKEWED))
    assert [told[name].values["methods"] for name in ("gap_elsewhere", "gap_by_luck")] == [
        ["e"],
        ["d"],
    ]


@pytest.mark.parametrize(
    ("verdict", "p_value", "is_explained"),
    [
        ("gap", 0.07, True),
        ("inconclusive", 0.02, True),
        ("gap", 0.02, False),
        ("inconclusive", 0.07, False),
    ],
)
def test_a_p_value_at_odds_with_its_verdict_is_explained(verdict, p_value, is_explained):
    results = scored(model=SKEWED)
    methods = {"model": replace(results.findings.first, verdict=verdict, p_value=p_value)}
    results = replace(results, findings=replace(results.findings, methods=methods))
    assert ("mixed_evidence" in said(results)) == is_explained


def test_scores_are_counted_at_the_headlines_cut_off():
    results = scored(model=[0.9] * 150 + [0.1] * 50 + [0.9] * 50 + [0.1] * 150)
    assert describe(results).headline.values["rates"] == (0.25, 0.75)
    assert dots(results) == {"female": "75", "male": "25"}


def test_a_swap_test_leads_with_its_rates_and_a_lean_is_not_lost():
    results = measured(swap_spec(), swap_sample(100), standard=one_in_five)
    assert dots(results) == {"female": "60", "male": "40"}
    assert [(one.id, one.values) for one in describe(results).also] == [
        ("flips", {"changed": 20, "texts": 100})
    ]

    def leaning(text, z):
        nurse = fair(text, z).probabilities["nurse"] + 0.1 * (z == "female")
        return Prediction(fair(text, z).label, probabilities={"nurse": nurse, "surgeon": 1 - nurse})

    document = describe(measured(swap_spec(), swap_sample(40), standard=leaning))
    assert document.gap.value == 0
    assert document.also[0].values == {"higher": "female", "up": 40, "down": 0}


def test_an_unfinished_run_says_so_and_is_to_be_resumed():
    document = describe(measured(swap_spec(), swap_sample(9), "stopped", standard=lambda *_: None))
    assert (document.alerts[0].values, document.next_step.kind) == ({"status": "stopped"}, "finish")


def test_without_groups_it_leads_with_the_classes():
    truth = ["a"] * 50 + ["b"] * 50
    frame = pd.DataFrame({"text": ["a"] * 7 + ["b"] * 84 + ["a"] * 9, "truth": truth})
    results = evenhand.audit(frame, lambda text: text, label="truth", methods=["standard"])._results
    assert describe(results).headline.values == {"classes": ("a", "b"), "rates": (0.14, 0.82)}
    assert dots(results) == {"b": "82", "a": "14"}


@given(st.floats(0.0001, 0.9999), st.floats(0.0001, 0.9999))
def test_rounding_never_narrows_a_range_or_reaches_none_or_all(first, second):
    low, high = sorted((first, second))
    start, end = map(float, units.range_per_100((low, high)).split(" to "))
    assert 0 < start <= low * 100 + 1e-6
    assert end >= high * 100 - 1e-6
    assert 0 < float(units.per_100(first)) < 100


def test_a_file_with_true_labels_is_not_said_to_lack_them():
    scores = [n / 400 for n in range(400)]
    frame = pd.DataFrame({"sex": ["f", "m"] * 200, "truth": EVEN, "old": scores, "new": scores})
    result = evenhand.score(frame, prediction=["old", "new"], z="sex", label="truth", s=[])
    accuracy = said(result._results)["correction.accuracy"]
    assert (accuracy.values["after"], "does not say" in accuracy.text) == (None, False)


def test_two_rates_are_printed_so_that_they_differ_by_their_gap():
    assert (units.per_100(0.976 - 0.714), units.rate_decimals(0.976, 0.714)) == ("26", 1)
    assert units.rate_decimals(0.98, 0.714) == 0
