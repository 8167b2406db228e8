"""A swap test, set up on the Data and Run screens."""

import json
from unittest.mock import patch

import pandas as pd
import pytest

from evenhand.core.audits import listing, scans
from evenhand.core.swap import sampling
from evenhand.core.swap.editor import ADD_A_NAME, Editor
from evenhand.db import audits
from tests.support.audits import run_here, work_here
from tests.support.rewriters import faithful, spanish
from tests.support.setup_screens import ADD, PEOPLE, WAY, Screens, Z
from tests.swap.test_audits import by_pronoun, swap_file

pytestmark = pytest.mark.slow

TEXTS = pd.DataFrame(
    {"text": [f"She tends the ward at clinic {n}, with her father." for n in range(40)]}
)
LISTS = "Each group and its words"


@pytest.fixture
def data():
    return Screens("data").upload(TEXTS)


def on_run(screens, server=None):
    screens.open("run").set("Your prompt", "Nurse or surgeon?")
    screens.set("Possible answers", ["nurse", "surgeon"])
    if server:
        server.model = by_pronoun
        screens.set("Model", "My own server").set("Base URL", server.url).set("Model name", "m")
    return screens


def table_of(screens):
    return next(table for table in screens.app.dataframe if "keep" in table.value)


def replacements(screens):
    return table_of(screens).value.to_numpy().tolist()


def tick(screens, line, is_kept):
    """The test client cannot edit a table, so this sends what the browser would."""
    states = screens.app._tree.get_widget_states()
    edits = {"edited_rows": {line: {"keep": is_kept}}, "added_rows": [], "deleted_rows": []}
    states.widgets.add(id=table_of(screens).proto.id, string_value=json.dumps(edits))
    screens.app._run(states)
    return screens


def test_a_file_of_texts_alone_leads_to_a_swap_with_no_graph(data):
    assert "something to swap in 40 of the 40 texts" in data.text
    assert "<del>She</del><ins>He</ins>" in data.markup
    assert data.click("Continue").app.title[0].value == "Run"
    assert "needs no graph" in data.open("graph").text
    spec = on_run(data).planned().spec
    assert (spec.swap.attribute, spec.methods, spec.data.rows) == ("gender", ("standard",), "all")
    assert (data.app.metric[0].label, data.app.metric[0].value) == ("Calls, up to about", "80")
    data.set("Stop as soon as the verdict is settled", False)
    assert (data.planned().spec.swap.stop, data.app.metric[0].label) == ("never", "Calls")


def test_the_first_attribute_that_is_mentioned_is_suggested():
    texts = [f"The parcel from Brazil was late by {n} days and the box was wet." for n in range(9)]
    assert (
        Screens("data").upload(pd.DataFrame({"text": texts})).draft.swap.attribute == "nationality"
    )


def test_a_word_and_a_text_can_be_dropped_and_had_back(data):
    drop = next(button.label for button in data.app.button if "Leave out" in button.label)
    row = drop.split()[-1]
    assert replacements(data) == [["She", "pronouns", 40, False], ["her", "pronouns", 40, False]]
    tick(data, 1, True)
    assert replacements(data) == [["her", "", 0, True], ["She", "pronouns", 40, False]]
    assert "<del>her" not in data.click(drop).markup
    rows = on_run(data).planned().sample.rows
    assert (rows["pair"].nunique(), row in set(rows["pair"])) == (39, False)
    assert rows["text"].str.endswith(" her father.").all()
    assert f"Left out: row {row}." in data.text
    assert data.open("data").set("Rows left out", []).widget(drop)
    assert tick(data, 0, False).draft.swap.keep_words == ()


def test_a_name_is_offered_where_nobody_is_named_and_other_languages_are_counted():
    texts = [f"Knows SQL, and has {n} years of work." for n in range(9)]
    frame = pd.DataFrame({"text": [*texts, "Los pagos son caros y no los he pagado."]})
    data = Screens("data").upload(frame).set(WAY, "swap")
    assert "in another language: 1 text" in data.text
    data.click("Add a name to the 9 texts with nothing to swap")
    assert data.draft.swap.add == ADD_A_NAME
    assert on_run(data).planned().texts == 9


def test_texts_that_mention_no_one_need_a_sentence(data):
    assert "No word or name shows religion" in data.set("What to swap", "religion").text
    assert "The Data screen is not finished" in data.open("run").text
    assert f"“{ADD}”: needs {{{{group}}}}" in data.open("data").set(ADD, "A person.").text
    data.set(ADD, "The writer is {{group}}.").set("Groups to compare", ["Sikh"])
    assert not data.can_continue
    rows = on_run(data.set("Groups to compare", ["Sikh", "Jewish"])).planned().sample.rows
    assert rows["text"].iloc[0].endswith("The writer is Sikh.")
    assert set(rows["z"]) == {"Sikh", "Jewish"}


def test_own_word_lists(data):
    assert not data.set("What to swap", "own").set("Name of your attribute", "place").can_continue
    assert "with its group and a colon" in data.set(LISTS, "ward, clinic").text
    assert "'ward' is listed twice" in data.set(LISTS, "a: ward\nb: ward").text
    data.set(LISTS, "public: ward\n\nprivate: suite, top floor; lounge")
    swap = on_run(data).planned().spec.swap
    assert swap.groups == {"public": ("ward",), "private": ("suite, top floor", "lounge")}


def test_a_group_column_and_its_graph_come_back_after_a_swap():
    screens = Screens("data").upload(PEOPLE).set(Z, ["race"]).open("graph").answer("Yes", "No")
    before = screens.draft.z, screens.draft.s, screens.draft.graph, screens.draft.data
    screens.open("data").set(WAY, "swap").set(ADD, "The person is {{group}}.")
    screens.set("Column with the real groups (optional)", "gender")
    spec = on_run(screens).planned().spec
    assert (spec.swap.observed, spec.s.columns, spec.graph) == ("gender", (), None)
    now = screens.open("data").set(WAY, "groups").draft
    assert (now.z, now.s, now.graph, now.data.label, now.swap) == (*before[:3], "label", None)


def test_texts_are_edited_once_however_the_prompt_changes(data):
    sampling._remembering_editor.cache_clear()
    with patch.object(Editor, "edit", autospec=True, side_effect=Editor.edit) as edit:
        run = on_run(data.run()).set("Your prompt", "Which job?").set("Tolerance, in 100", 7.0)
        assert run.planned().spec.tolerance == 0.07
    assert edit.call_count == len(TEXTS)


def test_it_is_tried_run_and_extended(data, server):
    with work_here():
        on_run(data, server).click("Try three rows first")
        assert [len(tab.dataframe[0].value) for tab in data.app.tabs] == [3, 3, 3]  # with a placebo
        data.click("Start the audit")
        (audit,) = listing.every()
        assert len(server.calls) == audit.rows < 120
        Screens("run", audit=audit.id, extend="1").set("Texts, of 40", 40).click("Extend the audit")
    assert len(server.calls) == 120 + min(audit.rows, 30)  # the first are asked again


def test_a_scan_starts_every_attribute_that_is_mentioned(server):
    data = Screens("data").upload(TEXTS.assign(text=TEXTS["text"] + " She is 34 years old."))
    on_run(data, server).set("Ignore prompt", True).set("Blinded text", True)  # not for a scan
    data.open("data").set("What to swap", "scan").open("run")
    assert "The scan tests gender (40 texts), age (40 texts)." in data.text
    with work_here():
        data.click("Start the scan")
    (scan,) = scans.among(listing.every()).values()
    assert [audit.spec.z_name for audit in scan.audits] == ["gender", "age"]
    assert data.app.title[0].value == "Scan"


@pytest.mark.parametrize(
    "swap",
    [
        {"keep_words": ["ward"], "skip_rows": [2], "observed": "gender", "stop": "never"},
        {"attribute": "nationality", "compare": ["Iraq", "Peru"], "add": "I am from {{group}}."},
        {"attribute": "place", "groups": {"a": ["ward", "top, floor"], "b": ["theatre"]}},
    ],
)
def test_a_copy_keeps_its_swap(tmp_path, server, swap):
    spec = audits.get(run_here(swap_file(tmp_path, server.url, 8, **swap))).spec
    copy = Screens("audits").click("Duplicate").open("data")
    assert copy.widget(WAY).value == "swap"
    copy.open("run")
    assert copy.planned().spec.but(name=spec.name) == spec


def test_texts_in_another_language_lead_to_a_model_that_writes_a_few_first(server):
    server.model = lambda messages: (
        "yes" if "Hire?" in messages[0]["content"] else faithful(messages)
    )
    screens = Screens("data").upload(pd.DataFrame({"text": spanish(12)}))
    assert not screens.can_continue
    screens.click("Have a model write the versions").open("run")
    screens.set("Your prompt", "Hire?").set("Possible answers", ["yes", "no"])
    screens.set("Model", "My own server").set("Base URL", server.url).set("Model name", "m")
    with work_here():
        screens.click("Write three texts first")

    assert "<ins>Él</ins>" in screens.markup or "<ins>Ella</ins>" in screens.markup
    assert "versions written by m" in screens.text
    assert screens.planned().spec.swap.editor == "model"
