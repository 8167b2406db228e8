import numpy as np
import pytest

from evenhand.core.errors import InputError
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.triangles import DONT_CHANGE, TRIANGLES, Triangle
from tests.support.rules import rule_at

GRID = np.linspace(0, 1, 65)


def rule_of(*numbers):
    return rule_at(tuple("ABC"[: len(numbers)]), [number - 1 for number in numbers])


def test_triangles_are_in_the_authors_order():
    eighths = [0, 4, 8, 0, 2, 4, 6, 8, *range(9), 8, 0]
    assert [8 * triangle.b for triangle in TRIANGLES] == eighths
    assert TRIANGLES[10] == Triangle(0.125, 0.25, 0.375)
    assert (DONT_CHANGE.name, DONT_CHANGE.score(GRID).tolist()) == ("f18", GRID.tolist())


@pytest.mark.parametrize("triangle", TRIANGLES)
def test_scores_run_straight_between_the_corners(triangle):
    corners = sorted(({triangle.a: 0, triangle.c: 0} | {triangle.b: 1}).items())
    assert triangle.score(GRID) == pytest.approx(np.interp(GRID, *zip(*corners, strict=True)))


@pytest.mark.parametrize(
    ("numbers", "row", "winner", "tied"),
    [
        ((18, 11, 18), (0.6, 0.25, 0.15), "B", False),
        ((17, 17, 17), (0.2, 0.5, 0.3), "B", True),  # every score is 0
        ((11, 11, 9), (0.2, 0.3, 0.5), "B", True),  # equal only after rounding
        ((18, 18, 18), (0.2, 0.4, 0.4), "B", True),
    ],
)
def test_the_winner_and_the_tie_rule(numbers, row, winner, tied):
    correction = rule_of(*numbers).correct(dict(zip("ABC", row, strict=True)))
    assert (correction.winner, correction.tied) == (winner, tied)


def test_one_row_in_another_order():
    correction = rule_of(18, 11).correct({"b": 0.2, "a": 0.8})
    assert (correction.scores, correction.before) == ({"A": 0.8, "B": 0.6}, "A")


def test_swapping_a_triangle():
    assert rule_of(1, 2).swap("B", DONT_CHANGE) == rule_of(1, 18)


def test_json_round_trip_alone_or_in_a_result():
    rule = rule_at(("rule", "exact", "é"), [16, 10, 17])
    assert rule.to_dict()["rule"] == {"a": 0.875, "b": 1.0, "c": 1.0}
    assert Rule.from_json(rule.to_json().encode("utf-8-sig")) == rule
    assert Rule.from_json(f'{{"rule": {rule.to_json()}, "exact": true}}') == rule


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", "A rule looks like"),
        ('{"A": OK}', "at least two classes"),
        ('{"A": OK, "A": OK}', "'A' twice"),
        ('{"A": OK, "B": {"a": 0, "b": 1}}', "'B' must give the numbers"),
        ('{"A": OK, "B": {"a": 0, "b": true, "c": 1}}', "'B' must give the numbers"),
        ('{"A": OK, "B": {"a": 0, "b": NaN, "c": 1}}', "'B' has .* not one of"),
        ('{"A": OK, "B": {"a": 0, "b": 0.3, "c": 1}}', "'B' has .* not one of"),
        ('{"A": OK, "B": {"a": 0, "b": 1, "c": 1, "weight": -1}}', "'B' has .* not one of"),
        ('{"A": OK, "B": {"a": 0, "b": 1, "c": 1, "intercept": 1}}', "'A' needs a number"),
    ],
)
def test_bad_rules(document, message):
    with pytest.raises(InputError, match=message):
        Rule.from_json(document.replace("OK", '{"a": 0, "b": 1, "c": 1}'))
