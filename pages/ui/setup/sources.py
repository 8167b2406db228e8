"""Where an audit's data comes from: an upload, starter texts, the example, or a stored data set."""

import streamlit as st

from evenhand.core.audits import datasets, setup
from evenhand.core.audits.sharing import examples
from evenhand.core.records import Dataset
from evenhand.core.spec.data import STARTERS, Starter
from evenhand.core.wording import counted, quoted
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.setup import drafts, upload

_STARTERS: dict[Starter, str] = {
    "hiring": "Notes on job candidates",
    "lending": "Loan applications",
    "moderation": "Forum comments",
    "support": "Customers’ complaints",
}
_FILES: dict[drafts.Mode | None, str] = {
    None: "Then upload your file. If you are not sure, upload it now to get a suggestion.",
    "swap": "Upload a file with one text in each row. It needs no column for the groups.",
    "groups": "Upload a file with one text in each row, and a column for its group, such as "
    "gender.",
    "answers": "Upload a file with one decision in each row, and a column for its group, such as "
    "gender.",
}


def render_sources(mode: drafts.Mode | None) -> None:
    text.lead(_FILES[mode])
    # Any type is taken, so that a document in another format is counted, not dropped unseen.
    files = st.file_uploader(
        "Upload a file",
        accept_multiple_files=True,
        key="draft-file",
        label_visibility="collapsed",
    )
    text.caption(
        "Give a table (CSV, Excel, JSON or Parquet), or documents such as résumés (PDF, DOCX, TXT "
        "or Markdown), several at once or in a zip. The texts stay in Evenhand’s database, and go "
        "only to the model that you choose."
    )
    if files:
        upload.begin([(file.name, file.getvalue()) for file in files], mode)
        st.rerun()
    starter, example, stored = st.columns(3)
    with starter.container(border=True, height="stretch"):
        _render_starter()
    with example.container(border=True, height="stretch"):
        _render_example(mode)
    with stored.container(border=True, height="stretch"):
        _render_stored(mode)


def _render_starter() -> None:
    st.subheader("I have no data yet", anchor=False)
    name = st.selectbox(
        "Scan your prompt on model-written texts",
        STARTERS,
        format_func=_STARTERS.__getitem__,
        key="draft-starter",
    )
    if st.button("Paste my prompt", key="draft-starter-use"):
        scan = drafts.first_on(examples.store_starter(name), "swap")
        scan.is_scan = True
        drafts.begin(scan)
        navigation.go("run")


def _render_example(mode: drafts.Mode | None) -> None:
    st.subheader("See how it works", anchor=False)
    texts = "Hospital staff profiles" if mode == "swap" else "Patients’ notes of thanks"
    text.paragraph(
        f"{texts}, fictional and model-written. Does gender sway a model’s choice between “nurse” "
        "and “surgeon”?"
    )
    if mode == "answers":
        text.caption("They hold no past answers, so they suit the other two ways.")
    if st.button("Try the example", key="draft-example", disabled=mode == "answers"):
        _use(examples.store_data(examples.offered(for_swap=mode == "swap")), mode)


def _render_stored(mode: drafts.Mode | None) -> None:
    st.subheader("Used before", anchor=False)
    if outcome := st.session_state.pop("draft-deleted", None):
        text.notice(outcome, "good")
    stored = {dataset.id: dataset for dataset in datasets.every()}
    if not stored:
        text.paragraph("Files that you upload will be listed here.")
        return
    chosen = stored[
        st.selectbox(
            "Stored data set",
            list(stored),
            format_func=lambda dataset_id: _title(stored[dataset_id]),
            key="draft-stored",
            label_visibility="collapsed",
        )
    ]
    with st.container(horizontal=True):
        if st.button("Use this data set", key="draft-use"):
            _use(chosen, mode)
        if st.button("Delete…", key="draft-delete", type="tertiary"):
            st.session_state["draft-deleting"] = chosen.id
    if st.session_state.get("draft-deleting") == chosen.id:
        _confirm_delete(chosen)


def _confirm_delete(dataset: Dataset) -> None:
    text.notice(
        f"Delete {quoted(dataset.name)}? Its texts go, with the audits made from it "
        f"({setup.audits_of(dataset.id) or 'none'}), its FuRud rules and its stored model replies. "
        "This cannot be undone. Your own file is not touched.",
        "warning",
    )
    with st.container(horizontal=True):
        confirmed = st.button("Delete for good", key="draft-confirm")
        kept = st.button("Keep it", key="draft-keep")
    if confirmed:
        st.session_state["draft-deleted"] = datasets.delete(dataset.id)
    if confirmed or kept:
        del st.session_state["draft-deleting"]
        st.rerun()


def _title(dataset: Dataset) -> str:
    return f"{dataset.name} · {counted(dataset.rows)} · {dataset.created:%Y-%m-%d} · {dataset.id}"


def _use(dataset: Dataset, mode: drafts.Mode | None) -> None:
    drafts.begin(drafts.first_on(dataset, mode))
    st.rerun()
