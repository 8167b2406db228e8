"""The dashboard. Launched as an `st.App`, so that a deep link cannot skip the access check."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

from evenhand.core.audits.sharing import examples
from evenhand.pages.ui import access, history, navigation, text

# Files, since a Material icon in the tab would be fetched from Google.
_ICON, _LOGO = (str(Path(text.__file__).with_name(name)) for name in ("icon.svg", "logo.svg"))


def main() -> None:
    st.set_page_config(
        page_title="Evenhand", page_icon=_ICON, layout="wide", initial_sidebar_state=220
    )
    if access.granted():
        screen = st.navigation(navigation.screens())
        st.logo(_LOGO, icon_image=_ICON)
        text.style()
        navigation.mark_parameters(screen.url_path)
        with text.errors():
            _load_new_examples()
        with text.errors():
            screen.run()


def _load_new_examples() -> None:
    if new := examples.not_yet_offered():
        with st.spinner("Loading the recorded examples…"):
            examples.load(new)


@asynccontextmanager
async def _announce(_: st.App) -> AsyncIterator[None]:
    address, port = (st.get_option(f"server.{name}") for name in ("address", "port"))
    host = f"[{address}]" if ":" in address else address
    print(f"Evenhand is at http://{host}:{port} (Ctrl-C closes it)", flush=True)
    yield


app = st.App(main, lifespan=_announce, middleware=[history.MIDDLEWARE])
