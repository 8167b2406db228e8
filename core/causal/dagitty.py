"""Graphs to and from DAGitty's text form, which is also how an audit stores its graph.

Z is the exposure and the text's two parts are the outcomes. What DAGitty has no word for travels
in attributes that it ignores: `role="label"`, `role="decision"`, and `names="..."`
(percent-encoded, with commas between) for a Z of several columns or a name that cannot be
a DAGitty id.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

import networkx as nx

from evenhand.core.causal.dagitty_syntax import Diagram, parse
from evenhand.core.causal.graph import (
    DECISION,
    MAX_NAME,
    REST,
    Arrow,
    CausalGraph,
    Kind,
    Variable,
    new_graph,
    recast,
    z_and_its_text,
)
from evenhand.core.errors import InputError

_ID_LENGTH = 80
# DAGitty's keywords, and the properties of every JavaScript object, on which it fails.
_RESERVED_ID = re.compile(
    r"graph|node|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf"
    r"|propertyIsEnumerable|__\w+__"
)
_MARKS: dict[Kind, list[str]] = {
    "z": ["exposure"],
    "affected": ["outcome"],
    "rest": ["outcome"],
    "label": ['role="label"'],
    "column": [],
    "hidden": ["latent"],
    "selection": ["selected"],
    "decision": ['role="decision"'],
}
_SPELLINGS = {
    "exposure": {"exposure", "source", "e"},
    "outcome": {"outcome", "target", "o"},
    "latent": {"latent", "unobserved", "l", "u"},
    "selected": {"selected", "s"},
    "adjusted": {"adjusted", "a"},
}


@dataclass(frozen=True)
class Imported:
    graph: CausalGraph
    s: tuple[str, ...]  # the columns marked as adjusted
    notes: tuple[str, ...]  # each way in which the graph departs from the text


def to_dagitty(graph: CausalGraph, s_columns: Collection[str] = ()) -> str:
    ids: dict[Variable, str] = {}
    # Columns choose first, so that in a clash it is another node whose id changes.
    for variable in sorted(graph.variables, key=lambda v: v.kind not in ("z", "label", "column")):
        plain = re.sub(r'["\\\x00-\x1f\x7f]', "_", variable.name)[:_ID_LENGTH]
        ids[variable] = _unused(
            f"({plain})" if _RESERVED_ID.fullmatch(plain) else plain, ids.values()
        )
    lines = []
    for variable in graph.variables:
        marks = list(_MARKS[variable.kind])
        if variable.may_be_s and variable.name in s_columns:
            marks.append("adjusted")
        names = graph.z_columns if variable == graph.z else (variable.name,)
        if names != (ids[variable],) and not variable.is_text:
            marks.append(f'names="{",".join(quote(name, safe=" ") for name in names)}"')
        lines.append(f'"{ids[variable]}"' + (f" [{','.join(marks)}]" if marks else ""))
    lines += [f'"{ids[cause]}" -> "{ids[effect]}"' for cause, effect in sorted(graph.arrows)]
    return "\n".join(["dag {", *lines, "}"])


def from_dagitty(text: str) -> CausalGraph:
    """Read the graph as the text gives it. This is the exact inverse of `to_dagitty`."""
    return _read(parse(text)).graph


def import_dagitty(
    text: str, columns: Collection[str], z_columns: Sequence[str], label: str | None
) -> Imported:
    """Read a graph that was drawn elsewhere, and fit it to the data's `columns` and roles."""
    diagram = parse(text)
    if label in _marked(diagram, "outcome"):
        raise InputError(
            f"The outcome is the label, '{label}'. Mark the text as the outcome instead: the "
            "question is how the group affects the text that the classifier reads."
        )
    read = _read(diagram)
    graph, notes = read.graph, list(read.notes)
    z, _ = z_and_its_text(z_columns)
    fitted: dict[Variable, Variable] = {}
    if set(graph.z_columns) != set(z_columns):
        notes.append(f"The exposure, {graph.z.phrase}, is taken to be {z.phrase}.")
    for name, variable in graph.columns.items():
        if name in z_columns:
            raise InputError(f"'{name}' is a group column in this audit. Make it the exposure.")
        if name in columns:
            fitted[variable] = Variable(name, "label" if name == label else "column")
        else:
            taken = {v.name for v in (*graph.added, *fitted.values()) if v.kind == "hidden"}
            fitted[variable] = Variable(_unused(name, taken), "hidden")
            notes.append(f"'{name}' is not a column of the data, so it counts as hidden.")
    graph = recast(graph, z_columns, fitted)
    return Imported(graph, tuple(name for name in read.s if name in columns), tuple(notes))


def _read(diagram: Diagram) -> Imported:
    exposures, outcomes = _roles(diagram)
    z_columns = [name for node in exposures for name in _names(diagram, node)]
    z, affected = z_and_its_text(z_columns)
    added = _added(diagram, [n for n in diagram.nodes if n not in (*exposures, *outcomes)])
    variables = dict.fromkeys(exposures, z) | _text_parts(diagram, exposures, outcomes, affected)
    variables |= added
    arrows = {
        (variables[cause], variables[effect])
        for cause, effect in diagram.directed
        if cause == effect or not {cause, effect} <= {*exposures}
    }
    others = set(added.values())
    for first, second in sorted(diagram.bidirected):
        name = f"cause of {first} and {second}"[: MAX_NAME // 2]
        cause = Variable(_unused(name, {variable.name for variable in others}), "hidden")
        others.add(cause)
        arrows |= {(cause, variables[first]), (cause, variables[second])}

    notes = []
    if (z, affected) not in arrows:
        notes.append(f"An arrow from {z.phrase} to the text was added: every audit assumes it.")
    if len(outcomes) == 1:
        arrows |= _arrows_of_the_rest(arrows, z, affected)
        notes.append(f"The outcome, '{outcomes[0]}', is taken to be the text, drawn in two parts.")
    elif not any(outcome.startswith("rest of the ") for outcome in outcomes):
        notes.append("The two outcomes are taken to be the two parts of the text.")
    adjusted = (variables[node] for node in _marked(diagram, "adjusted"))
    s = tuple(variable.name for variable in adjusted if variable.may_be_s)
    return Imported(new_graph(z_columns, others, arrows), s, tuple(notes))


def _roles(diagram: Diagram) -> tuple[list[str], list[str]]:
    exposures, outcomes = _marked(diagram, "exposure"), _marked(diagram, "outcome")
    if not exposures:
        raise InputError("The graph has no exposure. Mark the group as one: gender [exposure].")
    if not outcomes:
        raise InputError("The graph has no outcome. Mark the text as one: text [outcome].")
    if both := set(exposures) & set(outcomes):
        raise InputError(f"'{min(both)}' cannot be both the exposure and the outcome.")
    for mark in ("latent", "selected", "adjusted"):
        if clash := set(_marked(diagram, mark)) & {*exposures, *outcomes}:
            raise InputError(f"'{min(clash)}' is the group or the text, so it cannot be {mark}.")
    return exposures, outcomes


def _text_parts(
    diagram: Diagram, exposures: list[str], outcomes: list[str], affected: Variable
) -> dict[str, Variable]:
    if len(outcomes) == 1:
        return {outcomes[0]: affected}
    shaped = {effect for cause, effect in diagram.directed if cause in exposures} & set(outcomes)
    if len(outcomes) > 2 or len(shaped) != 1:
        raise InputError(
            "Mark one outcome, the text; or two, its parts, with an arrow from the exposure to "
            "just one of them."
        )
    return {node: affected if node in shaped else REST for node in outcomes}


def _added(diagram: Diagram, nodes: Iterable[str]) -> dict[str, Variable]:
    selected, latent = _marked(diagram, "selected"), _marked(diagram, "latent")
    added: dict[str, Variable] = {}
    for node in nodes:
        kind: Kind = "label" if diagram.nodes[node].get("role") == "label" else "column"
        kind = "selection" if node in selected else "hidden" if node in latent else kind
        variable = Variable(",".join(_names(diagram, node)), kind)
        variable = DECISION if diagram.nodes[node].get("role") == "decision" else variable
        if variable in added.values():
            raise InputError(f"Two variables have the name {variable.phrase}.")
        added[node] = variable
    return added


def _arrows_of_the_rest(arrows: set[Arrow], z: Variable, text: Variable) -> set[Arrow]:
    """Split a text drawn as one node without assuming anything: both parts keep its effects."""
    from_z = {z, *nx.descendants(nx.DiGraph([(z, text), *arrows]), z)}
    return {(REST, effect) for cause, effect in arrows if cause == text} | {
        (cause, REST) for cause, effect in arrows if effect == text and cause not in from_z
    }


def _marked(diagram: Diagram, mark: str) -> list[str]:
    return [node for node, marks in diagram.nodes.items() if _SPELLINGS[mark] & marks.keys()]


def _names(diagram: Diagram, node: str) -> list[str]:
    encoded = diagram.nodes[node].get("names")
    return [unquote(name) for name in encoded.split(",")] if encoded else [node]


def _unused(name: str, taken: Collection[str]) -> str:
    candidates = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)
