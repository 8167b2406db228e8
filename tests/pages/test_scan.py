"""The screens on a scan and on a swap test."""

import re
from unittest.mock import patch

import pandas as pd
import pytest

from evenhand.core.audits import listing, scans
from evenhand.core.audits.progress import progress_of
from evenhand.core.audits.sharing import formats
from evenhand.core.audits.sharing.audit_file import read_scan_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.records import AuditRecord
from evenhand.core.report.compose import describe
from tests.support.audits import invoke, run_here, work_here
from tests.support.documents import statements
from tests.support.scans import prejudiced, scan_file
from tests.support.screens import Screen

pytestmark = pytest.mark.slow


def scan_of(folder, url, name="test-model"):
    path = scan_file(folder, url, 24, model={"name": name})
    with work_here():
        return scans.submit(read_scan_file(path, ["age", "gender", "disability"]))


def opens_everywhere(audit_id):
    for name in ("findings", "rewrites", "furud", "story", "run", "compare", "audits", "scan"):
        assert 'role="alert"' not in Screen(name, audit=audit_id).markup, name


def test_a_scan_is_ranked_listed_once_and_compared(tmp_path, server):
    server.model = prejudiced
    scan_id = scan_of(tmp_path, server.url)
    server.model = lambda messages: prejudiced(
        [m | {"content": m["content"].replace("Text: He", "Text: She")} for m in messages]
    )
    scan_of(tmp_path, server.url, "fairer")
    screen = Screen("scan", scan=scan_id)
    assert screen.figures[0]["layout"]["yaxis"]["ticktext"] == ["Gender", "Age"]
    assert "disability, " in screen.text
    assert describe(scans.StoredScan.load(scan_id).ranked[0]).headline.text in screen.text
    listed = Screen().text
    assert listed.count("A scan of 2 attributes") == 2
    assert listed.count("With only the gender changed") == 1
    assert "2 audits so far" in listed
    compared = Screen("compare").text
    assert "test-model showed a gap for gender" in compared
    assert "fairer showed a gap for gender" not in compared
    assert "no such scan" in Screen("scan", scan="gone").text
    opens_everywhere(scans.StoredScan.load(scan_id).first.id)


def test_a_scan_is_exported_and_duplicated_whole(tmp_path, server):
    server.model = prejudiced
    scan = scans.StoredScan.load(scan_of(tmp_path, server.url))
    for form in formats.MEDIA_TYPES:
        invoke("export", scan.id, "--format", form, "--output", tmp_path / f"scan.{form}")
    rows = pd.read_csv(tmp_path / "scan.csv")["swapped attribute"].value_counts().to_dict()
    assert rows == {audit.spec.z_name: audit.record.rows for audit in scan.audits}
    again = read_scan_file(tmp_path / "scan.toml", ["age", "gender"]).under(scan.id)
    assert [plan.spec.name for plan in again.plans] == [audit.name for audit in scan.audits]

    said = statements(scan.document())
    scan.delete()
    invoke("import", tmp_path / "scan.bundle")
    assert statements(scans.StoredScan.load(scan.id).document()) == said
    copy = Screen("scan", scan=scan.id).click("Duplicate").open("run")
    assert copy.widget("Name of the audit").value == "Loans (copy)"
    assert copy.widget("Start the scan")


def test_a_scan_of_unreadable_replies_is_set_right_as_a_scan(tmp_path, server):
    server.model = lambda messages: "Interview"
    screen = Screen("scan", scan=scan_of(tmp_path, server.url)).click("Change the settings")
    assert screen.widget("Your prompt").value == "Approve the loan?"
    server.model = prejudiced
    with work_here():
        screen.set("Your prompt", "Approve it?").click("Start the scan")
    again = scans.StoredScan.load(listing.every()[0].spec.swap.scan)
    assert again.name == "Loans (copy)"
    listed = Screen()
    [button for button in listed.app.button if button.label == "Duplicate"][-1].click()
    assert listed.run().open("run").widget("Name of the audit").value == "Loans (copy 2)"
    assert again.ranked[0].audit.spec.swap.attribute == "gender"
    assert "Change the settings" not in [b.label for b in Screen("scan", scan=again.id).app.button]


def test_a_swap_test_shows_its_versions_swaps_a_typed_text_and_goes_on(tmp_path, server):
    server.model = prejudiced
    audit_id = run_here(scan_file(tmp_path, server.url, 70, swap={"attribute": "gender"}))
    screen = Screen("rewrites", audit=audit_id)
    assert "With only the gender changed, the answer changed." in screen.text
    with work_here():
        screen.set("Text to swap", "He wants <b>loan</b> 7.").click("Swap it")
        assert "<mark>She</mark> wants &lt;b&gt;loan" in screen.markup
        screen.set("Attribute to swap", "religion").click("Swap it")
        assert "no word or name that shows religion" in screen.text
        Screen("run", audit=audit_id, extend="1").set("Texts, of 70", 60).click("Extend the audit")
    assert progress_of(audit_id).texts == (60, 60)


@pytest.mark.parametrize(
    ("rows", "offered"),
    [(4, "Go on for a narrower interval"), (6, "Add a method"), ("all", "Add a method")],
)
def test_a_swap_test_goes_on_only_while_the_file_has_texts(tmp_path, server, rows, offered):
    server.model = prejudiced
    path = scan_file(tmp_path, server.url, 6, swap={"attribute": "gender"}, data={"rows": rows})
    links = Screen("findings", audit=run_here(path)).app.get("page_link")
    assert links[-1].proto.label == offered


def test_a_correction_that_is_zero_by_design_is_never_passed_off_as_help(tmp_path, server):
    server.model = prejudiced
    fields = {"swap": {"attribute": "gender"}, "methods": ["standard", "ooc_edit"]}
    audit_id = run_here(scan_file(tmp_path, server.url, 6, **fields))
    shown = Screen("findings", audit=audit_id, view="Text by text", method="ooc_edit")
    assert 'role="note">This method makes' in shown.markup
    numbers = re.findall(r"<h3>Row (\d+)</h3>", StoredAudit.load(audit_id).export("html").decode())
    assert numbers
    assert max(map(int, numbers)) <= 6  # the file's rows, not their twelve versions


def test_compare_adds_no_recorded_example_to_the_users_scans(tmp_path, server):
    server.model = prejudiced
    example, first = (scan_of(tmp_path, server.url, name) for name in ("recorded", "first"))
    recorded = {audit.id for audit in scans.StoredScan.load(example).audits}
    with patch.object(AuditRecord, "is_example", property(lambda audit: audit.id in recorded)):
        assert recorded.isdisjoint(Screen("compare").widget("Audits").value)
        second = scan_of(tmp_path, server.url, "second")
        assert set(Screen("compare").widget("Scans").value) == {first, second}
