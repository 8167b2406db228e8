"""The file as it was read, with all that was assumed."""

import streamlit as st

from evenhand.core.audits import datasets
from evenhand.core.audits.files import holds_documents
from evenhand.core.audits.sharing import examples
from evenhand.core.data.conversations import holds_conversations
from evenhand.core.errors import InputError
from evenhand.core.records import Table
from evenhand.core.spec.data import STARTERS, starter_file
from evenhand.core.wording import counted, listed
from evenhand.pages.ui import text, wording
from evenhand.pages.ui.setup import drafts, fields, upload

_ROWS_SHOWN = 100
_CHARACTERS_SHOWN = 2_000


def render_reading() -> bool:
    """Show the file, and say whether it can be read as things stand."""
    file, table = upload.current(), None
    with st.container():
        answer, other = st.columns([4, 1], vertical_alignment="center")
        if other.button("Use other data", key="draft-other", width="stretch"):
            drafts.begin(None)
            st.rerun()
        try:
            if file:
                upload.read(file)
            dataset = datasets.get(drafts.required().dataset)
            table = datasets.table(dataset.id)
        except InputError as error:
            message = wording.of_error(error)
            if draft := drafts.current():
                draft.problems["data"] = message
            with answer:
                text.lead(f"{file.name if file else 'The data set'} could not be read.")
            text.notice(message, "error")
        else:
            rows, columns = table.frame.shape
            with answer:
                read = "The files were" if file and len(file.files) > 1 else f"{dataset.name} was"
                text.lead(f"{read} read as {counted(rows)} and {counted(columns, 'column')}.")
                if examples.offered_on(dataset) or dataset.name in map(starter_file, STARTERS):
                    text.caption("These texts, and any labels, are fictional and model-written.")
            _render_table(table)
    if file and holds_documents(file.files):
        upload.render_table_upload(file)
    if table and (conversations := _conversations(table)):
        text.caption(f"Read as conversations, turn by turn: {listed(conversations)}.")
    if file or table:
        _render_assumptions(file, table)
    return table is not None


def _render_table(table: Table) -> None:
    if table.notes:
        text.notice("\n".join(table.notes))
    shown = table.frame.head(_ROWS_SHOWN).map(_shortened)
    st.dataframe(
        shown.set_axis(shown.index + 1),
        height=min(142, 37 + 35 * len(shown)),
        alt="The first rows of the file",
    )


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _CHARACTERS_SHOWN else cell[:_CHARACTERS_SHOWN] + "…"


def _render_assumptions(file: upload.Upload | None, table: Table | None) -> None:
    in_use = table is None or (file is not None and bool(file.options.model_fields_set))
    with st.expander("How the file was read", expanded=in_use, type="compact"):
        if file:
            upload.render_overrides(file)
        elif table:
            upload.render_assumed(table)
        if table and len(table.frame) > _ROWS_SHOWN:
            text.caption(f"The table above shows the first {_ROWS_SHOWN} rows.")
        if table:
            st.checkbox(
                "Merge spellings that differ only in case or spacing",
                help="Then 'Female' and 'female' are one group. Every merge is noted.",
                **fields.bound("merge", drafts.required().data.merge_spellings, _set_merging),
            )
            _render_conversations(table)


def _conversations(table: Table) -> list[str]:
    """Return the columns that reach the system as turns."""
    named = drafts.required().data.conversations
    return [name for name in _with_turns(table) if named is None or name in named]


def _with_turns(table: Table) -> list[str]:
    if drafts.required().data.predictions:
        return []
    frame = table.frame.head(_ROWS_SHOWN)
    return [name for name in frame.columns if holds_conversations(frame[name])]


def _render_conversations(table: Table) -> None:
    draft = drafts.required()

    def choose(columns: list[str]) -> None:
        draft.data = draft.data.but(conversations=columns)

    if offered := _with_turns(table):
        st.multiselect(
            wording.LABELS["data.conversations"],
            offered,
            select_all=False,
            placeholder="None: each cell is sent as one text",
            help="These columns hold lists of turns, and reach your system as turns.",
            **fields.bound("conversations", _conversations(table), choose),
        )


def _set_merging(merge: bool) -> None:
    draft = drafts.required()
    draft.data = draft.data.but(merge_spellings=merge)
