"""A document's sections on screen, and the rows behind a heatmap's cell."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from html import escape
from operator import contains

import pandas as pd
import streamlit as st

from evenhand.core.records import ALL_ROWS, UNKNOWN
from evenhand.core.report.document import (
    Block,
    Cases,
    Choice,
    Document,
    Figure,
    Link,
    Prose,
    Section,
    Table,
    paragraph,
)
from evenhand.core.report.render import html
from evenhand.core.report.results import OVERALL, Results
from evenhand.core.report.row_outcomes import rows_behind
from evenhand.core.wording import counted
from evenhand.pages.ui import charts, navigation, text

_LINES_IN_VIEW = 16
_CASES_AT_FIRST, _CASES_AT_MOST = 5, 50


def render_tabs(document: Document, results: Results) -> None:
    """Give each section a tab. Only the open one is worked out."""
    sections = [section for section in document.sections if section.on_screen]
    titles = [section.title for section in sections]
    tabs = st.tabs(titles, key="view", on_change="rerun", bind="query-params")
    for tab, section in zip(tabs, sections, strict=True):
        if tab.open:
            with tab:
                render(section.blocks, results)


def render(blocks: Iterable[Block], results: Results | None = None, option: str = "") -> None:
    """Draw the blocks of the chosen `option`. With `results`, a heatmap's cell opens its rows."""
    for block in blocks:
        match block:
            case Prose():
                _render_prose(block)
            case Table():
                _render_heading(block.title, block.caption)
                is_short = len(block.rows) <= _LINES_IN_VIEW or not block.headings
                with st.container(height="content" if is_short else 480):
                    render_table(block)
            case Figure():
                named = replace(block, name=f"{block.name}-{option}") if option else block
                render_cell(results, render_figure(named, results), named.name)
            case Cases():
                _render_cases(block)
            case Link():
                navigation.link(block.screen, block.label, **block.parameters)
            case Choice():
                chosen = _choose(block)
                render(block.options[chosen].blocks, results, option or chosen)
            case Section() if block.on_screen:
                _render_section(block, results, option)


def render_table(table: Table) -> None:
    st.html(f'<div style="overflow-x: auto">{html.table(table)}</div>')


def render_figure(figure: Figure, results: Results | None) -> list[str] | None:
    """Draw it, and return the cell that is selected: a method, a stratum and perhaps a group."""
    if not (figure.has_cells and results):
        _render_heading(figure.title, figure.caption)
        charts.show(figure.draw(), figure.name, figure.title)
        return None
    _render_heading(figure.title, f"{figure.caption} Click a cell for its rows.")
    # A selection must not outlive its audit, whose names it holds.
    key = f"{figure.name}-{results.audit.id}"
    cell = charts.clicked(figure.draw(), key, figure.title, f"cell-{figure.name}")
    return cell if _is_cell(results, cell) else None


def render_cell(results: Results | None, cell: list[str] | None, key: str) -> None:
    if results and cell:
        with st.container(border=True, key=f"{key}-rows"):
            _render_rows(results, *cell)
            charts.bring_into_view(f"{key}-rows", cell)


def render_rows(rows: pd.DataFrame, headings: Mapping[str, str], alt: str) -> None:
    is_long = "text" in rows and rows["text"].str.len().max() > 60
    st.dataframe(
        rows,
        hide_index=True,
        row_height=84 if is_long else None,  # text wraps only in rows this tall
        column_config={
            column: st.column_config.Column(heading, width="large" if column == "text" else None)
            for column, heading in headings.items()
        },
        alt=alt,
    )


def _render_prose(prose: Prose) -> None:
    if prose.style == "bullets":
        text.bullets(map(str, prose.statements))
    elif prose.style == "warnings":
        for statement in prose.statements:
            text.notice(statement.text, "warning")
    else:
        (text.caption if prose.style == "caption" else text.paragraph)(paragraph(prose.statements))


def _render_section(section: Section, results: Results | None, option: str) -> None:
    if section.badge:
        with st.container(border=True, gap="xsmall"):
            st.html(f"<strong>{escape(section.title)}</strong>&ensp;{html.badge(section.badge)}")
            render(section.blocks, results, option)
    elif section.across and section.blocks:
        columns = st.columns(len(section.blocks), gap="large")
        for column, block in zip(columns, section.blocks, strict=True):
            with column:
                render([block], results, option)
    else:
        _render_heading(section.title, "")
        render(section.blocks, results, option)


def _choose(choice: Choice) -> str:
    if len(choice.options) == 1:
        return choice.default
    titles = {key: section.title or key for key, section in choice.options.items()}
    with st.container(width=420):
        return navigation.select(
            choice.parameter, choice.label, list(titles), titles.__getitem__, choice.default
        )


def _render_cases(cases: Cases) -> None:
    _render_heading(cases.title, cases.caption)
    has_more = len(cases.first(_CASES_AT_FIRST + 1)) > _CASES_AT_FIRST
    wants_more = has_more and st.session_state.get("more_texts")
    st.html(str(html.cases(cases, _CASES_AT_MOST if wants_more else _CASES_AT_FIRST)))
    if has_more:
        st.toggle(f"Show up to {_CASES_AT_MOST}", key="more_texts")


def _render_heading(title: str, caption: str) -> None:
    if title or caption:
        with st.container(gap=None):
            if title:
                text.heading(title)
            if caption:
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
    render_rows(rows, headings, "The rows of the chosen cell")
    if results.rewriting_methods:
        filters = {key: value for key, value in (("stratum", stratum), ("group", group)) if value}
        label = "Follow these rows on the Rewrites screen"
        if method not in results.rewriting_methods:
            method = results.rewriting_methods[0]
            label = text.plain(f"See how {results.title(method)} rewrote these rows")
        navigation.link("rewrites", label, audit=results.audit.id, method=method, **filters)
