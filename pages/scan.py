"""Which attribute does the system treat worst?"""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.audits import scans
from evenhand.core.audits.notices import notices
from evenhand.core.audits.progress import progress_of
from evenhand.core.audits.scans import StoredScan
from evenhand.core.report.document import NextStep
from evenhand.core.report.render.html import badge
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as words
from evenhand.core.report.text.cells import verdict_badge
from evenhand.pages.ui import charts, navigation, running, text, wording
from evenhand.pages.ui.results import conclusion_view, findings_actions, next_step_view
from evenhand.pages.ui.setup import drafts

BARS_A_LINE = 4


@st.fragment(run_every=3)
def render_live(scan_id: str) -> None:
    with text.errors():
        scan = StoredScan.load(scan_id)
        if not scan.active:
            st.rerun()
        done = sum(audit.status == "finished" for audit in scan.audits)
        so_far = f"Done: {done} of {len(scan.audits)} attributes, with {spent(scan)}."
        if scan.swap.stop == "settled":
            so_far += " Each stops as soon as its verdict is settled."
        text.lead(so_far)
        text.bullets(scan.messages)
        tests = [audit.results for audit in scan.audits]  # unranked, so no line jumps
        for position, test in enumerate(tests):
            if position % BARS_A_LINE == 0:
                columns = st.columns(BARS_A_LINE)
            progress = progress_of(test.audit.id)
            label = text.plain(f"{words.title(test)}: {progress.texts_so_far}")
            columns[position % BARS_A_LINE].progress(progress.stage_share, label)
        running.render_stop(scan.stop)
        running.render_gaps(tests)
        text.bullets(
            filter(None, [words.not_tested(scan.swap.passed_over), *notices(scan.first.spec)])
        )


def render_ranking(scan: StoredScan) -> None:
    document = scan.document()
    picture = document.picture
    assert picture
    with st.container(key="conclusion", gap="xsmall"):
        text.caption(
            "A scan changes one attribute of the person in each text, such as gender or age, and "
            "sees whether the answer changes too."
        )
        conclusion_view.render_lead(document)
        render_resuming(scan)
        left, right = st.columns([4, 3], gap="medium")
        with left, st.container(gap="xsmall"):
            if point := charts.clicked(picture.draw(), f"scan-{scan.id}", picture.title):
                navigation.go("findings", audit=point[0])
            text.caption(picture.caption)
            conclusion_view.render_also(document)
        with right, st.container(gap="xsmall"):
            conclusion_view.render_card(document)
            if scan.status == "finished":
                next_step_view.render(scan, document.next_step)
    render_actions(scan, document.next_step)
    render_tests(scan.ranked)
    text.bullets(map(str, (*document.doubts, *document.limits)))
    text.caption(f"{document.source} · {spent(scan)}")


def render_resuming(scan: StoredScan) -> None:
    failed = sum(audit.findings.first.failed for audit in scan.audits)
    if scan.status == "finished" and not failed:
        return
    if scan.status != "finished":
        kept = f"It is {scan.status}, and every answer so far is kept."
        said = " ".join([kept, *map(wording.of_pause, scan.messages)])
        text.notice(said, "error" if scan.status == "paused" else "warning")
    if failed:
        text.notice(f"{failed:,} answers failed. Each attribute’s findings say why.", "warning")
    if any(audit.why_unread() for audit in scan.audits if not audit.has_answers):
        running.render_change_of_settings(scan, "secondary")
    running.render_resuming(scan, failed, "primary")


def render_actions(scan: StoredScan, step: NextStep) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if step.kind != "report":
            findings_actions.download(scan, "html", "Download the report", "secondary")
        with st.popover("Export"):
            findings_actions.render_downloads(scan)
        if st.button("Duplicate", icon=":material/content_copy:"):
            drafts.duplicate_whole(scan)
            navigation.go("data")


def render_tests(ranked: Sequence[Results]) -> None:
    for test in ranked:
        name, said, action = st.container(border=True).columns(
            [3, 8, 1.2], vertical_alignment="center"
        )
        with name.container(gap=None):
            text.heading(words.title(test))
            st.html(str(badge(verdict_badge(test.findings.first.verdict))))
        with said.container(gap=None):
            text.paragraph(words.sentence(test))
            text.caption(f"Largest gap in 100, with its likely range: {words.gap(test)}")
        with action:
            navigation.link("findings", "Open", audit=test.audit.id)


def spent(scan: StoredScan) -> str:
    return running.spent([audit.record for audit in scan.audits])


(picker,) = navigation.title_row("Scan", 9.5)
every = scans.among(navigation.listed_audits().values())
if (wanted := st.query_params.get("scan")) and wanted not in every:
    navigation.dead_end("There is no such scan. It may have been deleted.", "audits", "All audits")
if not every:
    navigation.dead_end(
        "Nothing has been scanned yet. A scan runs a swap test of every attribute that your texts "
        "mention, such as gender, age or religion, and ranks them.",
        "data",
        "Start with your data",
    )
with picker:
    titles = {key: navigation.scan_title(scan) for key, scan in every.items()}
    chosen = navigation.select_stored("scan", "Scan", titles, st.session_state.get("last_scan"))
st.session_state["last_scan"] = chosen
if every[chosen].active:
    render_live(chosen)
else:
    render_ranking(every[chosen])
if others := [key for key in every if key != chosen]:
    side_by_side = ",".join([chosen, *others[:3]])
    navigation.link("compare", "Compare it with other scans", scans=side_by_side)
