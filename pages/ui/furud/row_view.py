"""One correction at a time: of a held-out row, or of a text that the user types."""

from functools import partial

import pandas as pd
import streamlit as st

from evenhand.core.audits import listing, trials
from evenhand.core.audits.furud import AuditSource, Source
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.evaluation import OUTCOMES
from evenhand.core.records import TYPED_ROW
from evenhand.core.wording import counted
from evenhand.pages.ui import keys, text, trial
from evenhand.pages.ui.furud import rule_view

_LISTED = 1000
_PREVIEW = 200  # characters of a text in the list
_HEADINGS = {"label": "True label", "before": "Before", "after": "After", "text": "Text"}


def render_rows(assessment: Assessment) -> None:
    evaluation = assessment.evaluation
    table, counts = evaluation.outcomes, evaluation.outcome_counts
    row = _wanted_row(table)
    if row is None:
        row = int(table.index[table["outcome"] == next(filter(counts.get, OUTCOMES))][0])
    case = table.loc[row].to_dict()
    choice, detail = st.columns(2, gap="medium")
    with choice:
        _render_kinds(table, counts, case["outcome"])
        _render_list(table[table["outcome"] == case["outcome"]], row)
    correction = evaluation.correction(row)
    with detail:
        kind = case["outcome"]
        if kind == "unchanged":
            kind = "still right" if case["after"] == case["label"] else "still wrong"
        st.subheader(f"Row {row + 1}: {kind}", anchor=False)
        if case.get("text"):
            with st.container(height=160 if len(case["text"]) > 400 else "content", border=True):
                text.paragraph(case["text"])
        text.caption(f"Its true label is “{case['label']}”.")
        rule_view.render_scores(correction)
    rule_view.render_plots(assessment, "row", correction)


def render_typed(source: Source, assessment: Assessment) -> None:
    if not isinstance(source, AuditSource):
        text.notice(
            "A file has no model to ask about a new text. To correct more rows of probabilities, "
            "download the rule and upload it on “Use a correction”."
        )
        return
    spec, key = listing.current(source.audit).spec, f"furud-trial-{source.audit}-{source.method}"
    typed = st.text_area("A new text", **trial.kept("furud-text"))
    if not keys.fields_for(spec, "furud"):
        return
    start = partial(trials.try_text, source.audit, typed, [source.method], keys.typed())
    if tried := trial.offer("Classify and correct", key, typed, start):
        _render_trial(tried, source.method, assessment)


def _render_trial(tried: StoredAudit, method: str, assessment: Assessment) -> None:
    results, prediction = tried.results, tried.predictions_for(TYPED_ROW)[method]
    with st.container(border=True):
        text.paragraph(str(results.sample.rows.loc[TYPED_ROW, "text"]))
    text.caption(f"{results.source} · {results.title(method)}")
    if not prediction.probabilities:
        reason = prediction.failure or "it came without class probabilities"
        text.notice(f"The answer cannot be corrected: {reason}.", "warning")
        return
    correction = assessment.rule.correct(prediction.probabilities)
    rule_view.render_scores(correction)
    rule_view.render_plots(assessment, "typed", correction)


def _wanted_row(table: pd.DataFrame) -> int | None:
    """Return the row that the URL names. It counts from 1, as messages do."""
    wanted = st.query_params.get("row")
    if wanted is None:
        return None
    if (matches := table.index[(table.index + 1).astype(str) == wanted]).empty:
        text.notice(f"Row {wanted} is not among the held-out rows, so another is shown.")
        return None
    return int(matches[0])


def _open(row: int) -> None:
    st.query_params["row"] = str(row + 1)


def _render_kinds(table: pd.DataFrame, counts: dict[str, int], current: str) -> None:
    def open_first() -> None:
        rows = table.index[table["outcome"] == st.session_state["furud-kind"]]
        if len(rows):
            _open(rows[0])

    st.session_state["furud-kind"] = current
    st.segmented_control(
        "Rows",
        OUTCOMES,
        format_func=lambda kind: f"{counts[kind]:,} {kind}",
        key="furud-kind",
        required=True,
        on_change=open_first,
        help="Fixed: wrong before, right now. Broken: right before, wrong now. "
        "Unchanged: still right, or still wrong.",
    )


def _render_list(table: pd.DataFrame, row: int) -> None:
    page, position = divmod(table.index.tolist().index(row), _LISTED)
    first = page * _LISTED
    part = table.iloc[first : first + _LISTED]
    # A selection is a position, so other rows need another widget.
    key = f"furud-rows-{hash(tuple(part.index))}"

    def open_selected() -> None:
        # Also called, beside another widget's change, for the selection that is set below.
        if (chosen := st.session_state[key]["selection"]["rows"][0]) != position:
            _open(part.index[chosen])

    shown = part.drop(columns="outcome")
    if "text" in shown:
        shown["text"] = shown["text"].str[:_PREVIEW]
    shown = shown[[name for name in _HEADINGS if name in shown]].rename(columns=_HEADINGS)
    shown.insert(0, "Row", part.index + 1)
    st.session_state[key] = {"selection": {"rows": [position]}}
    st.dataframe(
        shown,
        hide_index=True,
        height=250,
        key=key,
        on_select=open_selected,
        selection_mode="single-row-required",
    )
    if len(part) < len(table):
        following = table.index[(first + len(part)) % len(table)]
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(f"{first + 1:,} to {first + len(part):,} of {counted(len(table))}")
            st.button("Next rows", type="tertiary", on_click=_open, args=(following,))
