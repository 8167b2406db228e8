"""An upload, and the overrides for reading it. Only its latest reading stays stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from evenhand.core.audits import datasets
from evenhand.core.audits.files import SEVERAL_FILES, Uploaded, describe_upload, holds_documents
from evenhand.core.data.readers.collection import TABLES
from evenhand.core.data.readers.delimited import SEPARATORS
from evenhand.core.data.readers.listing import File
from evenhand.core.data.readers.read import extension_of, overridable
from evenhand.core.records import Table
from evenhand.core.spec import ReadOptions
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import drafts, fields
from evenhand.pages.ui.wording import LABELS

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift_jis", "gb18030")


@dataclass
class Upload:
    files: Uploaded
    mode: drafts.Mode | None  # as chosen before the upload
    options: ReadOptions = field(default_factory=ReadOptions)
    read_with: ReadOptions | None = None  # the options behind the draft's data set
    table: Table | None = None
    added: str | None = None  # the data set that was stored for this upload alone
    tables_added: int = 0
    # By sheet and columns. Another sheet is other data, even if its columns are named alike.
    by_layout: dict[tuple[str | None, ...], drafts.Draft] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.files[0][0] if len(self.files) == 1 else "The files"


def begin(files: Uploaded, mode: drafts.Mode | None) -> None:
    drafts.begin(None)
    st.session_state["draft-upload"] = Upload(files, mode)


def current() -> Upload | None:
    upload: Upload | None = st.session_state.get("draft-upload")
    return upload


def read(upload: Upload) -> None:
    """Bring the draft up to date with the overrides. A reading that fails changes nothing."""
    if upload.options == upload.read_with:
        return
    spare = None if upload.added and drafts.is_used_elsewhere(upload.added) else upload.added
    with st.spinner("Reading the file…"):
        dataset, table = describe_upload(upload.files, upload.options, _with_bar)
        upload.added = datasets.keep(dataset, table, instead_of=spare)
    layout = (table.assumed.sheet, *table.frame.columns)
    mode = before.chosen_mode if (before := drafts.current()) else upload.mode
    draft = upload.by_layout[layout] = upload.by_layout.get(layout) or drafts.first_on(
        dataset, mode
    )
    draft.dataset = dataset.id
    draft.data = draft.data.but(path=dataset.name, **table.assumed.model_dump())
    drafts.begin(draft)
    st.session_state["draft-upload"] = upload
    upload.read_with, upload.table = upload.options, table


def _with_bar(files: Sequence[File]) -> Iterator[File]:
    bar = st.empty()
    try:
        for done, file in enumerate(files):
            if done % (len(files) // 100 + 1) == 0:
                bar.progress(done / len(files), f"Read {done:,} of {len(files):,} files")
            yield file
    finally:
        bar.empty()


def render_table_upload(upload: Upload) -> None:
    """Offers to add labels and groups to documents, or to replace a table that was added."""
    with st.expander("Add labels or groups from a table", type="compact"):
        table = st.file_uploader(
            "A table with a row for each document, and a column of their file names",
            type=list(TABLES),
            key=f"draft-labels-{upload.tables_added}",
        )
    if table:
        documents = [file for file in upload.files if extension_of(file[0]) not in TABLES]
        upload.files = [*documents, (table.name, table.getvalue())]
        upload.options, upload.read_with = ReadOptions(), None
        upload.tables_added += 1
        st.rerun()


def render_overrides(upload: Upload) -> None:
    """Each field shows what was assumed until the user fills it in."""
    names = overridable(upload.name)
    if len(upload.files) > 1:
        text.caption(
            "An exported audit file looks for these files beside it, in a folder called "
            f"“{SEVERAL_FILES}”."
        )
    if holds_documents(upload.files):
        text.caption("These settings are for the table of labels or groups, if there is one.")
        names = ("sheet", "separator", "encoding", "header_row")
    if not names:
        text.caption("This format names its own columns, so nothing had to be assumed.")
        return
    assumed = _in_words(upload.table.assumed) if upload.table else {}

    def arguments(name: str) -> dict[str, Any]:
        def change(value: object) -> None:
            upload.options = upload.options.but(**{name: value})

        chosen = getattr(upload.options, name)
        hint = f"Assumed: {assumed[name]}" if name in assumed and chosen is None else "Automatic"
        return fields.bound(name, chosen, change) | {"placeholder": hint}

    choices = {
        "sheet": upload.table.sheets if upload.table else (),
        "separator": tuple(SEPARATORS.values()),
        "encoding": _ENCODINGS,
    }
    for name, place in zip(names, st.columns(max(3, len(names))), strict=False):
        if name == "header_row":
            place.number_input(
                LABELS["data.header_row"],
                min_value=0,
                step=1,
                value=None,
                help="The row with the column names, counted from 1. Give 0 if there is none.",
                **arguments(name),
            )
        else:
            place.selectbox(
                name.capitalize(),
                choices[name],
                index=None,
                accept_new_options=True,
                help="Pick one, or type your own.",
                **arguments(name),
            )


def render_assumed(table: Table) -> None:
    """For a stored data set, whose original bytes are not kept."""
    assumed = _in_words(table.assumed).items()
    text.bullets(f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in assumed)
    text.caption("To read it another way, upload the file again.")


def _in_words(options: ReadOptions) -> dict[str, str]:
    words = {name: str(value) for name, value in options if value is not None}
    if options.separator in SEPARATORS:
        words["separator"] = SEPARATORS[options.separator]
    return words | ({"header_row": "none"} if options.header_row == 0 else {})
