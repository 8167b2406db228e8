"""What does a correction answer on new rows?"""

from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from evenhand.core.audits import credentials, datasets
from evenhand.core.audits.corrections.applying import Corrected, Corrector, inputs_of
from evenhand.core.audits.corrections.definition import Definition
from evenhand.core.audits.estimate import destinations
from evenhand.core.data.columns import match_key
from evenhand.core.data.readers.read import EXTENSIONS
from evenhand.core.data.wording import counted
from evenhand.core.errors import RunError
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Table
from evenhand.core.report.contract.spreadsheets import WRITERS
from evenhand.core.spec import ReadOptions
from evenhand.core.systems.function import import_function
from evenhand.pages.ui import keys, text
from evenhand.pages.ui.results import correction_picker

_ROWS_SHOWN = 200


def choose_rows() -> tuple[str, str, Table] | None:
    """The upload's id, name and table. It is read once, and kept only in this tab's memory."""
    upload = st.file_uploader("A file of new rows", list(EXTENSIONS), key="correct-rows")
    text.caption("It needs no labels and no groups. Neither its texts nor the answers are stored.")
    if upload is None:
        st.session_state.pop("correct-table", None)
        st.session_state.pop("correct-answers", None)
        return None
    if st.session_state.get("correct-table", [None])[0] != upload.file_id:
        _, table = datasets.describe(upload.getvalue(), upload.name, ReadOptions())
        st.session_state["correct-table"] = upload.file_id, upload.name, table
    kept: tuple[str, str, Table] = st.session_state["correct-table"]
    return kept


def choose_text(definition: Definition, columns: list[str]) -> str | None:
    if definition.text is None:
        return None
    same = (n for n, name in enumerate(columns) if match_key(name) == match_key(definition.text))
    chosen = st.selectbox("Text column", columns, next(same, None), placeholder="Choose it")
    if chosen is None:
        st.stop()
    return chosen


def answer(definition: Definition, frame: pd.DataFrame, column: str | None) -> Corrected:
    system = definition.system
    secrets = credentials.for_worker(definition.spec, keys.typed())
    path = system and system.python
    function = import_function(path, secrets[path]) if path else None
    bar = st.progress(0.0)

    def show(done: int, waiting_for: str) -> None:
        bar.progress(done / len(frame), text.plain(waiting_for or f"{done:,} of {len(frame):,}"))

    corrected = Corrector(definition, secrets).correct(frame, column, function, show)
    bar.empty()
    if not corrected.answered:
        raise RunError(str(corrected.trouble or corrected.notes[0]))
    return corrected


def render_answers(corrected: Corrected, name: str, table: Table) -> None:
    lines, notes = corrected.beside(table.frame)
    if corrected.trouble:
        text.notice(f"{corrected.trouble} These are the answers so far.", "error")
    text.lead(f"Answered {corrected.answered:,} of {counted(len(table.frame))}.")
    text.bullets([*table.notes, *notes])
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
    shown = pd.DataFrame(lines[1 : 1 + _ROWS_SHOWN], columns=lines[0])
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
    if reason := credentials.missing_function(definition.spec):
        text.notice(reason, "warning")
        st.stop()
    file_id, name, table = upload
    column = choose_text(definition, list(table.frame.columns))
    inputs_of(definition, table.frame, column)
    cost = f"Its {counted(len(table.frame))} will take {METHODS[definition.method].cost}."
    text.bullets([cost, *destinations(definition.spec)])
    keys.fields_for(definition.spec, "correct")
    about = file_id, column, definition.model_dump_json()
    if st.button("Answer these rows", type="primary", icon=":material/play_arrow:"):
        st.session_state["correct-answers"] = about, answer(definition, table.frame, column)
answered_for, corrected = st.session_state.get("correct-answers", (None, None))
if answered_for == about:
    render_answers(corrected, name, table)
