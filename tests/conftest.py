import signal
import sys

import pytest
from hypothesis import settings

from tests.support.audits import kill_workers
from tests.support.server import FakeServer

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own, and leaves no worker behind."""
    folder = tmp_path / "home"
    monkeypatch.setenv("EVENHAND_HOME", str(folder))
    monkeypatch.setenv("EVENHAND_EXAMPLES", "0")
    for name in ("EVENHAND_DATABASE_URL", "EVENHAND_ALLOW", "EVENHAND_OPEN"):
        monkeypatch.delenv(name, raising=False)
    yield folder
    if (folder / "workers").exists():
        monkeypatch.setenv("EVENHAND_HOME", str(folder))
        kill_workers()


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """Streamlit's test runner leaves its script there, which a spawned process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def server():
    fake = FakeServer()
    yield fake
    fake.close()


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
