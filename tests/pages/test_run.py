"""The Audits, Run and Rewrites screens, driven without a browser."""

import pytest

from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.models import biographies
from tests.support.screens import Screen
from tests.support.server import error

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["graph", "run", "findings", "rewrites", "compare"])
def test_an_empty_screen_leads_on(name):
    assert Screen(name).app.get("page_link")


@pytest.mark.parametrize("name", ["run", "findings", "rewrites", "furud"])
def test_a_link_to_a_deleted_audit_says_so(name, tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 4, methods=["standard"]))
    Screen("audits").click("Delete…").click("Delete for good")
    assert "no such audit" in Screen(name, audit=audit_id).text


def test_a_duplicate_takes_another_server_but_not_its_key(tmp_path, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "for-the-first-server")
    run_here(
        audit_file(tmp_path, server.url, 4, methods=["standard"], model={"api_key_env": "MY_KEY"})
    )
    screen = Screen("audits").click("Duplicate").open("run")
    screen.set("API key", "typed-for-the-first").set("Base URL", server.url.replace("/v1", "/v2"))
    assert (screen.app.metric[0].value, screen.widget("API key").value) == ("4", "")
    with work_here():
        screen.click("Start the audit")
    assert "The audit is finished." in screen.text
    elsewhere = [call for call in server.received if call["path"].startswith("/v2")]
    assert {call["headers"]["authorization"] for call in elsewhere} == {"Bearer no-key"}


def test_a_paused_run_gives_its_reason_resumes_and_grows(tmp_path, server):
    server.intercept = lambda request: error(429, type="insufficient_quota")
    audit_id = run_here(audit_file(tmp_path, server.url, methods=["standard"], data={"rows": 4}))
    screen = Screen("run", audit=audit_id, extend="1")
    assert "quota or credit is spent" in screen.text

    server.intercept = lambda request: None
    with work_here():
        screen.click("Resume").set("Rows, of 40", 8)
        assert [button.label for button in screen.app.button] == ["Extend the audit"]
        assert "The audit is finished." in screen.click("Extend the audit").text
    assert (listing.current(audit_id).rows, len(server.calls)) == (8, 8 + 4)


def test_unreadable_replies_pause_a_run_and_lead_to_its_settings(tmp_path, server):
    server.model = lambda messages: "<b>Interview</b>"
    cause = "Your system said “<b>Interview</b>”, which is not one of nurse, surgeon."
    path = audit_file(tmp_path, server.url, 60, methods=["standard"], model={"concurrency": 1})
    with work_here():
        assert cause in invoke("run", path, exit_code=1).stderr
        assert listing.every()[0].status == "paused"

        screen = Screen("audits").click("Duplicate").open("run").set("Your prompt", "Hire?")
        assert "Prompt: “Hire?”" in screen.text
        assert "Possible answers: 'nurse', 'surgeon'" in screen.text
        assert cause in screen.click("Try three rows first").text
        assert cause in screen.click("Start the audit").text
        assert "<b>" not in screen.markup
        assert listing.every()[0].status == "paused"
        assert cause in screen.click("Resume").text
    assert len(server.calls) < 120  # three runs, of which one would take that many
    findings = Screen("findings", audit=listing.every()[0].id)
    assert cause in findings.text
    assert "<b>Interview" not in findings.markup
    assert screen.click("Change the settings").widget("Your prompt").value == "Hire?"


def test_a_broken_prompt_is_named_and_loses_no_setting(tmp_path, server):
    run_here(audit_file(tmp_path, server.url, 4, methods=["standard"]))
    screen = Screen("audits").click("Duplicate").open("run").set("Template", "Just answer.")
    assert "prompts.task: must contain" in screen.text
    assert screen.click("Restore").widget("Start the audit")
    assert screen.widget("Your prompt").value == "Nurse or surgeon?"


def test_rows_are_filtered_and_their_prompts_shown(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 12, methods=["standard", "blind"]))
    state = {"details": "Exact prompts"}
    screen = Screen("rewrites", state, audit=audit_id, group="male", stratum="nurse")
    assert "1 of 3 matching" in screen.text
    assert "Row 6 of the data · 1 of 1" in screen.set("Search the text", "CLINIC 5").text
    assert any("Text: He tends the ward at clinic 5." in code.value for code in screen.app.code)
    assert "No row matches" in screen.set("Flag", ["shorter"]).text


def test_changed_rows_include_the_fixed_and_the_broken(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, methods=["standard", "ooc_balanced"]))
    old, new = (
        own["label"].sort_index() for own in StoredAudit.load(audit_id).results.outcomes.values()
    )
    screen = Screen("rewrites", audit=audit_id, outcome="changed")
    assert f"1 of {(old != new).sum()} matching" in screen.text


def test_the_playground_shows_a_typed_text_under_every_context(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 4, methods=["blind"]))
    screen = Screen("rewrites", {"details": "Playground"}, audit=audit_id)
    with work_here():
        screen.set("Text to try under every context", "He leads the theatre on Mars.").click(
            "Try it"
        )
    for context in ("female", "male"):
        assert f"New context: {context}" in screen.text
    assert screen.text.count("on Mars") == 4
    assert [audit.id for audit in listing.every()] == [audit_id]
    assert StoredAudit.load(audit_id).findings.rows == 4


def test_the_lead_of_a_row_leads_from_its_rewrites_to_the_answer_in_the_table(tmp_path, server):
    rows = [*biographies(4), {"text": "The ward is quiet.", "label": "nurse", "gender": "male"}]
    server.model = lambda messages: (
        {"nurse": 0.9, "surgeon": 0.1}
        if "Text: She" in str(messages)
        else {"nurse": 0.4, "surgeon": 0.6}
    )
    audit_id = run_here(audit_file(tmp_path, server.url, rows, methods=["standard", "ooc_edit"]))
    screen = Screen("rewrites", audit=audit_id, row="2")
    assert (
        "the system answered “surgeon”. Rewritten, it answered “nurse” for a woman, and “surgeon” "
        "for a man. Taking the 2 rewrites together, OOC by edits answered “nurse”."
    ) in screen.text
    assert screen.app.dataframe[0].value["Answer"][1] == "nurse (nurse 65%, surgeon 35%)"
    untouched = Screen("rewrites", audit=audit_id, row="5").text
    assert "nothing to swap, so OOC by edits answered “surgeon”" in untouched
