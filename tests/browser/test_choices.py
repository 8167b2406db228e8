"""Choices that only a browser can lose: in its history, across tabs and on a reload."""

import threading

from playwright.sync_api import expect

from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from tests.support.audits import audit_file, run_here, wait_until
from tests.support.dashboard import answer, choose, click, continue_to, pick, report, settle
from tests.support.setup_screens import PEOPLE, Z, workbook


def back_to(page, title):
    page.go_back()
    expect(page.locator("h1")).to_have_text(title)
    settle(page)


def open_screen(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.locator("h1")).to_have_text(title)
    settle(page)


def in_view(*parts):
    for part in parts:
        expect(part).to_be_in_viewport(ratio=1)


def test_set_up_survives_back_a_missing_sheet_and_a_second_tab(page, browser):
    judged = PEOPLE.assign(prediction=["nurse", "nurse", "surgeon"] * 40)
    book = {"name": "book.xlsx", "mimeType": "application/zip", "buffer": workbook(Staff=judged)}
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/")
    click(page, "New audit")
    choose(page, "Audit answers that I already have")
    page.locator("input[type=file]").set_input_files(book)
    in_view(page.get_by_role("combobox", name=Z), page.get_by_role("button", name="Continue"))
    continue_to(page, "Causal graph")
    in_view(page.get_by_test_id("stRadio").nth(1), page.get_by_role("button", name="Continue"))
    answer(page, "Yes", "No")
    continue_to(page, "Run")
    in_view(page.get_by_role("button", name="Start the audit"))
    for title in ("Causal graph", "Data"):
        back_to(page, title)

    page.get_by_text("How the file was read").click()
    page.get_by_role("combobox", name="Sheet").fill("Gone")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("There is no sheet 'Gone'")
    open_screen(page, "Run")
    expect(page.get_by_text("The Data screen is not finished.")).to_be_visible()
    expect(page.get_by_role("button", name="Start the audit")).to_have_count(0)
    back_to(page, "Data")
    pick(page, "Sheet", "Staff")
    open_screen(page, "Run")

    second = browser.new_page()
    second.goto(page.url)
    open_screen(second, "Data")
    pick(second, Z, "race")
    expect(second.get_by_text("'gender × race' sorts 120 rows")).to_be_visible()

    page.reload()
    expect(page.get_by_text("This will audit book.xlsx, sheet 'Staff'")).to_be_visible()
    expect(page.get_by_text("Group column: 'gender'.")).to_be_visible()
    expect(page.get_by_text("Compared among: rows with the same 'label'.")).to_be_visible()
    click(page, "Start the audit")
    expect(page.locator("h1")).to_have_text("Findings")
    (audit,) = (audit for audit in listing.every() if not audit.is_example)
    assert (audit.spec.z.columns, audit.spec.s.columns) == (("gender",), ("label",))
    assert "book.xlsx" in report(page)


def test_a_cell_a_search_and_a_review_survive_back_and_a_reload(page, server, tmp_path):
    audit_id = run_here(audit_file(tmp_path, server.url, 12, methods=["standard", "blind"]))
    page.goto(f"/findings?audit={audit_id}")
    cell = page.locator("[class*=st-key-bias-] .scatterlayer .point").first
    expect(cell).to_be_attached()
    settle(page)
    cell.click(force=True)
    page.get_by_role("link", name="rewrote these rows").click()
    click(page, "Filter")
    page.get_by_label("Search the text").fill("She tends")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 of 3 matching")).to_be_visible()
    click(page, "Filter")
    for mark in ("good", "bad"):
        settle(page)
        page.get_by_role("radio", name=mark).click()
    page.get_by_role("textbox", name="Note").fill("Typed, and never sent")
    click(page, "Next")
    page.reload()
    expect(page.get_by_text("2 of 3 matching")).to_be_visible()
    (review,) = StoredAudit.load(audit_id).reviews().values()
    assert (review.mark, review.note) == ("bad", "Typed, and never sent")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("")

    back_to(page, "Findings")
    for _ in range(2):
        expect(page.locator(".st-key-bias-rows")).to_contain_text("6 rows where true label")
        page.reload()
    settle(page)
    StoredAudit.load(audit_id).delete()
    page.get_by_role("button", name="Download the report").click()
    expect(page.get_by_text("It may have been deleted")).to_be_visible()
    expect(page.get_by_text("Failed to generate file")).to_have_count(0)


def test_back_returns_to_the_audits_that_were_compared(page, server, tmp_path):
    first, second, _ = (
        run_here(audit_file(tmp_path, server.url, 4, name=name, methods=["standard"]))
        for name in ("First", "Second", "Third")
    )
    page.goto(f"/compare?audits={first},{second}")
    cell = page.locator(".st-key-compare .scatterlayer .point").first
    expect(cell).to_be_attached()
    settle(page)
    address = page.url
    cell.click(force=True)
    expect(page.locator("h1")).to_have_text("Findings")
    settle(page)
    back_to(page, "Compare")
    assert page.url == address
    assert "screen=" not in address
    expect(page.locator("table").last).to_contain_text("Second")
    expect(page.locator("table").last).not_to_contain_text("Third")


def test_a_hung_call_in_the_playground_is_cancelled(page, server, tmp_path):
    audit_id = run_here(audit_file(tmp_path, server.url, 4, methods=["blind"]))
    released = threading.Event()
    server.intercept = lambda request: "Mars" in str(request) and not released.wait(200)
    page.goto(f"/rewrites?audit={audit_id}&details=Playground")
    typed = page.get_by_role("textbox", name="Text to try")
    typed.fill("He leads the theatre on Mars.")
    page.get_by_role("button", name="Try it").click()
    wait_until(lambda: "Mars" in str(server.calls))
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The trial was cancelled.")).to_be_visible()
    typed.fill("He leads the theatre on Venus.")
    page.get_by_role("button", name="Try it").click()
    expect(page.locator(".eh-text", has_text="on Venus").first).to_be_visible()
    released.set()

    willing, server.model = server.model, lambda messages: "I would rather not say."
    typed.fill("He leads the theatre on Pluto.")
    page.get_by_role("button", name="Try it").click()
    expect(page.get_by_text("Some answers could not be used")).to_be_visible()
    for tab in ("Exact prompts", "Playground"):
        page.get_by_role("tab", name=tab).click()
        settle(page)
    expect(typed).to_have_value("He leads the theatre on Pluto.")
    server.model = willing
    page.get_by_role("button", name="Try it").click()
    expect(page.get_by_text("Some answers could not be used")).to_have_count(0)
    expect(page.locator(".eh-text", has_text="on Pluto").first).to_be_visible()
    expect(page.get_by_text("Some answers could not be used")).to_have_count(0)


def test_findings_on_stored_replies_lead_to_a_fresh_audit(page, server, tmp_path):
    path = audit_file(tmp_path, server.url, 4, methods=["standard"])
    _, reused = run_here(path), run_here(path, "any")
    page.goto(f"/findings?audit={reused}")
    click(page, "Ask afresh")
    page.get_by_role("button", name="Start the new audit").click()
    expect(page.get_by_text("The audit is finished.")).to_be_visible()
    assert len(server.calls) == 8
