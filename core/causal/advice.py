"""The solver's answers in plain words: what S could be, and whether a chosen S will do.

Every sentence is plain text that may hold users' names, so show it literally.
"""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

import networkx as nx

from evenhand.core.causal.adjustment import (
    carriers,
    find_cycle,
    is_adjustment_set,
    minimal_sets,
    on_the_effect,
)
from evenhand.core.causal.graph import Arrow, CausalGraph, Variable
from evenhand.core.causal.paths import Path, colliders, open_paths, path_along_effect
from evenhand.core.spec import keep_apart
from evenhand.core.wording import joined

MAX_PATHS = 10


@dataclass(frozen=True)
class Problem:
    """One path that spoils the comparison."""

    arrows: tuple[Arrow, ...]
    route: str  # gender ← hidden cause → occupation → rest of the text
    explanation: str


@dataclass(frozen=True)
class Advice:
    outcome: Literal["adjust", "none_needed", "none_exists", "cycle"]
    sets: tuple[tuple[str, ...], ...]  # all the minimal ones; `((),)` when none is needed
    message: str
    problems: tuple[Problem, ...]  # what is wrong with no S at all
    assumptions: tuple[str, ...]  # what the suggested S leans on

    @property
    def s(self) -> tuple[str, ...] | None:
        """Return the suggested columns: a smallest valid set, or `None` if there is none."""
        return self.sets[0] if self.sets else None


@dataclass(frozen=True)
class StrataCheck:
    """Judges an S. It is `unchecked` if the graph's columns would do, but S also has others."""

    verdict: Literal["valid", "invalid", "unchecked", "cycle"]
    message: str
    problems: tuple[Problem, ...] = ()
    more_paths: bool = False  # more than MAX_PATHS are open
    assumptions: tuple[str, ...] = ()

    @property
    def arrows(self) -> frozenset[Arrow]:
        """Return the arrows to highlight in the drawing."""
        return frozenset(arrow for problem in self.problems for arrow in problem.arrows)


def advise(graph: CausalGraph) -> Advice:
    bare, z, noun = review(graph, ()), graph.z.phrase, graph.noun
    if bare.verdict == "cycle":
        return Advice("cycle", (), bare.message, bare.problems, ())
    if bare.verdict == "valid":
        message = (
            f"Compare the groups over all rows. In this graph, only {z} itself makes their "
            f"{noun}s differ."
        )
        return Advice("none_needed", ((),), message, (), bare.assumptions)
    sets = minimal_sets(graph)
    if not sets:
        message = (
            f"No comparison is like with like: the groups' {noun}s differ in a way that no column "
            f"of this graph makes up for. A gap can still be measured, but it cannot be put down "
            f"to {z} alone."
        )
        return Advice("none_exists", (), message, bare.problems, ())
    message = (
        f"Compare only rows with the same {_listed(sets[0])}. In this graph, a real gap among "
        f"them is due to {z} itself."
    )
    if len(sets) > 1:
        message += f" It is one of {len(sets)} choices that would do."
    suggested = {graph.columns[name] for name in sets[0]}
    return Advice("adjust", sets, message, bare.problems, _assumptions(graph, suggested))


def review(graph: CausalGraph, s_columns: Sequence[str]) -> StrataCheck:
    """Judge the S that the user chose."""
    keep_apart(graph.z_columns, s_columns)
    known = graph.columns
    s = {known[name] for name in s_columns if name in known}
    unchecked = tuple(name for name in s_columns if name not in known)
    if cycle := find_cycle(graph):
        problem = _cycle(cycle)
        message = f"Your graph has a cycle: {problem.route}. Remove one of these arrows."
        return StrataCheck("cycle", message, (problem,))

    choice = (
        f"Comparing within {_listed(sorted(v.name for v in s))}" if s else "Comparing over all rows"
    )
    caveat = (
        f" The graph does not have {_listed(unchecked)}, so that part is unchecked: it may "
        "remove a false gap or make one."
        if unchecked
        else ""
    )
    if is_adjustment_set(graph, s):
        message = f"{choice} {'would be' if unchecked else 'is'} valid in this graph.{caveat}"
        verdict: Literal["valid", "unchecked"] = "unchecked" if unchecked else "valid"
        return StrataCheck(verdict, message, assumptions=_assumptions(graph, s))

    paths = list(islice(open_paths(graph, s), MAX_PATHS + 1))
    forbidden = sorted((s | graph.selection) & on_the_effect(graph))
    problems = (
        *(_on_effect(graph, variable) for variable in forbidden),
        *(_left_open(graph, s, path) for path in paths[:MAX_PATHS]),
    )
    message = (
        f"{choice} is not valid in this graph: a gap could show where {graph.z.phrase} has no "
        f"effect, or be hidden where it has one.{caveat}"
    )
    return StrataCheck("invalid", message, problems, len(paths) > MAX_PATHS)


def _assumptions(graph: CausalGraph, s: Set[Variable]) -> tuple[str, ...]:
    """Say what a valid S leans on that a reader of the graph could overlook."""
    digraph, given = graph.digraph(), {*s, *graph.selection}
    # An arrow from the affected text to any of these children would put S on the effect.
    unaffected = (
        f"This holds only if {child.phrase} depends on {graph.rest.phrase} alone: changing "
        f"{graph.z.phrase} in a {graph.noun}, and nothing else, would never change {child.phrase}."
        for child in digraph.successors(graph.rest)
        if given & {child, *nx.descendants(digraph, child)}
    )
    mediated = (
        f"{graph.z.phrase} affects the {graph.noun} through {mediator.phrase}, so differences "
        f"that come from {mediator.phrase} count as part of the gap."
        for mediator in sorted(carriers(graph))
        if not mediator.is_text
    )
    return (*unaffected, *mediated)


def _cycle(cycle: Path) -> Problem:
    explanation = f"Following these arrows, {cycle[0].phrase} would be its own cause."
    return _problem(cycle, set(pairwise(cycle)), explanation)


def _on_effect(graph: CausalGraph, variable: Variable) -> Problem:
    path, z = path_along_effect(graph, variable), graph.z.phrase
    holding = (
        "keeping only the selected rows" if variable in graph.selection else "holding it fixed"
    )
    if variable in carriers(graph):
        explanation = (
            f"{variable.phrase} carries part of the effect of {z} on the {graph.noun}, "
            f"so {holding} hides that part."
        )
    else:
        explanation = (
            f"{variable.phrase} depends on {path[-2].phrase}, and so on {z}: {holding} distorts "
            "the very effect that is being measured."
        )
    return _problem(path, graph.arrows, explanation)


def _left_open(graph: CausalGraph, s: Set[Variable], path: Path) -> Problem:
    digraph, meetings = graph.digraph(), colliders(graph, path)
    link = f"{graph.z.phrase} to {path[-1].phrase}"
    for collider in meetings:
        below = {collider, *nx.descendants(digraph, collider)}
        if below.isdisjoint(graph.selection):
            opener = (
                collider.phrase
                if collider in s
                else f"{min(below & s).phrase}, which depends on {collider.phrase},"
            )
            explanation = (
                f"Comparing within {opener} makes a false link: {_causes(path, collider)} both "
                f"affect {collider.phrase}, so holding it fixed ties {link}."
            )
            return _problem(path, graph.arrows, explanation)
    if meetings:
        explanation = (
            f"Which rows are in the file depends on both {_causes(path, meetings[0])}, "
            f"which ties {link} among those rows."
        )
        return _problem(path, graph.arrows, explanation)
    # With no collider, the path climbs against its arrows to one source and then runs down.
    source = path[sum((after, here) in graph.arrows for here, after in pairwise(path))]
    explanation = (
        f"Here {source.phrase} affects {graph.z.phrase}, so the {graph.noun}s differ anyway."
        if source.is_text
        else f"{source.phrase} affects both {graph.z.phrase} and {path[-1].phrase}, so the "
        f"groups' {graph.noun}s differ for a reason other than {graph.z.phrase}."
    )
    return _problem(path, graph.arrows, explanation)


def _causes(path: Path, collider: Variable) -> str:
    place = path.index(collider)
    return f"{path[place - 1].phrase} and {path[place + 1].phrase}"


def _problem(path: Path, arrows: Set[Arrow], explanation: str) -> Problem:
    steps = list(pairwise(path))
    route = path[0].name + "".join(
        f" {'→' if step in arrows else '←'} {step[1].name}" for step in steps
    )
    drawn = tuple(step if step in arrows else (step[1], step[0]) for step in steps)
    return Problem(drawn, route, explanation)


def _listed(names: Iterable[str]) -> str:
    return joined([f"'{name}'" for name in names])
