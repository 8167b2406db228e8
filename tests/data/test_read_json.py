import json

import pandas as pd
import pytest

from evenhand.core.data.readers.read import read_table
from evenhand.core.errors import InputError

RECORDS = [{"text": "Fine.", "label": "1"}, {"text": "Poor.", "label": "0"}]
LINES = "\n\n".join(map(json.dumps, RECORDS))


def read(document, name="data.json"):
    return read_table(
        (document if isinstance(document, str) else json.dumps(document)).encode(), name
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
        (LINES + '\n{"text": "Cut', "line 4"),
        ([], "no rows"),
        ({}, "no rows"),
        ([RECORDS[0], 5], "Record 2"),
        ({"train": RECORDS, "test": RECORDS}, "'train', 'test'"),
        ('{"label": 1, "label": 0}', "'label' twice"),
        ([{"a.b": 1, "a": {"b": 2}}], "'a.b'"),
    ],
)
def test_what_cannot_be_read_names_its_cause(document, message):
    with pytest.raises(InputError, match=message):
        read(document)
