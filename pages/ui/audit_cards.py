"""One audit on the Audits screen: what it is, what it found, and what to do with it."""

import streamlit as st

from evenhand.core.audits import lifecycle, loading
from evenhand.core.audits.scans import StoredScan
from evenhand.core.data.wording import counted
from evenhand.core.records import Audit
from evenhand.core.report.text import scan_sentences
from evenhand.core.report.text.sentences import VERDICT_NAMES
from evenhand.core.report.text.tables import figure
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.setup import draft

_COLOURS: dict[str, text.Tone] = {"gap": "error", "within_tolerance": "good"}


def render_audit(audit: Audit) -> None:
    about, verdict, actions = st.container(border=True).columns(
        [5, 4, 3], vertical_alignment="center"
    )
    with about.container(gap=None):
        text.heading(audit.spec.name)
        facts = [_facts(audit, f"{audit.created:%Y-%m-%d %H:%M} UTC"), audit.id]
        if reviews := loading.reviews_of(audit.id):  # often all that sets two imports apart
            facts.append(counted(len(reviews), "review"))
        text.caption(" · ".join(facts))
    with verdict, text.errors():
        _render_verdict(audit)
    with actions.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Open", key=f"open-{audit.id}"):
            navigation.go(navigation.home_of(audit), audit=audit.id)
        _render_more([audit])


def render_scan(scan: StoredScan) -> None:
    about, verdict, actions = st.container(border=True).columns(
        [5, 4, 3], vertical_alignment="center"
    )
    first = scan.first
    with about.container(gap=None):
        text.heading(scan.name)
        facts = [f"A scan of {counted(len(scan.audits), 'attribute')}", first.spec.answered_by]
        imported = ["imported"] * (first.origin == "imported")
        text.caption(
            " · ".join([*facts, f"{first.created:%Y-%m-%d %H:%M} UTC", *imported, scan.id])
        )
    with verdict, text.errors():
        if scan.status == "finished":
            ranked = scan.ranked()
            verdicts = {scan_sentences.baseline(one).verdict for one in ranked}
            worst = "gap" if "gap" in verdicts else max(verdicts) if len(verdicts) == 1 else ""
            text.notice(scan_sentences.lead(ranked), _COLOURS.get(worst, "info"))
        else:
            said = " ".join([f"{scan.status.capitalize()}.", *scan.messages])
            text.notice(said, "info" if scan.active else "warning")
    with actions.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Open", key=f"open-{scan.id}"):
            navigation.go("scan", scan=scan.id)
        _render_more(list(scan.audits), scan)


def render_example(family: list[Audit]) -> None:
    """Audits of one data set share a card, which opens them side by side."""
    first = family[0]
    with st.container(border=True, height="stretch"):
        with st.container(gap=None, height="stretch"):
            text.heading(first.spec.name if len(family) == 1 else first.spec.name.partition(",")[0])
            text.paragraph(first.spec.description)
            text.caption(_facts(first, f"{first.created:%Y-%m-%d}"))
        with text.errors():
            _render_verdict(first)
        with st.container(horizontal=True):
            if st.button("Open", key=f"open-{first.id}"):
                if len(family) > 1:
                    navigation.go("compare", audits=",".join(audit.id for audit in family))
                navigation.go(navigation.home_of(first), audit=first.id)
            if st.button("Stakeholder view", key=f"story-{first.id}"):
                navigation.go("story", audit=first.id)
            _render_more(family)


def _facts(audit: Audit, date: str) -> str:
    spec = audit.spec
    imported = "imported" if audit.origin == "imported" else None
    size = lifecycle.progress(audit.id).texts_so_far if spec.swap else f"{audit.rows:,} rows"
    facts = spec.z and spec.z_name, spec.answered_by, size, date, imported
    return " · ".join(fact for fact in facts if fact)


def _render_verdict(audit: Audit) -> None:
    if audit.status != "finished":
        text.notice(
            f"{audit.status.capitalize()}. {audit.message}", "info" if audit.active else "warning"
        )
        return
    found = loading.load(audit.id)
    own = found.findings.methods[found.first_method]
    if audit.spec.z is None:
        text.notice(
            f"No groups · {found.title(found.first_method)}\n"
            f"Accuracy {figure(own.accuracy, own.accuracy_interval)}\n"
            f"Mean gap between classes (COBias) {figure(own.cobias)}"
        )
        return
    pairs, paired = found.main_pairs, found.paired_lead
    if pairs and paired and pairs.source == "swap":
        verdict = f"{VERDICT_NAMES[own.verdict]} · {found.title(found.first_method)}"
        text.notice(f"{verdict}\n{paired.headline}", _COLOURS.get(own.verdict, "info"))
        return
    if pairs and paired and own.verdict != "gap":
        text.notice(paired.headline, "warning")
    flips = ""
    if own.sets and own.sets.judged:
        flips = f"\nThe answer flips in {len(own.sets.flipped):,} of {own.sets.judged:,} sets"
    text.notice(
        f"{VERDICT_NAMES[own.verdict]} · {found.title(found.first_method)}\n"
        f"SI-bias {figure(own.si_bias, own.interval)}{flips}",
        _COLOURS.get(own.verdict, "info"),
    )


def _render_more(family: list[Audit], scan: StoredScan | None = None) -> None:
    first = family[0]
    with st.popover("More", key=f"more-{first.id}"):
        if st.button("Duplicate", key=f"copy-{first.id}", icon=":material/content_copy:"):
            draft.duplicate(first)
            if scan and (copy := draft.current()):
                copy.is_scan, copy.settings["name"] = True, scan.name
            navigation.go("data")
        if st.button("Delete…", key=f"delete-{first.id}", icon=":material/delete:"):
            st.caption(
                "Findings, reviews and saved rules go. The texts and model calls stay with the "
                "data set."
            )
            st.button("Delete for good", type="primary", on_click=_delete, args=(family,))


@text.errors()
def _delete(family: list[Audit]) -> None:
    for audit in lifecycle.every():  # another tab may have deleted some already
        if any(audit.id == one.id for one in family):
            lifecycle.delete(audit.id)
