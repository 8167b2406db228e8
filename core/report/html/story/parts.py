"""What the chapters under the decision page are made of, and their HTML."""

from dataclasses import dataclass

from markupsafe import Markup

from evenhand.core.data.wording import counted
from evenhand.core.report.html.decision.glosses import without_signs
from evenhand.core.report.html.decision.pictures import Chart
from evenhand.core.report.render.templates import TEMPLATES, render
from evenhand.core.report.results import Results

STYLE = TEMPLATES / "story.css"


@dataclass(frozen=True)
class Passage:
    title: str
    text: str | Markup
    answer: str = ""


@dataclass(frozen=True)
class Chapter:
    """All of it is plain text, but for a passage that is `Markup`."""

    title: str
    headline: str
    paragraphs: tuple[str, ...] = ()
    charts: tuple[Chart, ...] = ()
    passages: tuple[Passage, ...] = ()


def story_html(results: Results, chapters: list[Chapter]) -> str:
    return without_signs(render("story.html", chapters=chapters), results)


def how_it_was_picked(changed: int, cases: int, fixed: int, broken: int, noun: str = "case") -> str:
    split = f", {fixed:,} from wrong to right and {broken:,} from right to wrong"
    if others := changed - fixed - broken:
        split += f", while {others:,} did neither"
    pick = "This is that case." if changed == 1 else "This one was drawn by lot from those."
    total = counted(cases, noun)
    return f"It changed the answer in {changed:,} of {total}{split * bool(fixed or broken)}. {pick}"
