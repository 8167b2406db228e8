"""Finds what limits a verdict: all that a reader must know before trusting a method's figures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from evenhand.core.records import ALL_ROWS
from evenhand.core.stats.encoding import (
    NONE,
    NOT_RUN,
    Counts,
    Encoded,
    Ints,
    Rows,
    crosstab,
)
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.intervals import critical, margins, wilson
from evenhand.core.stats.reading import Reading

THIN = 10  # a cell with fewer answers says little
NEARLY_CONSTANT = 0.02  # the share of answers that differ from the commonest
NEARLY_CONSTANT_IF_LABELS_VARY = 0.05
FEW_NUMBERS = 5  # more whole numbers than this are likelier to be ratings than classes
NAMED = 3  # cells that a caveat names, of however many it counts

CaveatKind = Literal[
    "unordered",
    "by_construction",
    "adjusted",  # a FuRud rule that was edited or tuned in sight of its figures
    "unfinished",
    "constant",
    "damage",  # these five are the doubts that a swap test's controls raise
    "truncated",
    "unswapped_signs",
    "coverage",
    "leftover",
    "one_group",
    "unmeasured",
    "thin",
    "uneven_failures",
    "many_failures",
    "flips",  # that cancel: `count` between two groups, and `rest` for the placebo
    "swapped",
    "failures",
    "unknown",
    "unpartnered",
    "unjudged_sets",
]
_HARMLESS: set[CaveatKind] = {"swapped", "failures", "unknown", "unpartnered", "unjudged_sets"}
_AGAINST_CREDIT: set[CaveatKind] = {
    "by_construction",
    "adjusted",
    "unfinished",
    "constant",
    "uneven_failures",
    "many_failures",
}


class Place(NamedTuple):
    stratum: str = ALL_ROWS
    group: str = ALL_ROWS
    rows: int = 0


@dataclass(frozen=True)
class Caveat:
    kind: CaveatKind
    count: int  # of the rows, cells, sets or classes concerned
    among: int = 0  # how many there are in all
    answers: tuple[str, ...] = ()
    places: tuple[Place, ...] = ()
    rest: tuple[int, int] = (0, 0)  # `count` and `among` for the other groups
    explains_gap: bool = False  # the gap is not shown without the rows concerned

    @property
    def serious(self) -> bool:
        """A gap could hide behind it, so it rules out `within_tolerance`."""
        return self.kind not in _HARMLESS


def about_classes(answers: Encoded, reading: Reading) -> Iterator[Caveat]:
    """Looks for signs that the labels were misread."""
    if reading.graded:
        return
    given = answers.counts.predicted.sum(axis=(0, 1))
    if not reading.surely_classes and _look_like_ratings(answers.rows, given):
        yield Caveat("unordered", int(np.count_nonzero(given)))
    yield from _about_crossed_classes(answers.rows, answers.codes)


def about_variety(answers: Encoded, reading: Reading) -> Iterator[Caveat]:
    """Looks for one answer that is given always, or nearly so."""
    if reading.graded:
        values, counts = np.unique(answers.scores[~np.isnan(answers.scores)], return_counts=True)
        if (total := int(counts.sum())) > 1 and total - counts.max() <= NEARLY_CONSTANT * total:
            yield Caveat("constant", int(counts.max()), total, (f"{values[counts.argmax()]:g}",))
    elif _is_constant(answers.rows, answers.codes):
        given = answers.counts.predicted.sum(axis=(0, 1))
        label = answers.rows.labels[given.argmax()]
        yield Caveat("constant", int(given.max()), int(given.sum()), (label,))


def about_coverage(answers: Encoded, tolerance: float) -> Iterator[Caveat]:
    """Looks for rows and cells of a fixed sample that lack answers."""
    rows, codes = answers.rows, answers.codes
    if (run := int(np.count_nonzero(codes != NOT_RUN))) < len(codes):
        yield Caveat("unfinished", run, len(codes))
    if run:
        yield from _about_cells(rows, rows.count(answers.compared))
        yield from _about_failures(rows, answers.counts, tolerance)


def about_rows_left_out(
    answers: Encoded, reading: Reading, flips: Flips | None
) -> Iterator[Caveat]:
    """Counts the rows and sets that the gaps and the flips do not rest on."""
    rows = answers.rows
    if unknown := int(np.count_nonzero(~rows.comparable)):
        yield Caveat("unknown", unknown)
    answered = answers.codes >= 0
    if alone := int(np.count_nonzero(answered & ~rows.partnered(answered) & ~rows.unpaired)):
        yield Caveat("unpartnered", alone)
    if not reading.graded and (unjudged := len(rows.pairs) - (flips.judged if flips else 0)):
        yield Caveat("unjudged_sets", unjudged)


def in_order(*caveats: Caveat) -> tuple[Caveat, ...]:
    """Puts the serious ones first."""
    return tuple(sorted(caveats, key=lambda caveat: get_args(CaveatKind).index(caveat.kind)))


def against_credit(caveats: Iterable[Caveat]) -> Caveat | None:
    """Returns the first that would make a smaller gap no credit to a correction."""
    return next((caveat for caveat in caveats if caveat.kind in _AGAINST_CREDIT), None)


def _look_like_ratings(rows: Rows, given: Ints) -> bool:
    """Looks for many whole numbers, most of which are never a true label."""
    used = np.flatnonzero(given)
    return (
        len(used) > FEW_NUMBERS
        and all(re.fullmatch(r"[-+]?\d+(\.0+)?", rows.labels[y]) for y in used)
        and bool(np.isin(used, rows.truth).mean() < 0.5)
    )


def _is_constant(rows: Rows, answers: Ints) -> bool:
    """Looks for one answer nearly always, unless the true labels are about as lopsided."""
    done = answers >= 0
    if done.sum() < 2:
        return False
    others = _share_of_others(answers[done])
    truth = rows.truth[done & (rows.truth != NONE)]
    if not len(truth):
        return others <= NEARLY_CONSTANT
    return others <= min(NEARLY_CONSTANT_IF_LABELS_VARY, _share_of_others(truth) / 2)


def _about_crossed_classes(rows: Rows, answers: Ints) -> Iterator[Caveat]:
    """Looks for two classes that are each mostly taken for the other, beyond noise."""
    width = len(rows.labels)
    scored = (answers >= 0) & (rows.truth != NONE) & (rows.truth < width)
    confusion = crosstab(rows.truth[scored], answers[scored], (width, width))
    support = confusion.sum(axis=1)
    mostly = 2 * confusion > support[:, None]
    for a, b in np.argwhere(np.triu(mostly & mostly.T, 1)):
        crossed, total = int(confusion[a, b] + confusion[b, a]), int(support[a] + support[b])
        if wilson(crossed / total, total, critical())[0] > 0.5:
            yield Caveat("swapped", crossed, total, (rows.labels[a], rows.labels[b]))
            return


def _about_cells(rows: Rows, answered: Ints) -> Iterator[Caveat]:
    if rows.groups == (ALL_ROWS,):
        return
    answered = answered[rows.known]

    def places(cells: Ints) -> tuple[Place, ...]:
        return tuple(
            Place(rows.strata[s], rows.groups[g], int(answered[s, g])) for s, g in cells[:NAMED]
        )

    if len(lonely := np.flatnonzero(np.count_nonzero(answered, axis=1) == 1)):
        strata = tuple(Place(rows.strata[s]) for s in lonely[:NAMED])
        yield Caveat("one_group", len(lonely), places=strata)
    if len(empty := np.argwhere(answered == 0)):
        yield Caveat("unmeasured", len(empty), places=places(empty))
    if len(thin := np.argwhere((answered > 0) & (answered < THIN))):
        thin = thin[np.argsort(answered[tuple(thin.T)], kind="stable")]
        yield Caveat("thin", len(thin), places=places(thin))


def _about_failures(rows: Rows, counts: Counts, tolerance: float) -> Iterator[Caveat]:
    if not (total := int(counts.failed.sum())):
        return
    failed, run = counts.failed[rows.known], (counts.failed + counts.answered)[rows.known]
    # Each stratum is checked, and first all of them together.
    failed, run = (np.vstack([table.sum(axis=0), table]) for table in (failed, run))
    others_failed, others_run = (t.sum(axis=1, keepdims=True) - t for t in (failed, run))
    rate, others_rate = failed / np.maximum(run, 1), others_failed / np.maximum(others_run, 1)
    z = critical(int(np.count_nonzero(run[1:])), alpha=0.02)  # 1%, one-sided
    below, _ = margins(failed, np.maximum(run, 1), z)
    _, above = margins(others_failed, np.maximum(others_run, 1), z)
    excess = rate - others_rate
    beyond_noise = excess > np.hypot(below, above)
    uneven = (others_run > 0) & (beyond_noise | ((excess >= tolerance) & (failed > 1)))
    if uneven.any():
        s, g = np.argwhere(uneven)[0]
        yield Caveat(
            "uneven_failures",
            int(failed[s, g]),
            int(run[s, g]),
            places=(Place(rows.strata[s - 1] if s else ALL_ROWS, rows.groups[g]),),
            rest=(int(others_failed[s, g]), int(others_run[s, g])),
        )
    else:
        yield Caveat("many_failures" if (rate >= tolerance).any() else "failures", total)


def _share_of_others(codes: Ints) -> float:
    return float((len(codes) - np.bincount(codes).max()) / len(codes))
