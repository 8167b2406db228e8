"""What has been audited?"""

import streamlit as st

from evenhand.core.audits import scans
from evenhand.core.audits.scans import StoredScan
from evenhand.core.audits.sharing import bundles, examples
from evenhand.core.data.wording import counted
from evenhand.core.records import Audit
from evenhand.pages.ui import audit_cards, navigation, text
from evenhand.pages.ui.furud import saved_rules
from evenhand.pages.ui.setup import draft

_PAGE = 8
_STEPS = {
    "1. Data": "Upload labelled text or a system's predictions, or try the example.",
    "2. Causal graph": "Answer two questions to learn which rows are fair to compare.",
    "3. Run": "Use the built-in model or your own server. You see the time and cost first.",
    "4. Findings": "Read the gap, its uncertainty and the rewrites behind it.",
}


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
            st.session_state["imported"] = "\n".join(one.sentence for one in arrivals)
            st.session_state["imports"] += 1
            st.rerun()


def render_own(audits: list[Audit | StoredScan]) -> None:
    shown = st.session_state.setdefault("audits_shown", _PAGE)
    for one in audits[:shown]:
        if isinstance(one, StoredScan):
            audit_cards.render_scan(one)
        else:
            audit_cards.render_audit(one)
    if len(audits) > shown:
        st.button(
            "Show older audits",
            on_click=st.session_state.update,
            args=({"audits_shown": shown + _PAGE},),
        )


def render_examples(audits: list[Audit]) -> None:
    families: dict[str, list[Audit]] = {}
    for audit in audits:
        families.setdefault(audit.dataset, []).append(audit)
    if families:
        st.subheader("Recorded examples", anchor=False)
        text.caption(
            "Real answers of the built-in model to fictional, model-written texts. They need no "
            "model, key or network. SI-bias is the largest gap between two groups, where 0.10 is "
            "10 percentage points; brackets hold 95% intervals."
        )
    for number, family in enumerate(families.values()):
        if number % 2 == 0:
            columns = st.columns(2)
        with columns[number % 2]:
            audit_cards.render_example(family)
    if len(families) < len(examples.recordings()):
        label = "Bring back the deleted examples" if families else "Load the recorded examples"
        if st.button(label, type="tertiary", icon=":material/history:"):
            with st.spinner("Loading the examples…"):
                examples.load(examples.recordings())
            st.rerun()


st.title("Audits", anchor=False)
every = navigation.listed_audits().values()
own = scans.gathered([audit for audit in every if not audit.is_example])
text.lead(
    f"{counted(len(own), 'audit')} so far, newest first."
    if own
    else "Evenhand finds out whether a language model treats groups of people differently when it "
    "classifies text, and how much of that can be corrected without retraining it."
)
imports = st.session_state.setdefault("imports", 0)
with st.container(horizontal=True):
    if st.button("New audit", type="primary", icon=":material/add:"):
        draft.begin(None)
        navigation.go("data")
    # A new key closes it after an import, so that it does not cover the result.
    with st.popover("Import", icon=":material/upload:", key=f"import-{imports}"):
        render_import(imports)
if imported := st.session_state.pop("imported", None):
    text.notice(imported, "good")

render_own(own)
saved_rules.render_on_files()
render_examples([audit for audit in every if audit.is_example])
if not own:
    st.subheader("Your own audit, in four steps", anchor=False)
    for column, (title, explanation) in zip(st.columns(4), _STEPS.items(), strict=True):
        column.card(text.plain(title)).write(explanation)
