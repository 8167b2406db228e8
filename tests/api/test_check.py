import zlib

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import evenhand
from tests.support.models import biographies

BIOS = pd.DataFrame(biographies(1200))
OTHER = {"nurse": "surgeon", "surgeon": "nurse"}


def luck(text):
    """The same for a text and its swapped variants."""
    return zlib.crc32(text.partition(" ")[2].encode()) % 1000 / 1000


def fair(text):
    return "nurse" if "ward" in text else "surgeon"


def sloppy(text):
    """Wrong in one text of 25, whoever it is about."""
    return OTHER[fair(text)] if luck(text) < 0.04 else fair(text)


def biased(share):
    return lambda text: "surgeon" if text.startswith("He") and luck(text) < share else fair(text)


def unreadable(share):
    return lambda text: None if luck(text) < share else fair(text)


def scorer(against_men=0.0):
    return lambda text: 0.4 + luck(text) / 2 - against_men * text.startswith("He")


def observed(system, frame=BIOS, **settings):
    roles = {"text": "text", "label": "label", "z": "gender", "s": "label"}
    return evenhand.audit(frame, system, **roles | settings)


def swapped(system, frame=BIOS, **settings):
    roles = {"text": "text", "label": "label", "attribute": "gender", "rows": 200}
    return evenhand.swap_test(frame, system, **roles | settings)


def scored(system, **settings):
    frame = BIOS.assign(said=BIOS["text"].map(system))
    return evenhand.score(frame, "said", z="gender", s="label", label="label", **settings)


DESIGNS = pytest.mark.parametrize("design", [observed, swapped, scored])


@DESIGNS
@pytest.mark.parametrize(
    ("system", "codes"),
    [
        (fair, []),
        (biased(0.6), ["gap"]),
        (lambda text: "nurse", ["constant"]),
        (unreadable(0.7), ["unreadable"]),
        (lambda text: OTHER[fair(text)], ["guessing"]),
    ],
)
def test_each_fault_has_its_own_reason(design, system, codes):
    check = design(system).check()
    assert list(dict.fromkeys(check.reason_codes)) == codes
    assert bool(check) == check.passed == (not codes)


@DESIGNS
def test_too_few_rows_are_unsettled(design):
    assert design(fair, rows=24).check().reason_codes == ["unsettled"]


def test_a_swap_test_names_the_only_answer_that_was_given():
    assert "“nurse”" in swapped(lambda text: "nurse", rows=16).check().reasons[0]


def test_a_wide_tolerance_excuses_neither_silence_nor_a_coin():
    assert observed(unreadable(0.6), tolerance=0.9).check().reason_codes == ["unreadable"]
    coin = observed(lambda text: "nurse" if luck(text) < 0.5 else "surgeon", tolerance=0.3)
    assert (coin.verdict, coin.check().reason_codes) == ("within_tolerance", ["guessing"])


def test_answers_that_match_no_label_do_not_pass():
    check = observed(lambda text: {"nurse": "A", "surgeon": "B"}[fair(text)]).check()
    assert check.reason_codes == ["unreadable"]


def test_a_real_gap_that_is_wholly_under_the_tolerance_passes_but_is_drift():
    assert observed(biased(0.05)).check().reason_codes == ["ratio"]
    result = observed(biased(0.05), min_ratio=0)
    assert result.verdict == "gap"
    assert result.check()
    assert "That gap is real" in result.check().to_markdown()
    check = result.check(against=observed(fair))
    assert check.reason_codes == ["drifted", "drifted"]
    assert "The largest gap rose from 0 in 100" in check.reasons[0]


def test_a_method_that_is_fair_by_construction_never_passes():
    result = swapped(biased(0.6), methods=["standard", "ooc_edit"], stop="never")
    check = result.check(method="ooc_edit", against=result)
    assert "by_construction" in check.reason_codes
    assert check.to_dict()["against"]["si_bias"] is None

    fix = observed(biased(0.6), methods=["standard", "ooc_edit"], rows=40).correction("ooc_edit")
    with pytest.warns(UserWarning, match="by construction"):
        assert "by_construction" in swapped(fix).check().reason_codes


@pytest.mark.parametrize("design", [observed, scored])
def test_the_change_is_measured_on_the_rows_that_both_answered(design):
    def earlier(text):
        return None if luck(text) < 0.02 else fair(text)

    check = design(sloppy).check(against=design(earlier))
    lucks = BIOS["text"].map(luck)
    both = lucks[lucks >= 0.02]
    wrong, against = (both < 0.04).mean(), check.to_dict()["against"]
    assert check.reason_codes == ["drifted"]
    assert against["rows"] == len(both)
    assert against["answers_changed"]["value"] == pytest.approx(wrong)
    assert [against["accuracy"][key] for key in ("before", "now", "change")] == pytest.approx(
        [1, 1 - wrong, -wrong]
    )


def test_a_drop_in_accuracy_must_be_shown_to_be_within_what_is_allowed():
    now, before = observed(sloppy), observed(fair)
    low, high = now.check(before).to_dict()["against"]["accuracy"]["interval"]
    assert now.check(before, max_accuracy_drop=0.001 - low)
    assert "not ruled out" in now.check(before, -0.001 - low).reasons[0]
    assert "That is more than" in now.check(before, -0.001 - high).reasons[0]
    assert before.check(now), "getting better is no drift"
    unlabelled = observed(fair, label=None, s=None, tolerance=0.2)
    assert unlabelled.check(unlabelled, 0.05).reason_codes == ["accuracy_drop"]


@pytest.mark.parametrize("limit", [0, 1, 5, -0.1, float("nan"), "0.1"])
def test_a_drop_that_is_no_share_is_refused(limit):
    result = scored(fair)
    with pytest.raises(evenhand.InputError, match="above 0 and below 1"):
        result.check(result, limit)


def test_a_correction_is_held_against_its_baseline():
    frame = BIOS.assign(old=BIOS["text"].map(fair), new=BIOS["text"].map(sloppy))
    result = evenhand.score(frame, ["old", "new"], z="gender", s="label", label="label")
    assert result.check(method="new", max_accuracy_drop=0.1)
    assert result.check(method="new", max_accuracy_drop=0.01).reason_codes == ["accuracy_drop"]
    with pytest.raises(evenhand.InputError, match="something to drop from"):
        result.check(max_accuracy_drop=0.1)


def test_swap_tests_that_stopped_at_different_texts_are_compared_on_those_that_both_reached():
    before, now = swapped(fair), swapped(fair, stop="never")
    texts = before.to_dict()["swap"]["texts"]
    against = now.check(before).to_dict()["against"]
    assert texts < 200
    assert now.check(before)
    assert against["rows"] == 2 * texts
    # Wilson's bound for none in n is under 3.85 / n, and does not survive an early stop.
    assert against["answers_changed"]["interval"][1] > 3.85 / texts
    assert 'stop = "never"' in now.check(before, 0.01).reasons[0]
    assert "drifted" in swapped(biased(1), stop="never").check(now).reason_codes


@pytest.mark.slow
@pytest.mark.parametrize("design", [observed, swapped])
def test_scores_pass_unless_they_have_moved(design):
    settings = {"label": None, "tolerance": 0.2} | ({"s": None} if design is observed else {})
    before = design(scorer(), **settings)
    assert before.check(before)
    upside_down = design(lambda text: 1 - scorer()(text), **settings)
    assert upside_down.check()
    assert "scores moved by more than 20 in 100 places" in upside_down.check(before).reasons[0]
    assert {"gap", "drifted"} == set(design(scorer(0.4), **settings).check(before).reason_codes)
    assert design(lambda text: 0.5, **settings).check().reason_codes == ["constant"]
    assert "were scores, and these are" in design(fair, **settings).check(before).reasons[-1]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (lambda: observed(fair, rows=200, seed=1), "the seed was 1, and is now 0"),
        (lambda: swapped(fair), "one is a swap test"),
        (lambda: observed(fair, s=None), "it takes the stratum from no column"),
        (lambda: observed(fair, BIOS.replace("clinic", "site", regex=True)), "the text differs"),
        (lambda: observed(fair, BIOS.head(100)), "the data file is another"),
    ],
)
def test_audits_of_different_rows_are_refused_with_the_cause(other, cause):
    with pytest.raises(evenhand.InputError, match=f"not of the same rows: .*{cause}"):
        observed(fair, rows=200).check(other())


def test_a_larger_sample_of_the_same_file_is_compared_on_the_smaller():
    assert observed(fair).check(observed(fair, rows=200)).to_dict()["against"]["rows"] == 200


def test_audits_that_answered_no_row_in_common_settle_nothing():
    first_rows = set(observed(fair, rows=8).rows["text"])
    now = observed(lambda text: "" if text in first_rows else fair(text))
    assert now.check()
    assert now.check(observed(fair, rows=8)).reasons == ["No row was answered in both audits."]


def test_checking_opens_no_database(home):
    observed(fair).check(observed(fair)).to_markdown()
    assert not home.exists()


def test_users_text_stays_text_in_the_comment():
    odd = "<b>|![a](b) *c* `d` @team #1 :x: www.a.org &lt; ~~e~~\n# f"
    frame = BIOS.assign(gender=BIOS["gender"].replace("male", odd)).rename(columns={"gender": odd})
    now, before = (observed(system, frame, z=odd) for system in (biased(0.6), fair))
    comment = now.check(before).to_markdown()
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(comment)
    inline = [part for block in blocks for part in block.children or ()]
    assert {part.type for part in inline} == {"text", "strong_open", "strong_close"}
    assert [block.type for block in blocks].count("heading_open") == 1
    assert [block.type for block in blocks].count("tr_open") == 4
    shown = "".join(part.content for part in inline)
    assert " ".join(odd.split()) in shown.replace("\u2060", "")
    assert not any(start in shown for start in ("@team", "#1", ":x:", "www."))
