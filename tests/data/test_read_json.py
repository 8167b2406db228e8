import json

import pandas as pd
import pytest

from evenhand.core.data.readers.read import overridable, read_table
from evenhand.core.data.roles import suggest_roles
from evenhand.core.errors import InputError
from evenhand.core.spec import ReadOptions

RECORDS = [{"text": "Fine.", "label": "1"}, {"text": "Poor.", "label": "0"}]
LINES = "\n\n".join(map(json.dumps, RECORDS))


def read(document, name="data.json", **options):
    return read_table(
        (document if isinstance(document, str) else json.dumps(document)).encode(),
        name,
        ReadOptions(**options),
    )


@pytest.mark.parametrize("name", ["data.json", "DATA.JSONL"])
@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        LINES,
        "\ufeff" + LINES,
        {"version": 2, "result": {"rows": RECORDS}},
        {"rows": RECORDS},
        {"text": ["Fine.", "Poor."], "label": [1, 0]},
        pd.DataFrame(RECORDS).to_json(),
        pd.DataFrame(RECORDS).to_json(orient="split"),
    ],
)
def test_every_layout_gives_the_same_rows(document, name):
    assert read(document, name).frame.to_dict("records") == RECORDS


def test_values_keep_their_spelling_and_keys_may_be_uneven():
    table = read(
        '{"id": "007", "n": 1, "meta": {"group": "a"}, "tags": ["x", "y"]}\n'
        '{"n": null, "p": 1.50, "meta": null, "ok": true, "id": NaN}'
    )
    assert table.frame.to_dict("list") == {
        "id": ["007", ""],
        "n": ["1", ""],
        "meta.group": ["a", ""],
        "tags": ["x, y", ""],
        "p": ["", "1.50"],
        "ok": ["", "true"],
    }


def test_half_characters_and_nuls_do_not_get_out():
    table = read([{"te\0xt\ud83d": "cut \ud83d\0 short"}])
    assert table.frame.to_dict("list") == {"text\ufffd": ["cut \ufffd short"]}
    assert "1 cell" in table.notes[0]


def test_label_studio():
    def answer(choice, **more):
        return {"result": [{"from_name": "mood", "value": {"choices": [choice]}}], **more}

    annotations = [
        [answer("up"), answer("up")],
        [],
        [answer("up"), answer("down")],
        [answer("up", was_cancelled=True), answer("down")],
    ]
    table = read([{"data": {"text": "Hm."}, "annotations": given} for given in annotations])
    assert table.frame.to_dict("list") == {"text": ["Hm."] * 4, "mood": ["up", "", "", "down"]}
    assert "disagree (row 3)" in table.notes[1]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (LINES + '\n{"text": "Cut', "line 4, column 10.*Cut"),
        ('{"a": "x"}\n{"a": "Cut\n{"a": "z"}', "record that starts on line 2"),
        ('{"a": 1}\n{"a": True}', "line 2, column 7.* near .*True"),
        ('[\n{"a": 1},\n{a: 2}\n]', "line 3, column 2, near"),
        ([], "no rows"),
        ({}, "no rows"),
        ([RECORDS[0], 5], "Record 2"),
        ({"k" * 2_000: {"a": 1}}, "limit of 1,000 characters"),
        ('{"label": 1, "label": 0}', "'label' twice"),
        ([{"a.b": 1, "a": {"b": 2}}], "'a.b'"),
    ],
)
def test_what_cannot_be_read_names_its_cause(document, message):
    with pytest.raises(InputError, match=message):
        read(document)


def test_of_several_lists_the_longest_is_read_and_another_can_be_chosen():
    document = {"cases": [{"n": 1}, {"n": 2}], "run": {"models": [{"id": "m"}], "rows": RECORDS}}
    table = read(document)
    assert table.frame.to_dict("records") == RECORDS
    assert (table.assumed.sheet, table.sheets) == ("run.rows", ("run.rows", "cases", "run.models"))
    assert "under 'run.rows', and not those under 'cases', 'run.models'" in table.notes[0]
    assert "sheet" in overridable("data.json")
    assert read(document, sheet="cases").frame.to_dict("list") == {"n": ["1", "2"]}
    with pytest.raises(InputError, match=r"no list 'rows'.*'run.rows'"):
        read(document, sheet="rows")


def test_what_a_data_set_id_is_made_from_is_unchanged_for_one_list_with_lists_inside():
    table = read({"rows": [{"text": "Pick.", "choices": [{"text": "A"}, {"text": "B"}]}]})
    assert (table.assumed, table.frame.shape) == (ReadOptions(encoding="utf-8"), (1, 2))


@pytest.mark.parametrize(
    "reply",
    [
        lambda text: {"choices": [{"message": {"content": text}}, {"message": {"content": "x"}}]},
        lambda text: {"choices": [{"text": text, "finish_reason": "stop"}]},
        lambda text: {
            "output": [{"type": "reasoning"}, {"type": "message", "content": [{"text": text}]}]
        },
        lambda text: {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
        },
        lambda text: {
            "candidates": [
                {"content": {"parts": [{"text": "Hm.", "thought": True}, {"text": text}]}}
            ]
        },
    ],
)
def test_the_replies_in_a_batch_output_are_a_column_and_the_suggested_prediction(reply):
    records = [{"age": "old", "result": reply(text) | {"model": "m"}} for text in ("up", "down")]
    frame = read("\n".join(map(json.dumps, [*records, {"age": "young", "result": None}]))).frame
    roles = suggest_roles(frame)
    assert [frame[column].tolist() for column in roles.predictions] == [["up", "down", ""]]
    assert (roles.text, roles.z) == (None, ("age",))
