"""Which attribute does the system treat worst?"""

import streamlit as st

from evenhand.core.audits import scans
from evenhand.pages.ui import navigation
from evenhand.pages.ui.results import scan_views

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
scan_views.render(every[chosen])
if others := [key for key in every if key != chosen]:
    side_by_side = ",".join([chosen, *others[:3]])
    navigation.link("compare", "Compare it with other scans", scans=side_by_side)
