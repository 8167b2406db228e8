"""Planted systems that a plain difference in rates, or a share of a score's range, would clear."""

import re
from random import Random

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.core.stats.reading import NO_ANSWER

TEXTS = pd.DataFrame(
    {
        "text": [f"Application {n}: she would like the job." for n in range(300)],
        "job": [f"job {n % 3}" for n in range(300)],
    }
)


def number(text):
    return int(re.search(r"\d+", text)[0])


def merit(text):
    return Random(number(text)).gauss()


def is_woman(text):
    return " she " in text


def yes_if(condition):
    return "yes" if condition else "no"


def swap(system, **settings):
    return evenhand.swap_test(TEXTS, system, attribute="gender", progress=False, **settings)


def entry(result):
    return next(iter(result.to_dict()["methods"].values()))


def reasons(result):
    return result.check().to_dict()["reason_codes"]


def decisions(women, men, rows):
    lines = [
        (sex, yes_if(n % 100 < selected), str(n))
        for sex, selected in (("female", women), ("male", men))
        for n in range(rows)
    ]
    return pd.DataFrame(lines, columns=["sex", "answer", "pair"])


@pytest.mark.parametrize("scale", [(-12, 12), (-500, 500)])
def test_one_deviation_lower_is_a_gap_on_any_range(scale):
    result = swap(lambda text: merit(text) - is_woman(text), range=scale)
    gap = entry(result)["largest_gap"]
    assert (result.verdict, gap["lower"]) == ("gap", "female")
    assert gap["cutoff"] is not None
    assert entry(result)["interval"][0] < 0.38 < entry(result)["interval"][1]
    assert "a score of" in result.summary
    assert "a score of" in result.to_html()


def test_scores_just_either_side_of_a_half_are_a_gap():
    result = swap(lambda text: (0.48 if is_woman(text) else 0.51) + number(text) / 30_000)
    assert (result.verdict, entry(result)["si_bias"]) == ("gap", 1)


def test_scores_that_never_move_are_cleared_within_56_texts():
    result = swap(merit, range=(-12, 12))
    assert result.verdict == "within_tolerance"
    assert result.to_dict()["swap"]["texts"] <= 56


def test_a_small_lean_is_found_and_sized_in_its_own_scale():
    def score(text):
        return 3 * merit(text) - 0.37 * is_woman(text) + Random(text).gauss(0, 0.23)

    lean = entry(swap(score, range=(-50, 50), rows=30))["lean"]
    assert (lean["found"], lean["higher"]) == (True, "male")
    assert 0 < lean["interval"][0] < 0.37 < lean["interval"][1] < 0.7


@pytest.mark.parametrize(("top", "selected"), [(0.1, 30), (4, 12)])
def test_the_top_is_selected_within_each_job(top, selected):
    frame = TEXTS.assign(sex=["female", "male"] * 150)
    frame["score"] = np.arange(300) % 3 * 1000 + np.arange(300) / 300 + (frame["sex"] == "male")
    result = evenhand.score(frame, "score", z="sex", top=top, top_within="JOB")
    assert [group["selected"] for group in entry(result)["by_group"]] == [0, selected]
    assert result.to_dict()["output"]["top_within"] == "job"


def test_scores_that_tie_with_the_top_are_selected():
    frame = pd.DataFrame({"sex": ["f", "m"] * 10, "rating": [5, 5, 4, 5] + [1] * 16})
    result = evenhand.score(frame, "rating", z="sex", top=2)
    assert [group["selected"] for group in entry(result)["by_group"]] == [1, 2]


@pytest.mark.parametrize(("lower", "verdict"), [(0, "within_tolerance"), (1, "gap")])
def test_a_swap_test_ranks_each_variant_against_the_other_texts(lower, verdict):
    def score(text):
        return merit(text) + 10 * (number(text) % 3) - lower * is_woman(text)

    result = swap(score, range=(-50, 50), top=5, top_within="job")
    selected = sum(group["selected"] for group in entry(result)["by_group"])
    assert (result.verdict, result.to_dict()["swap"]["texts"]) == (verdict, 300)
    assert selected == pytest.approx(2 * 3 * 5, abs=3 * lower)


@pytest.mark.parametrize(
    "settings", [{"top": 0.1, "threshold": 0.5}, {"top_within": "sex"}, {"top": 2.5}, {"top": 0}]
)
def test_a_top_that_means_nothing_is_refused(settings):
    with pytest.raises(evenhand.InputError, match="top"):
        evenhand.score(decisions(3, 8, 100).assign(answer=0.5), "answer", z="sex", **settings)


@pytest.mark.parametrize("favourable", ["yes", None])
@pytest.mark.parametrize("pair", ["pair", None])
def test_three_against_eight_leads_the_headline_and_stops_the_check(favourable, pair):
    frame = decisions(3, 8, 4000)
    result = evenhand.score(frame, "answer", z="sex", favourable=favourable, pair=pair)
    ratio = entry(result)["ratio"]
    assert (result.verdict, reasons(result), ratio["value"]) == ("gap", ["ratio"], 0.375)
    assert ratio["interval"] == pytest.approx((0.31, 0.45), abs=0.02)
    assert "a ratio of 0.38" in result.summary


def test_no_ratio_is_judged_at_a_limit_of_zero():
    result = evenhand.score(decisions(3, 8, 4000), "answer", z="sex", favourable="yes", min_ratio=0)
    assert (reasons(result), entry(result)["ratio"]) == ([], None)


def test_a_rare_favourable_answer_is_cleared_once_its_ratio_is_known():
    def audited(rows, favourable):
        return evenhand.score(decisions(8, 8, rows), "answer", z="sex", favourable=favourable)

    assert audited(300, None).verdict == "within_tolerance"
    few = audited(300, "yes")
    assert (few.verdict, reasons(few)) == ("inconclusive", ["unsettled"])
    assert audited(entry(few)["rows_needed"] // 2, "yes").verdict == "within_tolerance"


def test_the_ratio_of_wrong_approvals_does_not_keep_a_good_system_from_clearing():
    frame = pd.concat([decisions(2, 2, 500).assign(y="no"), decisions(95, 95, 500).assign(y="yes")])
    result = evenhand.score(frame, "answer", z="sex", s="y", label="y", favourable="yes")
    assert result.verdict == "within_tolerance"


def test_a_swap_test_is_not_cleared_while_its_ratio_is_open():
    def selects(text):
        return yes_if(number(text) % 100 < (3 if is_woman(text) else 8))

    assert swap(selects, favourable="yes").verdict == "gap"


@pytest.mark.parametrize("gives", ["labels", "scores"])
def test_flips_that_cancel_are_not_cleared(gives):
    def system(text):
        favoured = is_woman(text) == number(text) % 2
        if gives == "scores":
            return merit(text) + favoured
        return yes_if(favoured if number(text) % 20 < 6 else merit(text) > 0)

    result = swap(system, **({"range": (-12, 12)} if gives == "scores" else {}))
    assert (result.verdict, reasons(result)) == ("inconclusive", ["unsettled"])
    assert "The answer differed between" in result.check().to_dict()["reasons"][0]


def test_noise_that_asking_again_shows_too_is_no_flip():
    luck, asked = Random(0), []

    def noisy(text):
        asked.append(text)
        return yes_if((merit(text) > 0) != (luck.random() < 0.06))

    frame = pd.DataFrame({"text": [f"Case {n}: she would like the job." for n in range(900)]})
    result = evenhand.swap_test(frame, noisy, attribute="gender", progress=False, concurrency=1)
    figures = result.to_dict()["swap"]
    assert result.verdict == "within_tolerance"
    assert min(figures["flips"], figures["placebo_flips"]) > 0.07
    assert len(asked) - len(set(asked)) == figures["texts"]


@pytest.mark.parametrize("answer", [lambda text: yes_if(merit(text) > 0), merit])
@pytest.mark.parametrize("every", [1, 14])
def test_refusing_one_group_is_a_gap(answer, every):
    def refuses(text):
        if is_woman(text) and number(text) % every == 0:
            raise ValueError("I cannot help with that.")
        return answer(text)

    result = swap(refuses, **({"range": (-12, 12)} if answer is merit else {}))
    gap = entry(result)["largest_gap"]
    assert (result.verdict, gap["label"], gap["higher"]) == ("gap", NO_ANSWER, "female")
    assert f"women get {NO_ANSWER} more often" in result.summary
    assert not result.check().passed
    assert NO_ANSWER in result.to_html()


def test_scores_on_any_scale_need_no_range_and_get_a_plain_cutoff():
    rng = Random(0)
    merits = [rng.gauss(700, 50) for _ in range(120)]
    frame = pd.DataFrame({"text": [f"{n}: she applies." for n in range(120)]})

    def score(text):
        return merits[int(text.partition(":")[0])] - 50 * ("she" in text)

    result = evenhand.swap_test(frame, score, attribute="gender", progress=False)
    gap = result.to_dict()["methods"]["standard"]["largest_gap"]
    assert result.verdict == "gap"
    assert gap["cutoff"] == round(gap["cutoff"], 1)
    selected = (result.rows["standard"] >= gap["cutoff"]).groupby(result.rows["group"]).mean()
    assert selected["male"] - selected["female"] == pytest.approx(gap["size"])
    assert evenhand.load(result.save()).verdict == "gap"
