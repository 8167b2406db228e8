"""From a heatmap's cell to its rows, and on to a report that draws with the network off."""

from playwright.sync_api import expect

from evenhand.core.audits.stored import StoredAudit
from tests.report import kinds
from tests.support.dashboard import click, pick, settle


def test_a_cell_opens_its_rows_and_the_report_draws_offline(server, tmp_path, browser, page):
    audit_id = kinds.like_code(tmp_path, server)
    page.goto(f"/findings?audit={audit_id}")
    cell = page.locator("[class*=st-key-bias-] .scatterlayer .point").first
    expect(cell).to_be_attached()
    settle(page)
    cell.click(force=True)  # Plotly's own layer lies over it, and takes the click
    rows = page.locator(".st-key-bias-rows")
    expect(rows).to_contain_text("Standard prompt: 4 rows where true label is “nurse”.")
    for text in ("=1+1 She tends the ward at clinic 0.", f"{kinds.CODE[1]} He tends the ward"):
        expect(rows).to_contain_text(text)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)

    report, asked, faults = browser.new_context(offline=True).new_page(), [], []
    report.on("request", lambda request: asked.append(request.url))
    report.on("pageerror", lambda error: faults.append(error))
    report.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    report.on("console", lambda message: message.type == "error" and faults.append(message.text))
    report.goto(path.as_uri())
    expect(report.locator("h1")).to_have_text(kinds.CODE[1])
    figures = report.locator("[data-figure]")
    assert figures.count() >= 6
    expect(figures.filter(has=report.locator(".cartesianlayer .trace"))).to_have_count(
        figures.count()
    )
    expect(report.get_by_label("Who gets which answer").first).to_contain_text(kinds.CODE[1])
    assert (asked, faults) == ([path.as_uri()], [])


def test_a_threshold_is_moved_kept_with_the_audit_and_exported(tmp_path, page):
    audit_id = kinds.risks(tmp_path)
    page.goto(f"/findings?audit={audit_id}&view=By+group")
    expect(page.locator(".eh-lead")).to_contain_text("a score of 0.3 (or higher)")
    page.get_by_text("How answers are read", exact=True).click()
    page.get_by_role("spinbutton", name="Threshold").fill("0.45")
    page.keyboard.press("Enter")
    pick(page, "Positive class", "yes")
    pick(page, "Favourable answer", "no")
    settle(page)
    page.goto(f"/story?audit={audit_id}")
    expect(page.locator(".eh-decision")).to_contain_text("A score of 0.45 or more counts as “yes”.")
    page.goto(f"/findings?audit={audit_id}&view=By+group")
    expect(page.locator(".st-key-conclusion")).to_contain_text(
        "A score of 0.45 or more counts as “yes”."
    )
    expect(page.get_by_role("row").filter(has_text="0.33 (")).to_contain_text("25.0%")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    assert "Favourable answer: no" in download.value.path().read_text("utf-8")

    page.get_by_text("How answers are read", exact=True).click()
    page.get_by_role("spinbutton", name="Threshold").fill("")
    page.keyboard.press("Enter")
    expect(page.locator(".eh-lead")).to_contain_text("a score of 0.3 (or higher)")
    click(page, "Back to the audit’s own settings")
    expect(page.get_by_role("button", name="Back to the audit’s own settings")).to_have_count(0)
    assert StoredAudit.load(audit_id).record.chosen_output is None
