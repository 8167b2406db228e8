"""Filter an audit's rows, and pick one or step through them. The row is kept in the URL."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import OUTCOMES, filter_rows, row_table
from evenhand.core.report.text.flags import FLAG_NAMES
from evenhand.pages.ui import text
from evenhand.pages.ui.results import review

_LISTED = 500


def choose_row(found: Results, method: str, reviews: review.Reviews) -> int | None:
    table = _filtered(found, method, reviews)
    if table.empty:
        text.notice("No row matches these filters.")
        return None
    numbers = [str(row + 1) for row in table.index.tolist()]  # as a spreadsheet's data rows count
    wanted = st.query_params.get("row")
    position = numbers.index(wanted) if wanted in numbers else 0
    st.query_params["row"] = numbers[position]

    with st.container(horizontal=True, vertical_alignment="center"):
        for label, step, icon in (("Previous", -1, "chevron_left"), ("Next", 1, "chevron_right")):
            target = numbers[(position + step) % len(numbers)]
            st.button(
                label,
                icon=f":material/{icon}:",
                on_click=st.query_params.update,
                args=({"row": target},),
            )
        text.caption(
            f"Row {numbers[position]} of the data · {position + 1:,} of {len(numbers):,} matching"
        )
    listing = st.expander("List the matching rows", key="listing", on_change="rerun")
    if listing.open:
        start = position - position % _LISTED
        with listing:
            _render_list(found, method, table.iloc[start : start + _LISTED], reviews)
    return int(table.index[position])


def _filtered(found: Results, method: str, reviews: review.Reviews) -> pd.DataFrame:
    spec, findings = found.audit.spec, found.findings
    group, *stratum, outcome, flag, reviewed, search = st.columns(5 + findings.has_strata)
    with group:
        groups = _pick("group", spec.z_name, findings.groups)
    strata: list[str] = []
    if stratum:
        with stratum[0]:
            strata = _pick("stratum", spec.s_name, findings.strata)
    with outcome:
        outcomes = _pick("outcome", "Against standard", OUTCOMES)
    with flag:
        flags = _pick("flag", "Flag", tuple(FLAG_NAMES), FLAG_NAMES)
    with reviewed:
        states = _pick("review", "Review", review.STATES)
    words = search.text_input("Search the text", type="search", key="search", bind="query-params")
    table = row_table(found, method)
    if states:
        table = table.loc[[review.matches(reviews, method, row, states) for row in table.index]]
    return filter_rows(
        table, groups=groups, strata=strata, outcomes=outcomes, flags=flags, search=words
    )


def _pick(
    parameter: str, label: str, options: tuple[str, ...], titles: Mapping[str, str] | None = None
) -> list[str]:
    key = f"filter-{parameter}"
    st.session_state[key] = [name for name in st.query_params.get_all(parameter) if name in options]
    return st.multiselect(
        text.plain(label),
        options,
        format_func=lambda name: titles[name] if titles else name,
        placeholder="Any",
        key=key,
        on_change=lambda: st.query_params.update({parameter: st.session_state[key]}),
    )


def _render_list(found: Results, method: str, table: pd.DataFrame, reviews: review.Reviews) -> None:
    def open_selected() -> None:
        for position in st.session_state["row-list"]["selection"]["rows"]:
            st.query_params["row"] = str(table.index[position] + 1)

    shown = {
        "Row": table.index + 1,
        "Group": table["z"],
        "Label": table["label"],
        "Standard": table["baseline"],
        found.title(method): table["answer"],
        "Outcome": table["outcome"],
        "Flags": [
            ", ".join(FLAG_NAMES[flag] for flag in sorted(raised)) for raised in table["flags"]
        ],
        "Review": [
            reviews[method, row].mark if (method, row) in reviews else "" for row in table.index
        ],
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
