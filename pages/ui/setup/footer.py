"""The way forward, in a bar that stays in view however long the screen is."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.pages.ui import navigation, text

_NEXT = {
    "graph": "Next: which rows are fair to compare.",
    "run": "Next: see what the audit will cost, and start it.",
}


def row() -> DeltaGenerator:
    return st.bottom.container(horizontal=True, vertical_alignment="center")


def render_continue(screen: str, obstacle: str | None) -> None:
    with row():
        key = f"draft-to-{screen}"
        wanted = st.button("Continue", type="primary", key=key, disabled=bool(obstacle))
        text.caption(obstacle or _NEXT[screen])
    if wanted and not obstacle:
        navigation.go(screen)
