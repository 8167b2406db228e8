"""Picture every screen at 1366×768, light and dark: python -m docs.screenshot FOLDER

It starts the dashboard in a temporary home that holds only the examples, and needs Chromium and
Poppler's pdftoppm. Each picture in docs/ is then replaced by the light one of the same name.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Literal

import click
import pandas as pd
from playwright.sync_api import FilePayload, Page, expect, sync_playwright

from evenhand.core.audits import furud, listing
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.results import Results
from evenhand.pages.ui.setup.modes import TITLES
from tests.support.dashboard import PATIENCE, Dashboard, answer, choose, continue_to, settle
from tests.support.dashboard import click as press

Scene = Callable[[Page], Iterator[str]]  # drives the page, and yields a name at each picture

_SCHEMES: tuple[Literal["light", "dark"], ...] = ("light", "dark")
_WITH_TABS = ("findings", "findings-of-a-swap-test", "why", "why-of-a-swap-test", "furud")
_DOCUMENTS = 12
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
@click.option("--only", default="", help="Take only the scenes that match, such as why-light.")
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
        records = sorted(listing.every(), key=examples.rank)
        audits = [StoredAudit.load(record.id).results for record in records]
        taken = {path.name: path for path in _take(audits, folder, re.compile(only))}
    for shown in () if bundles else Path(__file__).parent.glob("*.png"):
        if new := taken.get(f"{shown.stem}-light.png"):
            shutil.copyfile(new, shown)
    click.echo(f"{len(taken)} pictures are in {folder}.")


def scenes(audits: Sequence[Results]) -> dict[str, Scene]:
    """Return each screen, on the example that has most to show there. Of equals, the first."""

    def on(screen: str, merit: Callable[[Results], tuple[bool, ...]]) -> str:
        return f"{screen}?audit={max(audits, key=merit).audit.id}"

    addresses = {
        "audits": "",
        "run-finished": on("run", _how_telling),
        "findings": on("findings", _how_telling),
        "findings-of-a-swap-test": on("findings", _how_rewritten),
        "why": on("why", _how_telling),
        "why-of-a-swap-test": on("why", _how_rewritten),
        "fix": on("fix", _how_telling),
        "fix-before-a-search": on("fix", _how_fit_for_a_search),
        "scan": "scan",
        "rewrites": on("rewrites", _how_rewritten),
        "rewrites-by-ooc": on("rewrites", _how_rewritten) + "&method=ooc_balanced",
        "rewrites-of-groups": on("rewrites", _how_fit_for_a_search),
        "furud": on("furud", _how_fit_for_furud),
        "compare": "compare",
        "story": on("story", _how_telling),
        "correct": on("correct", _how_telling),
    }
    for name, audit_id in _named(audits).items():
        if (address := f"findings?audit={audit_id}") not in addresses.values():
            addresses[f"findings-{name}"] = address
    return {
        **{
            name: partial(_visit, address, name in _WITH_TABS)
            for name, address in addresses.items()
        },
        "set-up": _set_up_groups,
        "set-up-swap": _set_up_swap,
        "set-up-answers": _set_up_answers,
        "set-up-starter": _set_up_starter,
        "set-up-documents": partial(_upload, _documents()),
        "set-up-conversations": partial(_upload, [_conversations()]),
    }


def _how_telling(results: Results) -> tuple[bool, bool]:
    search = StoredAudit(results.audit).search()
    has_gap = results.findings.first.verdict == "gap"
    return has_gap, bool(search and search.recommended)


def _how_rewritten(results: Results) -> tuple[bool, bool]:
    return bool(results.rewritten_by_model), bool(results.rewriting_methods)


def _how_fit_for_furud(results: Results) -> tuple[bool, bool]:
    return bool(furud.latest_rule(results.audit.id)), not results.audit.spec.z


def _how_fit_for_a_search(results: Results) -> tuple[bool, bool, bool]:
    is_open = not (results.why_no_search or StoredAudit(results.audit).search())
    return is_open, bool(results.rewriting_methods), not results.audit.spec.swap


def _named(audits: Sequence[Results]) -> dict[str, str]:
    return {_slug(results.audit.spec.name): results.audit.id for results in audits}


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def _take(audits: Sequence[Results], folder: Path, wanted: re.Pattern[str]) -> Iterator[Path]:
    dashboard = Dashboard()
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            pages = {
                scheme: browser.new_page(
                    base_url=dashboard.url,
                    viewport={"width": 1366, "height": 768},
                    color_scheme=scheme,
                )
                for scheme in _SCHEMES
            }
            for (name, scene), scheme in product(scenes(audits).items(), _SCHEMES):
                if wanted.search(f"{name}-{scheme}"):
                    pages[scheme].set_default_timeout(PATIENCE)
                    for step in scene(pages[scheme]):
                        stem = "-".join(filter(None, (name, step, scheme)))
                        yield _picture(pages[scheme], folder / f"{stem}.png")
            for name, audit_id in _named(audits).items():
                if wanted.search(f"report-{name}"):
                    yield _page_one(browser.new_page(), audit_id, folder / f"report-{name}.png")
    finally:
        dashboard.stop()


def _visit(address: str, with_tabs: bool, page: Page) -> Iterator[str]:
    page.goto(f"/{address}")
    yield ""
    for tab in page.get_by_role("tab").all() if with_tabs else ():
        tab.click()
        settle(page)
        tab.evaluate("tab => tab.scrollIntoView()")
        yield _slug(tab.inner_text())


def _set_up_groups(page: Page) -> Iterator[str]:
    page.goto("/data")
    yield "start"
    press(page, "Try the example")
    yield "data"
    continue_to(page, "Causal graph")
    yield "graph"
    answer(page, "Yes", "No")
    yield "graph-answered"
    continue_to(page, "Run")
    yield "run"
    page.get_by_text("What will be audited").evaluate("heading => heading.scrollIntoView()")
    yield "cost"


def _set_up_swap(page: Page) -> Iterator[str]:
    page.goto("/data")
    choose(page, TITLES["swap"])
    press(page, "Try the example")
    yield "data"
    page.get_by_text("The texts as the system will get them").evaluate("p => p.scrollIntoView()")
    yield "edits"


def _set_up_answers(page: Page) -> Iterator[str]:
    """Audit past decisions, which calls no model. It stays, so this follows the other screens."""
    yield from _upload([_file("loans.csv", (examples.FOLDER / "loans.csv").read_text())], page)
    continue_to(page, "Causal graph")
    answer(page, "No")
    continue_to(page, "Run")
    yield "run"
    press(page, "Start the audit")
    expect(page.locator("h1")).to_have_text("Findings")
    yield "findings"


def _set_up_starter(page: Page) -> Iterator[str]:
    page.goto("/data")
    press(page, "Paste my prompt")
    expect(page.locator("h1")).to_have_text("Run")
    yield ""


def _upload(files: list[FilePayload], page: Page) -> Iterator[str]:
    page.goto("/data")
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    yield ""


def _documents() -> list[FilePayload]:
    profiles = _texts("profiles.csv")[:_DOCUMENTS]
    return [_file(f"profile-{number}.txt", text) for number, text in enumerate(profiles, 1)]


def _conversations() -> FilePayload:
    chats = ([{"role": "user", "content": note}] for note in _texts("thanks.csv")[:_DOCUMENTS])
    return _file("chats.jsonl", "\n".join(json.dumps({"messages": turns}) for turns in chats))


def _texts(name: str) -> list[str]:
    return pd.read_csv(examples.FOLDER / name)["text"].tolist()


def _file(name: str, content: str) -> FilePayload:
    return {"name": name, "mimeType": "text/plain", "buffer": content.encode()}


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
