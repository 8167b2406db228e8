"""Does it hold across attributes, models and runs?"""

import streamlit as st

from evenhand.core.audits import results
from evenhand.core.report import across
from evenhand.core.report.exhibits import invariance_as_s_grows
from evenhand.core.report.heatmaps import compare_heatmap
from evenhand.pages.ui import charts, exhibits, navigation, text

AT_FIRST, AT_MOST = 8, 20

st.title("Compare", anchor=False)
audits = {key: audit for key, audit in navigation.listed_audits().items() if audit.spec.z}
if not audits:
    navigation.dead_end("No groups have been audited yet.", "data", "Start with your data")

in_url = st.query_params.get("audits")
own = [key for key, audit in audits.items() if not audit.is_example]
wanted = (own or list(audits))[:AT_FIRST] if in_url is None else dict.fromkeys(in_url.split(","))
st.session_state["compared"] = [audit_id for audit_id in wanted if audit_id in audits][:AT_MOST]
answer = st.container()
with st.expander(f"Choose audits ({len(audits)} to choose from)"):
    chosen = st.multiselect(
        "Audits",
        list(audits),
        format_func=lambda audit_id: navigation.audit_title(audits[audit_id]),
        max_selections=AT_MOST,
        key="compared",
        on_change=lambda: st.query_params.update(audits=",".join(st.session_state["compared"])),
    )
if not chosen:
    text.notice("Choose the audits to compare.")
    st.stop()

found = [results.load(audit_id) for audit_id in chosen]
with answer:
    text.lead(across.lead(found))
    text.caption(f"{across.UNTESTED} Click a heatmap cell to open its findings.")
if cell := charts.clicked(compare_heatmap(found), "compare", "SI-bias by audit and method"):
    audit_id, method = cell
    navigation.go("findings", audit=audit_id, **({"method": method} if method else {}))
for number, exhibit in enumerate(invariance_as_s_grows(found)):
    exhibits.render(exhibit, f"invariance-{number}")
if len(audits) == 1:
    label = "Duplicate this audit with another Z or model, from its findings"
    navigation.link("findings", label, audit=chosen[0])
st.subheader("As a table", anchor=False)
exhibits.render_table(across.table(found))
