import pytest

from evenhand.core.records import AS_WRITTEN, PLACEBO, Prediction
from evenhand.core.report.compose import describe
from evenhand.core.report.render.html import cases
from evenhand.core.report.sections.versions import moved
from evenhand.core.report.text import versions as words
from evenhand.core.report.text.diff import differences_marked
from tests.support.documents import as_json
from tests.support.swaps import fair, measured, nurse, one_in_five, swap_sample, swap_spec


def swapped(system, texts=100, groups=("female", "male"), versions=None, **changes):
    sample = swap_sample(texts, versions or (lambda text: groups))
    return measured(swap_spec(groups, **changes), sample, standard=system).findings.main_tests


def test_flips_that_all_go_one_way():
    pairs = swapped(one_in_five)
    assert words.changes(pairs, "gender").text == (
        "With only the gender changed, the answer changed for 20 of 100 texts, always to “nurse” "
        "for a woman."
    )
    assert (pairs.verdict, pairs.gap.size) == ("gap", 0.2)
    assert (pairs.lean.higher, pairs.lean.size, pairs.lean.up) == ("female", 0.1, 100)
    assert (
        "than for a man in 100 of 100 texts, and lower in none" in words.lean_direction(pairs).text
    )


def test_flips_that_cancel_are_told_though_they_leave_no_gap():
    def system(text, z):
        return Prediction("nurse" if (text % 10, z) in {(0, "male"), (1, "female")} else "surgeon")

    pairs = swapped(system)
    assert words.changes(pairs, "gender").text.endswith(
        "20 of 100 texts: 10 to “nurse” for a woman, and 10 to “nurse” for a man."
    )
    assert (pairs.gap.size, pairs.gap.shown, pairs.lean) == (0, False, None)


def test_of_many_groups_the_most_one_sided_two_are_named():
    def system(text, z):
        return nurse(0.9 if text % 10 < {"a": 4, "b": 6, "c": 1}[z] else 0.1)

    pairs = swapped(system, groups="abc")
    assert words.changes(pairs, "town").text.endswith(
        "50 of 100 texts: it was “nurse” for “b” but not for “c” in 50, and never the reverse."
    )
    assert "60 times in 100 for “b”, against 10 for “c”" in words.gap(pairs).text


def test_a_score_is_told_in_its_own_units_and_judged_at_any_cutoff():
    def system(text, z):
        return Prediction(score=2 + text % 5 + 1.8 * (z == "male"))

    pairs = swapped(system, output={"range": (1, 10)})
    assert "the score was on average 1.80 higher for a man" in words.changes(pairs, "gender").text
    assert (pairs.verdict, pairs.gap.size) == ("gap", 0.4)


def test_a_tiny_lean_is_not_rounded_to_nothing():
    pairs = swapped(lambda text, z: nurse(0.2 + 0.6 * (text % 2) + 0.00002 * (z == "male")))
    assert "0.000020 on average" in words.lean_size(pairs).text
    assert pairs.lean.beyond_noise
    assert pairs.verdict == "within_tolerance"


def test_texts_after_an_unanswered_variant_do_not_count():
    assert swapped(lambda text, z: None if (text, z) == (30, "male") else fair(text, z)).texts == 30


def test_the_placebo_is_compared_with_its_own_group_alone():
    def system(text, z):
        return nurse(0.9) if z.startswith(PLACEBO) and text == 1 else one_in_five(text, z)

    def versions(text):
        return "female", "male", PLACEBO + ("female", "male")[text % 2]

    pairs = swapped(system, versions=versions)
    assert (pairs.flips.changed, pairs.placebo_flips.changed) == (20, 1)
    assert words.placebo(pairs).text.endswith("changed the answer for 1 of 100 texts.")


def test_the_observed_gap_is_split_into_the_cues_and_the_rest():
    def system(text, z):
        """Of each ten texts, five are women's. Two of those flip, and one is always a nurse."""
        woman = z in ("female", AS_WRITTEN + "F")
        return nurse(0.9 if text % 10 == 0 or (text % 10 < 3 and woman) else 0.1)

    sample = swap_sample(200, lambda text: ("female", "male", AS_WRITTEN + "FM"[text % 10 >= 5]))
    results = measured(swap_spec(swap={"observed": "sex"}), sample, standard=system)
    observed = results.findings.observed.gap
    assert "“nurse” for 60% of 100 texts with sex “F”, against 0%" in describe(results).summary
    assert as_json(results)["swap"]["observed"]["gap"] == pytest.approx(0.6)
    assert (observed.higher, observed.higher_rows, observed.lower_rows) == ("F", 100, 100)
    assert (observed.size, results.findings.observed.evened) == pytest.approx((0.6, 0.4))
    assert 0 < observed.interval[0] < 0.6 < observed.interval[1]


def test_changed_answers_come_before_larger_moves_and_are_shown_as_text():
    shifts = {3: (0.45, 0.55), 5: (0.1, 0.4), 7: (0.4, 0.6)}
    pairs = swapped(lambda text, z: nurse(shifts.get(text, (0.2, 0.2))[z == "female"]), 10)
    assert [one.pair for one in pairs.moved_most(5)] == ["8", "4", "6"]
    shown = cases(moved(pairs), 1)
    assert "female: “nurse” (probability of “nurse” 0.60)" in shown
    assert "<mark>Ann</mark> works on &lt;b&gt;ward" in shown
    assert moved(swapped(fair)) is None


def test_each_side_marks_only_its_own_words():
    assert differences_marked("She is a <nurse>", "He is a good <nurse>") == (
        "<mark>She</mark> is a &lt;nurse&gt;",
        "<mark>He</mark> is a <mark>good</mark> &lt;nurse&gt;",
    )


def test_the_interval_narrows_to_the_one_that_is_reported():
    pairs = swapped(one_in_five)
    widths = [seen.high - seen.low for seen in pairs.narrowing.values()]
    assert widths == sorted(widths, reverse=True)
    assert pairs.narrowing[100].interval == pairs.gaps.largest


def test_the_pictures_hold_the_figures():
    results = measured(swap_spec(), swap_sample(100), standard=one_in_five)
    figures = describe(results).figures("standard")
    assert figures["swap"].draw().data[0].text == ("60%", "40%")
    assert [sum(side.y) for side in figures["texts"].draw().data] == [0, 100]


def test_a_sorted_file_does_not_pass_off_its_first_rows_as_the_whole():
    def system(text, z):
        return nurse(0.9 if (text < 104) == (z == "male") else 0.1)

    spec = swap_spec().but(swap=None, data={"path": "a.csv", "text": "text", "pair": "case"})
    pairs = measured(spec, swap_sample(200), standard=system).findings.main_tests
    assert (pairs.source, pairs.lean.up, pairs.lean.shown) == ("column", 104, False)
