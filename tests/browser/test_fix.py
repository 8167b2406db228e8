"""From a gap on Findings to a correction file that holds on rows the audit never saw."""

import pytest
from playwright.sync_api import expect

import evenhand
from tests.browser import tfidf
from tests.support.dashboard import Dashboard, click, settle

FUNCTION = "tests.browser.tfidf:classify"
ROLES = {"label": "label", "group": "gender", "within": "label"}


@pytest.fixture
def dashboard():
    running = Dashboard("--function", FUNCTION)
    yield running
    running.stop()


def test_a_tfidf_classifier_is_corrected_and_its_file_holds_on_other_rows(page, tmp_path):
    _, audited, later = tfidf.parts()
    result = evenhand.audit(audited, {"python": FUNCTION}, **ROLES)
    assert result.verdict == "gap"
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"/findings?audit={result.save()}")
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Best correction").click()
    expect(page.get_by_text("What will compete")).to_be_visible()
    page.get_by_role("spinbutton", name="Right answers that may be lost").fill("3")
    page.keyboard.press("Enter")
    settle(page)
    click(page, "Find the best correction")
    expect(page.locator(".verdict")).to_have_text("Narrowed" if tfidf.DATA else "Fixed")
    expect(page.get_by_test_id("stPlotlyChart")).to_be_in_viewport(ratio=1)
    with page.expect_download() as download:
        click(page, "Download the correction file")
    download.value.save_as(tmp_path / "fix.toml")

    fix = evenhand.load_correction(tmp_path / "fix.toml", tfidf.classify)
    later = later.assign(before=[max(p, key=p.get) for p in map(tfidf.classify, later["text"])])
    checked = evenhand.score(later.assign(after=fix.predict(later)), ["before", "after"], **ROLES)
    print(checked.summary)  # the figures of docs/measurements.md, under `pytest -s`
    assert checked.to_dict()["methods"]["after"]["credited"]
    assert tfidf.DATA or checked.methods["verdict"]["after"] == "within_tolerance"
