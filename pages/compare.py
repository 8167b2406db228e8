"""Does it hold across attributes, models and runs?"""

import streamlit as st

from evenhand.core.audits import scans
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.charts.heatmaps import compare_heatmap
from evenhand.core.report.sections import side_by_side
from evenhand.pages.ui import charts, navigation, text
from evenhand.pages.ui.results import change_view, document_view, scan_views

AT_FIRST, AT_MOST = 8, 20

picker, _ = navigation.title_row("Compare", 2, 7.5)
audits = {key: audit for key, audit in navigation.listed_audits().items() if audit.spec.z}
if not audits:
    navigation.dead_end("No groups have been audited yet.", "data", "Start with your data")

# The recorded examples are compared unasked only while the user has no audit with groups.
usual = {key: audit for key, audit in audits.items() if not audit.is_example} or audits
if scanned := scans.among(audits.values()):
    usual_scans = list(scans.among(usual.values()))
    has_several = len(usual_scans) > 1 and "audits" not in st.query_params
    by_default = "scans" if has_several or "scans" in st.query_params else "audits"
    with picker:
        kind = navigation.select(
            "of", "What to compare", ["scans", "audits"], str.title, by_default
        )
    if kind == "scans":
        scan_views.render_side_by_side(scanned, usual_scans)
        st.stop()

titles = {key: navigation.audit_title(audit) for key, audit in audits.items()}
answer = st.container()
chosen = navigation.select_several("audits", titles, list(usual)[:AT_FIRST], AT_MOST)
if not chosen:
    text.notice("Choose the audits to compare.")
    st.stop()

compared = [StoredAudit.load(audit_id).results for audit_id in chosen]
with answer:
    text.lead(side_by_side.lead(compared))
    if details := side_by_side.details(compared):
        text.paragraph(details)
    with st.container(key="wide-chart"):
        cell = charts.clicked(compare_heatmap(compared), "compare", "Gap by audit and method")
    text.caption(f"Click a cell to open its findings. {side_by_side.UNTESTED}")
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
