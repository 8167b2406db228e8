"""Choices that only a browser can lose: in its history, across tabs and on a reload."""

from playwright.sync_api import expect

from evenhand.core.audits import lifecycle
from tests.support.dashboard import click, pick, settle
from tests.support.setup_screens import PEOPLE, Z, workbook


def back_to(page, title):
    page.go_back()
    expect(page.locator("h1")).to_have_text(title)
    settle(page)


def open_screen(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.locator("h1")).to_have_text(title)
    settle(page)


def test_set_up_survives_back_a_missing_sheet_and_a_second_tab(page, browser):
    judged = PEOPLE.assign(prediction=["nurse", "nurse", "surgeon"] * 40)
    book = {"name": "book.xlsx", "mimeType": "application/zip", "buffer": workbook(Staff=judged)}
    page.goto("/")
    click(page, "New audit")
    page.locator("input[type=file]").set_input_files(book)
    click(page, "Continue")
    click(page, "Continue")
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
    expect(page.get_by_text("Groups to compare (Z): 'gender'.")).to_be_visible()
    expect(page.get_by_text("Compared within (S): 'label'.")).to_be_visible()
    click(page, "Start the audit")
    expect(page.locator("h1")).to_have_text("Findings")
    (audit,) = (audit for audit in lifecycle.every() if not audit.is_example)
    assert (audit.spec.z.columns, audit.spec.s.columns) == (("gender",), ("label",))
