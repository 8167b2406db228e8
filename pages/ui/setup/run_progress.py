"""A submitted audit: how far it is, and stopping, resuming or extending it."""

import streamlit as st

from evenhand.core.audits.notices import notices
from evenhand.core.audits.progress import Progress, progress_of
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.sections import scan as scan_sentences
from evenhand.core.report.text.costs import duration
from evenhand.core.report.text.names import Names
from evenhand.pages.ui import navigation, running, text, wording
from evenhand.pages.ui.results import afresh
from evenhand.pages.ui.setup import extension


def render(audit: StoredAudit) -> None:
    text.caption(navigation.audit_title(audit.record))
    if not audit.spec.is_live:
        navigation.dead_end(
            "This audit reads predictions from a file, so there is nothing to run.",
            "findings",
            "See the findings",
            audit=audit.id,
        )
    if audit.active:
        _live(audit.id)
        return
    title, wants_more = extension.title(audit.results), "extend" in st.query_params
    if audit.status == "finished" and wants_more:
        text.heading(title)
        with text.errors():
            extension.render(audit)
        navigation.link("findings", "Back to the findings", "back", audit=audit.id)
        return
    _render_ended(audit)
    fold = st.expander(title, wants_more, key="extend", on_change="rerun")
    if fold.open:
        with fold, text.errors():
            extension.render(audit)


def _render_ended(audit: StoredAudit) -> None:
    progress, methods = progress_of(audit.id), audit.findings.methods.values()
    failed = sum(method.failed for method in methods)
    in_vain, cause = not any(method.answered for method in methods), audit.why_unread()
    _render_progress(progress, in_vain=in_vain)
    emphasis: running.Emphasis = "primary"
    if in_vain and cause:
        if audit.status != "paused":  # a pause has given its reason
            text.notice(cause, "error")
        running.render_change_of_settings(audit, "primary")
        emphasis = "secondary"
    else:
        _render_so_far(progress)
        if failed:
            said = f"{failed:,} answers failed. Findings lists them by group and reason."
            text.notice(f"{said} {cause}".strip(), "warning")
    with running.render_resuming(audit, failed, emphasis):
        is_finished = audit.status == "finished"
        if st.button("See the findings", type=emphasis if is_finished else "secondary"):
            navigation.go("findings", audit=audit.id)
        afresh.render(audit)


@st.fragment(run_every=2)
def _live(audit_id: str) -> None:
    with text.errors():
        progress = progress_of(audit_id)
        if not progress.audit.active:
            st.rerun()
        _render_progress(progress)
        with running.render_stop(StoredAudit(progress.audit).stop):
            navigation.link("findings", "Findings so far", audit=audit_id)
        _render_so_far(progress)
        text.bullets(notices(progress.audit.spec))


def _render_progress(progress: Progress, *, in_vain: bool = False) -> None:
    audit = progress.audit
    about = "at most" if progress.may_end_early else "about"
    left = f", with {about} {duration(progress.seconds_left)} left" if progress.seconds_left else ""
    far = progress.texts_so_far or f"{progress.share:.0%}"
    text.lead(
        {
            "queued": "Waiting for the worker to take it up.",
            "running": f"{far} done{left}.",
            "stopped": f"Stopped at {far}. Every answer so far is kept.",
            "paused": f"Paused at {far}. Every answer so far is kept.",
            "finished": "No row got a usable answer." if in_vain else "The audit is finished.",
        }[audit.status]
    )
    if audit.preparing is not None and audit.active:
        st.progress(audit.preparing, text.plain(audit.message))
    else:
        st.progress(progress.share)
    if audit.status == "paused":
        text.notice(wording.of_pause(audit.message), "error")
    text.caption(running.spent([audit]))


def _render_so_far(progress: Progress) -> None:
    audit = progress.audit
    if audit.spec.swap:
        results = StoredAudit.load(audit.id).results
        running.render_gaps([results])
        text.paragraph(scan_sentences.sentence(results))
        return
    columns = st.columns(min(3, len(audit.spec.methods)))
    for position, method in enumerate(audit.spec.methods):
        done = progress.done.get(method, 0)
        label = f"{Names.of(audit.spec).method(method)}: {done:,} of {audit.rows:,} rows"
        columns[position % len(columns)].progress(min(1.0, done / audit.rows), label)
