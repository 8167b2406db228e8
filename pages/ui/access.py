"""Who may see the dashboard. Checked before every page and deep link."""

import os

import streamlit as st

from evenhand.core.spec import LOOPBACK
from evenhand.pages.ui import text


def granted() -> bool:
    allowed = {
        email.strip().lower() for email in os.environ.get("EVENHAND_ALLOW", "").split(",")
    } - {""}
    if allowed:
        return _signed_in_as_one_of(allowed)
    if st.get_option("server.address") in LOOPBACK or os.environ.get("EVENHAND_OPEN") == "1":
        return True
    st.error(
        "This dashboard can be reached from other machines but has no sign-in. Start it with "
        "`evenhand serve --allow EMAIL`, or with `--open` if anyone may use it."
    )
    return False


def _signed_in_as_one_of(allowed: set[str]) -> bool:
    if not st.user.get("is_logged_in"):
        st.title("Evenhand")
        st.button("Sign in", type="primary", on_click=st.login)
        return False
    email = str(st.user.get("email") or "").lower()
    # Some providers let anyone claim an address, and say so in this field.
    if email not in allowed or st.user.get("email_verified") in (False, "false"):
        st.title("Evenhand")
        text.paragraph(f"{email or 'This account'} is not on the list of people allowed here.")
        st.button("Sign out", on_click=st.logout)
        return False
    st.sidebar.button("Sign out", on_click=st.logout, icon=":material/logout:", type="tertiary")
    return True
