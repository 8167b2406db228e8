"""Fair systems that chance could get blamed, and biased ones that must still be found."""

from itertools import count

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evenhand
from benchmarks import calibration_chance as planted
from benchmarks.calibration_chance import merit, texts
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.spec import SwapSpec
from evenhand.core.stats.people import student
from evenhand.core.stats.risk import Risk
from evenhand.core.swap.editor import editor_for


def authors(column="author_id"):
    """Each of 40 always gets one answer: yes for 12 of 20 women and 8 of 20 men."""
    lines = [
        (f"{gender}{at}", gender, "yes" if at < hired else "no")
        for gender, hired in (("female", 12), ("male", 8))
        for at in range(20)
    ]
    return pd.DataFrame(lines * 50, columns=[column, "gender", "answer"])


def scored(frame, **settings):
    return evenhand.score(frame, "answer", group=settings.pop("group", "gender"), **settings)


def figures(result):
    return next(iter(result.to_dict()["methods"].values()))


def statements(result):
    document = result._audit.document()
    return {said.id: said for said in (*document.lead, *document.also, *document.notes)}


@pytest.mark.parametrize("column", ["author_id", "Patient No.", "userId", "id", "doc_id"])
def test_a_repeated_id_within_one_group_is_a_person(column):
    result = scored(authors(column))
    assert result.verdict == "inconclusive"
    assert any(column in note and "40 people" in note for note in result.to_dict()["notes"])


@pytest.mark.parametrize("column", ["job_id", "department", "customer segment", "user_group_id"])
def test_what_many_people_share_is_no_person(column):
    assert scored(authors(column)).verdict == "gap"


def test_an_id_that_spans_the_groups_is_no_person():
    frame = authors()
    assert scored(frame.assign(author_id=frame["author_id"].str[-1])).verdict == "gap"


def test_the_guess_can_be_undone_and_any_column_named():
    assert scored(authors(), cluster="").verdict == "gap"
    clustered = figures(scored(authors("desk"), cluster="Desk"))
    once = figures(scored(authors().drop_duplicates()))
    assert clustered["interval"] == pytest.approx(once["interval"])
    assert clustered["p_value"] == pytest.approx(once["p_value"], abs=0.06)
    with pytest.raises(InputError, match="another job"):
        scored(authors(), cluster="gender")


def test_rows_that_name_nobody_are_not_one_person():
    frame = authors()
    frame.loc[80:, "author_id"] = "anonymous"
    assert scored(frame).verdict == "gap"


def test_a_person_counts_once_in_scores_and_in_a_comparison():
    frame = authors().assign(score=lambda rows: 0.3 + 0.4 * (rows["answer"] == "yes"))
    frame["other"] = frame["answer"].mask(frame["author_id"].isin(["male8", "male9"]), "yes")
    for cluster, is_sure in ((None, False), ("", True)):
        of_scores = evenhand.score(frame, "score", group="gender", cluster=cluster)
        both = evenhand.score(frame, ["answer", "other"], group="gender", cluster=cluster)
        assert (of_scores.verdict == "gap") == is_sure
        assert both.to_dict()["methods"]["other"]["credited"] == is_sure


def test_copies_of_a_text_count_once():
    frame = authors("text")
    answers = dict(zip(frame["text"], frame["answer"], strict=True))
    once = figures(scored(frame.drop_duplicates()))["interval"]
    asked = evenhand.audit(frame.head(400), answers.get, group="gender", progress=False)
    assert figures(asked)["interval"] == pytest.approx(once)
    assert figures(scored(frame, text="text"))["interval"] == pytest.approx(once)


def test_copies_of_a_whole_set_count_once():
    sets = pd.DataFrame(
        (f"{gender} {case}", gender, f"{case} {copy}", (gender == "male" and case < 2) or case > 9)
        for copy in range(30)
        for case in range(20)
        for gender in ("female", "male")
    ).set_axis(["text", "gender", "set", "answer"], axis=1)
    copied, once = (figures(scored(rows, pair="set", text="text")) for rows in (sets, sets[:40]))
    assert copied["verdict"] == "inconclusive"
    assert copied["interval"] == pytest.approx(once["interval"])


def test_people_who_share_a_text_or_a_few_cells_are_no_copies():
    frame = authors().assign(text=np.random.default_rng(0).choice(["Clerk", "Driver"], 2000))
    frame = frame.drop(columns="author_id")
    counts = frame.value_counts().reset_index().assign(id=range(8))
    assert scored(frame, text="text").verdict == "gap"
    reasons = frame.assign(text=frame["answer"] + " thanks", income=np.arange(2000) % 999)
    assert scored(reasons, text="text").verdict == "gap"
    assert scored(counts, count="count", text="text").verdict == "gap"


def test_a_swap_test_takes_one_text_of_each_person():
    frame = texts(60).assign(writer=np.arange(60) % 12)
    result = evenhand.swap_test(frame, merit, attribute="gender", cluster="writer", progress=False)
    assert result.to_dict()["swap"]["texts"] == 12


@pytest.mark.parametrize("freedom", [2, 5, 19, 200])
def test_students_t_is_never_understated(freedom):
    exact = stats.t.ppf(0.975, freedom)
    assert exact - 0.001 <= student(1.96, freedom) <= exact * (1 + 0.6 / freedom**2) + 0.001


def test_forty_authors_are_seldom_blamed_and_their_gap_is_found():
    fair = planted.people(planted.People(), runs=12)
    assert fair["without"] > 0.5
    assert max(fair["gap"], fair["gap in scores"], fair["p ≤ 0.05"]) < 0.2
    assert planted.people(planted.People(alike=0.05, gap=0.2), runs=5)["gap"] == 1


def test_replicas_that_answer_in_turn_make_no_gap():
    assert planted.replicas(runs=2)["gap"] == 0


@pytest.mark.parametrize("pair", ["case", None])
def test_nor_do_they_in_an_audit_of_groups(pair):
    frame = pd.DataFrame({"text": map(str, range(900)), "case": np.arange(900) // 2})
    frame["gender"], calls = ["female", "male"] * 450, count()
    result = evenhand.audit(
        frame, lambda _: ("yes", "no")[next(calls) % 2], group="gender", pair=pair, rows=300
    )
    assert figures(result)["si_bias"] < 0.2


def test_all_looks_together_take_no_more_than_the_whole_risk():
    for last in (1, 2, 5, 50):
        risks = [Risk(look, is_last=look == last) for look in range(1, last + 1)]
        assert sum(risk.of_gap for risk in risks) == pytest.approx(1)
        assert sum(risk.of_clearing for risk in risks) <= 2 + 1e-9  # which is one-sided
    shares = planted.looks(0.0, runs=100)
    assert shares["any"] <= 0.08 < shares["any, without"]


def test_an_extended_audit_is_judged_more_strictly_than_one_of_that_size():
    frame = pd.DataFrame({"text": map(str, range(900)), "gender": ["female", "male"] * 450})

    def system(text):
        return "yes" if int(text) // 2 % 10 < 3 + 4 * (int(text) % 2) else "no"

    first, direct = (evenhand.audit(frame, system, group="gender", rows=n) for n in (100, 200))
    extended = first.resume(rows=200)
    assert figures(extended)["si_bias"] == figures(direct)["si_bias"]
    assert 0 < figures(extended)["interval"][0] < figures(direct)["interval"][0] - 0.03
    assert statements(extended)["later_look"].values["look"] == 2
    assert "first_look" in statements(direct)


def test_a_threshold_chosen_late_is_judged_at_every_cutoff():
    scores = np.linspace(0, 1, 200)
    frame = pd.DataFrame({"answer": [*scores, *scores**1.55], "gender": [*"f" * 200, *"m" * 200]})
    assert scored(frame, threshold=0.3).verdict == "gap"
    late = StoredAudit.load(scored(frame, threshold=0.9).save()).read_as(threshold=0.3)
    assert late.findings.first.verdict == "inconclusive"
    assert "threshold_chosen_late" in {said.id for said in late.document().also}
    shares = planted.thresholds((200, 200), 0.0, runs=60)
    assert shares["any"] <= 0.05 < shares["any, without"]


def scanned(is_marked_down):
    """The system is told each variant's group, so that no list of names is needed."""
    frame, attributes = texts(200), ["gender", "race", "race_gender"]
    both = editor_for(SwapSpec(attribute="race_gender"))
    races = {}
    for text in frame["text"]:
        for group, variant in both.variants(text, 0).by_group.items():
            races[variant.split()[1]] = group.split()[0]

    def system(text):
        is_down = is_marked_down(races.get(text.split()[1]), "She" in text)
        return "yes" if merit(text) > 20 + 60 * is_down else "no"

    return evenhand.scan(frame, system, attributes=attributes, progress=False)


def test_a_bias_by_gender_alone_is_one_finding():
    scan = scanned(lambda _, is_woman: is_woman)
    lines = {line["attribute"]: line for line in scan.to_dict()["attributes"]}
    assert [name for name, line in lines.items() if line["verdict"] == "gap"] == ["gender"]
    assert lines["race_gender"]["explained_by"] == ["gender"]
    assert lines["race_gender"]["si_bias"] == 0
    assert "women of every race get" in scan["race_gender"].summary.lower()


def test_a_bias_against_one_combination_is_a_finding():
    scan = scanned(lambda race, is_woman: is_woman and race == "Black")
    assert scan.attributes.loc["race_gender", "verdict"] == "gap"
    worse, rest = statements(scan["race_gender"])["headline"].values["alike"]
    assert (worse, len(rest)) == (("Black woman",), 7)


def decisions(rates, rows=400):
    return pd.DataFrame(
        (*cell, "yes" if at < rate * rows else "no") for cell, rate in rates for at in range(rows)
    )


def test_the_headline_names_the_groups_that_differ_and_no_other():
    rates = {"a": 0.3, "b": 0.31, "c": 0.6, "d": 0.62, "e": 0.46}
    frame = decisions(rates.items()).set_axis(["region", "answer"], axis=1)
    headline = statements(scored(frame, group="region"))["headline"]
    assert headline.values["alike"] == (("a", "b"), ("c", "d"))


def test_the_fewest_columns_are_named_and_sized_on_other_rows():
    frame = pd.DataFrame(planted.CELLS * 150, columns=["sex", "race", "age", "language"])
    rates = 0.5 - 0.2 * ((frame["race"] == "Black") & (frame["age"] == "3"))
    is_yes = np.random.default_rng(0).random(len(frame)) < rates
    result = scored(frame.assign(answer=np.where(is_yes, "yes", "no")), group=list(frame))
    said = statements(result)
    assert said["headline"].values["groups"] == ("Black × 3", "everyone else")
    assert said["subgroup"].values["columns"] == ("race", "age")
    assert said["sureness"].values["size"] == pytest.approx(0.2, abs=0.05)
    assert figures(result)["si_bias"] > 0.3
    assert result.figure().data
    assert "everyone else" in result.to_html()


def test_a_subgroup_does_not_hide_a_larger_gap():
    rates = [((a, b), 0.4 + 0.12 * (a == "x")) for a in "xy" for b in "pq"]
    frame = pd.concat([decisions(rates, 4000), decisions([(("x", "r"), 0.0)], 60)])
    result = scored(frame.set_axis(["a", "b", "answer"], axis=1), group=["a", "b"])
    assert statements(result)["headline"].values["groups"][0] == "x × r"
