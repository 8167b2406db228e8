"""What a story is made of, and its HTML."""

import math
from dataclasses import dataclass

from markupsafe import Markup

from evenhand.core.data.wording import counted
from evenhand.core.report.html.templates import TEMPLATES, render
from evenhand.core.report.results import Results
from evenhand.core.stats.intervals import Interval

STYLE = TEMPLATES / "story.css"
QUESTION, FINDING = "The question", "What we found"
CORRECTION, LIMITS = "What the correction bought and cost", "What we cannot conclude"
UNFINISHED = "The audit is not finished, so these figures will change."


@dataclass(frozen=True)
class Bar:
    title: str
    share: float
    words: str
    corrected: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[Bar]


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
    points: tuple[str, ...] = ()


def story_html(results: Results, chapters: list[Chapter]) -> str:
    return render("story.html", results=results, chapters=chapters, unfinished=UNFINISHED)


def what_was_asked(results: Results) -> tuple[str, ...]:
    spec, cases = results.audit.spec, f"{len(results.outcomes[results.first_method]):,}"
    if spec.swap and results.main_pairs:
        cases = f"{len(results.main_pairs.matched.texts):,}"
    if spec.system:
        return spec.description, f"We showed {cases} texts to {spec.system.description}."
    if spec.task is None:
        return spec.description, f"We examined the answers that a system gave in {cases} cases."
    return spec.description, (
        f"We showed {cases} texts, one for each case, to the language model "
        f"{results.answered_by}, with this task: “{spec.task.instruction}”"
    )


def how_it_was_picked(changed: int, cases: int, fixed: int, broken: int) -> str:
    split = f", {fixed:,} from wrong to right and {broken:,} from right to wrong"
    if others := changed - fixed - broken:
        split += f", while {others:,} did neither"
    pick = "This is that case." if changed == 1 else "This one was drawn by lot from those."
    total = counted(cases, "case")
    return f"It changed the answer in {changed:,} of {total}{split * bool(fixed or broken)}. {pick}"


def in_100(share: float) -> str:
    """Never rounded to none or all, which would say more than is known."""
    if 0 < share < 0.01:
        return "under 1 in 100"
    return "over 99 in 100" if 0.99 < share < 1 else f"{share * 100:.0f} in 100"


def between(interval: Interval) -> str:
    """Rounded outwards."""
    low, high = math.floor(round(interval[0] * 100, 6)), math.ceil(round(interval[1] * 100, 6))
    start = low or ("under 1" if interval[0] > 0 else "none")
    return f"between {start} and {high} in 100"
