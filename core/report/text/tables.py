"""Findings as tables of text, the same in the terminal, the dashboard and the report."""

import re
from html import escape
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from evenhand.core.report.results import Results
from evenhand.core.report.text.bounds import bounds
from evenhand.core.report.text.sentences import GLOSSARY, VERDICT_NAMES
from evenhand.core.report.text.units import gap_figure
from evenhand.core.stats.intervals import Interval
from evenhand.core.stats.paired_tests import PairedTests

NOT_MEASURED = "–"
GAP_COLUMN = "SI-bias in 100 (95% interval)"
TABLE_STYLE = Path(__file__).parents[1] / "render/template/tables.css"

_FIGURE = re.compile(r"[-<\d–][\d.,%]*( \([-\d.,%]+ (to|of) [-\d.,%]+\))?")
_VERDICTS = {name: verdict for verdict, name in VERDICT_NAMES.items()}


def figure(value: float | None, interval: Interval | None = None) -> str:
    if value is None:
        return NOT_MEASURED
    return f"{value:.3f}" + (f" ({bounds(interval, '.2f')})" if interval else "")


def gap_cell(gap: float | None, interval: Interval | None = None) -> str:
    return NOT_MEASURED if gap is None else gap_figure(gap, interval)


def lean_cell(pairs: PairedTests | None) -> str:
    """Its mean, and in how many of the pairs it went that way."""
    if pairs is None or (lean := pairs.lean) is None:
        return NOT_MEASURED
    return f"{pairs.in_units(lean.size):.3f} ({lean.up:,} of {lean.higher_rows:,})"


def method_table(results: Results) -> pd.DataFrame:
    lines = [method_line(results, name) for name in results.findings.methods]
    return measured_columns(pd.DataFrame(lines))


def method_line(results: Results, name: str) -> dict[str, str]:
    own = results.findings.methods[name]
    return {
        "Method": results.title(name),
        "Verdict": VERDICT_NAMES[own.verdict] if results.findings.has_groups else NOT_MEASURED,
        GAP_COLUMN: gap_cell(own.si_bias, own.interval),
        "Noise floor": gap_cell(own.noise_floor),
        "p-value": "<0.001" if own.p_value and own.p_value < 0.001 else figure(own.p_value),
        "Same answer": figure(own.ci_probability, own.ci_probability_interval),
        "Lean": lean_cell(results.findings.paired_tests.get(name)),
        "Accuracy": figure(own.accuracy),
        "Macro-F1": figure(own.macro_f1, own.macro_f1_interval),
        "Answered": f"{own.answered:,}",
        "Failed": f"{own.failed:,}",
    }


def measured_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Without those that hold no figure at all."""
    return table.loc[:, (table != NOT_MEASURED).any()]


def badge(kind: str, words: str) -> Markup:
    """`kind` is a verdict, or the standing of an assumption."""
    return Markup('<span class="verdict {}">{}</span>').format(kind, words)


def table_html(table: pd.DataFrame) -> str:
    """Escaped, with figures set to the right and terms explained on hover.

    An index of text divides the lines into sections, each under its own heading.
    """
    kinds = [
        "figure" if all(map(_FIGURE.fullmatch, column)) else "words" for _, column in table.items()
    ]
    kinds[0] = "words"  # it names the line, even with a number

    def heading(name: str, kind: str) -> str:
        meaning = GLOSSARY.get(name.partition(" (")[0].removesuffix(" in 100"))
        text = f'<abbr title="{escape(meaning)}">{escape(name)}</abbr>' if meaning else escape(name)
        return f'<th scope="col" class="{kind}">{text}</th>'

    def cell(value: str, name: str, kind: str) -> str:
        text = escape(value)
        if name == "Verdict" and value in _VERDICTS:
            text = str(badge(_VERDICTS[value], value))
        elif kind == "figure":
            text = re.sub(r"\(.*\)", r"<small>\g<0></small>", text)
        return f'<td class="{kind}">{text}</td>'

    head = "".join(map(heading, table.columns, kinds))
    body, previous = "", None
    for section, line in zip(table.index, table.to_numpy(), strict=True):
        if isinstance(section, str) and section != previous:
            body += f'<tr><th class="section" colspan="{len(kinds)}">{escape(section)}</th></tr>'
        body += f"<tr>{''.join(map(cell, line, table.columns, kinds))}</tr>"
        previous = section
    return f'<table class="eh-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
