import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.data.columns import is_numeric
from evenhand.core.data.groups import assign, needs_bins, suggest_bins
from evenhand.core.errors import InputError
from evenhand.core.records import ALL_ROWS
from evenhand.core.spec import Grouping, SSpec, ZSpec


def groups_of(columns, kind=ZSpec, **settings):
    frame = pd.DataFrame(columns).astype(str)
    groups, notes = assign(frame, kind(columns=tuple(columns), **settings))
    return groups.fillna("left out").tolist(), " ".join(notes)


def test_no_columns_is_one_stratum():
    assert assign(pd.DataFrame({"a": ["x", "y"]}), Grouping())[0].tolist() == [ALL_ROWS] * 2


def test_intersections_are_unknown_if_any_part_is():
    groups, _ = groups_of({"sex": ["f", "F ", "", "m"], "area": ["NA", "EU", "EU", "Unknown"]})
    assert groups == ["f × NA", "f × EU", "unknown", "unknown"]


def test_bins():
    ages = {"age": ["30", "31.0", "59", "60", "30,5", ""]}
    groups, notes = groups_of(ages, bins={"age": ("<=30", "31-59", ">= 60")})
    assert groups == ["30 and under", "31 to 59", "31 to 59", "60 and over", "left out", "unknown"]
    assert "Left out 1 row whose 'age' is in no bin: '30,5'" in notes


def test_open_and_negative_bins():
    groups, _ = groups_of({"x": [-6, -5, -1, 0, 0.1]}, bins={"x": ("<-5", "-5--1", "0", ">0")})
    assert groups == ["under -5", "-5 to -1", "-5 to -1", "0", "over 0"]


def test_chosen_and_merged_groups():
    columns = {"race": ["A", "b", "c", "d", "", "d"], "sex": ["f", "f", "m", "m", "m", ""]}
    groups, notes = groups_of(columns, groups={"race": {"ab": ("a", "b"), "c": ("c", "see")}})
    assert groups == ["ab × f", "ab × f", "c × m", "left out", "unknown", "left out"]
    assert "No row has 'see'" in notes
    assert "Left out 2 rows" in notes


@pytest.mark.parametrize(
    ("values", "settings", "message"),
    [
        (["1"], {"bins": {"x": ("<=30", "30-59")}}, "'<=30' and '30-59' of 'x' overlap"),
        (["1"], {"bins": {"x": ("59-31",)}}, "not a bin"),
        (["1"], {"bins": {"x": ("young",)}}, "not a bin"),
        (["1"], {"bins": {"x": ("<1,500",)}}, "semicolons between them"),
        (["1"], {"bins": {"x": ("0,1,>=2",)}}, "semicolons between them"),
        (["1"], {"bins": {"x": (";",)}}, "not a bin"),
        (["1"], {"bins": {"x": (">=60", "<=30", "31-70")}}, "'31-70' and '>=60' of 'x' overlap"),
        (["1"], {"bins": {"x": tuple(map(str, range(50_000)))}}, "limit of 500 bins"),
        (["1" * 500_000 + "x"], {"bins": {"x": ("<50",)}}, "not a number"),
        (["1", "forty"], {"bins": {"x": ("<50",)}}, "'forty' in data row 2"),
        (["1,234"], {"bins": {"x": ("<50",)}}, "not a number"),
        (["a"], {"groups": {"x": {"one": ("a",), "two": ("A",)}}}, "two groups"),
        ([f"u{n}" for n in range(50)], {}, "looks like an ID"),
        ([f"u{n}" for n in range(50)], {"kind": SSpec}, "looks like an ID"),
        (list(range(20, 80)) * 3, {}, r'bins = \{ "x" = \["<=39", "40-59", ">=60"\] \}'),
        (list(range(150)) * 3, {"kind": SSpec}, "bin it"),
        ([f"u{n}" for n in range(101)] * 3, {}, "limit of 100 groups"),
        ([f"u{n}" for n in range(501)] * 3, {"kind": SSpec}, "limit of 500 strata"),
    ],
)
def test_what_cannot_be_grouped_names_its_cause(values, settings, message):
    with pytest.raises(InputError, match=message):
        groups_of({"x": values}, **settings)


def test_numbered_strata_are_allowed_with_a_hint():
    groups, notes = groups_of({"ward": list(range(40)) * 3}, SSpec)
    assert len(set(groups)) == 40
    assert "bin it" in notes


def test_is_numeric():
    assert is_numeric(pd.Series(["1", " 2.5", "", "-3e2", "nan"]))
    assert not any(
        is_numeric(pd.Series(v)) for v in (["N/A"], ["1", "one"], ["inf"], ["1_0"], [""])
    )


@given(st.lists(st.integers(-99, 99) | st.floats(-99, 99), min_size=2, unique_by=float))
def test_suggested_bins_are_valid_and_leave_nothing_out(numbers):
    bins = suggest_bins(pd.Series(map(str, numbers)))
    groups, _ = groups_of({"x": list(map(str, numbers))}, bins={"x": bins})
    assert "left out" not in groups
    assert len(set(groups)) == len(bins) > 1


@pytest.mark.parametrize("typed", ["<=30,31-59,>=60", ">=60, <=30, 31-59,", "<=30; 31-59; >=60"])
def test_bins_typed_in_one_piece(typed):
    groups, _ = groups_of({"age": [30, 31, 60]}, bins={"age": (typed,)})
    assert groups == ["30 and under", "31 to 59", "60 and over"]


def test_a_comma_in_a_bin_can_still_be_a_decimal_point():
    groups, _ = groups_of({"dose": [1, 2, 3]}, bins={"dose": ("<1,5; 1,5-2,5", ">2,5")})
    assert groups == ["under 1,5", "1,5 to 2,5", "over 2,5"]


def test_a_question_mark_is_unknown_but_na_and_none_are_groups():
    groups, notes = groups_of({"area": ["NA", " ?", "None", "?", "EU"]})
    assert groups == ["NA", "unknown", "None", "unknown", "EU"]
    assert notes == "Counted '?' in 'area' as unknown (2 rows), so not as a group."


@pytest.mark.parametrize("member", ["?", "unknown"])
def test_question_marks_are_compared_when_given_a_name(member):
    chosen = {"job": {"cook": ("cook",), "not stated": (member,)}}
    assert groups_of({"job": ["cook", "?"]}, groups=chosen)[0] == ["cook", "not stated"]


def test_among_numbers_na_is_unknown_but_none_may_be_a_grade():
    groups, notes = groups_of({"stage": ["1", "NA", "2", "None"]})
    assert groups == ["1", "unknown", "2", "None"]
    assert "'NA'" in notes


@pytest.mark.parametrize("mark", ["N/A", "?", "None", "-"])
def test_a_quantity_with_some_missing_numbers_gets_bins(mark):
    ages = pd.Series([*map(str, range(20, 80))] * 2 + [mark] * 3, name="age")
    assert needs_bins(ages, are_strata=False)
    groups, notes = groups_of({"age": ages}, bins={"age": suggest_bins(ages)})
    counts = {"39 and under": 40, "40 to 59": 40, "60 and over": 40, "unknown": 3}
    assert pd.Series(groups).value_counts().to_dict() == counts
    assert f"Counted '{mark}' in 'age' as unknown (3 rows)" in notes


def test_a_word_that_keeps_a_quantity_from_its_bins_is_named():
    _, notes = groups_of({"age": [*range(20, 80)] * 2 + ["forty"]})
    assert "also holds 'forty'" in notes
