"""Add and remove variables and arrows, or exchange the whole graph with DAGitty."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.causal import graph as edits
from evenhand.core.causal.dagitty import import_dagitty, to_dagitty
from evenhand.core.causal.graph import Arrow, CausalGraph, Kind, Variable
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import draft_edits, fields
from evenhand.pages.ui.setup.drafts import Draft

Edit = Callable[[], CausalGraph]

_KINDS: dict[Kind, str] = {
    "column": "A column of the data",
    "hidden": "Hidden: not recorded",
    "selection": "Selection: decides which rows are in the file",
}


def render_editor(draft: Draft, graph: CausalGraph) -> None:
    text.caption(
        "Draw an arrow from each cause to its effect. The arrows that you leave out are your "
        "assumptions."
    )
    asked = [_new_variable(draft, graph), _new_arrow(graph), _removal(graph)]
    if edit := next(filter(None, asked), None):
        with text.errors():
            draft_edits.set_graph(draft, edit())
            st.rerun()


def render_dagitty(draft: Draft, graph: CausalGraph) -> None:
    pasted = st.text_area(
        "DAGitty text to import",
        key="draft-pasted",
        placeholder="dag { … }",
        help="Mark the group column as the exposure and the text as the outcome. "
        "It replaces the graph above.",
    )
    with st.container(horizontal=True):
        wanted = st.button("Import", key="draft-import")
        st.download_button(
            "Download this graph",
            to_dagitty(graph, draft.s.columns),
            "graph.dagitty.txt",
            key="draft-download",
            on_click="ignore",
        )
    if wanted:
        with text.errors():
            imported = import_dagitty(pasted, draft.free_columns, graph.z_columns, draft.data.label)
            imported = replace(
                imported, graph=edits.fit_to_file(imported.graph, bool(draft.data.text))
            )
            draft_edits.set_graph(draft, imported.graph, imported.s or None)
            st.session_state["draft-imported"] = imported
            st.rerun()
    last = st.session_state.get("draft-imported")
    if last and last.graph == graph:
        text.notice("\n".join(["The graph was imported.", *last.notes]))


def _new_variable(draft: Draft, graph: CausalGraph) -> Edit | None:
    first, second, last = _row()
    kind = first.selectbox(
        "New variable", list(_KINDS), format_func=_KINDS.__getitem__, key="draft-variable-kind"
    )
    if kind == "column":
        free = [name for name in draft.free_columns if name not in graph.columns]
        name = second.selectbox(
            "Column", free, key=fields.key("column", free), placeholder="No column is left"
        )
        kind = "label" if name == draft.data.label else kind
    else:
        name = second.text_input("Name", key=fields.key("name", graph.variables)).strip()
    if last.button("Add variable", key="draft-add-variable", width="stretch"):
        return lambda: edits.add_variable(graph, Variable(name or "", kind))
    return None


def _new_arrow(graph: CausalGraph) -> Edit | None:
    first, second, last = _row()
    cause, effect = (
        place.selectbox(
            label,
            graph.variables,
            index=None,
            format_func=_title,
            placeholder=hint,
            key=fields.key(hint, sorted(graph.arrows)),
        )
        for place, label, hint in (
            (first, "New arrow from", "Cause"),
            (second, "New arrow to", "Effect"),
        )
    )
    clicked = last.button(
        "Add arrow", key="draft-add-arrow", width="stretch", disabled=not (cause and effect)
    )
    if clicked and cause and effect:
        return lambda: edits.add_arrow(graph, cause, effect)
    return None


def _removal(graph: CausalGraph) -> Edit | None:
    arrows = sorted(graph.arrows - graph.fixed_arrows)
    parts: list[Variable | Arrow] = [*sorted(graph.added - {edits.DECISION}), *arrows]
    first, last = st.columns([4, 1], vertical_alignment="bottom")
    part = first.selectbox(
        "Variable or arrow to remove",
        parts,
        index=None,
        format_func=_title,
        placeholder="A variable takes its arrows with it",
        key=fields.key("part", parts),
    )
    clicked = last.button("Remove", key="draft-remove", width="stretch", disabled=not part)
    if not (clicked and part):
        return None
    if isinstance(part, Variable):
        return lambda: edits.remove_variable(graph, part)
    return lambda: edits.remove_arrow(graph, *part)


def _row() -> list[DeltaGenerator]:
    return st.columns([2, 2, 1], vertical_alignment="bottom")


def _title(part: Variable | Arrow) -> str:
    if not isinstance(part, Variable):
        return " → ".join(map(_title, part))
    # A hidden variable may share its name with a column.
    return f"{part.name} ({part.kind})" if part.kind in ("hidden", "selection") else part.name
