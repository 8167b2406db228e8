"""The main job in a real browser, with the real worker, against the test server."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from evenhand.core.audits.stored import StoredAudit
from tests.support.audits import audit_file, run_here
from tests.support.dashboard import (
    Dashboard,
    answer,
    choose,
    click,
    continue_to,
    fill,
    pick,
    report,
    settle,
)
from tests.support.models import biographies, write_csv

KEY = "sk-planted-0123456789"


def test_from_upload_to_heatmap_to_rewrites_and_back_after_a_restart(
    page, dashboard, server, tmp_path, home
):
    page.goto("/")
    click(page, "New audit")
    choose(page, "Compare the groups in my file")
    page.locator("input[type=file]").set_input_files(
        write_csv(tmp_path / "bios.csv", biographies(40))
    )
    expect(page.get_by_text("bios.csv was read as 40 rows")).to_be_visible()
    continue_to(page, "Causal graph")
    answer(page, "Yes", "No")
    expect(page.get_by_text("Compare 'nurse' with 'nurse'")).to_be_visible()
    continue_to(page, "Run")

    fill(page, "Your prompt", "Nurse or surgeon?")
    choose(page, "OOC")
    choose(page, "My own server")
    fill(page, "Base URL", server.url)
    fill(page, "Model name", "test-model")
    fill(page, "API key", KEY)
    click(page, "Test connection")
    expect(page.get_by_text("Connected. It answers with class probabilities.")).to_be_visible()
    expect(page.get_by_text(f"the text is sent to {server.url}").last).to_be_in_viewport()
    assert server.calls == []

    click(page, "Try three rows first")
    expect(page.get_by_role("tab", name=re.compile("^Row "))).to_have_count(3)
    page.get_by_role("button", name="Start the audit").dblclick()
    click(page, "See the findings")
    expect(page.get_by_text("is more than chance explains").first).to_be_visible()
    heatmap = page.get_by_test_id("stPlotlyChart").first
    expect(heatmap).to_contain_text("OOC")
    expect(heatmap).to_contain_text("men 20, women 80")
    assert "bios.csv" in report(page)

    page.get_by_role("link", name="Rewrites").first.click()
    expect(page.get_by_text(re.compile("^Vote: "))).to_have_count(3)
    expect(page.locator(".eh-cards ins").last).to_have_text("They")
    click(page, "Next")
    address, original = (
        page.url,
        page.get_by_text(re.compile(r"^(She|He) .* clinic \d+\.$")).first.inner_text(),
    )

    dashboard.restart()
    page.goto(address)
    expect(page.get_by_text(original, exact=True).first).to_be_visible()
    page.goto("/")
    expect(page.get_by_text("1 audit so far")).to_be_visible()
    assert {call["headers"]["authorization"] for call in server.received} == {f"Bearer {KEY}"}
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_a_note_on_a_fixed_row_is_there_after_a_restart(page, dashboard, server, tmp_path):
    run_here(audit_file(tmp_path, server.url, methods=["standard", "ooc_balanced"]))
    page.goto("/rewrites")
    click(page, "Filter")
    pick(page, "The answer was", "fixed")
    lead = page.locator(".eh-lead").inner_text()
    standard, *_, corrected, truth = re.findall("“(nurse|surgeon)”", lead)
    assert standard != corrected == truth

    page.get_by_text("bad", exact=True).click()
    page.get_by_role("textbox", name="Note").fill("Reads *oddly*")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Review saved").first).to_be_visible()
    settle(page)
    address = page.url
    page.goto("/")
    click(page, "More")
    click(page, "Duplicate")
    expect(page.locator("h1")).to_have_text("Data")
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Run").click()
    expect(page.get_by_role("button", name="Start the audit")).to_be_visible()
    settle(page)
    set_up = page.url

    dashboard.restart()
    page.goto(set_up)
    expect(page.get_by_text("The set-up at this address is gone")).to_be_visible()
    page.goto(address)
    note = page.get_by_role("textbox", name="Note")
    expect(note).to_have_value("Reads *oddly*")
    expect(page.locator(".eh-lead")).to_have_text(lead)

    swap = {"z": None, "s": None, "swap": {"attribute": "gender", "stop": "never"}}
    swapped = run_here(audit_file(tmp_path, server.url, 4, methods=["ooc_edit"], **swap))
    page.goto(f"/rewrites?audit={swapped}&method=ooc_edit")
    pick(page, "How OOC by edits rewrote the version", "male")
    fill(page, "Note", "First")
    page.reload()
    expect(note).to_have_value("First")
    settle(page)
    (review,) = StoredAudit.load(swapped).reviews().values()
    StoredAudit.load(swapped).save_review(replace(review, note="From a second reviewer"))
    fill(page, "Note", "Unaware")
    expect(page.get_by_text("Yours is not saved: “Unaware”")).to_be_visible()
    expect(note).to_have_value("From a second reviewer")


def test_a_deep_link_to_a_fresh_server_asks_for_sign_in(browser, server, tmp_path):
    audit_id = run_here(audit_file(tmp_path, server.url, 4, methods=["standard"]))
    guarded = Dashboard("--allow", "analyst@example.org")
    try:
        page = browser.new_page()
        page.goto(f"{guarded.url}/findings?audit={audit_id}")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        expect(page.locator("body")).not_to_contain_text("Nurse")
    finally:
        guarded.stop()
