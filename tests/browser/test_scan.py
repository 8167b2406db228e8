"""A swap test and a scan as they run, and a scored function on every screen."""

import pytest
from playwright.sync_api import expect

from evenhand.core.audits import listing
from tests.support.audits import audit_file, evenhand, start, wait_until
from tests.support.dashboard import Dashboard, click, settle
from tests.support.scans import prejudiced, scan_file

_WIDTH = "() => parseFloat(document.querySelector('.eh-range')?.style.width ?? 'NaN')"


@pytest.fixture
def dashboard(tmp_path):
    (tmp_path / "rater.py").write_text("def rate(text):\n    return 0.3 + 0.5 * ('She' in text)\n")
    running = Dashboard("--function", "rater:rate", cwd=tmp_path)
    yield running
    running.stop()


def stop(page):
    """Streamlit's header has a Stop of its own while a script runs."""
    page.get_by_test_id("stButton").get_by_role("button", name="Stop").click()


def test_a_scan_is_watched_stopped_resumed_and_opened(page, tmp_path, server):
    server.model, server.latency = prejudiced, 1
    start(
        "scan",
        scan_file(tmp_path, server.url, 100),
        "--attribute=age",
        "--attribute=gender",
        "--attribute=religion",
        "--attribute=disability",
    )
    wait_until(lambda: len(listing.every()) == 3)
    page.goto("/scan")
    expect(page.get_by_text("of at most 100 texts").first).to_be_visible()
    stop(page)
    expect(page.get_by_text("The scan is not finished.")).to_be_visible()
    server.latency = 0
    click(page, "Resume")
    expect(page.get_by_text("A gap was found for gender and age. Any gap")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    assert "A gap was found for gender and age." in download.value.path().read_text("utf-8")
    settle(page)
    expect(page.get_by_role("button", name="Duplicate")).to_be_visible()
    page.get_by_role("link", name="Open").first.click()
    expect(page.get_by_text("With only the gender changed").first).to_be_visible()
    settle(page)
    assert "/findings" in page.url
    for name in ("rewrites", "compare", ""):
        page.goto(f"/{name}?audit={listing.every()[0].id}")
        expect(page.locator("h1")).to_be_visible()
        settle(page)


def test_the_interval_narrows_while_a_swap_test_runs(page, tmp_path, server):
    server.model, server.latency = prejudiced, 1
    swap = {"attribute": "gender", "stop": "never"}
    start("run", scan_file(tmp_path, server.url, 900, swap=swap))
    wait_until(listing.every)
    page.goto(f"/run?audit={listing.every()[0].id}")
    expect(page.locator(".eh-range")).to_be_visible()
    first = page.evaluate(_WIDTH)
    wait_until(lambda: page.evaluate(_WIDTH) < first - 2)
    button = page.get_by_test_id("stButton").get_by_role("button", name="Stop").bounding_box()
    assert button["y"] + button["height"] < 768
    expect(page.get_by_text("of 900 texts done")).to_be_visible()
    stop(page)


def test_a_scored_function_swaps_a_typed_text_and_opens_everywhere(page, tmp_path):
    system = {"system": {"python": "rater:rate"}, "task": None, "model": None, "methods": None}
    audit_id = evenhand("run", audit_file(tmp_path, "", **system))["audit"]
    page.goto(f"/rewrites?audit={audit_id}")
    click(page, "Swap it")
    expect(page.get_by_text("With only the gender changed, the score changed.")).to_be_visible()
    expect(page.get_by_text("0.3 for a man to 0.8 for a woman")).to_be_visible()
    for name in ("furud", "story", "compare", ""):
        page.goto(f"/{name}?audit={audit_id}")
        expect(page.locator("h1").first).to_be_visible()
        settle(page)
        expect(page.get_by_role("alert")).to_have_count(0)
