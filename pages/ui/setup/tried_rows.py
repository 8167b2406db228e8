"""A trial's rows: what was sent, what came back, and what was read from it."""

import pandas as pd
import streamlit as st

from evenhand.core.audits import exchanges
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.records import AS_WRITTEN, STEP_NAMES, Step, placebo_of
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.results import Results
from evenhand.core.report.text.flags import flags_counted
from evenhand.core.report.text.names import version_title
from evenhand.core.wording import quoted
from evenhand.pages.ui import text
from evenhand.pages.ui.rewrites import steps
from evenhand.pages.ui.setup import swap_preview

_ADVICE = {
    "not JSON": "A field was named, but the reply is not JSON alone. Clear the field, or ask for "
    "JSON and nothing else.",
    "field missing": "The reply has no such field. Check its name against the reply.",
    "unreadable": "If the answer is one field of this reply, name that field. Otherwise check "
    "the kind of answer, and the possible answers.",
    "cut off": "The reply reached its limit of tokens.",
    "score outside": "Correct the lowest and highest score, or clear both.",
}


def render(tried: StoredAudit) -> None:
    results = tried.results
    if cause := tried.why_unread():
        fix = "“Possible answers”" if results.audit.spec.task else "“How is its reply read?”"
        text.notice(f"{cause} Check {fix} before you start.", "warning")
    text.caption(results.source)
    if faults := flags_counted(results.sample.texts):
        text.notice(f"Left out, since the model’s versions failed the checks: {faults}.", "warning")
    in_file = results.sample.file_rows + 1  # in a swap test, each has become several
    numbers = in_file.unique()
    for tab, number in zip(st.tabs([f"Row {n:,}" for n in numbers]), numbers, strict=True):
        with tab:
            _render_text(tried, in_file.index[in_file == number].tolist())


def _render_text(tried: StoredAudit, rows: list[int]) -> None:
    results = tried.results
    spec, groups = results.audit.spec, results.sample.rows["z"].map(version_title)
    made = {row: tried.predictions_for(row) for row in rows}
    if spec.model_writes_variants:
        versions = results.sample.rows.loc[rows]
        (original,) = versions["text"][versions["z"].str.startswith(AS_WRITTEN)]
        written = versions[versions["z"] == groups[rows]]
        swap_preview.render_versions(original, dict(written[["z", "text"]].to_numpy()))
    if spec.swap:
        answers = {
            results.title(method): [steps.answer_text(made[row][method]) for row in rows]
            for method in spec.methods
        }
        st.dataframe(pd.DataFrame({"Version": groups[rows].tolist(), **answers}), hide_index=True)
        if any(map(placebo_of, results.sample.rows["z"][rows])):
            text.caption(f"Placebo: {GLOSSARY['Placebo']}")
    elif len(spec.methods) > 1 or made[rows[0]][spec.methods[0]].rewrites:
        steps.render_row(results, rows[0], made[rows[0]])
    calls = [
        (row, method, step)
        for row in rows
        for method in spec.methods
        for step in made[row][method].steps
        if exchanges.asks_the_system(spec, step)
    ]

    def title(position: int) -> str:
        row, method, step = calls[position]
        kind = "" if step.name == "classify" else STEP_NAMES[step.name]
        parts = groups[row] if spec.swap else "", results.title(method), kind, step.context
        return f"{position + 1}. " + " · ".join(filter(None, parts))

    chosen = 0
    if len(calls) > 1:
        key = f"draft-call-{results.audit.id}-{rows[0]}"
        chosen = st.selectbox("Call to show", range(len(calls)), format_func=title, key=key)
    if calls:
        _render_exchange(results, calls[chosen][2])


def _render_exchange(results: Results, step: Step) -> None:
    request, reply = st.columns([3, 2], gap="medium")
    with request:
        text.heading("What was sent")
        sent = exchanges.sent(results.audit.spec, step)
        text.caption(sent.to if sent else "This call got no reply, so it is not stored.")
        for title, content in sent.parts if sent else ():
            with st.container(gap=None):
                text.caption(title)
                st.code(content, language=None, wrap_lines=True)
    with reply:
        text.heading("What came back")
        st.code(step.output, language=None, wrap_lines=True)
        if step.name != "reason":
            text.heading("What was read from it")
            text.notice(_reading(results, step), "error" if step.failure else "good")


def _reading(results: Results, step: Step) -> str:
    if step.failure:
        advice = (words for start, words in _ADVICE.items() if step.failure.startswith(start))
        mend = next(advice, "") if results.audit.spec.system else ""
        return f"No answer ({step.failure}). {mend}".strip()
    reading = results.findings.reading
    if reading.threshold is None or step.score is None:
        return steps.answer_text(step)
    answer = reading.answers[step.score < reading.threshold]
    return f"{steps.answer_text(step)}, which counts as {quoted(answer)}"
