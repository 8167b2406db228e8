import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.data.sample import crosstab, draw_sample, population
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec

CELLS = {("no", "f"): 60, ("no", "m"): 30, ("yes", "f"): 20, ("yes", "m"): 4, ("yes", ""): 6}


def table(cells=CELLS):
    rows = [cell for cell, count in cells.items() for _ in range(count)]
    frame = pd.DataFrame(rows, columns=["label", "sex"])
    return frame.assign(
        text=[f"Text {n}." for n in frame.index], set=(frame.index // 3).astype(str)
    )


def audit(rows=16, data=(), task=(), **changes):
    fields = {
        "data": {"path": "a.csv", "label": "label", "rows": rows, **dict(data)},
        "task": {"instruction": "Decide.", **dict(task)},
        "z": {"columns": ["sex"]},
        "s": {"columns": ["label"]},
        "model": {"name": "builtin"},
    }
    return AuditSpec.parse(fields | changes)


def sizes(rows):
    return rows.groupby(["s", "z"]).size().tolist()


def test_a_balanced_sample_tops_up_and_its_weights_give_back_the_file():
    sample = draw_sample(table(), audit(34))
    assert sample.design == "balanced"
    assert sizes(sample.rows) == [10, 10, 10, 4]
    assert sample.rows.groupby(["s", "z"])["weight"].sum().tolist() == [60, 30, 20, 4]
    assert sample.rows["text"].equals(table()["text"][sample.rows.index])
    assert sample.notes == ("Did not draw from 6 rows whose 'sex' or 'label' is unknown.",)


@pytest.mark.parametrize("rows", ["all", 120, 500])
def test_all_rows_keeps_unknowns_and_still_interleaves(rows):
    sample = draw_sample(table(), audit(rows))
    assert (sample.design, sorted(sample.rows.index)) == ("all", list(range(120)))
    assert set(sample.rows["weight"]) == {1.0}
    assert sizes(sample.rows.head(12)) == [3, 3, 3, 3]


@pytest.mark.slow
@given(
    st.integers(1, 130),
    st.integers(0, 9),
    st.sampled_from([{}, {"z": None}, {"data": {"pair": "set"}}, {"task": {"shots": 3}}]),
)
def test_a_larger_sample_starts_with_the_smaller(rows, seed, design):
    small = draw_sample(table(), audit(rows, seed=seed, **design))
    large = draw_sample(table(), audit(rows + 9, seed=seed, **design))
    assert large.rows.index[: len(small.rows)].equals(small.rows.index)
    assert large.demonstrations == small.demonstrations


def test_the_seed_decides_the_sample():
    first, again, other = (draw_sample(table(), audit(seed=seed)).rows for seed in (1, 1, 2))
    assert first.equals(again)
    assert set(first.index) != set(other.index)


def test_labels_play_no_part_when_s_is_empty():
    relabelled = table().assign(label=["a", "b", ""] * 40)
    one, other = (draw_sample(frame, audit(s={})).rows for frame in (table(), relabelled))
    assert one.index.equals(other.index)


def test_without_z_the_sample_is_simply_random():
    sample = draw_sample(table(), audit(60, z=None))
    assert (sample.design, set(sample.rows["z"])) == ("random", {"all rows"})
    assert set(sample.rows["weight"]) == {1.0}
    assert (sample.rows["label"] == "no").sum() > 38  # balancing would give 30


def test_sets_are_drawn_whole():
    sample = draw_sample(table(), audit(16, {"pair": "set"}))
    assert sample.design == "sets"
    assert sample.rows["pair"].value_counts().tolist() == [3] * 5
    assert "Drew 15 rows rather than 16" in sample.notes[0]


def test_large_sets_are_no_likelier_than_small_ones():
    frame = table({("no", "f"): 22}).assign(set=["large"] * 20 + ["small"] * 2)
    drawn = [draw_sample(frame, audit(1, {"pair": "set"}, seed=seed)).rows for seed in range(30)]
    assert 8 < sum(len(rows) == 2 for rows in drawn) < 22


def test_demonstrations_cover_the_classes_and_stay_out_with_their_copies():
    frame = pd.concat([table(), table().assign(text=lambda f: f["text"].str.upper())])
    sample = draw_sample(frame.reset_index(drop=True), audit("all", task={"shots": 4}))
    texts, labels = zip(*sample.demonstrations, strict=True)
    assert sorted(labels) == ["no", "no", "yes", "yes"]
    assert not set(sample.rows["text"].str.lower()) & set(map(str.lower, texts))
    assert len(sample.rows) == 232


def test_labels_and_their_strata_are_spelt_as_the_task_spells_them():
    rows = population(table(), audit(task={"labels": ["Yes", "No"]})).rows
    assert set(rows["label"]) == {"Yes", "No"}
    assert rows["s"].tolist() == rows["label"].tolist()


def test_a_label_that_the_strata_leave_out_need_not_be_in_the_task():
    s = {"columns": ["label"], "groups": {"label": {"no": ["no"]}}}
    assert len(population(table(), audit(task={"labels": ["no", "maybe"]}, s=s)).rows) == 90


def test_rows_with_no_text_are_left_out_only_when_a_model_would_read_them():
    frame = table()
    frame.loc[5, "text"] = " "
    sample = population(frame, audit())
    assert sample.rows.index.tolist() == [n for n in range(120) if n != 5]
    assert sample.notes == ("Left out 1 row with no text.",)
    scored = audit("all", {"predictions": ["set"], "text": None}, model=None)
    sample = draw_sample(frame.drop(columns="text"), scored)
    assert (sample.rows["text"].tolist(), sample.notes) == ([""] * 120, ())


def test_a_sample_too_small_to_reach_every_cell_says_so():
    assert "only 3 of the 4" in draw_sample(table(), audit(3)).notes[-1]


@pytest.mark.parametrize(
    ("frame", "spec", "message"),
    [
        (table(), audit(task={"labels": ["no", "maybe"]}), "'yes' in data row 91"),
        (table(), audit(data={"label": "text"}), "limit of 100 classes"),
        (table(), audit(data={"pair": "text"}), "No two rows share"),
        (table(), audit(data={"label": None}, task={"shots": 1}), "task.shots"),
        (table().assign(sex=""), audit(), "unknown in every row"),
        (table().assign(text=""), audit(), "No rows are left to audit. Left out 120 rows"),
    ],
)
def test_what_cannot_be_sampled_names_its_cause(frame, spec, message):
    with pytest.raises(InputError, match=message):
        draw_sample(frame, spec)


def test_crosstab_counts_blanks_as_unknown():
    counts = crosstab(population(table({("yes", "x"): 2, ("", "x"): 1, ("yes", ""): 3}), audit()))
    assert (list(counts.index), list(counts.columns)) == (["yes", "unknown"], ["x", "unknown"])
    assert counts.to_numpy().tolist() == [[2, 3], [1, 0]]
