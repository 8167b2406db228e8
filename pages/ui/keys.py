"""API keys and header values typed in this tab. They stay in memory, under their address."""

import streamlit as st

from evenhand.core.audits import credentials
from evenhand.core.spec import AuditSpec, SystemSpec
from evenhand.pages.ui import text


def typed() -> dict[str, str]:
    keys: dict[str, str] = st.session_state.setdefault("api_keys", {})
    return keys


def field(
    base_url: str,
    place: str,
    label: str = "API key",
    tip: str = "Leave it empty if the server needs none.",
) -> None:
    """The widget is tied to the address, so a key never follows a change of server."""
    # Under a name such as "module:function", a value would pass for leave to import it.
    is_address = "://" in base_url
    value = st.text_input(
        label,
        value=typed().get(base_url, ""),
        type="password",
        key=f"key-{place}-{base_url}",
        autocomplete="off",
        live=True,  # Tab moves to the eye icon, and the key would then never be submitted
        disabled=not is_address,
        help=f"Sent to this server only, and never stored. {tip}",
    )
    if is_address:
        typed()[base_url] = value


def secret_fields(system: SystemSpec, place: str) -> None:
    for secret in system.secrets:
        tip = "Give all of it, with “Bearer” if the service expects that."
        field(secret.key, place, f"Value of {text.plain(secret.title)}", tip)
        if secret.variable and not credentials.is_shared_dashboard():
            text.caption(f"Left empty, it is read from the environment variable {secret.variable}.")


def fields_for(spec: AuditSpec, place: str) -> bool:
    """Ask for all that new calls need. False, with the reason shown, if none can be made here."""
    if not can_call(spec):
        return False
    for url in dict.fromkeys(model.base_url for model in spec.models if model.base_url):
        field(url, place, f"API key for {text.plain(url)}")
    if spec.system:
        secret_fields(spec.system, place)
    return True


def can_call(spec: AuditSpec) -> bool:
    """Otherwise says why the audit's function is out of reach."""
    if reason := credentials.missing_function(spec):
        text.notice(reason, "warning")
    return reason is None
