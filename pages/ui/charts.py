"""Draw a figure from `core.report`."""

import json
from typing import Any

import plotly.graph_objects as go
import streamlit as st

_CONFIG = {"displayModeBar": False}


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
