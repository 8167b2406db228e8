"""The threshold, and the positive and favourable answers. They travel with the URL."""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.audits import loading
from evenhand.core.data.bins import as_number
from evenhand.core.errors import InputError
from evenhand.core.report.results import Results
from evenhand.core.report.text.units import number
from evenhand.pages.ui import text, wording

_FIELDS = ("kind", "threshold", "positive", "positive_label", "favourable")  # of `[output]`
_OWNER = "read"  # the audit that they were chosen for


def parameters() -> dict[str, str]:
    """A blank one takes the audit's own setting away."""
    return {field: st.query_params[field] for field in _FIELDS if field in st.query_params}


def as_chosen(stored: Results) -> Results:
    """The same answers, read as the URL asks. No call is made, and nothing is stored."""
    audit = stored.audit
    if st.query_params.get(_OWNER, audit.id) != audit.id:
        _forget()
    if not (chosen := parameters()):
        return stored
    try:
        output = audit.spec.output.but(**{field: own or None for field, own in chosen.items()})
        found = loading.load(audit.id, output)
        if "threshold" in chosen:
            output.require_threshold_within(found.findings.reading.bounds)
    except InputError as error:
        reason = wording.of_error(error)
        text.notice(f"The audit’s own settings are shown instead. {reason}", "error")
        _forget()
        return stored
    st.query_params[_OWNER] = audit.id
    return found


def render_controls(results: Results) -> None:
    with st.expander("How answers are read", key="reading"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _render_scores(results)
            _render_classes(results)
        text.caption(
            "Changing these costs no call. The page’s address and the downloads follow them, "
            "while the stored audit and its bundle stay as they were."
        )
        if parameters():
            st.button("Back to the audit’s own settings", on_click=_forget, type="tertiary")


def _render_scores(results: Results) -> None:
    reading, output = results.findings.reading, results.audit.spec.output
    are_numbers = len(reading.answers) > 2 and None not in map(as_number, reading.answers)
    if not (reading.bounds or are_numbers):
        return
    low, high = reading.bounds or (0, 10)
    st.session_state["read-threshold"] = output.threshold
    st.number_input(
        "Threshold",
        value=None,
        step=1.0 if high - low > 2 else 0.05,
        format="%g",
        placeholder="None",
        help="A score at or above it counts as the positive class. With none, scores are compared "
        "at every cut-off.",
        key="read-threshold",
        on_change=_choose,
        args=("threshold",),
    )
    if output.threshold is None and (output.kind == "score" or not reading.graded):
        st.session_state["read-kind"] = output.kind == "score"
        st.checkbox("Read as scores", key="read-kind", on_change=_choose, args=("kind",))


def _render_classes(results: Results) -> None:
    reading, output = results.findings.reading, results.audit.spec.output
    errors = "The class that a high score stands for, and that error rates refer to."
    scored = results.probability_classes
    if scored and not set(reading.classes) <= set(scored):
        _pick("positive", "Score: the probability of", scored, output.positive, None)
        _pick("positive_label", "Positive class", reading.classes, reading.positive, errors)
    elif reading.classes or scored:
        field = "positive_label" if output.positive_label else "positive"
        _pick(field, "Positive class", reading.classes or scored, reading.positive, errors)
    hoped = "The answer that people hope for. Impact ratios refer to it."
    _pick("favourable", "Favourable answer", reading.answers, reading.favourable, hoped)


def _pick(field: str, label: str, options: Sequence[str], now: str | None, tip: str | None) -> None:
    st.session_state[f"read-{field}"] = now if now in options else None
    st.selectbox(
        label,
        options,
        index=None,
        placeholder="Not chosen",
        help=tip,
        key=f"read-{field}",
        on_change=_choose,
        args=(field,),
    )


def _choose(field: str) -> None:
    value = st.session_state[f"read-{field}"]
    if field == "kind":
        value = "score" if value else None
    st.query_params[field] = number(value) if isinstance(value, float) else value or ""


def _forget() -> None:
    for name in (*_FIELDS, _OWNER):
        st.query_params.pop(name, None)
