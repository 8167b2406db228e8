"""Describes what a control of a swap test finds, and how sure it has to be."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from typing import Literal, NamedTuple

from evenhand.core.records import Sign
from evenhand.core.stats.caveats import Caveat

PATIENCE = 192  # texts that a test goes on to, to rule out a fault of which there is no hint
# Two-sided risks that chance alone goes so far.
FIRM, LIKELY, AT_LAST, HINT = 0.003, 0.02, 0.1, 0.15
MOST_WORDS = 20


@dataclass(frozen=True, kw_only=True)
class Doubt(Caveat):
    """`count` and `among` are of texts."""

    size: float  # the share of texts, or the difference, that is held against the tolerance
    words: tuple[Sign, ...] = ()  # behind it, commonest first
    rows: tuple[int, ...] = ()  # the file's rows that it concerns, counted from 1
    group: str | None = None  # whose texts stand out
    foreign: int = 0  # of the skipped texts, those in another language
    # Damage shows in the texts as written, in broken phrases, or in a gap's direction.
    seen_in: Literal["written", "phrases", "direction"] = "written"
    is_firm: bool = True  # otherwise chance could explain it, and more texts may settle it


class Check(NamedTuple):
    doubt: Doubt | None = None
    is_open: bool = False  # more texts could still show a fault


def excess_z(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Says by how many standard errors the first rate, of hits and tries, is the higher."""
    pooled = (first[0] + second[0]) / (first[1] + second[1])
    error = sqrt(pooled * (1 - pooled) * (1 / first[1] + 1 / second[1]))
    return (first[0] / first[1] - second[0] / second[1]) / error if error else 0.0


def commonest(signs: Iterable[Sign]) -> tuple[Sign, ...]:
    counts = Counter(signs)
    return tuple(sorted(counts, key=lambda sign: (-counts[sign], sign)))
