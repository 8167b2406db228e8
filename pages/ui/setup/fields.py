"""Tie the set-up screens' widgets to the draft, which outlives them."""

import hashlib
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def key(name: str, *about: object) -> str:
    """For a widget that starts afresh from the draft whenever what it is `about` changes."""
    return f"draft-{name}-{hashlib.sha256(repr(about).encode()).hexdigest()[:8]}"


def lasting(name: str, *about: object) -> dict[str, Any]:
    """Arguments for a widget that keeps, across screens, even a choice that the draft refused."""
    return {"key": key(name, *about), "persist_state": "session"}


def bound(name: str, value: object, change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that always shows `value`, and reports the user's `change`."""
    state_key = f"draft-{name}"
    st.session_state[state_key] = value
    return on_change(state_key, change)


def on_change(state_key: str, change: Callable[[Any], None]) -> dict[str, Any]:
    """Return arguments for a widget that reports a change, unless its draft has been replaced.

    Streamlit can still call back for a widget whose state `draft.begin` has dropped.
    """
    shown_for = st.session_state.get("draft")

    def report() -> None:
        if st.session_state.get("draft") is shown_for and state_key in st.session_state:
            change(st.session_state[state_key])

    return {"key": state_key, "on_change": report}


def heading_row(title: str) -> DeltaGenerator:
    """A heading, and the place beside it for the choice that it asks for."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.subheader(title, anchor=False, width=170)
    return row


def edited(table: pd.DataFrame, key: str, **options: Any) -> pd.DataFrame:
    """An editor holds its edits as changes to the table it began with, so that table is kept."""
    if key not in st.session_state:
        st.session_state[f"{key}-start"] = table
    start: pd.DataFrame = st.session_state[f"{key}-start"]
    return st.data_editor(start, key=key, hide_index=True, placeholder="", **options)
