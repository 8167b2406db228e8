"""The example notebook, run from the wheel in a folder that has its own `core` and `db`."""

import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from evenhand.core.audits import listing
from tests.support import wheel
from tests.support.dashboard import Dashboard, settle

THEIRS = """
import core, db, evenhand
assert (core.OWNER, db.OWNER) == ("user", "user") and "site" in evenhand.__file__
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    site, folder = wheel.install_in(tmp_path), tmp_path / "project"
    monkeypatch.setenv("PYTHONPATH", str(site))
    for package in ("core", "db"):
        (folder / package).mkdir(parents=True)
        (folder / package / "__init__.py").write_text("OWNER = 'user'")
    for name in ("pipeline.ipynb", "biographies.csv"):
        shutil.copy(site / "evenhand" / "examples" / name, folder)
    return folder


@pytest.fixture
def outputs(project):
    notebook = nbformat.read(project / "pipeline.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(THEIRS))
    NotebookClient(notebook, timeout=300).execute(cwd=project)
    return [one.get("data", {}) for cell in notebook.cells for one in cell.get("outputs", ())]


@pytest.fixture
def dashboard(project):
    launched = Dashboard(cwd=project)
    yield launched
    launched.stop()


def test_it_draws_saves_and_the_dashboard_shows_it(outputs, page):
    figures = [one["application/vnd.plotly.v1+json"] for one in outputs if "plotly" in str([*one])]
    assert "heatmap" in {trace["type"] for figure in figures for trace in figure["data"]}
    assert any("With only the gender changed" in one.get("text/html", "") for one in outputs)
    (saved,) = listing.every()
    for screen in ("rewrites", "furud", "story", "run", "findings"):
        page.goto(f"/{screen}?audit={saved.id}")
        expect(page.locator("h1")).to_be_visible()
        settle(page)
    expect(page.get_by_text("Answers by Pipeline")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
