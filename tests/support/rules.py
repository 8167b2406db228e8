"""FuRud rules that are made by hand."""

from evenhand.core.furud.rule import Rule
from evenhand.core.furud.triangles import TRIANGLES


def rule_at(classes, positions):
    """Gives each class the triangle at its position in `TRIANGLES`."""
    return Rule(classes, tuple(TRIANGLES[position] for position in positions))
