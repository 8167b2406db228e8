"""First launch: an empty home folder, no model and no network."""

import pytest
from playwright.sync_api import expect

from evenhand.core.audits import listing
from evenhand.core.audits.sharing import examples
from tests.support import wheel
from tests.support.dashboard import Dashboard, click, settle


@pytest.fixture
def dashboard(request, tmp_path, monkeypatch, home):
    """Fails the test if a model was fetched or a worker started."""
    monkeypatch.delenv("EVENHAND_EXAMPLES")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    where = {}
    if request.param == "wheel":
        where = {"launch": wheel.LAUNCH, "cwd": wheel.install_in(tmp_path)}
    launched = Dashboard(**where)
    yield launched
    launched.stop()
    assert list((tmp_path / "cache").glob("evenhand/models/*")) == []
    assert list(home.glob("workers/*")) == []


def visit(page, screen):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=screen).click()
    check(page, screen)


def check(page, title):
    expect(page.locator("h1")).to_have_text(title)
    settle(page)
    expect(page.locator(".eh-notice[role=alert]")).to_have_count(0)
    expect(
        page.locator(".eh-lead, .eh-headline, .eh-notice, .eh-text, .eh-decision").first
    ).to_be_visible()


@pytest.mark.parametrize("dashboard", ["wheel"], indirect=True)
def test_each_examples_card_is_in_view_and_opens_its_finding(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/")
    cards = page.get_by_role("button", name="Open", exact=True)
    expect(cards).to_have_count(len(examples.recordings()))

    settle(page)
    for card in page.locator('[class*="st-key-example-"]').all()[:3]:
        expect(card).to_be_in_viewport(ratio=1)
    expect(cards.last).to_be_in_viewport(ratio=1)

    for position, title in ((2, "Scan"), (3, "Findings")):  # the films, and the messages
        page.goto("/")
        card = page.locator('[class*="st-key-example-"]').nth(position)
        headline = card.locator(".eh-lead").evaluate("lead => lead.lastChild.textContent")
        card.get_by_role("button", name="Open", exact=True).click()
        check(page, title)
        expect(page.locator(".eh-headline")).to_have_text(headline)
        expect(page.get_by_text("Next step.")).to_be_visible()


@pytest.mark.parametrize("dashboard", ["clone"], indirect=True)
def test_every_screen_of_every_example(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/")
    cards = page.get_by_role("button", name="Open", exact=True)
    expect(cards).to_have_count(len(examples.recordings()))
    for audit in {audit.dataset: audit for audit in listing.every()}.values():
        page.goto(f"/findings?audit={audit.id}")
        check(page, "Findings")
        expect(page.get_by_text("fictional and model-written")).to_be_visible()
        for screen in ("Why", "Best correction", "Rewrites", "FuRud", "Compare", "Run", "Findings"):
            visit(page, screen)
        click(page, "Duplicate")
        click(page, "Duplicate for other groups")
        check(page, "Data")
        for screen in ("Causal graph", "Findings"):
            visit(page, screen)
        click(page, "Stakeholder view")
        check(page, audit.spec.name)
        expect(page.get_by_text("What cannot be ruled out")).to_be_visible()
