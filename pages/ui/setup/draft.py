"""The audit being set up, as it passes from Data through Causal graph to Run."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from evenhand.core.records import Audit
from evenhand.core.spec import DataSpec, GraphSpec, SSpec, ZSpec
from evenhand.pages.ui import navigation


@dataclass
class Draft:
    dataset: str
    data: DataSpec
    z: ZSpec | None = None
    s: SSpec = field(default_factory=SSpec)
    graph: GraphSpec | None = None
    settings: dict[str, Any] = field(default_factory=dict)  # the other keys of an audit file
    id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)

    def fields(self) -> dict[str, Any]:
        return self.settings | {"data": self.data, "z": self.z, "s": self.s, "graph": self.graph}


_KEPT = 200
_recent: dict[str, Draft] = {}


def current() -> Draft | None:
    """The URL names it, so that it outlives a reload, which empties the session."""
    named = _recent.get(st.query_params.get("draft", ""))
    found: Draft | None = st.session_state.setdefault("draft", named)
    if found:
        _recent[found.id] = found
        st.query_params["draft"] = found.id
        for oldest in list(_recent)[:-_KEPT]:
            _recent.pop(oldest, None)
    return found


def required() -> Draft:
    return current() or navigation.dead_end("Choose your data first.", "data", "Go to Data")


def begin(new: Draft | None) -> None:
    """Replace the draft, and forget what its widgets held. Their keys start with "draft-"."""
    for key in [key for key in st.session_state if str(key).startswith("draft-")]:
        del st.session_state[key]
    st.session_state["draft"] = new
    st.query_params.pop("draft", None)


def duplicate(audit: Audit) -> None:
    spec = audit.spec
    settings = spec.model_dump(exclude={"data", "z", "s", "graph", "name", "description"})
    begin(Draft(audit.dataset, spec.data, spec.z, spec.s, spec.graph, settings))
