"""A document as HTML: the report, the stakeholder view, a notebook's cell, and single tables."""

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path

import jinja2
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from evenhand.core.report.document import (
    Badge,
    Bar,
    Bars,
    Block,
    Cases,
    Choice,
    Correction,
    Document,
    Figure,
    Number,
    Section,
    Table,
)
from evenhand.core.report.glossary import RESULT_TERMS
from evenhand.core.report.render.settings import for_python
from evenhand.core.report.text.units import in_100

TEMPLATES = Path(__file__).with_name("template")
TABLE_STYLE = TEMPLATES / "tables.css"
STORY_STYLES = TEMPLATES / "decision.css", TEMPLATES / "story.css"
DECISION_SCRIPT = TEMPLATES / "decision.js"

_MOST_COLUMNS = 8  # that fit the paper


def report(document: Document, price: str = "") -> str:
    """Write one file that needs no network, and is allowed none. `price` is the next step's."""
    scripts = [get_plotlyjs(), _read(DECISION_SCRIPT, TEMPLATES / "report.js")]
    return render(
        "report.html",
        document=document,
        price=price,
        policy=_policy(scripts),
        scripts=map(Markup, scripts),
        style=Markup(_read(TABLE_STYLE, TEMPLATES / "report.css", TEMPLATES / "decision.css")),
    )


def decision_page(document: Document, price: str = "") -> Markup:
    """Draw the one page on which the report and the stakeholder view both open."""
    return Markup(render("decision.html", document=document, price=price))


def story(document: Document) -> Markup:
    """Draw what follows the decision page in the stakeholder view."""
    return Markup(render("story.html", document=document))


def notebook(document: Document) -> str:
    return render("notebook.html", document=document, how=for_python(document.next_step.swap))


def badge(mark: Badge) -> Markup:
    return _macro("badge", mark)


def table(lines: Table) -> Markup:
    """Set figures to the right, and explain terms on hover."""
    return _macro("table", lines)


def cases(block: Cases, most: int) -> Markup:
    return _macro("cases", block, most)


def render(name: str, **values: object) -> str:
    return _environment.get_template(name).render(values)


def _macro(name: str, *arguments: object) -> Markup:
    return Markup(getattr(_environment.get_template("parts.html").module, name)(*arguments))


def _printed(blocks: Iterable[Block]) -> list[Block]:
    """Keep what is meant for paper and has something in it. A choice prints as its options."""
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Choice):
            options = _printed(block.options.values())
            is_alone = len(block.options) == 1
            kept += _printed(block.options[block.default].blocks) if is_alone else options
        elif not isinstance(block, Section) or (block.on_paper and _printed(block.blocks)):
            kept.append(block)
    return kept


def _fitted(lines: Table) -> list[Table]:
    """Cut a table that is too wide for the paper in two, each with its first column."""
    if (width := len(lines.headings)) <= _MOST_COLUMNS:
        return [lines]
    middle = (width + 1) // 2
    return [lines.only(range(middle)), lines.only([0, *range(middle, width)])]


def _columns(lines: Table) -> list[tuple[str, str, str]]:
    """Return each heading, whether its column holds figures or words, and its term's meaning."""
    return [
        (
            heading,
            "figure" if any(isinstance(row[n], Number) for row in lines.rows) else "words",
            RESULT_TERMS.get(lines.terms.get(heading, heading), ""),
        )
        for n, heading in enumerate(lines.headings)
    ]


def _before_and_after(correction: Correction) -> Bars | None:
    if not (correction.before and correction.after):
        return None
    before, after = correction.before.value, correction.after.value
    bars = [Bar("Before", before), Bar("After", after, corrected=True)]
    return Bars(correction.measure, bars)


def _plot(figure: Figure) -> str:
    """Leave out `customdata`: nothing is clicked here, and a method's key reads like a promise."""
    return str(figure.draw().update_traces(customdata=None).to_json())


def _policy(scripts: list[str]) -> str:
    """Allow only these very scripts to run. Plotly writes its styles inline."""
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in scripts)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )


def _read(*paths: Path) -> str:
    return "".join(path.read_text(encoding="utf-8") for path in paths)


_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters |= {
    "kind": lambda value: type(value).__name__,
    "printed": _printed,
    "fitted": _fitted,
    "columns": _columns,
    "before_and_after": _before_and_after,
    "in_100": in_100,
    "plot": _plot,
}
