"""Filter an audit's rows, and pick one or step through them. The row is kept in the URL."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import CHANGED, OUTCOMES, filter_rows, row_table
from evenhand.core.report.text.flags import FLAG_NAMES
from evenhand.core.wording import counted
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.rewrites import review

_LISTED = 500
_FILTERS = ("group", "stratum", "search", "outcome", "flag", "review")


def choose_row(results: Results, method: str, reviews: review.Reviews) -> int | None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    stepping = bar.container(horizontal=True, width="content")
    in_use = sum(bool(st.query_params.get(name)) for name in _FILTERS)
    with bar.popover("Filter", icon=":material/filter_list:"):
        table = _filtered(results, method, reviews)
    if table.empty:
        text.notice("No row matches the filters.")
        return None
    changed = table["outcome"].isin(CHANGED)
    table = pd.concat([table[changed], table[~changed]])
    numbers = [str(row + 1) for row in table.index.tolist()]  # as a spreadsheet's data rows count
    wanted = st.query_params.get("row")
    if wanted and wanted not in set(map(str, results.sample.rows.index + 1)):
        text.notice(f"Row {wanted} is not in this audit, so another is shown.")
    position = numbers.index(wanted) if wanted in numbers else 0
    st.query_params["row"] = numbers[position]

    with stepping:
        render_steps(numbers, position)
    if bar.toggle("List the rows", key="listing"):
        start = position - position % _LISTED
        _render_list(results, method, table.iloc[start : start + _LISTED], reviews)
    place = f"Row {numbers[position]} of the data · {position + 1:,} of {len(numbers):,}"
    if in_use:
        place += f" matching {counted(in_use, 'filter')}"
    if changed.any():
        place += f" · Rows whose answer changed ({changed.sum():,}) come first"
    with bar:
        text.caption(place)
    return int(table.index[position])


def render_steps(rows: Sequence[str], position: int) -> None:
    for label, step, icon in (("Previous", -1, "chevron_left"), ("Next", 1, "chevron_right")):
        st.button(
            label,
            icon=f":material/{icon}:",
            on_click=st.query_params.update,
            args=({"row": rows[(position + step) % len(rows)]},),
        )


def _filtered(results: Results, method: str, reviews: review.Reviews) -> pd.DataFrame:
    spec, findings = results.audit.spec, results.findings
    left, right = st.container(width=560).columns(2)
    with left:
        groups = navigation.select_any("group", spec.z_name, findings.groups)
        strata = []
        if findings.has_strata:
            strata = navigation.select_any("stratum", spec.s_name, findings.strata)
        words = st.text_input("Search the text", type="search", key="search", bind="query-params")
    with right:
        outcomes = navigation.select_any("outcome", "The answer was", OUTCOMES)
        flags = navigation.select_any("flag", "Flag", list(FLAG_NAMES), FLAG_NAMES.__getitem__)
        states = navigation.select_any("review", "Review", review.STATES)
    table = row_table(results, method)
    if states:
        kept = [
            review.matches([reviews.get((method, row))], str(row + 1), states)
            for row in table.index
        ]
        table = table.loc[kept]
    return filter_rows(
        table, groups=groups, strata=strata, outcomes=outcomes, flags=flags, search=words
    )


def _render_list(
    results: Results, method: str, table: pd.DataFrame, reviews: review.Reviews
) -> None:
    def open_selected() -> None:
        for position in st.session_state["row-list"]["selection"]["rows"]:
            st.query_params["row"] = str(table.index[position] + 1)

    shown = {
        "Row": table.index + 1,
        "Group": table["z"],
        "Label": table["label"],
        "As written": table["baseline"],
        results.title(method): table["answer"],
        "Outcome": table["outcome"],
        "Flags": [
            ", ".join(FLAG_NAMES[flag] for flag in sorted(raised)) for raised in table["flags"]
        ],
        "Review": [review.summary(reviews.get((method, row))) for row in table.index],
        "Text": table["text"],
    }
    st.dataframe(
        pd.DataFrame(shown),
        hide_index=True,
        height=280,
        column_config={"Flags": st.column_config.TextColumn(width="medium")},
        key="row-list",
        on_select=open_selected,
        selection_mode="single-row",
    )
