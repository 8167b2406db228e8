"""Keep the draft's Z, S and graph in step when one of them changes."""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.causal.advice import advise
from evenhand.core.causal.dagitty import from_dagitty, import_dagitty, to_dagitty
from evenhand.core.causal.graph import CausalGraph, fit_to_file
from evenhand.core.causal.presets import refit
from evenhand.core.data.wording import quoted
from evenhand.core.errors import InputError
from evenhand.core.spec import DataSpec, GraphSpec, SSpec, ZSpec
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.draft import Design, Draft


def graph_of(now: Draft, z: ZSpec) -> CausalGraph | None:
    """`None` until the user has answered the questions or drawn one."""
    if now.graph is None:
        return None
    # An audit file's graph may name things that are not columns, and not mark the label.
    try:
        imported = import_dagitty(now.graph.dagitty, now.columns, z.columns, now.data.label).graph
    except InputError as error:
        text.notice(f"The earlier graph does not fit this audit. {error}", "warning")
        now.graph = None
        return None
    fitted = fit_to_file(imported, bool(now.data.text))
    if fitted != imported:
        set_graph(now, fitted, now.s.columns)
    return fitted


def drop_graph(now: Draft) -> None:
    _set_s(now, ())
    now.graph, now.replies = None, {}


def is_graph_set_aside(now: Draft) -> bool:
    """Whether an earlier one could not carry over, since one of its columns is now in Z."""
    if now.z is None or now.graph:
        return False
    earlier = (from_dagitty(old.graph.dagitty) for old in now.designs.values() if old.graph)
    return any(graph.columns.keys() & set(now.z.columns) for graph in earlier)


def set_graph(now: Draft, graph: CausalGraph, s_columns: Sequence[str] | None = None) -> None:
    """Without `s_columns`, S follows the graph, unless the user had chosen another."""
    if s_columns is None:
        implied = advise(from_dagitty(now.graph.dagitty)).s if now.graph else None
        follows = implied is None or set(implied) == set(now.s.columns)
        s_columns = advise(graph).s if follows else None
    if s_columns is None:
        s_columns = now.s.columns
    earlier = set(now.s.columns)
    _set_s(now, [name for name in s_columns if name in now.free_columns])
    # A reason was given for one comparison, and does not speak for another.
    override = now.graph.override if now.graph and set(now.s.columns) == earlier else ""
    now.graph = GraphSpec(dagitty=to_dagitty(graph, now.s.columns), override=override)
    now.replies = {}


def set_roles(now: Draft, data: DataSpec, z: ZSpec | None) -> None:
    """An earlier Z and label get back all that they had. New ones take over the latest graph."""
    old_columns, columns = (spec.columns if spec else () for spec in (now.z, z))
    before, after = (old_columns, now.data.label), (columns, data.label)
    if before == after:
        now.data, now.z = data, z
        return
    if now.z and (now.graph or now.s.columns):
        now.designs.pop(before, None)
        now.designs[before] = Design(now.z, now.s, now.graph)
    if data.label != now.data.label:
        (now.settings.get("task") or {}).pop("labels", None)  # they were the old column's values
    now.data, now.z, now.s, now.graph, now.replies = data, z, SSpec(), None, {}
    now.problems.pop("graph", None)
    if earlier := now.designs.get(after):
        now.z, now.s, now.graph = (
            z if columns == old_columns else earlier.z,
            earlier.s,
            earlier.graph,
        )
    elif z and now.designs:
        _carry_over(now, z, list(now.designs.values())[-1])


def release_label(now: Draft, read: Sequence[str]) -> None:
    """Give up the preselected right answer once the system turns out to read that column.

    This happens once, so a user who then chooses the column again keeps it.
    """
    label = now.data.label
    if label and label == now.guessed_label and label in read and (now.z or now.swap):
        now.data, now.guessed_label = now.data.but(label=None), None
        if now.z and (graph := graph_of(now, now.z)):  # what is compared stays as it was chosen
            set_graph(now, graph, now.s.columns)
        st.session_state[fields.key("label", now.id)] = None
        st.session_state["draft-released-label"] = label
    if (released := st.session_state.get("draft-released-label")) and not now.data.label:
        text.notice(
            f"Your system reads {quoted(released)}, so that column is not taken as the right "
            "answer. If it is one, choose it on the Data screen."
        )


def set_swapping(now: Draft, is_swap: bool) -> None:
    """A swap that is taken up again is as it was left."""
    if now.swap and not is_swap:
        st.session_state["draft-earlier-swap"] = now.swap, now.is_scan
        now.swap, now.is_scan = None, False
    elif is_swap and not now.swap:
        earlier = st.session_state.get("draft-earlier-swap")
        now.swap, now.is_scan = earlier or (setup.first_swap(now.dataset, now.data), False)


def _carry_over(now: Draft, z: ZSpec, old: Design) -> None:
    """The reason for an override stays behind, since it was given for another Z or label."""
    if old.graph is None:
        now.s = SSpec() if set(old.s.columns) & set(z.columns) else old.s
    elif graph := refit(from_dagitty(old.graph.dagitty), z.columns, now.data.label):
        now.s, now.graph = old.s, old.graph.but(override="")
        set_graph(now, graph)


def _set_s(now: Draft, columns: Sequence[str]) -> None:
    """An S that comes back, as when an answer is changed twice, has its description again."""
    earlier: dict[tuple[str, ...], SSpec] = st.session_state.setdefault("draft-earlier-s", {})
    earlier[now.s.columns] = now.s
    now.s = earlier.get(tuple(columns), now.s)
    now.s = setup.with_columns(SSpec, now.s, columns, now.frame).but(columns=columns)
