"""Keep the draft's Z, S and graph in step when one of them changes."""

from collections.abc import Sequence

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.causal.advice import advise
from evenhand.core.causal.dagitty import from_dagitty, import_dagitty, to_dagitty
from evenhand.core.causal.graph import CausalGraph, fit_to_file
from evenhand.core.causal.presets import refit
from evenhand.core.errors import InputError
from evenhand.core.spec import DataSpec, GraphSpec, SSpec, ZSpec
from evenhand.core.wording import quoted
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.drafts import Comparison, Draft


def graph_of(draft: Draft, z: ZSpec) -> CausalGraph | None:
    """`None` until the user has answered the questions or drawn one."""
    if draft.graph is None:
        return None
    # An audit file's graph may name things that are not columns, and not mark the label.
    try:
        imported = import_dagitty(
            draft.graph.dagitty, draft.columns, z.columns, draft.data.label
        ).graph
    except InputError as error:
        text.notice(f"The earlier graph does not fit this audit. {error}", "warning")
        draft.graph = None
        return None
    fitted = fit_to_file(imported, bool(draft.data.text))
    if fitted != imported:
        set_graph(draft, fitted, draft.s.columns)
    return fitted


def drop_graph(draft: Draft) -> None:
    _set_s(draft, ())
    draft.graph, draft.replies = None, {}


def is_graph_set_aside(draft: Draft) -> bool:
    """Whether an earlier one could not carry over, since one of its columns is now in Z."""
    if draft.z is None or draft.graph:
        return False
    earlier = (from_dagitty(old.graph.dagitty) for old in draft.comparisons.values() if old.graph)
    return any(graph.columns.keys() & set(draft.z.columns) for graph in earlier)


def set_graph(draft: Draft, graph: CausalGraph, s_columns: Sequence[str] | None = None) -> None:
    """Without `s_columns`, S follows the graph, unless the user had chosen another."""
    if s_columns is None:
        implied = advise(from_dagitty(draft.graph.dagitty)).s if draft.graph else None
        follows = implied is None or set(implied) == set(draft.s.columns)
        s_columns = advise(graph).s if follows else None
    if s_columns is None:
        s_columns = draft.s.columns
    earlier = set(draft.s.columns)
    _set_s(draft, [name for name in s_columns if name in draft.free_columns])
    # A reason was given for one comparison, and does not speak for another.
    override = draft.graph.override if draft.graph and set(draft.s.columns) == earlier else ""
    draft.graph = GraphSpec(dagitty=to_dagitty(graph, draft.s.columns), override=override)
    draft.replies = {}


def set_roles(draft: Draft, data: DataSpec, z: ZSpec | None) -> None:
    """An earlier Z and label get back all that they had. New ones take over the latest graph."""
    old_columns, columns = (spec.columns if spec else () for spec in (draft.z, z))
    before, after = (old_columns, draft.data.label), (columns, data.label)
    if before == after:
        draft.data, draft.z = data, z
        return
    if draft.z and (draft.graph or draft.s.columns):
        draft.comparisons.pop(before, None)
        draft.comparisons[before] = Comparison(draft.z, draft.s, draft.graph)
    if data.label != draft.data.label:
        (draft.settings.get("task") or {}).pop("labels", None)  # they were the old column's values
    draft.data, draft.z, draft.s, draft.graph, draft.replies = data, z, SSpec(), None, {}
    draft.problems.pop("graph", None)
    if earlier := draft.comparisons.get(after):
        draft.z, draft.s, draft.graph = (
            z if columns == old_columns else earlier.z,
            earlier.s,
            earlier.graph,
        )
    elif z and draft.comparisons:
        _carry_over(draft, z, list(draft.comparisons.values())[-1])


def release_label(draft: Draft, read: Sequence[str]) -> None:
    """Give up the preselected right answer once the system turns out to read that column.

    This happens once, so a user who then chooses the column again keeps it.
    """
    label = draft.data.label
    if label and label == draft.guessed_label and label in read and (draft.z or draft.swap):
        draft.data, draft.guessed_label = draft.data.but(label=None), None
        if draft.z and (
            graph := graph_of(draft, draft.z)
        ):  # what is compared stays as it was chosen
            set_graph(draft, graph, draft.s.columns)
        st.session_state[fields.key("label", draft.id)] = None
        st.session_state["draft-released-label"] = label
    if (released := st.session_state.get("draft-released-label")) and not draft.data.label:
        text.notice(
            f"Your system reads {quoted(released)}, so that column is not taken as the right "
            "answer. If it is one, choose it on the Data screen."
        )


def set_swapping(draft: Draft, is_swap: bool) -> None:
    """A swap that is taken up again is as it was left."""
    if draft.swap and not is_swap:
        st.session_state["draft-earlier-swap"] = draft.swap, draft.is_scan
        draft.swap, draft.is_scan = None, False
    elif is_swap and not draft.swap:
        earlier = st.session_state.get("draft-earlier-swap")
        draft.swap, draft.is_scan = earlier or (setup.first_swap(draft.dataset, draft.data), False)


def _carry_over(draft: Draft, z: ZSpec, old: Comparison) -> None:
    """The reason for an override stays behind, since it was given for another Z or label."""
    if old.graph is None:
        draft.s = SSpec() if set(old.s.columns) & set(z.columns) else old.s
    elif graph := refit(from_dagitty(old.graph.dagitty), z.columns, draft.data.label):
        draft.s, draft.graph = old.s, old.graph.but(override="")
        set_graph(draft, graph)


def _set_s(draft: Draft, columns: Sequence[str]) -> None:
    """An S that comes back, as when an answer is changed twice, has its description again."""
    earlier: dict[tuple[str, ...], SSpec] = st.session_state.setdefault("draft-earlier-s", {})
    earlier[draft.s.columns] = draft.s
    draft.s = earlier.get(tuple(columns), draft.s)
    draft.s = setup.with_columns(SSpec, draft.s, columns, draft.frame).but(columns=columns)
