"""Draw a figure from `core.report`."""

import hashlib
import json
from typing import Any

import plotly.graph_objects as go
import streamlit as st

_CONFIG = {"displayModeBar": False}
# A table grows after it is placed, so the scroll follows the container's size for a moment.
_SCROLL = """<script>{ // %s
  const box = document.querySelector(".st-key-%s");
  const growth = new ResizeObserver(() => box.scrollIntoView({block: "nearest"}));
  growth.observe(box);
  setTimeout(() => growth.disconnect(), 3000);
}</script>"""


def show(figure: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(figure, key=key, alt=alt, config=_CONFIG)


def clicked(figure: go.Figure, key: str, alt: str, parameter: str | None = None) -> Any | None:
    """Draw it, and return the `customdata` of the point that is selected, if any.

    A `parameter` keeps the selection in the URL, where anyone may have changed it.
    """

    def to_url() -> None:
        if parameter and (chosen := _selected(st.session_state[key])):
            st.query_params[parameter] = json.dumps(chosen, ensure_ascii=False)
        elif parameter:
            st.query_params.pop(parameter, None)

    event = st.plotly_chart(
        figure, key=key, alt=alt, config=_CONFIG, on_select=to_url, selection_mode="points"
    )
    try:
        return _selected(event) or json.loads(st.query_params.get(parameter or "", "null"))
    except (ValueError, RecursionError):
        return None


def _selected(event: Any) -> Any | None:
    points = event["selection"]["points"]
    return points[0].get("customdata") if points else None


def bring_into_view(container_key: str, about: object) -> None:
    """Scroll to the container that this is called in, once for each thing that it is `about`."""
    digest = hashlib.sha256(repr(about).encode()).hexdigest()
    st.html(_SCROLL % (digest, container_key), unsafe_allow_javascript=True)
