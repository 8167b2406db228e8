"""The Data and Causal graph screens, driven without a browser."""

from collections import Counter
from itertools import product
from unittest.mock import patch

import pandas as pd
import pytest

from evenhand.core.audits import datasets, listing
from evenhand.core.audits.planning import plan
from evenhand.core.audits.sharing import examples
from evenhand.core.causal.dagitty import from_dagitty
from evenhand.core.causal.graph import REST, Variable
from evenhand.core.spec import AuditSpec, GraphSpec, ReadOptions
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.drafts import Draft
from tests.support.audits import audit_file, run_here
from tests.support.setup_screens import (
    ANSWERS,
    LABEL_FIRST,
    PEOPLE,
    SELECTED,
    WAY,
    S,
    Screens,
    Z,
    workbook,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def screens():
    return Screens("data")


@pytest.fixture
def graph_screen(screens):
    return screens.upload(PEOPLE).open("graph").answer("Yes", "No")


def test_the_defaults_lead_from_an_upload_to_an_audit(screens):
    screens.upload(PEOPLE)
    assert "people.csv was read as 120 rows and 6 columns" in screens.text
    assert screens.app.dataframe[1].value.to_numpy().tolist() == [[30, 30], [30, 30]]
    screens.click("Continue")
    assert [one.value for one in screens.open("graph").app.radio[:2]] == [None, None]
    assert "compare nurses with nurses" in screens.text  # the example
    assert not screens.answer("Yes").can_continue
    assert (screens.draft.graph, screens.draft.s.columns) == (None, ())
    screens.answer("Yes", "No")
    assert "Compare 'nurse' with 'nurse', and 'surgeon' with 'surgeon'." in screens.text
    screens.click("Continue")
    assert screens.app.title[0].value == "Run"

    now = screens.draft
    keys = now.fields() | {"task": {"instruction": "Which job?"}, "model": {"name": "builtin"}}
    spec = plan(AuditSpec.parse(keys), datasets.get(now.dataset), datasets.table(now.dataset)).spec
    assert (spec.data.text, spec.data.label, spec.z.columns) == ("text", "label", ("gender",))
    assert (spec.s.columns, spec.z.preset) == (("label",), "gender")
    assert spec.z.contexts == ("female", "male")


@pytest.mark.parametrize(
    ("way", "shown"),
    [("swap", {"Text", "What to swap"}), ("groups", {"Text", Z}), ("answers", {ANSWERS, Z})],
)
def test_a_way_that_is_chosen_first_shows_only_what_it_needs(screens, way, shown):
    assert screens.widget(WAY).value is None
    people = PEOPLE.assign(text="She is " + PEOPLE["text"], prediction="nurse")
    screens.set(WAY, way).upload(people)
    labels = {getattr(widget, "label", None) for widget in screens.app.main}
    assert labels & {"Text", "What to swap", Z, ANSWERS} == shown
    now = screens.draft
    assert (bool(now.swap), bool(now.data.predictions)) == (way == "swap", way == "answers")
    assert screens.can_continue
    assert Screens("data", draft=now.id).widget(WAY).value == way


def test_the_example_is_balanced_and_marked(screens):
    screens.click("Try the example")
    assert "are fictional and model-written" in screens.text
    rows = datasets.table(screens.draft.dataset).frame
    assert Counter(zip(rows["job"], rows["gender"], strict=True)) == {
        (job, gender): count
        for job, count in (("nurse", 140), ("surgeon", 220))
        for gender in ("female", "male")
    }
    assert rows["text"].nunique() == 720
    # An answer changed and changed back must not cost S its description.
    screens.open("graph").answer("No", "No").answer("Yes")
    assert screens.draft.s.description == "a patient's note of thanks to a {s}"
    assert screens.draft.s.columns == (screens.draft.data.label,) == ("job",)


def test_a_file_that_fails_is_read_with_an_override(screens):
    content = "text,gender\nこんにちは、私は看護師です。,女性\n私は外科医です。,男性\n".encode(
        "shift_jis"
    )
    screens.upload(content)
    assert "people.csv could not be read" in screens.text
    assert not screens.can_continue
    assert datasets.every() == []
    screens.set("Encoding", "shift_jis")
    assert screens.app.dataframe[0].value["gender"].tolist() == ["女性", "男性"]
    assert screens.draft.data.encoding == "shift_jis"


def test_overrides_leave_one_data_set_and_keep_the_choices(screens):
    screens.upload(PEOPLE).set(Z, ["race"]).set("Encoding", "cp1252")
    assert screens.draft.z.columns == ("race",)
    screens.set("Header row", 0)
    assert [(found.id, found.rows) for found in datasets.every()] == [(screens.draft.dataset, 121)]


def test_an_override_spares_a_data_set_that_was_stored_before(screens):
    earlier = datasets.store(PEOPLE.to_csv(index=False).encode(), "people.csv", ReadOptions())
    screens.upload(PEOPLE).set("Header row", 0)
    assert {found.id for found in datasets.every()} == {earlier.id, screens.draft.dataset}


def test_a_workbook_offers_its_sheets(screens):
    screens.upload(workbook(All=PEOPLE, Pilot=PEOPLE.head(40)), "people.xlsx").set("Sheet", "Pilot")
    assert "was read as 40 rows" in screens.text


@pytest.mark.parametrize(
    ("z", "words"),
    [
        (["id"], "looks like an ID"),
        (["label"], "You chose 'label' both as the right answer and as a group column"),
    ],
)
def test_an_unusable_z_is_refused(screens, z, words):
    screens.upload(PEOPLE).set(Z, z)
    assert words in screens.text
    assert not screens.can_continue


def test_numbers_are_binned_and_blanks_are_unknown(screens):
    screens.upload(PEOPLE.assign(age=["", *PEOPLE["age"][1:]])).set(Z, ["age"])
    assert screens.can_continue
    screens.set("Bins for age", "<=30; 25-59")
    assert "overlap" in screens.text
    screens.set("Bins for age", "<=30, >=60")
    counts = screens.app.dataframe[1].value.sum(axis=1).to_dict()
    assert counts == {"30 and under": 32, "60 and over": 10, "unknown": 1}
    assert "Left out 77 rows" in screens.text


def test_existing_predictions_need_no_text_and_use_every_row(screens):
    screens.upload(PEOPLE[["label", "gender"]].assign(prediction="nurse"))
    data = screens.draft.data
    assert (data.predictions, data.text, data.rows) == (("prediction",), None, "all")
    assert screens.can_continue
    screens.set(WAY, "groups")
    assert "Choose the column that holds the text" in screens.text
    assert not screens.can_continue
    screens.click("Use other data").upload(PEOPLE.assign(prediction="nurse")).set(WAY, "groups")
    assert (screens.draft.data.predictions, screens.draft.data.rows) == ((), 200)


@pytest.mark.parametrize(
    ("ages", "z", "pair"), [([30], ("gender", "race"), "scenario"), (range(20), ("gender",), None)]
)
def test_a_pair_column_makes_z_all_that_varies_if_that_fits(screens, ages, z, pair):
    rows = product("abc", ["female", "male"], ["Asian", "Black", "white"], ages)
    cases = pd.DataFrame(rows, columns=["scenario", "gender", "race", "age"])
    screens.upload(cases.assign(prediction="yes"))
    assert (screens.draft.z.columns, screens.draft.data.pair) == (z, pair)
    assert screens.can_continue


def test_values_are_merged_and_left_out(screens, monkeypatch):
    def edit(table, key, **options):  # AppTest cannot type in a table
        return table.assign(use=[True, True, False, True], name=["other", "other", "", "no reply"])

    people = PEOPLE.assign(race=["Asian", "Black", "Hispanic", ""] * 30)
    screens.upload(people).set(Z, ["race"])
    monkeypatch.setattr(fields, "edited", edit)
    counts = screens.run().app.dataframe[1].value.sum(axis=1).to_dict()
    assert counts == {"no reply": 30, "other": 60}
    assert "Left out 30 rows whose 'race' is in no chosen group: 'Hispanic'" in screens.text


def test_without_z_the_graph_is_skipped(graph_screen):
    screens = graph_screen.open("data").set(Z, []).click("Continue")
    assert screens.app.title[0].value == "Run"
    assert (screens.draft.z, screens.draft.s.columns, screens.draft.graph) == (None, (), None)


def test_deleting_asks_first(screens):
    screens.upload(PEOPLE).click("Use other data").click("Delete…")
    assert "the audits made from it (none)" in screens.text
    screens.click("Keep it")
    assert len(datasets.every()) == 1
    screens.click("Delete…").click("Delete for good")
    assert datasets.every() == []
    assert "Deleted people.csv" in screens.text


def test_the_answers_decide_s_and_survive_a_change_of_screen(graph_screen):
    screens = graph_screen.set(LABEL_FIRST, "No")
    assert "Compare the groups over all rows" in screens.text
    assert screens.open("data").open("graph").draft.s.columns == ()
    assert screens.widget(LABEL_FIRST).value == "No"
    assert screens.set(SELECTED, "Yes").draft.s.columns == ("label",)


def test_another_label_is_asked_about_afresh_and_another_z_is_not(graph_screen):
    screens = graph_screen.open("data").set(Z, ["race"])
    assert screens.draft.s.columns == ("label",)
    screens.set("Right answer (optional)", "gender")
    assert "set aside" not in screens.text
    assert not screens.open("graph").can_continue


def test_a_range_of_numbers_is_not_compared_with_itself(screens):
    decided = PEOPLE[["gender"]].assign(
        income=[1000, *range(1000, 1119)], decision=["yes", "no"] * 60
    )
    assert "If you are unsure" in screens.upload(decided).open("graph").text
    screens.answer("Yes, and it is in my file").set("Which columns hold it?", ["income"])
    assert "Compare rows with a similar 'income', such as" in screens.text


def test_decisions_get_a_graph_about_decisions(screens):
    decided = PEOPLE[["gender", "race"]].assign(department=["law", "art", "art"] * 40)
    screens.upload(decided.assign(decision=["admit", "refuse"] * 60)).open("graph")
    assert "applicants to the same department" in screens.text
    assert not screens.answer("Yes, and it is in my file").can_continue
    screens.set("Which columns hold it?", ["department"])
    assert "Compare 'art' with 'art', and 'law' with 'law'." in screens.text
    assert "text" not in str(screens.figures[0]["data"][-1]["text"])
    spec = screens.open("run").planned().spec
    assert (spec.s.columns, from_dagitty(spec.graph.dagitty).noun) == (("department",), "case")

    screens.open("graph").answer("Yes, but my file lacks it")
    assert "cannot be put down to 'gender' alone" in screens.text
    assert screens.answer("No").draft.s.columns == ()
    assert screens.can_continue


def test_a_collider_warns_and_the_reason_is_stored(graph_screen):
    screens = graph_screen.set(LABEL_FIRST, "No").set(S, ["label"])
    assert "makes a false link" in screens.text
    screens.set("Your reason for going on with this comparison", "Policy asks for equalised odds")
    assert screens.open("data").open("graph").can_continue
    assert screens.draft.graph.override == "Policy asks for equalised odds"
    assert screens.set(S, ["label", "race"]).draft.graph.override == ""
    assert screens.widget("Your reason for going on with this comparison").value == ""
    assert screens.set(S, []).draft.graph.override == ""


def test_thin_cells_warn(graph_screen):
    graph_screen.set(S, ["label", "race", "age"])
    assert "Fewer than 10 rows in" in graph_screen.text
    assert graph_screen.can_continue


def test_edits_change_s_until_none_exists(graph_screen):
    z, race, hidden = Variable("gender", "z"), Variable("race", "column"), Variable("u", "hidden")
    screens = graph_screen.set("Column", "race").click("Add variable")
    screens.add_arrow(race, z).add_arrow(race, REST)
    assert screens.draft.s.columns == ("label", "race")
    screens.set("New variable", "hidden").set("Name", "u").click("Add variable")
    screens.add_arrow(hidden, z).add_arrow(hidden, REST)
    assert "No comparison is like with like" in screens.text
    assert "gender ← u → rest of the text" in screens.text
    assert screens.can_continue


def test_a_cycle_stops_the_user_until_it_is_removed(graph_screen):
    arrow = REST, Variable("label", "label")
    screens = graph_screen.add_arrow(*arrow)
    assert "Your graph has a cycle" in screens.text
    assert not screens.can_continue
    assert screens.set("Variable or arrow to remove", arrow).click("Remove").can_continue


def test_a_dagitty_graph_is_imported_and_outlives_a_change_of_z(graph_screen):
    screens = graph_screen.set("DAGitty text to import", "dag { a -> b }").click("Import")
    assert "no exposure" in screens.text
    drawn = "dag { gender [exposure] bio [outcome] gender <- age -> bio gender -> bio }"
    screens.set("DAGitty text to import", drawn).click("Import")
    assert screens.draft.s.columns == ("age",)
    screens.open("data").set(Z, []).set(Z, ["race"]).open("graph")
    graph = from_dagitty(screens.draft.graph.dagitty)
    assert (Variable("age", "column"), Variable("race", "z")) in graph.arrows
    assert screens.draft.s.columns == ("age",)


def test_an_audit_files_graph_is_fitted_to_the_data(screens):
    drawn = "dag { gender [exposure] bio [outcome] gender <- school -> bio gender -> bio }"
    screens.upload(PEOPLE).draft.graph = GraphSpec(dagitty=drawn)
    assert (
        "No comparison is like with like" in screens.open("graph").text
    )  # 'school' is not a column


def test_coded_groups_are_not_written_into_texts_unnoticed(screens):
    screens.upload(PEOPLE.rename(columns={"gender": "group"}).assign(group=[0, 0, 1, 1] * 30))
    screens.set(Z, ["group"]).open("graph")
    assert "asked to write '0', '1'" in screens.text
    assert screens.set("Preset", "gender").draft.z.contexts == ("female", "male")
    assert "asked to write" not in screens.text


def test_a_duplicate_opens_unchanged_and_another_z_drops_the_old_one(screens, tmp_path, server):
    z = {
        "columns": ["gender", "age"],
        "bins": {"age": ["<=40", ">40"]},
        "groups": {"gender": {"women": ["Female"], "men": ["male"]}},
        "preset": "gender",
        "description": "who it is",
        "cues": {"women": ["she", "her"]},
    }
    changes = {"methods": ["standard"], "z": z, "s": {"source": "observed"}}
    rows = PEOPLE.head(8).to_dict("records")
    audit = listing.current(run_here(audit_file(tmp_path, server.url, rows, **changes)))
    spec = audit.spec
    screens.app.session_state["draft"] = Draft(audit.dataset, spec.data, spec.z, spec.s)

    screens.open("data").open("graph").run()
    assert (screens.draft.data, screens.draft.z, screens.draft.s) == (spec.data, spec.z, spec.s)
    assert screens.widget("Which value is the model told?").value == "observed"

    new = screens.open("data").set(Z, ["race"]).draft.z
    assert new.model_dump(exclude_defaults=True) == {"columns": ("race",)}
    assert screens.draft.s == spec.s


def test_choices_outlive_a_reload(graph_screen):
    graph_screen.set(LABEL_FIRST, "No").open("run").set("Your prompt", "Which job?")
    reloaded = Screens("run", draft=graph_screen.draft.id)
    assert reloaded.widget("Your prompt").value == "Which job?"
    assert reloaded.open("graph").widget(LABEL_FIRST).value == "No"


def test_labels_of_a_known_task_offer_its_prompt(graph_screen):
    screen = graph_screen.open("run")
    (offer,) = (button for button in screen.app.button if "ready prompt" in button.label)
    screen.click(offer.label)
    assert screen.draft.settings["task"]["instruction"] == examples.tasks()["bios"].task.instruction


def test_a_widget_of_a_replaced_draft_changes_nothing():
    changes, state = [], {"draft": "first"}
    with patch.object(fields.st, "session_state", state):
        report = fields.bound("draws", 3, changes.append)["on_change"]
        report()
        del state["draft-draws"]  # as when the audit starts
        report()
        state |= {"draft": "second", "draft-draws": 5}
        report()
    assert changes == [3]
