import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.dashboard import PATIENCE, Dashboard, outside_requests
from tests.support.needs import require

expect.set_options(timeout=PATIENCE)
FLAGS = [
    # No other host is reached. Blocking by `page.route` would turn off the cache of scripts.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    # An imitated graphics card takes a third of the processor time.
    "--disable-gpu",
    "--disable-gpu-rasterization",
]


# Not for the whole session: Playwright's event loop would block `asyncio.run` in other tests.
@pytest.fixture
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    require(path, "Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def dashboard():
    running = Dashboard()
    yield running
    running.stop()


@pytest.fixture
def page(browser, dashboard):
    """Fails the test if the page asked anything of any other address."""
    opened = browser.new_page(
        base_url=dashboard.url, viewport={"width": 1366, "height": 1400}, reduced_motion="reduce"
    )
    opened.set_default_timeout(PATIENCE)
    outside = outside_requests(opened, dashboard.port)
    yield opened
    assert outside == []
