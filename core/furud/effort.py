"""Roughly how long a search takes, so that a slow one can be announced."""

from evenhand.core.furud.annealing import CHAINS, TEMPERATURES, moves_a_temperature
from evenhand.core.furud.bitsets import WORD_BITS
from evenhand.core.furud.energy import Objective
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.search import MAX_EXACT_CLASSES
from evenhand.core.furud.triangles import TRIANGLES

SLOW_SECONDS = 5

# In seconds, on one core of a small server.
_WORD = 2.5e-9  # an AND and a popcount
_RULE = 3e-7  # the energy of one rule in an exact search
_CELL = 8e-9  # one rule's rate for one class in one cell of group and stratum
_CALL = 5e-5  # counting one class in one move of annealing


def search_seconds(rows: Probabilities, objective: Objective) -> float:
    classes, words = len(rows.classes), len(rows) / WORD_BITS
    cells, passes = 0, 1
    is_exact = classes <= MAX_EXACT_CLASSES
    counts_gaps = objective.si_bias or (is_exact and not objective.may_widen_gap)
    if counts_gaps and rows.z is not None and rows.s is not None:
        # A gap counts every class's wins on every row, not only on the class's own.
        cells, passes = len(set(zip(rows.z, rows.s, strict=True))), 1 + classes
    if is_exact:
        each_rule = _RULE + passes * words * _WORD + classes * cells * _CELL
        return float(len(TRIANGLES) ** classes * each_rule)
    each_class = _CALL * (3 if cells else 1) + CHAINS * passes * (words + cells) * _WORD
    return len(TEMPERATURES) * moves_a_temperature(classes) * classes * each_class
