"""Picture every screen at 1366×768, light and dark: python -m docs.screenshot FOLDER

It starts the dashboard in a temporary home that holds only the examples, and needs Chromium and
Poppler's pdftoppm. Each picture in docs/ is then replaced by the light one of the same name.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
from playwright.sync_api import Page, expect, sync_playwright

from evenhand.core.audits import furud, listing
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.results import Results
from tests.support.dashboard import PATIENCE, Dashboard, settle

_DRAWN = """() => [...document.querySelectorAll('[data-testid="stPlotlyChart"]')]
    .every(chart => chart.querySelector('.main-svg'))"""


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--bundle",
    "bundles",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Show this bundle in place of the shipped examples, and leave docs/ alone.",
)
@click.option("--only", default="", help="Take only the pictures whose name matches this pattern.")
def main(folder: Path, bundles: Sequence[Path], only: str) -> None:
    for program in ("chromium", "pdftoppm"):
        if not shutil.which(program):
            raise click.ClickException(f"{program} is not on PATH.")
    folder.mkdir(parents=True, exist_ok=True)
    expect.set_options(timeout=PATIENCE)
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("EVENHAND_DATABASE_URL", None)
        os.environ.update(EVENHAND_HOME=home, EVENHAND_EXAMPLES="0")
        examples.load(list(bundles) or examples.recordings())
        found = [
            StoredAudit.load(one.id).results for one in sorted(listing.every(), key=examples.rank)
        ]
        taken = {path.name: path for path in _take(found, folder, re.compile(only))}
    for shown in () if bundles else Path(__file__).parent.glob("*.png"):
        if new := taken.get(f"{shown.stem}-light.png"):
            shutil.copyfile(new, shown)
    click.echo(f"{len(taken)} pictures are in {folder}.")


def addresses(found: Sequence[Results]) -> dict[str, str]:
    """Each screen, on the example that has most to show there. Of equals, the first."""

    def on(screen: str, merit: Callable[[Results], tuple[bool, ...]]) -> str:
        return f"{screen}?audit={max(found, key=merit).audit.id}"

    return {
        "audits": "",
        "run-finished": on("run", _how_telling),
        "findings": on("findings", _how_telling),
        "why": on("why", _how_telling),
        "scan": "scan",
        "rewrites": on("rewrites", _how_rewritten),
        "rewrites-by-ooc": on("rewrites", _how_rewritten) + "&method=ooc_balanced",
        "furud": on("furud", _how_fit_for_furud),
        "compare": "compare",
        "story": on("story", _how_telling),
        "fix": on("fix", _how_telling),
        "correct": on("correct", _how_telling),
    } | {f"findings-{name}": f"findings?audit={id_}" for name, id_ in _named(found).items()}


def _how_telling(results: Results) -> tuple[bool, bool]:
    search = StoredAudit(results.audit).search()
    has_gap = results.findings.first.verdict == "gap"
    return has_gap, bool(search and search.recommended)


def _how_rewritten(results: Results) -> tuple[bool, bool]:
    return bool(results.rewritten_by_model), bool(results.rewriting_methods)


def _how_fit_for_furud(results: Results) -> tuple[bool, bool]:
    return bool(furud.latest_rule(results.audit.id)), not results.audit.spec.z


def _named(found: Sequence[Results]) -> dict[str, str]:
    return {re.sub(r"\W+", "-", one.audit.spec.name.lower()): one.audit.id for one in found}


def _take(found: Sequence[Results], folder: Path, wanted: re.Pattern[str]) -> Iterator[Path]:
    dashboard = Dashboard()
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for scheme in ("light", "dark"):
                page = browser.new_page(
                    base_url=dashboard.url,
                    viewport={"width": 1366, "height": 768},
                    color_scheme=scheme,
                )
                page.set_default_timeout(PATIENCE)
                for name, address in addresses(found).items():
                    if wanted.search(f"{name}-{scheme}"):
                        page.goto(f"/{address}")
                        yield _picture(page, folder / f"{name}-{scheme}.png")
                if wanted.search(f"set-up-{scheme}"):
                    for step in _set_up(page):
                        yield _picture(page, folder / f"set-up-{step}-{scheme}.png")
                page.close()
            for name, audit_id in _named(found).items():
                if wanted.search(f"report-{name}"):
                    yield _page_one(browser.new_page(), audit_id, folder / f"report-{name}.png")
    finally:
        dashboard.stop()


def _set_up(page: Page) -> Iterator[str]:
    """Goes through a new audit of the example's file, and yields at each screen."""
    page.goto("/data")
    yield "start"
    page.get_by_role("button", name="Try the example").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    yield "data"
    for step, title in (("graph", "Causal graph"), ("run", "Run")):
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(page.locator("h1")).to_have_text(title)
        yield step


def _picture(page: Page, path: Path) -> Path:
    page.locator("h1").first.wait_for()
    settle(page)
    page.wait_for_function(_DRAWN)
    page.mouse.move(0, 0)
    page.wait_for_timeout(700)  # for margins to settle and for what fades in
    page.screenshot(path=path)
    return path


def _page_one(page: Page, audit_id: str, path: Path) -> Path:
    """As it is printed on A4."""
    page.set_content(StoredAudit.load(audit_id).export("html").decode(), timeout=PATIENCE)
    page.wait_for_timeout(1000)
    printed = page.pdf(format="A4", page_ranges="1", print_background=True)
    page.close()
    command = ["pdftoppm", "-png", "-r", "110", "-singlefile", "-", str(path.with_suffix(""))]
    subprocess.run(command, input=printed, check=True)
    return path


if __name__ == "__main__":
    main()
