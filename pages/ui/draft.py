"""The audit being set up, as it passes from Data through Causal graph to Run."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.records import Audit
from core.spec import DataSpec, GraphSpec, SSpec, ZSpec
from pages.ui import navigation


@dataclass
class Draft:
    dataset: str
    data: DataSpec
    z: ZSpec | None = None
    s: SSpec = field(default_factory=SSpec)
    graph: GraphSpec | None = None
    settings: dict[str, Any] = field(default_factory=dict)  # the other keys of an audit file

    def fields(self) -> dict[str, Any]:
        return self.settings | {"data": self.data, "z": self.z, "s": self.s, "graph": self.graph}


def current() -> Draft | None:
    found: Draft | None = st.session_state.get("draft")
    return found


def required() -> Draft:
    return current() or navigation.dead_end("Choose your data first.", "data", "Go to Data")


def begin(new: Draft | None) -> None:
    """Replace the draft, and forget what its widgets held. Their keys start with "draft-"."""
    for key in [key for key in st.session_state if str(key).startswith("draft-")]:
        del st.session_state[key]
    st.session_state["draft"] = new


def duplicate(audit: Audit) -> None:
    spec = audit.spec
    settings = spec.model_dump(exclude={"data", "z", "s", "graph", "name", "description"})
    begin(Draft(audit.dataset, spec.data, spec.z, spec.s, spec.graph, settings))
