"""The dashboard. Launched as an `st.App`, so that a deep link cannot skip the access check."""

from pathlib import Path

import streamlit as st

from core.audits import examples
from pages.ui import access, navigation, text

# A file, since a Material icon in the tab would be fetched from Google.
_ICON = str(Path(__file__).parent / "pages" / "ui" / "icon.svg")


def main() -> None:
    st.set_page_config(page_title="Evenhand", page_icon=_ICON, layout="wide")
    if access.granted():
        screen = st.navigation(navigation.screens())
        text.style()
        with text.errors():
            _load_new_examples()
        with text.errors():
            screen.run()


def _load_new_examples() -> None:
    if new := examples.not_yet_offered():
        with st.spinner("Loading the recorded examples…"):
            examples.load(new)


app = st.App(main)
