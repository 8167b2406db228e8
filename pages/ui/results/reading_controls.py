"""The threshold, and the positive and favourable answers. They are saved with the audit."""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.audits import datasets
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.data.numbers import as_number
from evenhand.core.errors import InputError
from evenhand.core.report.glossary import GLOSSARY
from evenhand.pages.ui import text, wording

_FIELDS = ("kind", "threshold", "positive", "positive_label", "favourable")  # of `[output]`
_OWNER = "read"  # the audit that a link’s reading is for


def parameters() -> dict[str, str]:
    """Return the reading that a link asks for. A blank one takes the audit's setting away."""
    return {field: st.query_params[field] for field in _FIELDS if field in st.query_params}


def as_linked(stored: StoredAudit) -> StoredAudit:
    """Return the audit read as its link asks, which is not stored until the reader keeps it."""
    if st.query_params.get(_OWNER, stored.id) != stored.id:
        _forget_link()
    if refusal := st.session_state.pop("reading-refused", None):
        text.notice(f"That was not changed. {refusal}", "error")
    if not (asked := parameters()):
        return stored
    try:
        linked = stored.read_as(**{field: value or None for field, value in asked.items()})
    except InputError as error:
        text.notice(
            f"The audit’s own settings are shown instead. {wording.of_error(error)}", "error"
        )
        _forget_link()
        return stored
    if linked.spec == stored.spec:
        _forget_link()
        return stored
    st.query_params[_OWNER] = stored.id
    with st.container(horizontal=True, vertical_alignment="center"):
        text.notice("This link reads the answers in its own way. The audit is not changed.")
        st.button("Keep this reading", on_click=save, args=(linked,))
        st.button("Show the saved one", on_click=_forget_link, type="tertiary")
    return linked


def save(audit: StoredAudit, **changes: object) -> None:
    """Store the reading on show with these changes, unless the answers cannot be read so."""
    try:
        audit.read_as(**changes).save_reading()
    except InputError as error:
        st.session_state["reading-refused"] = wording.of_error(error)
    else:
        _forget_link()


def render_controls(audit: StoredAudit) -> None:
    with st.expander("How answers are read", key="reading"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _render_scores(audit)
            _render_classes(audit)
        text.caption(
            "Changing these costs no call. They are saved with the audit, so every screen and "
            "download follows them."
        )
        if audit.record.chosen_output:
            label = "Back to the audit’s own settings"
            st.button(label, on_click=_go_back, args=(audit,), type="tertiary")


def _render_scores(audit: StoredAudit) -> None:
    reading, output = audit.reading, audit.spec.output
    are_numbers = len(reading.answers) > 2 and None not in map(as_number, reading.answers)
    if not (reading.bounds or are_numbers):
        return
    low, high = reading.bounds or (0, 10)
    st.session_state["read-threshold"] = output.threshold
    st.number_input(
        wording.LABELS["output.threshold"],
        value=None,
        step=1.0 if high - low > 2 else 0.05,
        format="%g",
        placeholder="None",
        help="A score at or above it counts as the positive class. With none, scores are compared "
        "at every cut-off.",
        key="read-threshold",
        on_change=_choose,
        args=(audit, "threshold"),
    )
    _render_top(audit)
    if not output.cuts and (output.kind == "score" or not reading.graded):
        st.session_state["read-kind"] = output.kind == "score"
        st.checkbox("Read as scores", key="read-kind", on_change=_choose, args=(audit, "kind"))


def _render_top(audit: StoredAudit) -> None:
    output = audit.spec.output
    st.session_state["read-top"] = output.top
    st.number_input(
        wording.LABELS["output.top"],
        0.001,
        value=None,
        format="%g",
        placeholder="None",
        help=GLOSSARY["Select the top"],
        key="read-top",
        on_change=_choose,
        args=(audit, "top"),
    )
    if output.top:
        columns = list(datasets.table(audit.record.dataset).frame.columns)
        label = wording.LABELS["output.top_within"]
        _pick(audit, "top_within", label, columns, output.top_within, GLOSSARY["Rank within"])


def _render_classes(audit: StoredAudit) -> None:
    reading, output = audit.reading, audit.spec.output
    errors = "The class that a high score stands for, and that error rates refer to."
    scored = audit.results.probability_classes
    if scored and not set(reading.classes) <= set(scored):
        _pick(audit, "positive", "Score: the probability of", scored, output.positive, None)
        _pick(audit, "positive_label", "Positive class", reading.classes, reading.positive, errors)
    elif reading.classes or scored:
        field = "positive_label" if output.positive_label else "positive"
        _pick(audit, field, "Positive class", reading.classes or scored, reading.positive, errors)
    hoped = "The answer that people hope for. Impact ratios refer to it."
    _pick(audit, "favourable", "Favourable answer", reading.answers, reading.favourable, hoped)


def _pick(
    audit: StoredAudit,
    field: str,
    label: str,
    options: Sequence[str],
    chosen: str | None,
    tip: str | None,
) -> None:
    st.session_state[f"read-{field}"] = chosen if chosen in options else None
    st.selectbox(
        label,
        options,
        index=None,
        placeholder="Not chosen",
        help=tip,
        key=f"read-{field}",
        on_change=_choose,
        args=(audit, field),
    )


def _choose(audit: StoredAudit, field: str) -> None:
    value = st.session_state[f"read-{field}"]
    if field == "kind":
        value = "score" if value else None
    changes = {field: value}
    if field == "top" and value is not None:
        changes["threshold"] = None
    elif field in ("top", "threshold"):
        changes = {"top": None, "top_within": None} | changes
    save(audit, **changes)


@text.errors()
def _go_back(audit: StoredAudit) -> None:
    audit.as_begun().save_reading()
    _forget_link()


def _forget_link() -> None:
    for name in (*_FIELDS, _OWNER):
        st.query_params.pop(name, None)
