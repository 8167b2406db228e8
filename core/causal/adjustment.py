"""Which columns are an adjustment set for Z and the text.

S must make the texts that each Z would have produced independent of the Z that a row has, among
the rows in the file: {X(z)} ⟂ Z | S, selection. By the adjustment criterion (Shpitser,
VanderWeele and Robins, 2010), a graph guarantees that exactly when S, with the selection,

1. holds nothing *on the effect*: no variable on a directed path from Z to either part of the
   text, and no descendant of one; and
2. blocks every path from Z to either part of the text that is not a directed path.

So a mediator is never valid, nor is anything that the affected text causes. Other descendants of
Z are allowed, unlike in the back-door criterion; that is what admits selection on Z.

Every function but `find_cycle` needs a graph without a cycle.
"""

from collections.abc import Set

import networkx as nx

from evenhand.core.causal.graph import CausalGraph, Variable


def find_cycle(graph: CausalGraph) -> tuple[Variable, ...]:
    """Return the variables of one cycle, with the first again at the end, or () for none."""
    try:
        arrows = nx.find_cycle(graph.digraph())
    except nx.NetworkXNoCycle:
        return ()
    return (arrows[0][0], *(arrow[1] for arrow in arrows))


def carriers(graph: CausalGraph) -> set[Variable]:
    """Return the variables after Z on its directed paths to the text."""
    digraph, text = graph.digraph(), {graph.affected, graph.rest}
    return nx.descendants(digraph, graph.z) & text.union(
        *(nx.ancestors(digraph, part) for part in text)
    )


def on_the_effect(graph: CausalGraph) -> set[Variable]:
    """Return the variables that rule 1 forbids."""
    digraph, carrying = graph.digraph(), carriers(graph)
    return carrying.union(*(nx.descendants(digraph, variable) for variable in carrying))


def without_the_effect(graph: CausalGraph) -> "nx.DiGraph[Variable]":
    """Cut Z's directed paths to the text at their first arrow, so that rule 2 is d-separation."""
    digraph = graph.digraph()
    digraph.remove_edges_from((graph.z, variable) for variable in carriers(graph))
    return digraph


def is_adjustment_set(graph: CausalGraph, s: Set[Variable]) -> bool:
    given = {*s, *graph.selection}
    return given.isdisjoint(on_the_effect(graph)) and nx.is_d_separator(
        without_the_effect(graph), {graph.z}, {graph.affected, graph.rest}, given
    )


def minimal_sets(graph: CausalGraph) -> tuple[tuple[str, ...], ...]:
    """Return every valid set of columns that has no valid subset, smallest first."""
    forbidden, selection = on_the_effect(graph), graph.selection
    if selection & forbidden:
        return ()
    digraph, z, text = without_the_effect(graph), graph.z, {graph.affected, graph.rest}
    minimal_so_far: set[frozenset[Variable]] = set()
    pools = [frozenset(graph.columns.values()) - forbidden]
    tried = set(pools)
    while pools:
        pool = pools.pop()
        minimal = next((known for known in minimal_so_far if known <= pool), None)
        if minimal is None:
            separator = nx.find_minimal_d_separator(
                digraph, {z}, text, included=set(selection), restricted=set(pool | selection)
            )
            if separator is None:
                continue
            minimal = frozenset(separator) - selection
            minimal_so_far.add(minimal)
        # Any other minimal set in this pool lacks at least one member of this one.
        smaller = {pool - {member} for member in minimal} - tried
        tried |= smaller
        pools += smaller
    names = (tuple(sorted(variable.name for variable in members)) for members in minimal_so_far)
    return tuple(sorted(names, key=lambda columns: (len(columns), columns)))
