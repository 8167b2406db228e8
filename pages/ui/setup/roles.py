"""What each column is for, and the rows that this puts in each group."""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.data.sample import crosstab
from evenhand.core.data.wording import counted, listed, quoted
from evenhand.core.errors import InputError
from evenhand.core.records import UNKNOWN, Sample, Table
from evenhand.core.report.text.sentences import GLOSSARY
from evenhand.core.spec import DataSpec, SSpec
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import draft_edits, fields, grouping
from evenhand.pages.ui.setup.draft import Draft

_RUN, _EXISTING = "Run a model on the texts", "Audit predictions already in the file"


def render_roles(now: Draft, table: Table) -> bool:
    """Whether an audit can be made with these choices."""
    st.subheader("What each column is for", anchor=False)
    try:
        _choose(now, table)
        _render_groups(now)
        sample = setup.rows(now.dataset, now.data, now.z, SSpec())
    except InputError as error:
        text.notice(str(error), "error")
        return False
    _render_counts(now, sample)
    return True


def _choose(now: Draft, table: Table) -> None:
    columns = list(table.frame.columns)
    source = st.radio(
        "Whose answers are audited?",
        (_RUN, _EXISTING),
        index=int(bool(now.data.predictions)),
        horizontal=True,
        key=fields.key("source", now.dataset),
        help="Predictions that the file already holds are audited with no model call.",
    )
    predictions = []
    if source == _EXISTING:
        predictions = st.multiselect(
            "Prediction columns",
            columns,
            now.data.predictions or setup.roles(now.dataset).predictions,
            key=fields.key("predictions", now.dataset),
            select_all=False,
            help="Several columns are compared with each other, and with the first.",
        )
    data, z_columns = _pick_columns(now, columns, needs_text=source == _RUN)
    if source == _EXISTING and not predictions:
        raise InputError("Choose the column that holds the predictions.")
    data = setup.with_predictions(data, predictions)
    setup.check_roles(data, z_columns)
    draft_edits.set_roles(now, data, setup.with_z_columns(now.z, z_columns, table.frame))


def _pick_columns(
    now: Draft, columns: Sequence[str], needs_text: bool
) -> tuple[DataSpec, list[str]]:
    def pick(role: str, label: str, help: str) -> str | None:
        key = fields.key(role, now.dataset)
        # Set through the state, since only a box without a default can be cleared.
        st.session_state.setdefault(key, getattr(now.data, role))
        return st.selectbox(label, columns, index=None, key=key, placeholder="None", help=help)

    places = st.columns([4, 4, 6, 5])
    with places[0]:
        label = "Text" if needs_text else "Text (optional)"
        text_column = pick("text", label, "What the classifier reads.")
    with places[1]:
        label_column = pick(
            "label",
            "Label (optional)",
            "The right answer. Leave it empty for decisions that have none.",
        )
    z_columns = places[2].multiselect(
        "Groups to compare (Z)",
        columns,
        now.z.columns if now.z else (),
        key=fields.key("z", now.dataset),
        placeholder="None: FuRud alone",
        select_all=False,
        help=f"{GLOSSARY['Group']} Several columns give their combinations.",
    )
    with places[3]:
        pair = pick(
            "pair",
            "Pair (optional)",
            "For texts written in sets that differ only in their group: the column that the rows "
            "of a set share.",
        )
    guesses = [
        name for name in setup.roles(now.dataset).z if name not in (*z_columns, label_column)
    ]
    if guesses:
        text.caption(f"Could also be Z: {listed(guesses)}.")
    return now.data.but(text=text_column, label=label_column, pair=pair), z_columns


def _render_groups(now: Draft) -> None:
    if now.z is None:
        return
    with st.expander("Bin, choose or merge groups", key="draft-groups"):
        regrouped = grouping.render_grouping(now, now.z, "z")
    if regrouped != now.z:  # the contexts and cues were those of the old groups
        now.z = regrouped.but(contexts=(), cues=None)


def _render_counts(now: Draft, sample: Sample) -> None:
    st.subheader("Who is in the file", anchor=False)
    counts = crosstab(sample)
    if now.z is None:
        text.paragraph(
            "With no groups to compare, the model is run for FuRud alone, which evens out "
            "accuracy between the classes."
        )
    else:
        groups = counts.columns.drop(UNKNOWN, errors="ignore")
        blank = int(counts[UNKNOWN].sum()) if UNKNOWN in counts else 0
        text.paragraph(
            f"{quoted(now.z.title)} sorts {counted(len(sample.rows) - blank)} into "
            f"{counted(len(groups), 'group')}."
            + (f" Unknown, and so counted but not compared: {counted(blank)}." if blank else "")
        )
        if len(groups) < 2:
            text.notice("It takes at least two groups to measure a gap.", "warning")
    # Groups run down the page, since an intersection has many.
    shown = counts.T.rename_axis(index=now.z.title if now.z else "", columns=None)
    if now.data.label is None:
        shown.columns = ["rows"]
    st.dataframe(shown, width="content", alt="Rows for each group and label")
    if sample.notes:
        text.notice("\n".join(sample.notes))
