import pytest

from evenhand.core.systems import retry


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(retry, "_backoff", lambda state: 0)
    monkeypatch.setattr(retry, "_FIRST_GAP", 0)
