"""Show the titled figures and tables of `core.report`, and the rows behind a heatmap's cell."""

from collections.abc import Iterable
from html import escape
from operator import contains

import pandas as pd
import streamlit as st

from evenhand.core.causal.checklist import Assumption
from evenhand.core.data.wording import counted
from evenhand.core.records import ALL_ROWS, UNKNOWN
from evenhand.core.report.results import OVERALL, Results
from evenhand.core.report.sections.assumptions import STANDING_NAMES
from evenhand.core.report.sections.methods import Panel
from evenhand.core.report.text.method_tables import rows_behind
from evenhand.core.report.text.tables import badge, table_html
from evenhand.pages.ui import charts, navigation, text

_LINES_IN_VIEW = 16


def render_table(table: pd.DataFrame) -> None:
    st.html(f'<div style="overflow-x: auto">{table_html(table)}</div>')


def render(panel: Panel | None, key: str) -> None:
    if panel is None:
        return
    _render_heading(panel.title, panel.caption)
    if panel.figure is not None:
        charts.show(panel.figure, key, panel.title)
    if panel.table is not None:
        with st.container(height="content" if len(panel.table) <= _LINES_IN_VIEW else 480):
            render_table(panel.table)
    if panel.html is not None:
        st.html(str(panel.html))


def render_heatmap(results: Results, panel: Panel | None, key: str) -> None:
    """Its `customdata` is a method and a stratum, and perhaps a group."""
    if panel is None:
        return
    _render_heading(panel.title, f"{panel.caption} Click a cell to read its rows.")
    render_cell(results, clicked_cell(results, panel, key), key)


def clicked_cell(results: Results, panel: Panel, key: str) -> list[str] | None:
    # A selection must not outlive its audit, whose names it holds.
    cell = charts.clicked(panel.figure, f"{key}-{results.audit.id}", panel.title, f"cell-{key}")
    return cell if _is_cell(results, cell) else None


def render_cell(results: Results, cell: list[str] | None, key: str) -> None:
    if cell:
        with st.container(border=True, key=f"{key}-rows"):
            _render_rows(results, *cell)
            charts.bring_into_view(f"{key}-rows", cell)


def render_checklist(items: Iterable[Assumption]) -> None:
    for item in items:
        with st.container(border=True, gap="xsmall"):
            standing = badge(item.standing, STANDING_NAMES[item.standing])
            st.html(f"<strong>{escape(item.title)}</strong>&ensp;{standing}")
            text.paragraph(item.finding)
            text.caption(item.explanation)


def _render_heading(title: str, caption: str) -> None:
    with st.container(gap=None):
        text.heading(title)
        text.caption(caption)


def _is_cell(results: Results, cell: object) -> bool:
    findings = results.findings
    names = (
        tuple(findings.methods),
        (*findings.strata, ALL_ROWS, OVERALL),
        (*findings.groups, UNKNOWN, OVERALL),
    )
    return isinstance(cell, list) and len(cell) in (2, 3) and all(map(contains, names, cell))


def _render_rows(results: Results, method: str, stratum: str, group: str = OVERALL) -> None:
    names = results.names
    stratum = OVERALL if stratum == ALL_ROWS and not results.findings.has_strata else stratum
    methods = list(dict.fromkeys((results.first_method, method)))
    rows, headings = rows_behind(results, methods, stratum, group)
    chosen = [(names.s, stratum), (names.z, group)]
    where = " and ".join(f"{name} is “{value}”" for name, value in chosen if value)
    text.paragraph(f"{names.method(method)}: {counted(len(rows))}{where and f' where {where}'}.")
    is_long = "text" in rows and rows["text"].str.len().max() > 60
    st.dataframe(
        rows,
        hide_index=True,
        row_height=84 if is_long else None,  # text wraps only in rows this tall
        column_config={
            column: st.column_config.Column(heading, width="large" if column == "text" else None)
            for column, heading in headings.items()
        },
        alt="The rows of the chosen cell",
    )
    if results.rewriting_methods:
        filters = {key: value for key, value in (("stratum", stratum), ("group", group)) if value}
        label = "Follow these rows on the Rewrites screen"
        if method not in results.rewriting_methods:
            method = results.rewriting_methods[0]
            label = text.plain(f"See how {results.title(method)} rewrote these rows")
        navigation.link("rewrites", label, audit=results.audit.id, method=method, **filters)
