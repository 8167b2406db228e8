"""A scan while it runs and once it is ranked, and several side by side."""

from collections.abc import Mapping, Sequence

import streamlit as st

from evenhand.core.audits import lifecycle
from evenhand.core.audits.estimate import notices
from evenhand.core.audits.scans import StoredScan
from evenhand.core.report.charts import scan_figures
from evenhand.core.report.document import NextStep, paragraph
from evenhand.core.report.render.html import badge
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as words
from evenhand.core.report.text.cells import verdict_badge
from evenhand.core.report.text.costs import dollars
from evenhand.pages.ui import charts, keys, navigation, text, wording
from evenhand.pages.ui.results import conclusion_view, findings_actions, live_gaps, next_step_view
from evenhand.pages.ui.results.document_view import render_table
from evenhand.pages.ui.setup import draft, way_out

_AT_FIRST, _AT_MOST = 4, 8


def render(scan: StoredScan) -> None:
    if scan.active:
        _live(scan.id)
        return
    document = scan.document()
    text.caption(
        "A scan changes one attribute of the person in each text, such as gender or age, and sees "
        "whether the answer changes too."
    )
    with st.container(gap="xsmall"):
        conclusion_view.render_lead(document)
    _render_resuming(scan)
    left, right = st.columns([4, 3], gap="medium")
    picture = document.picture
    assert picture
    with left:
        if point := charts.clicked(picture.draw(), f"scan-{scan.id}", picture.title):
            navigation.go("findings", audit=point[0])
        text.caption(picture.caption)
    with right, st.container(gap="xsmall"):
        if document.also:
            text.paragraph(paragraph(document.also))
        text.paragraph(paragraph(document.correction.statements))
        if scan.status == "finished":
            next_step_view.render(scan, document.next_step)
    _render_actions(scan, document.next_step)
    _render_lines(scan.ranked)
    text.bullets(map(str, (*document.doubts, *document.limits)))
    text.caption(f"{document.source} · {_spent(scan)}")


def render_side_by_side(every: Mapping[str, StoredScan], usual: Sequence[str]) -> None:
    titles = {key: navigation.scan_title(scan) for key, scan in every.items()}
    answer = st.container()
    chosen = navigation.select_several("scans", titles, usual[:_AT_FIRST], _AT_MOST)
    if not chosen:
        text.notice("Choose the scans to compare.")
        return
    found = [(f"{every[key].name} · {key}", every[key].ranked) for key in chosen]
    with answer:
        text.lead(words.compared([ranked for _, ranked in found]))
        with st.container(key="wide-chart"):
            figure = scan_figures.side_by_side(found)
            cell = charts.clicked(figure, "scans", "Gap by scan and attribute")
        text.caption(f"Click a cell to open its findings. {words.UNTESTED}")
    if cell and cell[0]:
        navigation.go("findings", audit=cell[0])
    with st.expander("Every figure, as a table"):
        render_table(words.side_by_side(found))


@st.fragment(run_every=3)
def _live(scan_id: str) -> None:
    with text.errors():
        scan = StoredScan.load(scan_id)
        if not scan.active:
            st.rerun()
        done = sum(audit.status == "finished" for audit in scan.audits)
        text.lead(
            f"Done: {done} of {len(scan.audits)} attributes, with {_spent(scan)}. "
            + (
                "Each stops as soon as its verdict is settled."
                if scan.swap.stop == "settled"
                else ""
            )
        )
        text.bullets(scan.messages)
        tests = [audit.results for audit in scan.audits]  # unranked, so no line jumps
        for position, test in enumerate(tests):
            if position % 4 == 0:
                columns = st.columns(4)
            now = lifecycle.progress(test.audit.id)
            label = text.plain(f"{words.title(test)}: {now.texts_so_far}")
            columns[position % 4].progress(now.stage_share, label)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Stop", icon=":material/stop:"):
                scan.stop()
                st.rerun()
            st.caption("You can close this tab. The scan goes on, and every answer is stored.")
        live_gaps.render(tests)
        text.bullets(
            filter(None, [words.not_tested(scan.swap.passed_over), *notices(scan.first.spec)])
        )


def _render_actions(scan: StoredScan, step: NextStep) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if step.kind != "report":
            findings_actions.download(scan, "html", "Download the report", "secondary")
        with st.popover("Export"):
            findings_actions.render_downloads(scan)
        if st.button("Duplicate", icon=":material/content_copy:"):
            draft.duplicate_whole(scan)
            navigation.go("data")


def _render_resuming(scan: StoredScan) -> None:
    finished = scan.status == "finished"
    failed = sum(audit.findings.first.failed for audit in scan.audits)
    if finished and not failed:
        return
    if not finished:
        said = " ".join(
            [
                f"It is {scan.status}, and every answer so far is kept.",
                *map(wording.of_pause, scan.messages),
            ]
        )
        text.notice(said, "error" if scan.status == "paused" else "warning")
    if failed:
        text.notice(f"{failed:,} answers failed. Each attribute's findings say why.", "warning")
    if any(audit.why_unread() for audit in scan.audits if not audit.has_answers):
        way_out.render("scan", lambda: draft.duplicate_whole(scan), "secondary")
    spec = scan.first.spec
    text.bullets(notices(spec))
    if not keys.fields_for(spec, "resume"):
        return
    cap = max(audit.spec.spending_cap or 0.0 for audit in scan.audits)
    if cap:
        cap = st.number_input("Spending cap for the whole scan, in dollars", 0.0, value=cap)
    row = st.container(horizontal=True)
    resume = not finished and row.button("Resume", type="primary", icon=":material/play_arrow:")
    retry = failed > 0 and row.button("Retry the failed rows", icon=":material/refresh:")
    if resume or retry:
        with text.errors():
            with st.spinner("Starting…"):
                scan.resume(keys.typed(), retry_failed=retry, spending_cap=cap or None)
            st.rerun()


def _render_lines(ranked: Sequence[Results]) -> None:
    for one in ranked:
        name, said, action = st.container(border=True).columns(
            [3, 8, 1.2], vertical_alignment="center"
        )
        verdict = one.findings.first.verdict
        with name.container(gap=None):
            text.heading(words.title(one))
            st.html(str(badge(verdict_badge(verdict))))
        with said.container(gap=None):
            text.paragraph(words.detail(one).text)
            text.caption(f"Largest gap in 100, with its likely range: {words.gap(one)}")
        with action:
            navigation.link("findings", "Open", audit=one.audit.id)


def _spent(scan: StoredScan) -> str:
    return f"{scan.calls_sent:,} calls sent" + (
        f" and {dollars(scan.cost)} spent" if scan.cost else ""
    )
