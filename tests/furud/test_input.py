import numpy as np
import pandas as pd
import pytest

from evenhand.core.errors import InputError
from evenhand.core.furud.from_table import apply_rule, from_table
from evenhand.core.furud.probabilities import from_arrays
from evenhand.core.furud.split import hold_out, split_files
from evenhand.core.records import ALL_ROWS, UNKNOWN, Table
from tests.furud.made_up import skewed
from tests.support.rules import rule_at


def table(*rows, header="label|p_yes|p_no"):
    cells = [row.split("|") for row in rows]
    return Table(pd.DataFrame(cells, columns=header.split("|"), dtype="str"))


@pytest.mark.parametrize(
    "row",
    ["yes|0.25|0.75", " YES |0,25|0,75", "Yes|25%|75,0\u00a0%", "yes| 2,5E-01 |.75"],
)
def test_cells_as_spreadsheets_save_them(row):
    data = from_table(table(row, "no|0|1"), "label")
    assert data.values.tolist() == [[0.25, 0.75], [0, 1]]
    assert (data.classes, data.labels.tolist(), data.notes) == (("yes", "no"), [0, 1], ())


def test_label_column_may_share_the_prefix():
    data = from_table(table("sci tech|.5|.5", header="p_true|P_SciTech|p_World"), "p_true")
    assert (data.classes, data.labels.tolist()) == (("SciTech", "World"), [0])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("no||1", "row 3: the probability of 'yes' is missing"),
        ("no|1|-0.1", "row 3: the probability of 'no' is negative"),
        ("no|1|−0,1", "row 3: the probability of 'no' is negative"),
        ("no|inf|1", "row 3: the probability of 'yes' is infinite"),
        ("no|high|1", "row 3: 'high' in 'p_yes' is not a number"),
        ("no|NaN|1", "row 3: 'NaN' in 'p_yes' is not a number"),
        ("no|%|1", "row 3: '%' in 'p_yes' is not a number"),
        ("no|1,234.5|1", "row 3: '1,234.5' in 'p_yes' is not a number"),
        ("no|0|0", "row 3: every probability is 0"),
        ("maybe|0|1", "row 3: the label 'maybe' has no probability column"),
    ],
)
def test_bad_rows_are_named_by_their_place_in_the_file(row, message):
    with pytest.raises(InputError, match=message):
        from_table(table("yes|1|0", "|1|0", row), "label")


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("label|p_yes", "yes|1", "two classes, and found only 'yes'"),
        ("label|yes|no", "yes|1|0", "No column starts with 'p_'"),
        ("gold|p_yes|p_no", "yes|1|0", "no column 'label'"),
        ("label|p_yes|p_Yes", "yes|1|0", "name the same class"),
        ("label|p_yes|p_no", " |1|0", "No row has a label"),
    ],
)
def test_bad_columns(header, row, message):
    with pytest.raises(InputError, match=message):
        from_table(table(row, header=header), "label")


def test_unlabelled_rows_are_left_out_and_sums_normalised():
    data = from_table(table("|n/a|", "yes|1|3", "no|.5|.5"), "label", z=["f", "", "m"])
    assert data.rows.tolist() == [1, 2]
    assert data.values.tolist() == [[0.25, 0.75], [0.5, 0.5]]
    assert (data.z.tolist(), data.s.tolist()) == ([UNKNOWN, "m"], [ALL_ROWS] * 2)
    assert data.notes == (
        "Left out 1 row with no label.",
        "Normalised 1 row whose probabilities did not sum to 1 (data row 2 summed to 4).",
    )


def test_a_rule_applies_to_unlabelled_rows_in_any_column_order():
    rule = rule_at(("yes", "no"), [10, 17])
    applied = apply_rule(rule, table("a|0.75|0.25", "b|0.1|0.9", header="id|p_NO|p_yes")).frame
    assert applied[["id", "before_furud", "furud"]].to_numpy().tolist() == [
        ["a", "no", "yes"],
        ["b", "yes", "no"],
    ]


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("id|p_yes|p_nope", "class 'no' has no probabilities"),
        ("p_x|p_yes|p_no", "Class 'x' is not among"),
        ("furud|p_yes|p_no", "column 'furud'"),
    ],
)
def test_a_rule_refuses_a_table_that_does_not_suit_it(header, message):
    with pytest.raises(InputError, match=message):
        apply_rule(rule_at(("yes", "no"), [10, 17]), table("1|1|1", header=header))


def test_default_split_is_the_first_half_of_a_pandas_shuffle():
    order = pd.DataFrame(index=range(41)).sample(frac=1, random_state=7).index.tolist()
    split = hold_out(skewed(41), seed=7)
    assert (split.fit.rows.tolist(), split.test.rows.tolist()) == (order[:20], order[20:])


@pytest.mark.parametrize(
    ("count", "sizes"), [(3, [1, 1, 1]), (10, [4, 4, 2]), (100, [89, 9, 2]), (201, [179, 19, 3])]
)
def test_chosen_fitting_rows_reach_every_class_and_leave_some_of_each(count, sizes):
    data = from_arrays("ABC", np.ones((204, 3)), ["A"] * 180 + ["B"] * 20 + ["C"] * 4)
    split = hold_out(data, fit_rows=count)
    assert split.fit.class_sizes.tolist() == sizes
    assert sorted([*split.fit.rows, *split.test.rows]) == list(range(204))


def test_a_rare_class_is_fitted_on_under_every_seed():
    data = from_arrays("ABC", np.ones((200, 3)), ["A"] * 150 + ["B"] * 46 + ["C"] * 4)
    splits = [hold_out(data, seed=seed) for seed in range(60)]
    assert all(len(split.fit) == 100 and split.fit.class_sizes.all() for split in splits)
    spread = [split for split in splits if "held no row labelled 'C'" in " ".join(split.notes)]
    assert spread
    assert all(split.test.class_sizes.all() for split in spread)


@pytest.mark.parametrize(
    ("labels", "fit_rows", "message"),
    [
        ("AAAA", None, "Every row is labelled 'A'"),
        ("AABB", None, "Class 'C' has no fitting rows. Add rows"),
        ("ABC", None, "none could be held out"),
        ("ABCABCABC", 2, "from 3 to 6 fitting rows"),
        ("ABCABCABC", 7, "from 3 to 6 fitting rows"),
        ("ABC", 3, "none could be held out"),
    ],
)
def test_splits_that_cannot_work(labels, fit_rows, message):
    with pytest.raises(InputError, match=message):
        hold_out(from_arrays("ABC", np.ones((len(labels), 3)), labels), fit_rows=fit_rows)


@pytest.mark.parametrize("fit_rows", [None, 10])
def test_each_text_is_used_once_but_blanks_are_not_copies(fit_rows):
    texts = [f"text {n}" for n in range(30)] + [f" TEXT  {n}" for n in range(30)] + [""] * 6
    split = hold_out(skewed(66, texts=texts), fit_rows=fit_rows)
    used = [*split.fit.rows, *split.test.rows]
    assert sorted(row % 30 for row in used if row < 60) == list(range(30))
    assert len(used) == 36
    assert split.notes == ("Left out 30 rows whose text repeats another row's.",)


def test_a_test_file_is_reordered_and_loses_the_fitting_texts():
    fit = skewed(3, texts=["one", "two", "three"])
    test = from_arrays("cab", [[0.5, 0.3, 0.2]] * 3, "cab", texts=["new", "ONE", "newer"])
    split = split_files(fit, test)
    assert split.test.values.tolist() == [[0.3, 0.2, 0.5]] * 2
    assert split.test.labels.tolist() == [2, 1]
    assert split.notes[0] == "Test file: Left out 1 row whose text is in the fitting file."
    assert "No held-out row is labelled 'A'" in split.notes[1]
    with pytest.raises(InputError, match="Every text in the test file"):
        split_files(fit, fit)


def test_shared_rows_without_text_are_flagged():
    assert "9 rows are also in the fitting file" in split_files(skewed(9), skewed(9)).notes[0]
    assert split_files(skewed(9), skewed(9, seed=1)).notes == ()
