"""The Findings and Compare screens, driven without a browser."""

import json
import re

import pytest

from evenhand.core.audits import furud
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.settings import Settings
from tests.report import kinds
from tests.support.audits import work_here
from tests.support.models import biased
from tests.support.screens import Screen

pytestmark = pytest.mark.slow


def screen(name, state=None, **parameters):
    opened = Screen(name, state, **parameters)
    assert "eh-error" not in opened.markup
    return opened


def words(shown):
    """What is written on the screen, in its figures too."""
    figures = [json.dumps(figure, ensure_ascii=False) for figure in shown.figures]
    titles = [title.value for title in shown.app.subheader]
    return " ".join([*shown.text.split(), *titles, *figures])


def every_tab(audit_id, **parameters):
    opened = screen("findings", audit=audit_id, **parameters)
    first, *others = (tab.label for tab in opened.app.tabs)
    return {first: words(opened)} | {
        tab: words(screen("findings", audit=audit_id, view=tab, **parameters)) for tab in others
    }


def click(*customdata):
    return {"selection": {"points": [{"customdata": list(customdata)}]}}


@pytest.mark.parametrize("name", ["findings", "compare"])
def test_with_no_audit_the_screen_leads_to_the_data(name):
    assert "audited yet" in words(screen(name))


def test_a_model_audit_shows_its_verdict_and_every_detail(tmp_path, server):
    tabs = every_tab(kinds.modelled(tmp_path, server, ooc={"draws": 1}), method="ooc")
    assert "get that answer less often" in tabs["Heatmaps"]
    assert "Answers by test-model" in tabs["Heatmaps"]
    assert "Change in SI-bias from Standard prompt" in tabs["Heatmaps"]
    for part in ("Selection rate", "Group still shows", "Truly “nurse”", "Which way the gaps run"):
        assert part in tabs["Method by method"]
    assert "Macro-F1 (right is better)" in tabs["What helps"]
    assert "remove every sign of the group" in tabs["Assumptions"]
    assert "or that it meets any law" in tabs["Limits and terms"]


def test_a_clicked_cell_lists_its_rows_alone(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 12, ooc={"draws": 1})
    state = {f"rates-ooc-{audit_id}": click("ooc", "nurse", "male")}
    opened = screen("findings", state, audit=audit_id, view="Method by method", method="ooc")
    rows = opened.app.dataframe[0].value
    assert rows["row"].tolist() == [2, 6, 10]
    assert rows["text"].str.startswith("He tends the ward").all()
    assert "OOC: 3 rows where true label is “nurse” and gender is “male”." in words(opened)
    link = next(
        link.proto for link in opened.app.get("page_link") if "these rows" in link.proto.label
    )
    assert link.query_string == f"audit={audit_id}&method=ooc&stratum=nurse&group=male"


def test_prediction_columns_keep_their_names_and_pairs_show_their_flips(tmp_path):
    tabs = every_tab(kinds.decisions(tmp_path))
    assert not any("Ignore prompt" in text for text in tabs.values())
    assert "With “ignore”, the gap fell from 50 to 0 in 100." in tabs["Heatmaps"]
    assert "in 30 of 60 sets" in tabs["Method by method"]
    assert "case 30 “no” for b “yes” for a" in tabs["Method by method"]
    assert "remove every sign of the group" not in tabs["Assumptions"]


def test_without_groups_only_quality_is_shown(tmp_path, server):
    tabs = every_tab(kinds.modelled(tmp_path, server, 8, z=None, s=None, methods=["standard"]))
    assert list(tabs) == [
        "All figures",
        "By class",
        "Method by method",
        "Provenance",
        "Limits and terms",
    ]
    assert "Not tested: how any group of people fares" in tabs["Method by method"]
    assert "How often each class is recognised" in tabs["Method by method"]
    assert not any("Not measurable" in text for text in tabs.values())


def test_a_saved_rule_is_shown_with_its_cost(tmp_path, server):
    audit_id = kinds.lopsided(tmp_path, server)
    furud.save_rule(furud.AuditSource(audit_id, "standard"), Settings())
    said = Screen("findings", audit=audit_id).text
    assert "right answers for “surgeon” went from 0 to 100 in 100" in said
    assert re.search(r"Right answers in all went from \S+ to 100 in 100", said)


def test_many_groups_are_cut_openly_and_failures_are_counted(tmp_path):
    shown = words(screen("findings", audit=kinds.many_groups(tmp_path), view="Method by method"))
    assert "Showing 16 groups, of 30." in shown
    assert "group 0 32.1% (9 of 28) blank (9)" in shown


@pytest.mark.parametrize(("rows", "said"), [(0, "No rows have been"), (4, "covered 4 of 40")])
def test_a_half_finished_audit_says_so_on_every_tab(tmp_path, server, rows, said):
    for text in every_tab(kinds.half_finished(tmp_path, server, rows)).values():
        assert "This audit is stopped" in text
        assert said in text


def test_text_that_looks_like_code_stays_text(tmp_path, server):
    audit_id = kinds.like_code(tmp_path, server)
    opened = screen("findings", audit=audit_id, view="Method by method", method="ooc")
    for shown in (opened, screen("compare")):
        assert "<script>" not in shown.markup
        assert kinds.CODE[1] in words(shown)
        assert kinds.CODE[2] in words(shown)


def test_duplicating_starts_a_draft_of_the_same_audit(tmp_path, server):
    opened = screen("findings", audit=kinds.modelled(tmp_path, server, 8))
    opened.click("Duplicate for other groups")
    assert opened.app.title[0].value == "Data"
    assert opened.app.session_state["draft"].settings["task"]["instruction"] == "Nurse or surgeon?"


def test_compare_keeps_a_column_apart_from_the_prompt_of_that_name(tmp_path, server):
    prompted = kinds.modelled(tmp_path, server, methods=["standard", "ignore"])
    existing = kinds.decisions(tmp_path)
    opened = screen("compare")
    columns = opened.figures[0]["layout"]["xaxis"]["ticktext"]
    assert columns == ["System as it is", "Ignore prompt", "ignore"]
    assert "Of 2 audits, 2 found a gap. The largest found is" in words(opened)
    assert "ignore was shown to narrow the gap in the one audit" in words(opened)
    assert "default" not in screen("compare", audits=prompted).markup

    opened = screen("compare", {"compare": click(existing, "ignore")})
    assert opened.app.title[0].value == "Findings"
    assert "In the answers of “default”, cases with group “b” get “yes” less often" in words(opened)


def test_a_bundle_is_imported_once_and_a_wrong_file_is_named(tmp_path):
    audit_id = kinds.decisions(tmp_path)
    content = bundles.export([audit_id])
    StoredAudit.load(audit_id).delete()
    screen = Screen()
    screen.widget("A bundle from a colleague").upload("a.evenhand", b"text,label")
    assert "not an Evenhand bundle" in screen.run().text
    screen.widget("A bundle from a colleague").upload("b.evenhand", content)
    assert f"Added: scored.csv by group (audit {audit_id})" in screen.run().text
    assert "scored.csv" not in screen.click("Delete…").click("Delete for good").text


@pytest.mark.parametrize("data", [{}, {"pair": "case"}])
def test_scores_show_on_every_tab_and_in_the_story(tmp_path, data):
    audit_id = kinds.risks(tmp_path, **data)
    shown = every_tab(audit_id)["By group"]
    for part in ("(or higher) less often", "Scores by group", "The gap at every cut-off"):
        assert part in shown
    assert screen("story", audit=audit_id).text


def test_a_reading_belongs_to_its_audit_and_a_wrong_one_is_explained(tmp_path):
    audit_id = kinds.risks(tmp_path)
    assert "0.5 or more counts" in screen("findings", audit=audit_id, threshold="0.5").text
    assert (
        "or more counts" not in screen("findings", audit=audit_id, threshold="0.5", read="x").text
    )
    assert "own settings are shown" in Screen("findings", audit=audit_id, threshold="half").text
    assert "must lie among the scores" in Screen("findings", audit=audit_id, threshold="50").text
    assert "'soon' is not one of" in Screen("findings", audit=audit_id, favourable="soon").text


def test_ratings_can_be_read_as_scores_on_screen(tmp_path):
    rows = [{"group": "ab"[n % 2], "stars": n % 8 + 1} for n in range(80)]
    opened = screen("findings", audit=kinds.scored(tmp_path, rows, ["stars"]))
    assert "unordered classes" in opened.text
    assert "a score of 2 (or higher)" in opened.set("Read as scores", True).text


def _without_gender(messages):
    return [one | {"content": re.sub(r"\b(She|He)\b", "They", one["content"])} for one in messages]


def test_the_next_step_opens_run_with_its_rows_filled_in(tmp_path, server):
    server.model = lambda messages: biased(_without_gender(messages))
    audit_id = kinds.modelled(tmp_path, server, 100, data={"rows": 20}, methods=["standard"])
    opened = screen("findings", audit=audit_id)
    (label,) = (one.label for one in opened.app.button if one.label.startswith("Add 80 rows"))
    assert "about" in label
    assert opened.click(label).widget("Rows, of 100").value == 100


def test_the_next_step_of_a_gap_is_why_and_that_of_a_proven_correction_exports_it(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 160, methods=["standard"])
    opened = screen("findings", audit=audit_id).click("Find out why")
    assert opened.app.title[0].value == "Why"
    opened = screen("run", audit=audit_id, extend="1", add="ooc_edit")
    assert opened.widget("Methods to add").value == ["ooc_edit"]
    with work_here():
        opened.click("Extend the audit")
    opened = screen("findings", audit=audit_id).click("Export OOC by edits")
    assert opened.widget("Method").value == "ooc_edit"


def test_a_file_too_small_to_settle_it_leads_to_a_swap_test(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 8, methods=["standard"])
    opened = screen("findings", audit=audit_id).click("Run a swap test")
    draft = opened.app.session_state["draft"]
    assert (opened.app.title[0].value, draft.swap.attribute, draft.z) == ("Data", "gender", None)
    assert not draft.problems
