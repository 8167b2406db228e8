"""The paths that break the adjustment criterion, found one at a time, shortest first."""

import heapq
from collections import deque
from collections.abc import Iterator, Set

import networkx as nx

from evenhand.core.causal.adjustment import carriers, without_the_effect
from evenhand.core.causal.graph import CausalGraph, Variable

Path = tuple[Variable, ...]


def open_paths(graph: CausalGraph, s: Set[Variable]) -> Iterator[Path]:
    """Yield the paths that rule 2 needs blocked and that `s` and the selection leave open.

    A dense graph has too many paths to try them all. A partial path is kept only if it can still
    reach the text, so the work grows with the paths taken from this iterator and no faster.
    """
    walk = _Walk(without_the_effect(graph), {*s, *graph.selection})
    # Among equal lengths, finish the most advanced path before starting another.
    queue: list[tuple[int, int, Path]] = [(0, 0, (graph.z,))]
    while queue:
        path = heapq.heappop(queue)[-1]
        if path[-1].is_text:
            yield path
            continue
        for longer in walk.extensions(path):
            if finished := walk.shortest_finish(longer):
                heapq.heappush(queue, (len(finished), -len(longer), longer))


def colliders(graph: CausalGraph, path: Path) -> list[Variable]:
    """Return the variables of a path at which two of its arrows meet head to head."""
    return [
        middle
        for before, middle, after in zip(path, path[1:], path[2:], strict=False)
        if {(before, middle), (after, middle)} <= graph.arrows
    ]


def path_along_effect(graph: CausalGraph, variable: Variable) -> Path:
    """Return a shortest directed path from Z, through its effect on the text, to `variable`."""
    digraph = graph.digraph()
    digraph.remove_edges_from((graph.z, child) for child in set(digraph[graph.z]) - carriers(graph))
    return tuple(nx.shortest_path(digraph, graph.z, variable))


class _Walk:
    def __init__(self, digraph: "nx.DiGraph[Variable]", given: set[Variable]) -> None:
        self.arrows = set(digraph.edges)
        self.neighbours = {node: list(nx.all_neighbors(digraph, node)) for node in digraph}
        self.given = given
        self.open_colliders = given.union(*(nx.ancestors(digraph, node) for node in given))

    def extensions(self, path: Path) -> Iterator[Path]:
        """Yield the ways to add one variable and stay open."""
        last, arrived_head_first = path[-1], path[-2:] in self.arrows
        for step in self.neighbours[last]:
            collides = arrived_head_first and (step, last) in self.arrows
            passes = last in self.open_colliders if collides else last not in self.given
            if passes and step not in path:
                yield (*path, step)

    def shortest_finish(self, path: Path) -> Path | None:
        queue, seen = deque([path]), set()
        while queue:
            path = queue.popleft()
            if path[-1].is_text:
                return path
            for longer in self.extensions(path):
                # Where a path can go next depends only on where it is and how it arrived.
                state = (longer[-1], longer[-2:] in self.arrows)
                if state not in seen:
                    seen.add(state)
                    queue.append(longer)
        return None
