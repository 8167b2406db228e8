"""The way on from a run whose replies could not be read."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from evenhand.pages.ui import navigation, text


def render(what: str, duplicate: Callable[[], None], kind: Literal["primary", "secondary"]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Change the settings", type=kind):
            duplicate()
            navigation.go("run")
        text.caption(f"This opens a copy of the {what}, in which you can say what the answers are.")
