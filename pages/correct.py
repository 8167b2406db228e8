"""What does a correction answer on new rows?"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from evenhand.core.audits import credentials
from evenhand.core.audits.corrections.applying import Corrected, Corrector, inputs_of
from evenhand.core.audits.corrections.definition import Definition
from evenhand.core.audits.corrections.kept import KeptReplies
from evenhand.core.audits.files import describe
from evenhand.core.audits.notices import destinations
from evenhand.core.data.as_given import rows_as_given
from evenhand.core.data.columns import match_key
from evenhand.core.errors import RunError
from evenhand.core.furud.from_table import PREFIX, apply_rule
from evenhand.core.furud.rule import Rule
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Table
from evenhand.core.report.contract.rows import Value
from evenhand.core.report.contract.spreadsheets import WRITERS, notes_on
from evenhand.core.spec import ReadOptions
from evenhand.core.systems.function import import_function
from evenhand.core.wording import counted
from evenhand.pages.ui import keys, text
from evenhand.pages.ui.results import correction_picker

_ROWS_SHOWN = 200


@dataclass(frozen=True)
class Upload:
    digest: str
    name: str
    table: Table


@dataclass
class Work:
    """What one correction has been paid for on one file."""

    replies: KeptReplies = field(default_factory=KeptReplies)
    corrected: Corrected | None = None


@st.cache_resource(ttl=24 * 3600, max_entries=20, show_spinner=False)
def work_on(digest: str) -> Work:
    """Return the work so far, which outlasts a reload of the page."""
    return Work()


def choose_rows() -> Upload | None:
    """Read the upload once, and keep it only in this tab's memory."""
    file = st.file_uploader("A file of new rows", key="correct-rows")
    text.caption(
        "Give a table, a document or a zip of documents. It needs no labels and no groups, and is "
        "not stored. The answers stay in the dashboard’s memory for up to a day, and come back "
        "when you upload the same file."
    )
    if file is None:
        st.session_state.pop("correct-upload", None)
        return None
    if st.session_state.get("correct-upload", [None])[0] != file.file_id:
        dataset, table = describe(file.getvalue(), file.name, ReadOptions())
        st.session_state["correct-upload"] = file.file_id, Upload(dataset.sha256, file.name, table)
    upload: Upload = st.session_state["correct-upload"][1]
    return upload


def choose_text(definition: Definition, columns: list[str]) -> str | None:
    if definition.text is None:
        return None
    same = (n for n, name in enumerate(columns) if match_key(name) == match_key(definition.text))
    chosen = st.selectbox("Text column", columns, next(same, None), placeholder="Choose it")
    if chosen is None:
        st.stop()
    return chosen


def choose_cap(definition: Definition) -> Definition:
    if not any(model.base_url for model in definition.spec.models):
        return definition
    cap = st.number_input(
        "Spending cap, in dollars",
        0.0,
        value=None,
        placeholder=f"{definition.spending_cap:g}" if definition.spending_cap else "None",
        help="It stops when this is reached. Raise it to go on from there.",
    )
    return definition.capped_at(cap)


def answer(definition: Definition, frame: pd.DataFrame, column: str | None, work: Work) -> None:
    system = definition.system
    secrets = credentials.for_worker(definition.spec, keys.typed())
    path = system and system.python
    function = import_function(path, secrets[path]) if path else None
    bar = st.progress(0.0)

    def show(done: int, waiting_for: str) -> None:
        bar.progress(done / len(frame), text.plain(waiting_for or f"{done:,} of {len(frame):,}"))

    corrected = Corrector(definition, secrets, work.replies).correct(frame, column, function, show)
    is_shorter = corrected.answered < (work.corrected.answered if work.corrected else 1)
    if not is_shorter:
        work.corrected = corrected
    if not corrected.trouble:
        work.replies.forget(corrected.calls)
    bar.empty()  # last, since Streamlit may end the script at any of its commands
    if is_shorter:
        earlier = " The earlier answers are kept below." if work.corrected else ""
        raise RunError(f"{corrected.trouble or corrected.notes[0]}{earlier}")


def render_answers(corrected: Corrected, upload: Upload) -> None:
    table = upload.table
    lines, notes = corrected.beside(table)
    if corrected.trouble:
        go_on = "These are the answers so far, and answering again goes on from them."
        text.notice(f"{corrected.trouble} {go_on}", "error")
    text.lead(f"Answered {corrected.answered:,} of {counted(len(table.frame))}.")
    render_lines(lines, [*table.notes, *notes], upload)


def render_ruled(corrected: Table, upload: Upload) -> None:
    frame = corrected.frame
    changed = int((frame["furud"] != frame["before_furud"]).sum())
    text.lead(f"The rule changed the class of {changed:,} of {counted(len(frame))}.")
    render_lines([list(frame.columns), *rows_as_given(corrected)], corrected.notes, upload)


def render_lines(lines: Sequence[Sequence[Value]], notes: Sequence[str], upload: Upload) -> None:
    name, table = upload.name, upload.table
    text.bullets([*notes, *(note for suffix in WRITERS for note in notes_on(lines, suffix))])
    with st.container(horizontal=True):
        for suffix, label in ((".csv", "Download as CSV"), (".xlsx", "Download for Excel")):
            st.download_button(
                label,
                partial(WRITERS[suffix], lines),
                f"{PurePath(name).stem}-corrected{suffix}",
                on_click="ignore",
                type="primary" if suffix == ".csv" else "secondary",
                icon=":material/download:",
            )
    shown = pd.DataFrame(lines[1 : 1 + _ROWS_SHOWN], columns=list(lines[0]))
    added = list(shown.columns[table.frame.shape[1] :])
    st.dataframe(shown[[*added, *shown.columns.drop(added)]], hide_index=True)
    if len(table.frame) > _ROWS_SHOWN:
        text.caption(f"These are the first {_ROWS_SHOWN} rows. The download has all of them.")


st.title("Use a correction", anchor=False)
evidence = st.container()
left, right = st.columns(2, gap="large")
with left:
    st.subheader("Which correction?", anchor=False)
    definition = None
    with text.errors():
        definition = correction_picker.render(evidence)
with right:
    st.subheader("On which rows?", anchor=False)
    upload = choose_rows()
if not (definition and upload):
    st.stop()
if isinstance(definition, Rule):
    prefix = right.text_input("Probability columns start with", PREFIX)
    render_ruled(apply_rule(definition, upload.table, prefix=prefix), upload)
    st.stop()
with right:
    if reason := credentials.missing_function(definition.spec):
        text.notice(reason, "warning")
        st.stop()
    frame = upload.table.frame
    column = choose_text(definition, list(frame.columns))
    inputs_of(definition, frame, column)
    cost = f"Its {counted(len(frame))} will take {METHODS[definition.method].cost}."
    text.bullets([cost, *destinations(definition.spec)])
    keys.fields_for(definition.spec, "correct")
    capped = choose_cap(definition)
    about = upload.digest, column, definition.model_dump_json()
    digest = hashlib.sha256(repr(about).encode()).hexdigest()
    work = work_on(digest)
    # With this key, a press counts only for the correction and the rows that were on show.
    if st.button("Answer these rows", digest, type="primary", icon=":material/play_arrow:"):
        with text.errors():
            answer(capped, frame, column, work)
if work.corrected:
    render_answers(work.corrected, upload)
