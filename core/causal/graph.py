"""The user's causal assumptions as a frozen graph, and the edits that make a new one from it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import networkx as nx

from evenhand.core.errors import InputError
from evenhand.core.spec import JOINT

MAX_VARIABLES = 20
MAX_COLUMNS = 12  # the search for adjustment sets is exponential in these
MAX_ARROWS = 60
MAX_NAME = 500

Kind = Literal["z", "affected", "rest", "label", "column", "hidden", "selection", "decision"]
ADDED_KINDS: tuple[Kind, ...] = ("label", "column", "hidden", "selection")


class Variable(NamedTuple):
    """A node is known by name and kind together, so a column may share another node's name.

    `affected` and `rest` are the text's two parts: the one that Z shapes and the one it does
    not. A `selection` stands for "the row is in the file", so it is always conditioned on.
    Where there is no text, the two parts are those of the case on which a `decision` was made.
    """

    name: str
    kind: Kind

    @property
    def may_be_s(self) -> bool:
        return self.kind in ("label", "column")

    @property
    def is_text(self) -> bool:
        return self.kind in ("affected", "rest")

    @property
    def phrase(self) -> str:
        """Return the variable as a sentence names it."""
        return f"the {self.name}" if self.is_text or self.kind == "decision" else f"'{self.name}'"


Arrow = tuple[Variable, Variable]  # cause, effect
REST = Variable("rest of the text", "rest")
DECISION = Variable("decision", "decision")


def z_and_its_text(z_columns: Sequence[str], noun: str = "text") -> Arrow:
    """Return the one arrow that every graph has."""
    name = JOINT.join(z_columns)
    return Variable(name, "z"), Variable(f"{noun} shaped by {name}", "affected")


@dataclass(frozen=True)
class CausalGraph:
    """Z, the text's two parts and whatever the user added. It may hold a cycle."""

    z_columns: tuple[str, ...]
    added: frozenset[Variable]
    arrows: frozenset[Arrow]

    def __post_init__(self) -> None:
        _check_size(self)
        _check_variables(self)
        _check_arrows(self)

    @property
    def z(self) -> Variable:
        return z_and_its_text(self.z_columns)[0]

    @property
    def affected(self) -> Variable:
        return z_and_its_text(self.z_columns, self.noun)[1]

    @property
    def rest(self) -> Variable:
        return _rest(self.noun)

    @property
    def noun(self) -> str:
        """Name what the system under audit was shown."""
        return _noun(self.added)

    @property
    def fixed_arrows(self) -> frozenset[Arrow]:
        return _fixed_arrows(self.z_columns, self.added)

    @property
    def label(self) -> Variable | None:
        return next((variable for variable in self.added if variable.kind == "label"), None)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.z, self.affected, self.rest, *sorted(self.added))

    @property
    def columns(self) -> dict[str, Variable]:
        """Return the variables that may be S, by column name."""
        return {variable.name: variable for variable in sorted(self.added) if variable.may_be_s}

    @property
    def selection(self) -> frozenset[Variable]:
        return frozenset(variable for variable in self.added if variable.kind == "selection")

    def digraph(self) -> "nx.DiGraph[Variable]":
        """Build the graph in a fixed order, so that every result is the same from run to run."""
        digraph: nx.DiGraph[Variable] = nx.DiGraph()
        digraph.add_nodes_from(self.variables)
        digraph.add_edges_from(sorted(self.arrows))
        return digraph


def new_graph(
    z_columns: Sequence[str], added: Iterable[Variable] = (), arrows: Iterable[Arrow] = ()
) -> CausalGraph:
    """Build a graph. `added` decides whether the two parts are a text's or a case's."""
    variables = frozenset(added)
    noun = _noun(variables)
    parts = {"affected": z_and_its_text(z_columns, noun)[1], "rest": _rest(noun)}
    renamed = {(parts.get(a.kind, a), parts.get(b.kind, b)) for a, b in arrows}
    return CausalGraph(tuple(z_columns), variables, _fixed_arrows(z_columns, variables) | renamed)


def fit_to_file(graph: CausalGraph, has_text: bool) -> CausalGraph:
    """Return the same assumptions about texts, or about decisions where the file has no text."""
    if not has_text:
        return new_graph(graph.z_columns, {*graph.added, DECISION}, graph.arrows)
    arrows = (arrow for arrow in graph.arrows if DECISION not in arrow)
    return new_graph(graph.z_columns, graph.added - {DECISION}, arrows)


def recast(
    graph: CausalGraph, z_columns: Sequence[str], replaced: Mapping[Variable, Variable]
) -> CausalGraph:
    """Return the same arrows about another Z, with some of the added variables replaced."""
    z, affected = z_and_its_text(z_columns)
    moved = {graph.z: z, graph.affected: affected, **replaced}
    return new_graph(
        z_columns,
        (moved.get(variable, variable) for variable in graph.added),
        ((moved.get(cause, cause), moved.get(effect, effect)) for cause, effect in graph.arrows),
    )


def add_variable(graph: CausalGraph, variable: Variable) -> CausalGraph:
    if variable in graph.variables:
        raise InputError(f"The graph already has {variable.phrase}.")
    return replace(graph, added=graph.added | {variable})


def remove_variable(graph: CausalGraph, variable: Variable) -> CausalGraph:
    """Remove a variable and its arrows."""
    if variable not in graph.variables:
        raise InputError(f"The graph does not have {variable.phrase}.")
    if variable not in graph.added - {DECISION}:
        raise InputError(f"The audit is about {variable.phrase}, so it must stay.")
    arrows = frozenset(arrow for arrow in graph.arrows if variable not in arrow)
    return replace(graph, added=graph.added - {variable}, arrows=arrows)


def add_arrow(graph: CausalGraph, cause: Variable, effect: Variable) -> CausalGraph:
    if (cause, effect) in graph.arrows:
        raise InputError(f"There is already an arrow from {cause.phrase} to {effect.phrase}.")
    return replace(graph, arrows=graph.arrows | {(cause, effect)})


def remove_arrow(graph: CausalGraph, cause: Variable, effect: Variable) -> CausalGraph:
    if (cause, effect) not in graph.arrows:
        raise InputError(f"There is no arrow from {cause.phrase} to {effect.phrase}.")
    return replace(graph, arrows=graph.arrows - {(cause, effect)})


def _noun(added: frozenset[Variable]) -> str:
    return "case" if DECISION in added else "text"


def _rest(noun: str) -> Variable:
    return Variable(f"rest of the {noun}", "rest")


def _fixed_arrows(z_columns: Sequence[str], added: frozenset[Variable]) -> frozenset[Arrow]:
    noun = _noun(added)
    z, affected = z_and_its_text(z_columns, noun)
    deciding = [(part, DECISION) for part in (affected, _rest(noun)) if DECISION in added]
    return frozenset([(z, affected), *deciding])


def _check_size(graph: CausalGraph) -> None:
    # The decision does not count, so that a graph of any size can be fitted to a file without text.
    variables = set(graph.variables) - {DECISION}
    arrows = [arrow for arrow in graph.arrows if arrow[1] != DECISION]
    for count, limit, what in (
        (len(variables), MAX_VARIABLES, "variables, counting the three that every graph has"),
        (len(graph.columns), MAX_COLUMNS, "columns besides the group columns"),
        (len(graph.z_columns), MAX_COLUMNS, "group columns"),
        (len(arrows), MAX_ARROWS, "arrows"),
    ):
        if count > limit:
            raise InputError(f"A graph holds at most {limit} {what}; this one has {count}.")


def _check_variables(graph: CausalGraph) -> None:
    if not graph.z_columns:
        raise InputError("Choose at least one column as Z.")
    for name in (*graph.z_columns, *(variable.name for variable in graph.added)):
        if not name.strip() or len(name) > MAX_NAME:
            raise InputError(f"A variable needs a name of 1 to {MAX_NAME} characters.")
    kinds = [variable.kind for variable in graph.added - {DECISION}]
    if not set(kinds) <= set(ADDED_KINDS):
        raise InputError("A new variable is the label, another column, hidden, or a selection.")
    if kinds.count("label") > 1:
        raise InputError("A graph has at most one label.")
    columns = [*graph.z_columns, *(variable.name for variable in graph.added if variable.may_be_s)]
    name, uses = Counter(columns).most_common(1)[0]
    if uses > 1:
        raise InputError(f"The column '{name}' can be in the graph only once.")


def _check_arrows(graph: CausalGraph) -> None:
    z, affected, variables = graph.z, graph.affected, graph.variables
    for cause, effect in sorted(graph.fixed_arrows - graph.arrows):
        raise InputError(f"The arrow from {cause.phrase} to {effect.phrase} must stay.")
    for cause, effect in sorted(graph.arrows):
        for end in (cause, effect):
            if end not in variables:
                raise InputError(f"The graph does not have {end.phrase}. Add it first.")
        if cause == effect:
            raise InputError(f"An arrow cannot lead from {cause.phrase} to itself.")
        if effect == DECISION and not cause.is_text:  # the solver looks at the case alone
            raise InputError(
                "Whatever sways the decision is a part of the case. Lead the arrow from "
                f"{cause.phrase} to {graph.rest.phrase} or to {affected.phrase}."
            )
        if effect == graph.rest and cause in (z, affected):
            raise InputError(
                f"The rest of the {graph.noun} is the part that {z.phrase} does not affect, "
                f"so no arrow can lead to it from {cause.phrase}."
            )
