"""What has been audited?"""

import streamlit as st

from evenhand.core.audits import scans
from evenhand.core.audits.sharing import bundles, examples
from evenhand.core.wording import counted
from evenhand.pages.ui import audit_cards, navigation, text
from evenhand.pages.ui.furud import saved_rules
from evenhand.pages.ui.setup import drafts

_PAGE = 8
_PURPOSE = (
    "Evenhand tests whether a model that reads text treats groups of people differently. It tells "
    "you who is affected, by how much and how sure that is, and then tests ways to correct it."
)


def render_import(number: int) -> None:
    # A new key empties the uploader, so that a rerun cannot bring back a deleted audit.
    file = st.file_uploader(
        "A bundle from a colleague",
        [bundles.SUFFIX],
        key=f"bundle-{number}",
        help="Its model replies are taken on trust. Your own audits never use them.",
    )
    if file:
        with text.errors(), st.spinner("Importing…"):
            arrivals = bundles.receive(file.getvalue())
            st.session_state["imported"] = "\n".join(arrival.sentence for arrival in arrivals)
            st.session_state["imports"] += 1
            st.rerun()


def render_lines(entries: list[scans.Stored]) -> None:
    shown = st.session_state.setdefault("audits_shown", _PAGE)
    for entry in entries[:shown]:
        audit_cards.render_line(entry)
    if len(entries) > shown:
        st.button(
            "Show older audits",
            on_click=st.session_state.update,
            args=({"audits_shown": shown + _PAGE},),
        )


def render_examples(entries: list[scans.Stored]) -> None:
    if entries:
        text.caption(
            "These recorded examples hold real models’ answers to fictional, model-written texts. "
            "They open with no model, key or network."
        )
        audit_cards.render_example(entries[0])
    for first in range(1, len(entries), 2):
        for column, entry in zip(st.columns(2), entries[first : first + 2], strict=False):
            with column:
                audit_cards.render_example(entry)
    if len(entries) < len(examples.recordings()):
        label = "Bring back the deleted examples" if entries else "Load the recorded examples"
        if st.button(label, type="tertiary", icon=":material/history:"):
            with st.spinner("Loading the examples…"):
                examples.load(examples.recordings())
            st.rerun()


(actions,) = navigation.title_row("Audits", 9.5)
imports = st.session_state.setdefault("imports", 0)
with actions.container(horizontal=True, horizontal_alignment="right"):
    if st.button("New audit", type="primary", icon=":material/add:"):
        drafts.begin(None)
        navigation.go("data")
    # A new key closes it after an import, so that it does not cover the result.
    with st.popover("Import", icon=":material/upload:", key=f"import-{imports}"):
        render_import(imports)

every = navigation.listed_audits().values()
of_user = scans.gathered([audit for audit in every if not audit.is_example])
text.lead(f"{counted(len(of_user), 'audit')} so far, newest first." if of_user else _PURPOSE)
if imported := st.session_state.pop("imported", None):
    text.notice(imported, "good")

render_lines(of_user)
saved_rules.render_on_files()
render_examples(scans.gathered([audit for audit in every if audit.is_example]))
