"""The choice of a date column, before an audit runs or afterwards."""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.data.dates import ORDER_NAMES
from evenhand.core.spec import DataSpec
from evenhand.core.spec.data import DateOrder
from evenhand.pages.ui.wording import LABELS


def pick(columns: Sequence[str], data: DataSpec, key: str) -> tuple[str | None, DateOrder | None]:
    """Return the column and its order. With a new `key`, the boxes begin as `data` has them."""
    row = st.container(horizontal=True, width=620)
    st.session_state.setdefault(key, data.date)
    column = row.selectbox(
        LABELS["data.date"],
        columns,
        index=None,
        placeholder="None",
        help="When each case was decided. It shows the gap over time, and costs nothing.",
        key=key,
    )
    if column is None:
        return None, None
    order_key = f"{key}-order-{column}"
    st.session_state.setdefault(order_key, data.date_order if column == data.date else None)
    order = row.selectbox(
        LABELS["data.date_order"],
        list(ORDER_NAMES),
        index=None,
        format_func=lambda order: ORDER_NAMES[order].capitalize(),
        placeholder="As the dates show",
        help="Needed only if every date could be read in two ways, as 3/4/2025 can.",
        key=order_key,
    )
    return column, order
