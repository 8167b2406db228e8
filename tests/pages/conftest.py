import pytest

from evenhand.pages.ui.setup import drafts


@pytest.fixture(autouse=True)
def _no_other_tabs(monkeypatch):
    """Drafts belong to the process, so an earlier test's would pass for open tabs."""
    monkeypatch.setattr(drafts, "_recent", {})
