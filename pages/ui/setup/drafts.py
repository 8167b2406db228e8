"""The audit being set up, as it passes from Data through Causal graph to Run."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import pandas as pd
import streamlit as st

from evenhand.core.audits import datasets, setup
from evenhand.core.audits.scans import Stored, StoredScan
from evenhand.core.audits.sharing import examples
from evenhand.core.data.columns import categories
from evenhand.core.errors import InputError
from evenhand.core.methods.variants import groups_compared
from evenhand.core.records import AuditRecord, Dataset
from evenhand.core.spec import (
    MAX_CLASSES,
    DataSpec,
    GraphSpec,
    SSpec,
    SwapSpec,
    ZSpec,
)
from evenhand.pages.ui import navigation, text, wording

Mode = Literal["swap", "groups", "answers"]
SystemForm = dict[str, Any]  # the keys of `[system]`, and under "typed" what is not yet parsed
Roles = tuple[tuple[str, ...], str | None]  # the columns of Z, and the label


class NotChosenError(InputError):
    """A choice that is still to be made, and so no mistake of the user's."""


class Comparison(NamedTuple):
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
    chosen_mode: Mode | None = None  # the other fields follow it once its choices are complete
    swap: SwapSpec | None = None  # in place of Z, S and the graph
    is_scan: bool = False  # the swap test is run for every attribute
    swap_z: ZSpec | None = None  # what OOC was told in the swap test that this is a copy of
    kind: setup.Kind = "task"
    # Each kind keeps what was typed for it, so that a look at another loses nothing.
    systems: dict[str, SystemForm] = field(default_factory=dict)
    outputs: dict[str, dict[str, Any]] = field(default_factory=dict)
    methods: dict[tuple[str, bool], list[str]] = field(default_factory=dict)  # by `methods_key`
    comparisons: dict[Roles, Comparison] = field(
        default_factory=dict
    )  # earlier ones, the newest last
    replies: dict[str, Any] = field(default_factory=dict)  # to questions that give no graph yet
    labels_seen: list[str] | None = None  # in the data, when the possible answers were chosen
    guessed_label: str | None = None  # the column that was preselected as the right answer
    is_copy: bool = False
    # By screen: why its choices could not be taken, so that the fields above are out of date.
    problems: dict[str, str] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)

    def fields(self) -> dict[str, Any]:
        z, told = self.z, self.swap_z
        if self.swap and told:
            swapped = (self.swap.attribute,), groups_compared(self.swap)
            z = told if (told.columns, told.contexts) == swapped else None
        groups = {"z": z, "s": self.s, "graph": self.graph, "swap": self.swap}
        return self.settings | {"data": self.data} | groups

    @property
    def mode(self) -> Mode:
        """Unless the user chose one, it follows from the file or from the copied audit."""
        if self.chosen_mode:
            return self.chosen_mode
        if self.swap:
            return "swap"
        return "answers" if self.data.predictions or not self.data.text else "groups"

    @property
    def frame(self) -> pd.DataFrame:
        return datasets.table(self.dataset).frame

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @property
    def free_columns(self) -> list[str]:
        """Return those that may be in the graph, or be compared within."""
        return setup.other_columns(self.dataset, self.data, self.z)

    @property
    def labels_in_data(self) -> list[str]:
        if self.data.label is None:
            return []
        column = self.frame[self.data.label]
        return sorted(set(categories(column, self.data.merge_spellings)[0]) - {""})[:MAX_CLASSES]

    @property
    def source(self) -> str:
        return "predictions" if self.data.predictions else self.kind

    @property
    def methods_key(self) -> tuple[str, bool]:
        return self.kind, self.swap is not None

    @property
    def has_chat_model(self) -> bool:
        return self.source in ("task", "messages")


GONE = (
    "The set-up at this address is gone, as after a restart of the dashboard. Its file is still "
    "on the Data screen, under “Used before”. If you started it, the audit is under Audits."
)
_KEPT = 200
_recent: dict[str, Draft] = {}


def current() -> Draft | None:
    """The URL names it, so that it outlives a reload, which empties the session.

    A session takes a copy, since it may as well be a second tab, which must not change the first.
    """
    named = _recent.get(st.query_params.get("draft", ""))
    if named and not st.session_state.get("draft"):
        begin(deepcopy(named))
    draft: Draft | None = st.session_state.get("draft")
    if draft:
        _recent[draft.id] = _recent.pop(draft.id, draft)
        st.query_params["draft"] = draft.id
        for oldest in list(_recent)[:-_KEPT]:
            _recent.pop(oldest, None)
    return draft


def required() -> Draft:
    why = GONE if "draft" in st.query_params else "Choose your data first."
    return current() or navigation.dead_end(why, "data", "Go to Data")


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
    here = current()
    return any(
        other.dataset == dataset_id and other is not here for other in list(_recent.values())
    )


@contextmanager
def checked(draft: Draft, screen: str) -> Iterator[None]:
    """Show a choice that cannot be taken, and hold back the later screens until it is changed."""
    try:
        yield
    except InputError as error:
        message = draft.problems[screen] = wording.of_error(error)
        text.notice(message, "info" if isinstance(error, NotChosenError) else "error")


def require_settled(draft: Draft, *screens: str) -> None:
    for screen in screens:
        if problem := draft.problems.get(screen):
            name = navigation.screen_title(screen)
            message = f"The {name} screen is not finished. {problem}"
            navigation.dead_end(message, screen, f"Go to {name}")


def first_on(dataset: Dataset, mode: Mode | None) -> Draft:
    """Return the draft that a data set begins with, on what its columns suggest."""
    new = Draft(dataset.id, *setup.first_guess(dataset), chosen_mode=mode)
    if new.data.text and not (new.z or new.data.label or new.data.predictions):
        new.data = setup.with_swap(new.data, was_swap=False, is_swap=True)
        new.swap = setup.first_swap(dataset.id, new.data)
    if spec := examples.offered_on(dataset):  # as recorded, so that its stored calls serve
        new.data = new.data.but(label=spec.data.label, rows=spec.data.rows)
        new.s, new.swap = spec.s, spec.swap
        new.settings = spec.model_dump(include={"task", "ooc", "primary"}, exclude_unset=True)
        new.methods[new.methods_key] = list(spec.methods)
    new.guessed_label = new.data.label
    return new


def duplicate(audit: AuditRecord, swap: SwapSpec | None = None) -> None:
    """With a `swap`, the copy tests the same system and texts by that swap instead."""
    begin(_copy_of(audit, swap))


def duplicate_whole(stored: Stored) -> None:
    """Copy a scan as a scan, and an audit as an audit."""
    if not isinstance(stored, StoredScan):
        duplicate(stored.record)
        return
    copy = replace(_copy_of(stored.template), is_scan=True)
    copy.settings["name"] = setup.unused_name(stored.name)
    begin(copy)


def _copy_of(audit: AuditRecord, swap: SwapSpec | None = None) -> Draft:
    spec = audit.as_read.spec.outside_its_scan()
    apart = {"data", "z", "s", "graph", "description", "system", "output", "swap", "methods"}
    settings = spec.model_dump(exclude=apart, exclude_none=True)
    # No screen sets these, so a copy draws as an exported correction does.
    del settings["ooc"]["seed_by"], settings["ooc"]["share_draws"]
    settings["name"] = setup.name_of_copy(audit)
    copy = Draft(audit.dataset, spec.data, spec.z, spec.s, spec.graph, settings, is_copy=True)
    if spec.swap:
        copy.swap, copy.swap_z = spec.swap, spec.z
        copy.z = copy.graph = None
    if system := spec.system:
        copy.kind = "python" if system.kind == "function" else system.kind
        copy.systems[copy.kind] = system.model_dump(mode="json", exclude_defaults=True)
    copy.outputs[copy.source] = spec.output.model_dump(exclude_defaults=True)
    if spec.is_live:
        copy.methods[copy.methods_key] = list(spec.methods)
    if swap:
        copy.swap, copy.z, copy.s, copy.graph = swap, None, SSpec(), None
        copy.data = DataSpec.model_validate(spec.data.model_dump(exclude={"pair", "rows"}))
        copy.settings.pop("primary", None)
    return copy
