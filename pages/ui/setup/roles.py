"""What each column is for, and the rows that this puts in each group."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.audits import setup
from evenhand.core.data.dates import read_dates
from evenhand.core.data.sample import crosstab
from evenhand.core.records import UNKNOWN, Sample
from evenhand.core.spec import SSpec
from evenhand.core.wording import counted, listed, quoted
from evenhand.pages.ui import date_picker, text
from evenhand.pages.ui.setup import draft_edits, fields, grouping, modes, swap_form
from evenhand.pages.ui.setup.drafts import Draft, NotChosenError
from evenhand.pages.ui.wording import LABELS


def render_roles(draft: Draft) -> None:
    """Raises if no audit can be made with these choices."""
    _choose(draft)
    if draft.swap:
        swap_form.render(draft, draft.swap)
        _fold_person(draft)
        _pick_date(draft)
        return
    if draft_edits.is_graph_set_aside(draft):
        text.notice(
            "Your causal graph holds a column that is now a group column, so the graph is set "
            "aside. It comes back when you take that column out again.",
            "warning",
        )
    counts = st.container()  # filled in last, since the fold beneath it may change the groups
    _render_groups(draft)
    with counts:
        _render_counts(draft, setup.rows(draft.dataset, draft.data, draft.z, SSpec()))
    if draft.z:
        _pick_date(draft)


def _choose(draft: Draft) -> None:
    columns, mode = draft.columns, draft.mode
    widths = {"swap": [1, 1, 1], "groups": [4, 5, 4, 4], "answers": [5, 5, 4, 4, 4]}
    places = iter(st.columns(widths[mode]))

    def pick(role: str, label: str, help: str) -> str | None:
        state = fields.lasting(role, draft.id)
        # Set through the state, since only a box without a default can be cleared.
        st.session_state.setdefault(state["key"], getattr(draft.data, role))
        place = next(places)
        return place.selectbox(label, columns, index=None, placeholder="None", help=help, **state)

    predictions, z_columns, chosen = [], [], {}
    if mode == "answers":
        predictions = _pick_predictions(draft, columns, next(places))
    else:
        chosen["text"] = pick("text", "Text", "The column that your system reads.")
    if mode != "swap":
        z_columns = _pick_groups(draft, columns, next(places))
    chosen["label"] = pick(
        "label",
        "Right answer (optional)",
        "The column that says what each answer should be. Leave it empty if there is none.",
    )
    if mode == "answers":
        chosen["text"] = pick("text", "Text (optional)", "The text that each answer was given to.")
    if mode != "swap":
        chosen["pair"] = pick(
            "pair",
            "Pair (optional)",
            "Only for rows written in sets that differ in nothing but their group: the column "
            "that the rows of a set share.",
        )
        _explain_guesses(draft, predictions, [*z_columns, chosen["label"], *predictions])
    if mode == "answers" and not predictions:
        raise NotChosenError("Choose the column that holds the answers to audit.")
    if draft.z and tuple(z_columns) != draft.z.columns:  # these were values of the old columns
        chosen["unknown"] = None
    data = setup.with_predictions(draft.data.but(**chosen), predictions)
    data = setup.with_swap(data, draft.swap is not None, mode == "swap")
    setup.check_roles(data, z_columns)
    if not (data.text or predictions):
        raise NotChosenError(
            "Choose the column that holds the text for your system to read. If the file holds "
            f"only past decisions, choose “{modes.TITLES['answers']}”."
        )
    draft_edits.set_roles(draft, data, setup.with_z_columns(draft.z, z_columns, draft.frame))
    draft_edits.set_swapping(draft, mode == "swap")
    if mode != "swap" and not z_columns and (predictions or not data.label):
        raise NotChosenError(
            "Choose the column that holds each row’s group, such as its gender."
            + (f" If the file has none, choose “{modes.TITLES['swap']}”." if data.text else "")
        )


def _pick_predictions(draft: Draft, columns: list[str], place: DeltaGenerator) -> list[str]:
    return place.multiselect(
        "Answers to audit",
        columns,
        draft.data.predictions or setup.roles(draft.dataset).predictions,
        placeholder="Choose a column",
        select_all=False,
        help="The column of decisions, predictions or scores. Several columns are compared with "
        "each other, and with the first.",
        on_change=_release_predictions,
        args=(draft,),
        **fields.lasting("predictions", draft.id),
    )


def _pick_groups(draft: Draft, columns: list[str], place: DeltaGenerator) -> list[str]:
    # A swap test has no group column, so after one the guess is made afresh.
    usual = draft.z.columns if draft.z else setup.roles(draft.dataset).z[:1] if draft.swap else ()
    st.session_state.setdefault(fields.key("z", draft.id), list(usual))
    return place.multiselect(
        "Group column",
        columns,
        placeholder="Such as gender",
        select_all=False,
        help="It sorts the rows into the kinds of people to compare, such as women and men. "
        "Several columns give their combinations. The papers and the audit file call it Z.",
        **fields.lasting("z", draft.id),
    )


def _explain_guesses(draft: Draft, predictions: list[str], taken: list[str | None]) -> None:
    guess = setup.roles(draft.dataset)
    if not guess.text and predictions == [guess.label]:
        text.caption(
            f"No column looks like a text for a model to read, so {quoted(predictions[0])} is "
            "taken to hold the decisions to audit."
        )
    if others := [name for name in guess.z if name not in taken]:
        text.caption(f"Could also be a group column: {listed(others)}.")


def _release_predictions(draft: Draft) -> None:
    """A column that the user names as the predictions gives up the job that was guessed for it."""
    state = st.session_state
    chosen = state[fields.key("predictions", draft.id)]
    for key in (fields.key(role, draft.id) for role in ("text", "label", "pair")):
        if state.get(key) in chosen:
            state[key] = None
    z = fields.key("z", draft.id)
    state[z] = [column for column in state.get(z, ()) if column not in chosen]


def _render_groups(draft: Draft) -> None:
    if draft.z is None:
        _fold_person(draft)
        return
    in_view = st.container()
    fold = st.expander("Bin, choose or merge groups", key="draft-groups")
    with fold:
        regrouped = grouping.render_grouping(draft, draft.z, "z")
        grouping.render_unknown(draft, draft.z.columns)
    if regrouped != draft.z:  # the contexts and cues were those of the old groups
        draft.z = regrouped.but(contexts=(), cues=None)
    with (
        in_view
        if draft.data.count or setup.likely_counts(draft.dataset, draft.data, draft.z)
        else fold
    ):
        _pick_count(draft)
    guess = setup.likely_person(draft.dataset, draft.data, draft.z)
    with in_view if guess or draft.data.cluster is not None else fold:
        _pick_person(draft, guess)


def _pick_count(draft: Draft) -> None:
    tip = "Only for a table of counts: it says how many people each row stands for."
    _pick_or_refuse(draft, "count", draft.data.count, "each row is one person", tip)


def _fold_person(draft: Draft) -> None:
    with st.expander("Several texts from one person", expanded=bool(draft.data.cluster)):
        _pick_person(draft, None)


def _pick_person(draft: Draft, guess: str | None) -> None:
    tip = (
        "If one person has several rows, the column that those rows share, such as an "
        "author’s id. Many rows from few people are less evidence than they seem."
    )
    column = guess if draft.data.cluster is None else draft.data.cluster
    _pick_or_refuse(draft, "cluster", column, "every row is another person", tip)


def _pick_date(draft: Draft) -> None:
    with st.expander("Show the gap over time", key="draft-dates"):
        column, order = date_picker.pick(draft.columns, draft.data, fields.key("date", draft.id))
    draft.data = draft.data.but(date=column, date_order=order)
    if column:
        read_dates(draft.frame, column, order)


def _pick_or_refuse(draft: Draft, role: str, column: str | None, if_refused: str, tip: str) -> None:
    """Offer a column for a role that is otherwise guessed. A blank one turns the guess off."""

    def choose(chosen: str | None) -> None:
        draft.data = draft.data.but(**{role: chosen})

    st.selectbox(
        LABELS[f"data.{role}"],
        ["", *draft.columns],
        index=None,
        format_func=lambda name: name or f"Nothing: {if_refused}",
        placeholder="None",
        help=tip,
        **fields.bound(role, column, choose),
    )


def _render_counts(draft: Draft, sample: Sample) -> None:
    counts = crosstab(sample)
    if draft.z is None:
        text.paragraph(
            "With no groups to compare, the model is run for FuRud alone, which evens out "
            f"accuracy between the classes. To test for bias, choose a group column, or "
            f"“{modes.TITLES['swap']}”."
        )
    else:
        groups = counts.columns.drop(UNKNOWN, errors="ignore")
        blank = int(counts[UNKNOWN].sum()) if UNKNOWN in counts else 0
        text.paragraph(
            f"{quoted(draft.z.title)} sorts {counted(len(sample.rows) - blank)} into "
            f"{counted(len(groups), 'group')}."
            + (f" Unknown, and so counted but not compared: {counted(blank)}." if blank else "")
        )
        if len(groups) < 2:
            text.notice("It takes at least two groups to measure a gap.", "warning")
    # Groups run down the page, since an intersection has many.
    shown = counts.T.rename_axis(index=draft.z.title if draft.z else "", columns=None)
    if draft.data.label is None:
        shown.columns = ["rows"]
    st.dataframe(shown, width="content", alt="Rows for each group and right answer")
    if sample.notes:
        text.notice("\n".join(sample.notes))
