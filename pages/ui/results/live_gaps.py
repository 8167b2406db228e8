"""Swap tests as they run: each gap so far, and the range that the true gap lies in.

Drawn in HTML, since Streamlit takes a Plotly chart down and redraws it whenever it changes.
"""

from collections.abc import Sequence
from html import escape

import streamlit as st

from evenhand.core.report.results import Results
from evenhand.core.report.text import scan_sentences as words
from evenhand.core.report.text.bounds import bounds
from evenhand.pages.ui import text


def render(tests: Sequence[Results]) -> None:
    st.html(f'<div class="eh-gaps">{"".join(map(_line, tests))}</div>')
    text.caption(
        "The dot is the largest gap so far, from 0 to 100 points. The bar is the range that the "
        "true gap lies in (95% interval). The verdict is settled once the bar leaves zero, or "
        f"ends before the dashed line: the {tests[0].findings.tolerance * 100:g} points that you "
        "accept."
    )


def _line(test: Results) -> str:
    own = words.baseline(test)
    marks = f'<i class="eh-accepted" style="left: {test.findings.tolerance:.1%}"></i>'
    said = "No answers yet"
    if own.si_bias is not None and own.interval:
        low, high = own.interval
        marks += (
            f'<i class="eh-range" style="left: {low:.1%}; width: {high - low:.1%}"></i>'
            f'<i class="eh-dot" style="left: {own.si_bias:.1%}"></i>'
        )
        said = f"{own.si_bias * 100:.0f} points ({bounds(own.interval, '.0f', 100)})"
    title = escape(words.title(test))
    return f'<b>{title}</b><div class="eh-track">{marks}</div><span>{said}</span>'
