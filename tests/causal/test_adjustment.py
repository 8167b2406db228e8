"""The solver against two oracles that share no code with it and do not use networkx."""

from collections import Counter
from itertools import combinations, islice, pairwise

import pytest

from evenhand.core.causal.adjustment import is_adjustment_set, minimal_sets
from evenhand.core.causal.advice import review
from evenhand.core.causal.paths import open_paths
from tests.causal.graphs import AFFECTED, REST, Z, drawn, generated

GRAPHS = [generated(seed) for seed in range(250)]


def below(arrows, start):
    """`start` and its descendants."""
    return {start}.union(*(below(arrows, effect) for cause, effect in arrows if cause == start))


def paths(arrows, path, ends):
    if path[-1] in ends:
        yield path
        return
    for arrow in arrows:
        if path[-1] in arrow and (step := arrow[arrow[0] == path[-1]]) not in path:
            yield from paths(arrows, (*path, step), ends)


def is_open(arrows, path, given):
    for before, middle, after in zip(path, path[1:], path[2:], strict=False):
        if (before, middle) in arrows and (after, middle) in arrows:
            if not below(arrows, middle) & given:
                return False
        elif middle in given:
            return False
    return True


def brute_force(graph):
    """For every set of columns: what it holds that is on the effect, and the paths left open."""
    arrows = graph.arrows
    every = {*paths(arrows, (Z,), {AFFECTED, REST})}
    directed = {path for path in every if set(pairwise(path)) <= arrows}
    forbidden = {v for path in directed for step in path[1:] for v in below(arrows, step)}
    for s in subsets(graph):
        given = s | graph.selection
        yield s, given & forbidden, {p for p in every - directed if is_open(arrows, p, given)}


def subsets(graph):
    columns = list(graph.columns.values())
    return [frozenset(s) for size in range(len(columns) + 1) for s in combinations(columns, size)]


def ignorable(graph, s):
    """X(z) ⟂ Z | S itself, on a twin network: a second world in which Z is set from outside."""
    changed = below(graph.arrows, Z)

    def twin(node):
        return ("twin", node) if node in changed else node

    arrows = set(graph.arrows)
    arrows |= {(twin(cause), twin(effect)) for cause, effect in graph.arrows if effect != Z}
    arrows |= {(("noise", n), copy) for n in changed - {Z} for copy in (n, twin(n))}
    given, text = s | graph.selection, {twin(AFFECTED), twin(REST)}
    # Lauritzen's test: keep the ancestors, marry parents, and look for a way round `given`.
    upwards = {(effect, cause) for cause, effect in arrows}
    kept = set().union(*(below(upwards, node) for node in {Z, *text, *given}))
    families = [{node, *(cause for cause, effect in arrows if effect == node)} for node in kept]
    reached = {Z}
    while more := {n for family in families if family & reached for n in family} - reached - given:
        reached |= more
    return not reached & text


def test_sets_and_paths_agree_with_brute_force():
    met = Counter()
    for graph in GRAPHS:
        valid = []
        for s, forbidden, left_open in brute_force(graph):
            assert is_adjustment_set(graph, s) == (not forbidden and not left_open)
            if not forbidden:
                found = list(open_paths(graph, s))
                assert sorted(found) == sorted(left_open)
                assert found == sorted(found, key=len)
                valid += [] if left_open else [s]
        minimal = [s for s in valid if not any(other < s for other in valid)]
        expected = [tuple(sorted(v.name for v in s)) for s in minimal]
        assert sorted(minimal_sets(graph)) == sorted(expected)
        met["none needed" if expected == [()] else min(len(expected), 2)] += 1
    assert len(met) == 4
    assert min(met.values()) >= 5


def test_the_criterion_is_exactly_ignorability():
    for graph in GRAPHS:
        for s in subsets(graph):
            assert is_adjustment_set(graph, s) == ignorable(graph, s)


def test_an_invalid_s_always_has_a_reason():
    said = ""
    for graph in GRAPHS:
        for s in islice(subsets(graph), 4):
            result = review(graph, [column.name for column in s])
            assert bool(result.problems) == (result.verdict == "invalid")
            assert result.arrows <= graph.arrows
            said += " ".join(problem.explanation for problem in result.problems)
    kinds = ("affects both", "in the file", "false link", "carries part", "distorts")
    assert all(words in said for words in kinds)


@pytest.mark.parametrize(
    ("arrows", "sets"),
    [
        ("a>z a>b b>rest", (("a",), ("b",))),
        ("u1>z u1>m u2>m u2>rest", ((),)),
        ("a>z a>m b>m b>rest m>z m>rest", (("a", "m"), ("b", "m"))),
        ("z>m m>affected a>m a>rest", ((),)),
        ("z>sel", ((),)),
        ("u>z u>rest", ()),
        ("affected>sel", ()),
        ("rest>y affected>y z>sel y>sel", ()),
        ("rest>y u>y u>z z>sel y>sel", ()),
    ],
)
def test_textbook_graphs(arrows, sets):
    assert minimal_sets(drawn(arrows)) == sets


def test_every_set_is_found_at_the_column_limit():
    graph = drawn(" ".join(f"a{n}>z a{n}>b{n} b{n}>rest" for n in range(6)))
    assert len(set(minimal_sets(graph))) == 2**6
