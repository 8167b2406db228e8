"""The report: one HTML file that needs no network, and is allowed none."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from evenhand.core.records import Dialect, Prediction, Review
from evenhand.core.report.html import review_section
from evenhand.core.report.html.decision import page
from evenhand.core.report.html.rule_section import RuleSection
from evenhand.core.report.html.sample_rewrites import first_draw
from evenhand.core.report.render.templates import TEMPLATES, render
from evenhand.core.report.results import Results
from evenhand.core.report.sections import groups as group_panels
from evenhand.core.report.sections import methods as panels
from evenhand.core.report.sections import provenance
from evenhand.core.report.sections import versions as paired_panels
from evenhand.core.report.sections.assumptions import STANDING_NAMES, assumptions
from evenhand.core.report.sections.methods import Panel
from evenhand.core.report.text import sentences
from evenhand.core.report.text import versions as paired_sentences
from evenhand.core.report.text.tables import TABLE_STYLE, method_table, table_html
from evenhand.core.report.text.units import gap_figure

_SETS_SHOWN = 10
_TEXTS_SHOWN = 3
_ANSWERS_SHOWN = 4
_QUALITY_COLUMNS = ("Accuracy", "Macro-F1", "Answered", "Failed")
_MOST_COLUMNS = 8  # that fit the paper


def report_html(
    results: Results,
    sample_rewrites: Mapping[int, Mapping[str, Prediction]],
    dialects: Mapping[str, Dialect | None],
    rule: RuleSection | None,
    reviews: Iterable[Review] = (),
    cost: str = "",
) -> str:
    """`sample_rewrites` holds every method's prediction for each of the `chosen_rows`.

    `cost` is that of the next step.
    """
    scripts = [get_plotlyjs(), _read(page.SCRIPT) + _read(TEMPLATES / "report.js")]
    reviews = review_section.given(reviews)
    return render(
        "report.html",
        table=lambda table: Markup(table_html(table)),
        figure_json=_plot,
        results=results,
        spec=results.audit.spec,
        today=datetime.now(UTC),
        policy=_policy(scripts),
        scripts=map(Markup, scripts),
        style=Markup("".join(map(_read, (TABLE_STYLE, TEMPLATES / "report.css", page.STYLE)))),
        decision=page.decision_html(results, rule.assessment if rule else None, reviews, cost),
        methods=_method_tables(results),
        overview=_overview(results),
        details={name: _details(results, name) for name in results.findings.methods},
        assumptions=assumptions(results),
        sample_rewrites=sample_rewrites,
        rule=rule,
        reviews=reviews,
        tally=review_section.tally,
        paired=_paired(results),
        facts=provenance.facts(results, dialects),
        prompts=provenance.prompts(results),
        sentences=sentences,
        paired_sentences=paired_sentences,
        standings=STANDING_NAMES,
        first_draw=first_draw,
    )


def _method_tables(results: Results) -> list[pd.DataFrame]:
    table = method_table(results)
    if len(table.columns) <= _MOST_COLUMNS:
        return [table]
    quality = table.filter(items=["Method", *_QUALITY_COLUMNS])
    return [table.drop(columns=quality.columns[1:]), quality]


def _paired(results: Results) -> list[Panel]:
    if (pairs := results.findings.main_tests) is None:
        return []
    found = [
        *paired_panels.at_a_glance(pairs),
        paired_panels.moved(pairs, _TEXTS_SHOWN),
        paired_panels.gaps(pairs),
        paired_panels.leans(pairs),
        paired_panels.narrowing(pairs),
    ]
    return [panel for panel in found if panel]


def _overview(results: Results) -> list[Panel]:
    if results.findings.sequential and len(results.findings.methods) == 1:
        return []
    makers = (
        panels.bias,
        panels.intervals,
        panels.change,
        panels.bias_change,
        panels.quality_change,
        panels.trade_off,
    )
    return [panel for make in makers if (panel := make(results))]


def _details(results: Results, method: str) -> list[Panel]:
    """Figures for the baseline, the correction judged, the best one and those that rewrite."""
    found: list[Panel | None] = [_classes(results, method)]
    label = panels.label_of_interest(results)
    judged = remedy.method if (remedy := results.conclusion.remedy) else None
    in_full = method in (results.first_method, judged, results.findings.best)
    in_full |= method in results.rewriting_methods
    if in_full:
        found += [*group_panels.tables(results, method), *group_panels.charts(results, method)]
    if results.findings.sequential and method == results.first_method:
        in_full = False  # the section on pairs has these figures
    if in_full and label:
        labels = results.findings.labels
        answers = labels if len(labels) <= _ANSWERS_SHOWN else [label]
        found += [
            panels.rates(results, method, label),
            *(panels.selection(results, method, answer) for answer in answers),
            panels.flips(results, method, _SETS_SHOWN),
        ]
    if in_full:
        found.append(panels.gaps(results, method))
    if results.findings.methods[method].failed:
        found.append(panels.failures(results, method))
    found += [panels.rewrite_checks(results, method), panels.guesses(results, method)]
    return [panel for panel in found if panel]


def _classes(results: Results, method: str) -> Panel | None:
    if results.findings.has_groups or not (classes := results.classes(method)):
        return None
    lines = [
        (one.name, f"{one.rows:,}", gap_figure(one.right.value, one.right.interval))
        for one in classes
    ]
    return Panel(
        "Right answers by class",
        "On every answered row. The 95% intervals hold for all the classes together.",
        table=pd.DataFrame(lines, columns=["Class", "Rows", "Right, in 100"]),
    )


def _plot(figure: go.Figure) -> str:
    """Without `customdata`: nothing is clicked here, and a method's key reads like a promise."""
    return str(figure.update_traces(customdata=None).to_json())


def _policy(scripts: list[str]) -> str:
    """Only these very scripts may run. Plotly writes its styles inline."""
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in scripts)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
