"""What each column is for, and the rows that this puts in each group."""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.data.sample import crosstab
from evenhand.core.data.wording import counted, listed, quoted
from evenhand.core.records import UNKNOWN, Sample, Table
from evenhand.core.report.text.sentences import GLOSSARY
from evenhand.core.spec import DataSpec, SSpec
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import draft_edits, fields, grouping, swap_form
from evenhand.pages.ui.setup.draft import Draft, NotChosenError

_RUN, _EXISTING = "Run a model on the texts", "Audit predictions already in the file"
_IN_A_COLUMN, _SWAPPED = "A column of my file", "My file has no group column"


def render_roles(now: Draft, table: Table) -> None:
    """Raises if no audit can be made with these choices."""
    st.subheader("What each column is for", anchor=False)
    _choose(now, table)
    if now.swap:
        swap_form.render(now, now.swap)
        return
    if now.z and not now.graph and any(design.graph for design in now.designs.values()):
        text.notice(
            "Your causal graph holds a column that is now in Z, so the graph and its S are set "
            "aside. They come back when you take that column out of Z.",
            "warning",
        )
    _render_groups(now)
    _render_counts(now, setup.rows(now.dataset, now.data, now.z, SSpec()))


def _choose(now: Draft, table: Table) -> None:
    columns, guess = list(table.frame.columns), setup.roles(now.dataset)
    whose, where = st.columns(2)
    source = whose.radio(
        "Whose answers are audited?",
        (_RUN, _EXISTING),
        index=int(bool(now.data.predictions) or not now.data.text),
        help="Predictions that the file already holds are audited with no model call.",
        **fields.lasting("source", now.id),
    )
    groups = None
    if source == _RUN:
        groups = where.radio(
            "Where do the groups come from?",
            (_IN_A_COLUMN, _SWAPPED),
            index=int(now.swap is not None),
            help="Groups are the kinds of people to compare, such as women and men. Without a "
            "column for them, Evenhand changes the person in each text, and sees whether the "
            "answer changes.",
            **fields.lasting("swapped", now.id),
        )
    is_swap = groups == _SWAPPED
    predictions = []
    if source == _EXISTING:
        predictions = st.multiselect(
            "Prediction columns",
            columns,
            now.data.predictions or guess.predictions,
            select_all=False,
            help="Several columns are compared with each other, and with the first.",
            on_change=_release_predictions,
            args=(now,),
            **fields.lasting("predictions", now.id),
        )
        if not guess.text and predictions == [guess.label]:
            text.caption(
                f"No column looks like a text for a model to read, so {quoted(predictions[0])} is "
                "taken to hold the decisions to audit."
            )
    data, z_columns = _pick_columns(now, columns, source == _RUN, is_swap)
    if source == _EXISTING and not predictions:
        raise NotChosenError("Choose the column that holds the predictions.")
    data = setup.with_predictions(data, predictions)
    data = setup.with_swap(data, now.swap is not None, is_swap)
    setup.check_roles(data, z_columns)
    draft_edits.set_roles(now, data, setup.with_z_columns(now.z, z_columns, table.frame))
    draft_edits.set_swapping(now, is_swap)


def _release_predictions(now: Draft) -> None:
    """A column that the user names as the predictions gives up the job that was guessed for it."""
    state = st.session_state
    chosen = state[fields.key("predictions", now.id)]
    for key in (fields.key(role, now.id) for role in ("text", "label", "pair")):
        if state.get(key) in chosen:
            state[key] = None
    z = fields.key("z", now.id)
    state[z] = [column for column in state.get(z, ()) if column not in chosen]


def _pick_columns(
    now: Draft, columns: Sequence[str], needs_text: bool, is_swap: bool
) -> tuple[DataSpec, list[str]]:
    def pick(role: str, label: str, help: str) -> str | None:
        state = fields.lasting(role, now.id)
        # Set through the state, since only a box without a default can be cleared.
        st.session_state.setdefault(state["key"], getattr(now.data, role))
        return st.selectbox(label, columns, index=None, placeholder="None", help=help, **state)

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
    if is_swap:
        return now.data.but(text=text_column, label=label_column), []
    st.session_state.setdefault(fields.key("z", now.id), list(now.z.columns) if now.z else [])
    z_columns = places[2].multiselect(
        "Groups to compare (Z)",
        columns,
        placeholder="None: FuRud alone",
        select_all=False,
        help=f"{GLOSSARY['Group']} Several columns give their combinations.",
        **fields.lasting("z", now.id),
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
            f"accuracy between the classes. To test for bias, choose “{_SWAPPED}”."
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
