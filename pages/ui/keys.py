"""API keys typed in this browser tab. They are kept in memory, each under its server's address."""

import streamlit as st

from evenhand.core.spec import AuditSpec
from evenhand.pages.ui import text


def typed() -> dict[str, str]:
    keys: dict[str, str] = st.session_state.setdefault("api_keys", {})
    return keys


def field(base_url: str, place: str, label: str = "API key") -> None:
    """The widget is tied to the address, so a key never follows a change of server."""
    typed()[base_url] = st.text_input(
        label,
        value=typed().get(base_url, ""),
        type="password",
        key=f"key-{place}-{base_url}",
        autocomplete="off",
        live=True,  # Tab moves to the eye icon, and the key would then never be submitted
        disabled=not base_url,
        help="Sent to this server only, and never stored. Leave it empty if the server needs none.",
    )


def fields_for(spec: AuditSpec, place: str) -> None:
    for url in dict.fromkeys(model.base_url for model in spec.models if model.base_url):
        field(url, place, f"API key for {text.plain(url)}")
