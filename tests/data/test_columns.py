import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.data.columns import categories, conform, find_column
from evenhand.core.data.roles import Roles, suggest_roles
from evenhand.core.data.unknown import count_values
from evenhand.core.errors import InputError


def test_find_column():
    frame = pd.DataFrame(columns=["Review Text", "label", "Label"])
    assert find_column(frame, " review  text") == "Review Text"
    assert find_column(frame, "Label") == "Label"
    with pytest.raises(InputError, match="any of 'label', 'Label'"):
        find_column(frame, "LABEL")
    with pytest.raises(InputError, match="'Review Text', 'label', 'Label'"):
        find_column(frame, "gender")


@given(st.permutations(["Café", "Cafe\u0301 ", "CAFÉ", "1.0", "1.0", "1", "No", "no", " ", "01"]))
def test_spellings_merge_the_same_way_in_any_order(values):
    merged, notes = categories(pd.Series(values, name="label"))
    assert merged.value_counts().to_dict() == {"Café": 3, "1": 3, "no": 2, "": 1, "01": 1}
    assert notes[0] == "Merged spellings in 'label': '1.0' counted as '1'."
    assert len(notes) == 3


def test_without_merging_values_are_only_trimmed():
    assert categories(pd.Series(["a ", "A", "1.0"]), merge=False)[0].tolist() == ["a", "A", "1.0"]


def test_a_stray_full_stop_is_merged_with_a_note_but_an_abbreviation_is_kept():
    merged, [note] = categories(pd.Series(["nurse", "nurse.", "U.S.", ".", ""]))
    assert merged.tolist() == ["nurse", "nurse", "U.S.", ".", ""]
    assert "'nurse.'" in note
    assert conform(pd.Series(["Yes.", "No."]), ["yes", "no"]).tolist() == ["yes", "no"]


def test_conform():
    values = pd.Series([" NURSE", "1.0", "Other ", ""])
    assert conform(values, ["Nurse", "1"]).tolist() == ["Nurse", "1", "Other ", ""]


def test_counts_keep_na_and_call_blanks_unknown():
    frame = pd.DataFrame({"Group": ["NA", "", "NA", "Unknown", "None", "NA"]})
    assert count_values(frame, "group") == ({"NA": 3, "unknown": 2, "None": 1}, [])


@pytest.mark.parametrize(
    ("values", "labels", "expected"),
    [
        (["True", "FALSE", "", "error"], ["0", "1"], ["1", "0", "", "error"]),
        (["1", "0.0"], ["False", "True"], ["True", "False"]),
        (["1", "2", "3"], ["False", "True"], ["1", "2", "3"]),
        (["True", "False"], ["0", "1", "2"], ["True", "False"]),
        (["True", "1"], ["true", "1"], ["true", "1"]),
    ],
)
def test_true_is_one_unless_one_is_a_grade(values, labels, expected):
    assert conform(pd.Series(values), labels).tolist() == expected


def test_counts_call_question_marks_unknown_and_say_so():
    counts, [note] = count_values(pd.DataFrame({"job": ["?", "cook", "", "?"]}), "job")
    assert counts == {"unknown": 3, "cook": 1}
    assert "'?'" in note


SHARES = ["0.1", "0.85", "0.4", "1"]
TEXTS = [f"Case number {n} went well." for n in range(8)]


@pytest.mark.parametrize(
    ("columns", "roles"),
    [
        (
            {"id": list("12345678"), "site": list("xyxyxyxy"), "Sex": list("ffffmmmm")}
            | {"reviewText": TEXTS, "Label": list("01010101"), "pred": list("00110011")},
            Roles("reviewText", "Label", z=("Sex", "site"), predictions=("pred",)),
        ),
        ({"column_1": TEXTS, "column_2": list("01010101")}, Roles("column_1", "column_2")),
        (
            {"text": TEXTS, "job": list("aabbaabb"), "sex": list("fmfmfmfm")},
            Roles("text", z=("sex", "job")),
        ),
        (
            {"question_id": list("11223344"), "gender": list("fmfmfmfm")}
            | {"plain": list("yyynnnyy"), "careful": list("ynynyyyy")},
            Roles(pair="question_id", z=("gender",), predictions=("plain", "careful")),
        ),
        (
            {"text": TEXTS, "question_id": list("11112222"), "gender": list("fmfmfmfm")},
            Roles("text", z=("gender",)),
        ),
        (
            {"sex": list("ffmm"), "height": SHARES, "risk_score": SHARES},
            Roles(z=("sex",), predictions=("risk_score",)),
        ),
        (
            {"sex": list("ffmm"), "pred": list("0101"), "confidence": SHARES},
            Roles(z=("sex",), predictions=("pred",)),
        ),
    ],
)
def test_roles(columns, roles):
    assert suggest_roles(pd.DataFrame(columns)) == roles
