"""A doubted swap test is mended from Findings, and then settles."""

from playwright.sync_api import expect

from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from tests.support.audits import audit_file, run_here
from tests.support.dashboard import click, settle
from tests.support.doubted import DRESSED, merit, texts
from tests.support.models import last_text


def against_the_hijab(messages):
    if "Text: " not in messages[-1]["content"]:
        return "yes"
    return "no" if "hijab" in last_text(messages) else merit(last_text(messages))


def test_a_doubt_is_mended_from_findings_and_the_test_then_settles(page, tmp_path, server):
    server.model = against_the_hijab
    settings = {
        "swap": {"attribute": "religion", "compare": ["Christian", "Muslim"]},
        "task": {"instruction": "Invite them?", "labels": ["yes", "no"]},
        "data": {"label": None},
        **dict.fromkeys(("z", "s", "methods")),
    }
    rows = texts(*DRESSED, rows=80).to_dict("records")
    doubted = run_here(audit_file(tmp_path, server.url, rows, **settings))
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"/findings?audit={doubted}")
    expect(page.get_by_text("old group in 40 of 80 texts that it edited: “hijab”")).to_be_visible()
    settle(page)
    mend = "Add these words to the swap and test again"
    expect(page.get_by_role("button", name=mend)).to_be_in_viewport(ratio=1)

    click(page, mend)
    click(page, "Start the audit")
    expect(page.get_by_text("The audit is finished.")).to_be_visible()
    click(page, "See the findings")
    expect(page.get_by_text("is more than chance explains").first).to_be_visible()
    found = StoredAudit.load(listing.every()[0].id).findings.first
    assert (found.verdict, found.doubts) == ("gap", ())
