from itertools import permutations

import pytest

from evenhand.core.causal.graph import (
    Variable,
    add_arrow,
    add_variable,
    new_graph,
    remove_arrow,
    remove_variable,
)
from evenhand.core.errors import InputError
from tests.causal.graphs import AFFECTED, REST, Z, drawn, variable

A, Y = variable("a"), variable("y")


def test_edits_make_new_graphs_and_undo_each_other():
    start = drawn("y>rest")
    edited = add_arrow(add_variable(start, A), A, Z)
    assert (start, edited) == (drawn("y>rest"), drawn("y>rest a>z"))
    assert remove_variable(edited, A) == start
    assert remove_arrow(edited, A, Z) == add_variable(start, A)


def test_a_column_may_share_a_name_with_another_node():
    column = Variable(REST.name, "column")
    graph = add_arrow(add_variable(drawn(""), column), column, REST)
    assert graph.columns == {REST.name: column}
    assert len(graph.digraph()) == 4


@pytest.mark.parametrize(
    ("edit", "arguments", "words"),
    [
        (add_variable, [Y], "already has 'y'"),
        (add_variable, [Variable("y", "column")], "only once"),
        (add_variable, [Variable("z", "column")], "only once"),
        (add_variable, [Variable("other", "label")], "one label"),
        (add_variable, [Variable("other", "z")], "A new variable is"),
        (add_variable, [Variable(" ", "hidden")], "needs a name"),
        (add_variable, [Variable("x" * 501, "hidden")], "1 to 500"),
        (remove_variable, [REST], "must stay"),
        (remove_variable, [A], "does not have 'a'"),
        (add_arrow, [Y, Y], "to itself"),
        (add_arrow, [Y, REST], "already an arrow"),
        (add_arrow, [A, Y], "Add it first"),
        (add_arrow, [Z, REST], "does not affect"),
        (add_arrow, [AFFECTED, REST], "does not affect"),
        (remove_arrow, [Z, AFFECTED], "must stay"),
        (remove_arrow, [REST, Y], "no arrow"),
    ],
)
def test_nonsense_is_refused(edit, arguments, words):
    with pytest.raises(InputError, match=words):
        edit(drawn("y>rest"), *arguments)


@pytest.mark.parametrize(
    ("arrows", "limit", "words"),
    [
        ([f"u{n}>z" for n in range(18)], 17, "at most 20 variables"),
        ([f"c{n}>z" for n in range(13)], 12, "at most 12 columns"),
        ([f"c{a}>c{b}" for a, b in permutations(range(9), 2)], 59, "at most 60 arrows"),
    ],
)
def test_limits(arrows, limit, words):
    drawn(" ".join(arrows[:limit]))
    with pytest.raises(InputError, match=words):
        drawn(" ".join(arrows[: limit + 1]))


def test_z_is_required():
    with pytest.raises(InputError, match="at least one column"):
        new_graph([])
