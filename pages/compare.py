"""Does it hold across attributes, models and runs?"""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from evenhand.core.audits import scans
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.records import AuditRecord
from evenhand.core.report.charts import scan_figures
from evenhand.core.report.charts.heatmaps import compare_heatmap
from evenhand.core.report.sections import scan as scan_section
from evenhand.core.report.sections import side_by_side
from evenhand.pages.ui import charts, navigation, text
from evenhand.pages.ui.results import change_view, document_view

AUDITS_AT_FIRST, AUDITS_AT_MOST = 8, 20
SCANS_AT_FIRST, SCANS_AT_MOST = 4, 8


def render_audits(audits: Mapping[str, AuditRecord], usual: Sequence[str]) -> None:
    titles = {key: navigation.audit_title(audit) for key, audit in audits.items()}
    answer = st.container()
    chosen = navigation.select_several("audits", titles, usual[:AUDITS_AT_FIRST], AUDITS_AT_MOST)
    searches = {audit.results: audit.search() for audit in map(StoredAudit.load, chosen)}
    compared = list(searches)
    with answer:
        text.lead(side_by_side.lead(compared))
        if details := side_by_side.details(searches):
            text.paragraph(details)
        figure = compare_heatmap(compared)
        cell = render_heatmap(figure, "compare", "Gap by audit and method", side_by_side.UNTESTED)
    if cell:
        audit_id, method = cell
        navigation.go("findings", audit=audit_id, **({"method": method} if method else {}))
    change_view.render(compared)
    document_view.render(side_by_side.invariance_as_s_grows(compared))
    if len(audits) == 1:
        label = "Duplicate this audit for other groups or another model, from its findings"
        navigation.link("findings", label, audit=chosen[0])
    with st.expander("Every figure, as a table"):
        document_view.render_table(side_by_side.table(compared))


def render_scans(every: Mapping[str, scans.StoredScan], usual: Sequence[str]) -> None:
    titles = {key: navigation.scan_title(scan) for key, scan in every.items()}
    answer = st.container()
    chosen = navigation.select_several("scans", titles, usual[:SCANS_AT_FIRST], SCANS_AT_MOST)
    compared = [(f"{every[key].name} · {key}", every[key].ranked) for key in chosen]
    with answer:
        text.lead(scan_section.compared([ranked for _, ranked in compared]))
        figure = scan_figures.side_by_side(compared)
        cell = render_heatmap(figure, "scans", "Gap by scan and attribute", scan_section.UNTESTED)
    if cell and cell[0]:
        navigation.go("findings", audit=cell[0])
    with st.expander("Every figure, as a table"):
        document_view.render_table(scan_section.side_by_side(compared))


def render_heatmap(figure: go.Figure, key: str, alt: str, caveat: str) -> Any | None:
    """Draw it, and return the cell that was clicked."""
    with st.container(key="wide-chart"):
        cell = charts.clicked(figure, key, alt)
    text.caption(f"Click a cell to open its findings. {caveat}")
    return cell


picker, _ = navigation.title_row("Compare", 2, 7.5)
audits = {key: audit for key, audit in navigation.listed_audits().items() if audit.spec.z}
if not audits:
    navigation.dead_end("No groups have been audited yet.", "data", "Start with your data")

# The recorded examples are compared unasked only while the user has no audit with groups.
usual = {key: audit for key, audit in audits.items() if not audit.is_example} or audits
kind, usual_scans = "audits", list(scans.among(usual.values()))
if scanned := scans.among(audits.values()):
    has_several = len(usual_scans) > 1 and "audits" not in st.query_params
    by_default = "scans" if has_several or "scans" in st.query_params else "audits"
    with picker:
        kind = navigation.select(
            "of", "What to compare", ["scans", "audits"], str.title, by_default
        )
if kind == "scans":
    render_scans(scanned, usual_scans)
else:
    render_audits(audits, list(usual))
