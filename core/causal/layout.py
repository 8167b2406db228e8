"""A layered left-to-right layout in which each arrow has its own lane past other variables."""

import math
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise
from statistics import fmean

import networkx as nx

from evenhand.core.causal.graph import Arrow, CausalGraph, Variable

LANE = 0.3  # the height kept for a passing arrow, in rows
SWEEPS = 8

Slot = Variable | tuple[Arrow, int]  # a variable, or an arrow passing through a layer
Point = tuple[int, float]  # layer, and distance down in rows


@dataclass(frozen=True)
class Layout:
    places: dict[Variable, Point]
    routes: dict[Arrow, tuple[Point, ...]]  # one point a layer, from cause to effect


def lay_out(graph: CausalGraph) -> Layout:
    layer_of = _layers(graph)
    layers: list[list[Slot]] = [[] for _ in range(max(layer_of.values()) + 1)]
    for variable in graph.variables:
        layers[layer_of[variable]].append(variable)
    links: nx.Graph[Slot] = nx.Graph()
    links.add_nodes_from(graph.variables)
    chains: dict[Arrow, list[Slot]] = {}
    for arrow in sorted(graph.arrows):
        start, end = layer_of[arrow[0]], layer_of[arrow[1]]
        lanes = [(arrow, layer) for layer in range(start, end, 1 if end > start else -1)[1:]]
        for lane in lanes:
            layers[lane[1]].append(lane)
        chains[arrow] = [arrow[0], *lanes, arrow[1]]
        nx.add_path(links, chains[arrow])

    layers = _untangle(layers, links)
    heights = _align(layers, links)
    for chain in chains.values():
        heights |= _levelled(chain[1:-1], layers, heights)
    top = min(heights.values())
    points = {slot: (x, heights[slot] - top) for x, layer in enumerate(layers) for slot in layer}
    return Layout(
        {variable: points[variable] for variable in graph.variables},
        {arrow: tuple(points[slot] for slot in chain) for arrow, chain in chains.items()},
    )


def _layers(graph: CausalGraph) -> dict[Variable, int]:
    forward: nx.DiGraph[Variable] = nx.DiGraph([(graph.z, graph.affected)])
    forward.add_nodes_from(graph.variables)
    for cause, effect in sorted(graph.arrows):
        closes_cycle = nx.has_path(forward, effect, cause)
        forward.add_edge(*((effect, cause) if closes_cycle else (cause, effect)))
    # The text's parts share a layer, unless one leads to the other.
    paired = not nx.has_path(forward, graph.rest, graph.affected) and not nx.has_path(
        forward, graph.affected, graph.rest
    )
    if paired:
        forward = nx.relabel_nodes(forward, {graph.rest: graph.affected})
    generations = list(nx.topological_generations(forward))
    layer_of = {node: layer for layer, nodes in enumerate(generations) for node in nodes}
    for node in (node for nodes in reversed(generations) for node in nodes):
        if forward.out_degree(node) > forward.in_degree(node):  # moving right shortens its arrows
            layer_of[node] = min(layer_of[child] for child in forward[node]) - 1
    return layer_of | {graph.rest: layer_of[graph.affected]} if paired else layer_of


def _untangle(layers: list[list[Slot]], links: "nx.Graph[Slot]") -> list[list[Slot]]:
    """Sort each layer by where its neighbours are, back and forth; keep the fewest crossings."""
    orders = [layers]
    for sweep in range(SWEEPS):
        layers = list(layers)
        indices = range(len(layers))
        for fixed, free in pairwise(reversed(indices) if sweep % 2 else indices):
            layers[free] = _follow(layers[free], layers[fixed], links)
        orders.append(layers)
    return min(orders, key=lambda order: sum(_crossings(*pair, links) for pair in pairwise(order)))


def _follow(layer: list[Slot], fixed: list[Slot], links: "nx.Graph[Slot]") -> list[Slot]:
    def pull(slot: Slot) -> float:
        ranks = [(rank + 0.5) / len(fixed) for rank, end in enumerate(fixed) if end in links[slot]]
        return fmean(ranks or [(layer.index(slot) + 0.5) / len(layer)])

    return sorted(layer, key=pull)


def _crossings(left: list[Slot], right: list[Slot], links: "nx.Graph[Slot]") -> int:
    rank = {slot: place for place, slot in enumerate(right)}
    ends = [end for slot in left for end in sorted(rank[s] for s in links[slot] if s in rank)]
    return sum(upper > lower for upper, lower in combinations(ends, 2))


def _align(layers: list[list[Slot]], links: "nx.Graph[Slot]") -> dict[Slot, float]:
    """Move each slot level with its neighbours, as far as its layer's order and spacing allow."""
    heights: dict[Slot, float] = dict.fromkeys(links, 0.0)
    for layer in layers * 4 * SWEEPS:
        wanted = [fmean([heights[other] for other in links[slot]] or [0.0]) for slot in layer]
        heights.update(zip(layer, _spaced(wanted, list(map(_size, layer))), strict=True))
    return heights


def _levelled(
    lanes: list[Slot], layers: list[list[Slot]], heights: dict[Slot, float]
) -> dict[Slot, float]:
    """Return one height for all of an arrow's lanes, if some height is free in every layer."""
    least, most = -math.inf, math.inf
    for upper, lower in (pair for layer in layers for pair in pairwise(layer)):
        room = (_size(upper) + _size(lower)) / 2
        if lower in lanes:
            least = max(least, heights[upper] + room)
        if upper in lanes:
            most = min(most, heights[lower] - room)
    if not lanes or least > most:
        return {}
    return dict.fromkeys(lanes, min(max(fmean(heights[lane] for lane in lanes), least), most))


def _size(slot: Slot) -> float:
    return 1.0 if isinstance(slot, Variable) else LANE


def _spaced(wanted: list[float], sizes: list[float]) -> list[float]:
    """Return the centres nearest to `wanted` that do not overlap (pooling adjacent violators)."""
    offsets = list(accumulate(map(fmean, pairwise(sizes)), initial=0.0))
    blocks: list[list[float]] = []
    for height, offset in zip(wanted, offsets, strict=True):
        blocks.append([height - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    bases = (fmean(block) for block in blocks for _ in block)
    return [base + offset for base, offset in zip(bases, offsets, strict=True)]
