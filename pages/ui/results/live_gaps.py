"""Swap tests as they run: each gap so far, with its likely range.

Drawn in HTML, since Streamlit takes a Plotly chart down and redraws it whenever it changes.
"""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.report.charts.tracks import gap_tracks
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as words
from evenhand.pages.ui import text


def render(tests: Sequence[Results]) -> None:
    tolerance = tests[0].findings.tolerance
    gaps = {words.title(test): test.findings.first.largest for test in tests}
    st.html(str(gap_tracks(gaps, tolerance, end=1)))
    text.caption(
        "The bar is the largest gap so far, and the thin line is the likely range (95% "
        "interval). The verdict is settled once that line leaves zero, or ends before the dashed "
        f"one: the {tolerance * 100:g} in 100 that you accept."
    )
