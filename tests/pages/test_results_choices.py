"""The screens of results lose no work, and show nothing that belongs to an earlier choice."""

import json

import pytest

from evenhand.core.audits import listing
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.records import Review
from tests.report import kinds
from tests.support.audits import audit_file, run_here, work_here
from tests.support.models import biased, biographies
from tests.support.screens import Screen

pytestmark = pytest.mark.slow

MARK, TRIED = "These rewrites are", "Text to try under every context"


@pytest.fixture
def audit(tmp_path, server):
    return run_here(audit_file(tmp_path, server.url, 4, methods=["standard", "ooc_balanced"]))


def reviews(audit):
    return {one.row: (one.mark, one.note) for one in StoredAudit.load(audit).reviews().values()}


def test_a_review_can_be_corrected_and_stays_with_its_row(audit):
    screen = Screen("rewrites", audit=audit, row="1").set(MARK, "good").set(MARK, "bad")
    screen.set("Note", "first").widget("Note").set_value("second")
    assert screen.click("Next").widget("Note").value == ""
    assert reviews(audit) == {0: ("bad", "second")}
    assert screen.click("Previous").widget("Note").value == "second"


def test_two_tabs_keep_each_others_part_of_a_review(audit):
    first, second = (Screen("rewrites", audit=audit, row="1") for _ in range(2))
    first.set("Note", "odd")
    second.set(MARK, "bad")
    assert reviews(audit) == {0: ("bad", "odd")}
    StoredAudit.load(audit).delete()
    assert "no such audit" in first.set("Note", "too late").text
    assert not first.app.toast


def test_rows_are_filtered_by_review_and_a_marked_one_waits_for_its_note(audit):
    screen = Screen("rewrites", audit=audit, review="not reviewed")
    assert "1 of 4 matching" in screen.set(MARK, "good").text
    marked = screen.app.query_params["row"]
    assert "1 of 3 matching" in screen.click("Next").text
    screen.set(MARK, "bad")
    assert f"Row {marked} of the data · 1 of 1" in screen.set("Review", ["good"]).text
    assert "1 of 2 matching" in screen.set("Review", ["reviewed"]).text


def test_the_playground_shows_answers_only_under_their_own_text(audit):
    screen = Screen("rewrites", {"details": "Playground"}, audit=audit)
    with work_here():
        screen.set(TRIED, "He leads the theatre on Mars.").click("Try it")
    assert "on Mars" in screen.text
    assert "on Mars" not in screen.click("Next").text


@pytest.mark.parametrize(
    ("threshold", "said", "answers"),
    [
        (None, "gave a score of 6.5.", ["score 8", "score 6.5"]),
        (7, "answered “low”.", ["high (score 8)", "low (score 6.5)"]),
    ],
)
def test_scores_are_shown_as_the_findings_read_them(tmp_path, server, threshold, said, answers):
    def rate(messages):
        asked = messages[-1]["content"]
        return str(8 if "Rate: He " in asked else 5) if "Rate:" in asked else biased(messages)

    server.model = rate
    system = {"messages": [{"role": "user", "content": "Rate: {{text}}"}]}
    output = {"kind": "score", "range": [1, 10], "threshold": threshold}
    fields = {"task": None, "s": None, "data": {"label": None}, "system": system, "output": output}
    methods = ["standard", "ooc_balanced"]
    audit = run_here(audit_file(tmp_path, server.url, 4, methods=methods, **fields))
    screen = Screen("rewrites", {"details": "Playground"}, audit=audit, row="2")
    for part in (said, "The rewrites scored from 5 to 8.", "Vote: score 5"):
        assert part in screen.text
    assert 'eh-warning">Vote' not in screen.markup
    with work_here():
        screen.set(TRIED, "He leads the theatre on Mars.").click("Try it")
    assert [table.value["Answer"].tolist() for table in screen.app.dataframe] == [answers] * 2
    assert Screen("rewrites", {"details": "Exact prompts"}, audit=audit).app.code


@pytest.mark.parametrize("name", ["findings", "run"])
def test_an_audit_on_stored_replies_can_be_asked_afresh(name, tmp_path, server):
    path = audit_file(tmp_path, server.url, 4, methods=["standard"])
    first, second = run_here(path), run_here(path, "any")
    assert "starts a new audit" not in Screen(name, {"afresh": True}, audit=first).text
    server.model = lambda messages: "surgeon"
    screen = Screen(name, {"afresh": True}, audit=second)
    assert "about 4 calls" in screen.text
    with work_here():
        screen.click("Start the new audit")
    new = StoredAudit.load(screen.app.query_params["audit"]).results
    assert set(new.outcomes["standard"]["label"]) == {"surgeon"}
    assert "nurse" in set(StoredAudit.load(second).results.outcomes["standard"]["label"])
    assert (len(server.calls), new.audit.oldest_reply) == (8, None)


def test_an_audit_can_be_deleted_from_two_tabs(audit):
    for tab in [Screen("audits").click("Delete…") for _ in range(2)]:
        assert "Nurse or surgeon" not in tab.click("Delete for good").text
        assert 'role="alert"' not in tab.markup


def test_an_import_that_goes_beside_an_audit_can_be_told_from_it(audit):
    content = bundles.export([audit])
    StoredAudit.load(audit).save_review(Review("ooc_balanced", 0, "good", ""))
    screen = Screen("audits")
    screen.widget("A bundle from a colleague").upload("a.evenhand", content)
    screen.run()
    (other,) = {one.id for one in listing.every()} - {audit}
    assert f"beside audit {audit}, which differs from it" in screen.text
    assert f"{audit} · 1 review" in screen.text
    assert f"imported · {other}" in screen.text


def test_the_link_from_a_cell_names_the_method_that_it_opens(audit):
    cell = {"cell-bias": json.dumps(["standard", "nurse"])}
    screen = Screen("findings", audit=audit, **cell)
    assert "Standard prompt: 2 rows where" in screen.text
    (link,) = (one.proto for one in screen.app.get("page_link") if "these rows" in one.proto.label)
    assert link.label == "See how Balanced OOC rewrote these rows"
    assert "method=ooc_balanced" in link.query_string


@pytest.mark.parametrize("cell", ['["cot", "nurse"]', '["standard", {}]', "7", "[" * 5000])
def test_a_cell_that_the_audit_lacks_is_ignored(audit, cell):
    assert "rows where" not in Screen("findings", audit=audit, **{"cell-bias": cell}).text


def test_compare_keeps_its_audits_when_a_newer_one_arrives(audit, tmp_path):
    address = Screen("compare").app.query_params
    kinds.decisions(tmp_path)
    assert Screen("compare", **address).widget("Audits").value == [audit]


def test_a_tried_text_goes_with_its_audit(audit, home):
    screen = Screen("rewrites", {"details": "Playground"}, audit=audit)
    with work_here():
        screen.set(TRIED, "He leads the theatre on Mars.").click("Try it")

    def is_stored():
        return any(b"on Mars" in file.read_bytes() for file in home.rglob("*") if file.is_file())

    assert is_stored()
    screen.open("audits").click("Delete…").click("Delete for good")
    assert not is_stored()


def test_a_newer_note_is_replaced_only_after_it_has_been_seen(audit):
    first, second = (Screen("rewrites", audit=audit, row="1") for _ in range(2))
    first.set("Note", "theirs")
    assert "Yours is not saved: “mine”" in second.set("Note", "mine").text
    assert (second.widget("Note").value, reviews(audit)) == ("theirs", {0: (None, "theirs")})
    assert "not saved" not in second.click("Replace their note with mine").text
    assert reviews(audit) == {0: (None, "mine")}
    assert first.run().widget("Note").value == "mine"


def test_a_review_in_a_swap_test_is_found_again_and_names_its_version(tmp_path, server):
    swap = {"attribute": "gender", "stop": "never"}
    methods = ["standard", "ooc_edit"]
    audit = run_here(
        audit_file(tmp_path, server.url, 4, z=None, s=None, swap=swap, methods=methods)
    )
    version = "How OOC by edits rewrote the version"
    screen = Screen("rewrites", audit=audit, method="ooc_edit", row="3")
    screen.set(version, "male").set(MARK, "bad")
    assert Screen("rewrites", **screen.app.query_params).widget(MARK).value == "bad"

    filtered = Screen("rewrites", audit=audit, method="ooc_edit", row="1").set("Review", ["bad"])
    assert "Text 1 of 1" in filtered.text
    assert "Reviewed: male (bad)." in filtered.text
    assert (filtered.widget("Text").value, filtered.widget(version).value) == ("3", "male")
    assert "Text 1 of 3" in filtered.set("Review", ["not reviewed"]).text
    assert "No text matches" in filtered.set("Review", ["good"]).text
    assert "version “male”" in StoredAudit.load(audit).export("html").decode()


def test_compare_names_another_group_column_as_a_choice(tmp_path, server):
    rows = [row | {"town": "ab"[n // 4 % 2]} for n, row in enumerate(biographies(8))]
    for column in ("gender", "town"):
        z = {"columns": [column]}
        run_here(audit_file(tmp_path, server.url, rows, methods=["standard"], z=z))
    assert "it takes the group from 'gender', and this one from 'town'" in Screen("compare").text
