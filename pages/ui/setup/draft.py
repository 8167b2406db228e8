"""The audit being set up, as it passes from Data through Causal graph to Run."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.errors import InputError
from evenhand.core.records import Audit
from evenhand.core.spec import DataSpec, GraphSpec, SSpec, ZSpec
from evenhand.pages.ui import navigation, text

Roles = tuple[tuple[str, ...], str | None]  # the columns of Z, and the label


class NotChosenError(InputError):
    """A choice that is still to be made, and so no mistake of the user's."""


class Design(NamedTuple):
    """What was chosen for one Z and label."""

    z: ZSpec
    s: SSpec
    graph: GraphSpec | None


@dataclass
class Draft:
    dataset: str
    data: DataSpec
    z: ZSpec | None = None
    s: SSpec = field(default_factory=SSpec)
    graph: GraphSpec | None = None
    settings: dict[str, Any] = field(default_factory=dict)  # the other keys of an audit file
    designs: dict[Roles, Design] = field(default_factory=dict)  # earlier ones, the newest last
    labels_seen: list[str] | None = None  # in the data, when the possible answers were chosen
    # By screen: why its choices could not be taken, so that the fields above are out of date.
    problems: dict[str, str] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)

    def fields(self) -> dict[str, Any]:
        return self.settings | {"data": self.data, "z": self.z, "s": self.s, "graph": self.graph}


_KEPT = 200
_SCREEN_NAMES = {"data": "Data", "graph": "Causal graph"}
_recent: dict[str, Draft] = {}


def current() -> Draft | None:
    """The URL names it, so that it outlives a reload, which empties the session.

    A session takes a copy, since it may as well be a second tab, which must not change the first.
    """
    named = _recent.get(st.query_params.get("draft", ""))
    if named and not st.session_state.get("draft"):
        begin(deepcopy(named))
    found: Draft | None = st.session_state.get("draft")
    if found:
        _recent[found.id] = _recent.pop(found.id, found)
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
    if new:
        new.id = secrets.token_hex(8)  # widgets keyed by it start afresh in the browser too
    st.session_state["draft"] = new
    st.query_params.pop("draft", None)


def is_used_elsewhere(dataset_id: str) -> bool:
    """Whether another tab may be setting up an audit of this data set."""
    own = current()
    return any(one.dataset == dataset_id and one is not own for one in list(_recent.values()))


@contextmanager
def checked(now: Draft, screen: str) -> Iterator[None]:
    """Show a choice that cannot be taken, and hold back the later screens until it is changed."""
    try:
        yield
    except InputError as error:
        now.problems[screen] = str(error)
        text.notice(str(error), "info" if isinstance(error, NotChosenError) else "error")


def require_settled(now: Draft, *screens: str) -> None:
    for screen in screens:
        if problem := now.problems.get(screen):
            name = _SCREEN_NAMES[screen]
            message = f"The {name} screen is not finished. {problem}"
            navigation.dead_end(message, screen, f"Go to {name}")


def duplicate(audit: Audit) -> None:
    spec = audit.spec
    settings = spec.model_dump(exclude={"data", "z", "s", "graph", "description"})
    settings["name"] = setup.name_of_copy(audit)
    begin(Draft(audit.dataset, spec.data, spec.z, spec.s, spec.graph, settings))
