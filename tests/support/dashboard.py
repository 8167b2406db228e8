"""The real dashboard in a process of its own, and a browser that records outside requests."""

import re
import socket
import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.support.audits import start, wait_until

PATIENCE = 90_000  # milliseconds; the machine may be busy


class Dashboard:
    def __init__(self, *flags, **where):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._flags, self._where = flags, where
        self.start()

    def start(self):
        self._process = start(
            "serve",
            "--headless",
            "--port",
            self.port,
            *self._flags,
            stdout=subprocess.DEVNULL,
            stderr=None,
            **self._where,
        )
        wait_until(self._is_up)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def _is_up(self):
        assert self._process.poll() is None, "the dashboard exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def outside_requests(page, port):
    """Returns the list to which every request that is not to the dashboard is added."""
    outside = []

    def note(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.netloc != f"127.0.0.1:{port}":
            outside.append(request.url)

    page.on("request", note)
    return outside


def settle(page):
    """Wait for the script run to end, and fail if it raised."""
    page.wait_for_timeout(300)
    app = page.get_by_test_id("stApp")
    expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
    expect(app).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def click(page, name):
    """Press a button. An icon's name counts as the start of its label."""
    page.get_by_role("button", name=re.compile(rf"(^| ){re.escape(name)}$")).click()
    settle(page)


def continue_to(page, *titles):
    """Wait for each screen, or the next press could land on the last one's button."""
    for title in titles:
        click(page, "Continue")
        expect(page.locator("h1")).to_have_text(title)
        settle(page)


def answer(page, *replies):
    """The graph's questions, in their order."""
    for place, reply in enumerate(replies):
        page.get_by_test_id("stRadio").nth(place).get_by_text(reply, exact=True).click()
        settle(page)


def pick(page, label, option):
    wanted = page.get_by_role("option", name=option, exact=True)

    def chosen():
        # A list closes when anything around it scrolls, as an expander may while it unfolds.
        if not page.get_by_role("listbox").is_visible():
            page.get_by_role("combobox", name=label).click()
        with suppress(PlaywrightTimeout):
            wanted.click(timeout=5_000)
            return True

    settle(page)
    wait_until(chosen)
    page.locator("h1").click()  # closes a multiselect's list; Escape could clear the choice
    settle(page)


def fill(page, label, value):
    page.get_by_role("textbox", name=label, exact=True).fill(value)
    page.keyboard.press("Tab")
    settle(page)


def choose(page, words):
    page.get_by_text(words, exact=True).click()
    settle(page)


def report(page):
    with page.expect_download() as download:
        click(page, "Download the report")
    return download.value.path().read_text(encoding="utf-8")
