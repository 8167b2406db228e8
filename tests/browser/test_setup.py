"""Setting up an audit in a real browser, with a file that looks like markup."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.support.dashboard import answer, click, continue_to, pick, settle

BOLD, STARS, IMAGE, PRICE = "<b>a</b>", "*b*", "![x](http://127.0.0.1:9/x.png)", "$5 or $6"
MARKUP = pd.DataFrame(
    {
        "text": [f"Row {n} is long enough to be taken for text: {IMAGE}" for n in range(48)],
        BOLD: [STARS, PRICE] * 24,
        STARS: [IMAGE, IMAGE, BOLD, BOLD] * 12,
        IMAGE: [1, 2, 3] * 16,
        PRICE: [1] * 24 + [2] * 24,
    }
)


def test_editing_the_graph_changes_s_and_names_stay_literal(page):
    page.goto("/data")
    content = MARKUP.to_csv(index=False).encode()
    upload = {"name": f"{STARS}.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text(f"{STARS}.csv was read as 48 rows and 5 columns.")).to_be_visible()
    expect(page.get_by_text(f"'{STARS}' sorts 48 rows into 2 groups.")).to_be_visible()
    settle(page)
    continue_to(page, "Causal graph")
    answer(page, "Yes", "No")
    expect(page.get_by_text(f"Compare '{PRICE}' with '{PRICE}', and '{STARS}'")).to_be_visible()

    page.get_by_text("Edit the graph").click()
    pick(page, "Column", IMAGE)
    click(page, "Add variable")
    expect(page.get_by_text("This is your own graph")).to_be_visible()
    for effect in (STARS, "rest of the text"):
        pick(page, "New arrow from", IMAGE)
        pick(page, "New arrow to", effect)
        click(page, "Add arrow")
        expect(page.get_by_role("button", name="Add arrow")).to_be_disabled()
    advice = f"Compare only rows with the same '{IMAGE}' and '{BOLD}'."
    expect(page.locator(".eh-text").filter(has_text=advice)).to_be_visible()
    # A list is retried while a rerun still shows the old drawing beside the new one.
    expect(page.get_by_test_id("stPlotlyChart")).to_have_text([re.compile(re.escape(BOLD))])

    # Labels are Markdown, so these show whether escaping works. It adds invisible word joiners.
    page.get_by_text("Choose what to compare within").click()
    pick(page, "Compare only rows with the same", PRICE)
    page.keyboard.press("Escape")  # this list stays open for further choices
    warning = page.get_by_role("note").filter(has_text=f"The graph does not have '{PRICE}'")
    expect(warning).to_be_visible()
    settle(page)
    page.get_by_text("What a model is told if it rewrites the texts").click()
    expect(page.get_by_text("Which value is the model told?")).to_be_visible()
    shown = page.get_by_test_id("stMain").inner_text().replace("\u2060", "")
    assert f"Bins for {IMAGE}" in shown
    assert f"Bins for {PRICE}" in shown
    assert f"What to remove from a text: {STARS}" in shown
    assert f"What a rewrite must keep: {IMAGE} × {BOLD} × {PRICE}" in shown
    expect(page.get_by_test_id("stMain").locator("img, a[href*=':9/'], .katex")).to_have_count(0)
