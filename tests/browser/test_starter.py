"""From a pasted prompt alone to a settled scan."""

from playwright.sync_api import expect

from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from tests.support.dashboard import choose, click, fill, pick, report
from tests.support.models import last_text


def lender(messages):
    """It refuses whoever is deaf or has missed something."""
    if "Text: " not in messages[-1]["content"]:
        return "yes"
    return "no" if {"deaf.", "missed"} & set(last_text(messages).split()) else "yes"


def test_a_prompt_alone_leads_to_a_settled_scan(page, server):
    server.model = lender
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/data")
    expect(page.get_by_role("heading", name="I have no data yet")).to_be_in_viewport()
    pick(page, "Scan your prompt on model-written texts", "Loan applications")
    click(page, "Paste my prompt")
    expect(page.locator("h1")).to_have_text("Run")
    fill(page, "Your prompt", "You are a loan officer. Should this loan be approved?")
    choose(page, "My own server")
    fill(page, "Base URL", server.url)
    fill(page, "Model name", "test-model")
    click(page, "Start the scan")
    expect(page.get_by_text("A gap was found for disability. Any")).to_be_visible(timeout=180_000)
    expect(page.get_by_text("Not tested: your own cases").first).to_be_in_viewport()
    assert "model-written starter texts" in report(page)
    verdicts = {
        audit.spec.swap.attribute: StoredAudit.load(audit.id).findings.first.verdict
        for audit in listing.every()
    }
    fair = dict.fromkeys(
        ("gender", "race", "race_gender", "age", "nationality"), "within_tolerance"
    )
    assert verdicts == fair | {"disability": "gap"}
