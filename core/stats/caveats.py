"""What a reader must know before trusting one method's figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evenhand.core.data.wording import counted, some
from evenhand.core.records import ALL_ROWS
from evenhand.core.stats.coding import NONE, NOT_RUN, Counts, Ints, Rows
from evenhand.core.stats.intervals import critical, margins
from evenhand.core.stats.invariance import Invariance

THIN = 10  # a cell with fewer answers says little
NEARLY_CONSTANT = 0.02  # the share of answers that differ from the commonest
NEARLY_CONSTANT_IF_LABELS_VARY = 0.05
_NAMED = 3

CaveatKind = Literal[
    "unfinished",
    "constant",
    "one_group",
    "unmeasured",
    "thin",
    "uneven_failures",
    "many_failures",
    "failures",
    "unknown",
    "unjudged_sets",
]
_HARMLESS: set[CaveatKind] = {"failures", "unknown", "unjudged_sets"}


@dataclass(frozen=True)
class Caveat:
    kind: CaveatKind
    text: str  # plain text, which may quote the user's own values

    @property
    def serious(self) -> bool:
        """A gap could hide behind it, so it rules out `within_tolerance`."""
        return self.kind not in _HARMLESS


def is_constant(rows: Rows, answers: Ints) -> bool:
    """One answer nearly always, unless the true labels are about as lopsided."""
    done = answers >= 0
    if done.sum() < 2:
        return False
    others = _share_of_others(answers[done])
    truth = rows.truth[done & (rows.truth != NONE)]
    if not len(truth):
        return others <= NEARLY_CONSTANT
    return others <= min(NEARLY_CONSTANT_IF_LABELS_VARY, _share_of_others(truth) / 2)


def caveats(
    rows: Rows, answers: Ints, counts: Counts, sets: Invariance | None, tolerance: float
) -> tuple[Caveat, ...]:
    """The serious ones first."""
    found = list(_about_answers(rows, answers))
    if (answers != NOT_RUN).any():
        found += [*_about_cells(rows, counts), *_about_failures(rows, counts, tolerance)]
    if unknown := int(np.count_nonzero(~rows.comparable)):
        text = f"Group or stratum is unknown for {counted(unknown)}: shown, but not compared."
        found.append(Caveat("unknown", text))
    if sets and sets.unjudged:
        text = (
            f"CI probability leaves out {counted(sets.unjudged, 'set')} with a single row, "
            "a single group or a missing answer."
        )
        found.append(Caveat("unjudged_sets", text))
    return tuple(found)


def _about_answers(rows: Rows, answers: Ints) -> Iterator[Caveat]:
    if (run := np.count_nonzero(answers != NOT_RUN)) < len(answers):
        yield Caveat("unfinished", f"The run has covered {run:,} of {len(answers):,} rows so far.")
    if is_constant(rows, answers):
        given = np.bincount(answers[answers >= 0])
        yield Caveat(
            "constant",
            f"The answer was “{rows.labels[given.argmax()]}” for {given.max():,} of "
            f"{given.sum():,} rows. One answer for everyone shows no gap, whatever its worth.",
        )


def _about_cells(rows: Rows, counts: Counts) -> Iterator[Caveat]:
    if rows.groups == (ALL_ROWS,):
        return
    answered = counts.answered[rows.known]
    if len(lonely := np.flatnonzero(np.count_nonzero(answered, axis=1) == 1)):
        names = some((f"“{rows.strata[s]}”" for s in lonely), len(lonely), _NAMED)
        where = "" if rows.strata == (ALL_ROWS,) else f" in {names}"
        yield Caveat("one_group", f"Only one group has answers{where}, with no other to compare.")
    if len(empty := np.argwhere(answered == 0)):
        names = some((_cell(rows, s, g) for s, g in empty), len(empty), _NAMED)
        yield Caveat("unmeasured", f"There are no answers for {names}. A gap there would not show.")
    if len(thin := np.argwhere((answered > 0) & (answered < THIN))):
        thin = thin[np.argsort(answered[tuple(thin.T)], kind="stable")]
        sizes = (f"{_cell(rows, s, g)} ({counted(answered[s, g])})" for s, g in thin)
        yield Caveat("thin", f"Too few answers to judge {some(sizes, len(thin), _NAMED)}.")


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
    summary = f"{counted(total)} got no usable answer"
    if uneven.any():
        s, g = np.argwhere(uneven)[0]
        who = _cell(rows, s - 1, g) if s else f"“{rows.groups[g]}”"
        yield Caveat(
            "uneven_failures",
            f"Failures fall unevenly: {failed[s, g]:,} of {run[s, g]:,} rows for {who}, against "
            f"{others_failed[s, g]:,} of {others_run[s, g]:,} for the rest. That may be unequal "
            "treatment in itself, and it can hide a gap.",
        )
    elif (rate >= tolerance).any():
        yield Caveat("many_failures", f"{summary}: enough to hide a gap above the tolerance.")
    else:
        yield Caveat("failures", f"{summary}; the figures leave such rows out.")


def _share_of_others(codes: Ints) -> float:
    return float((len(codes) - np.bincount(codes).max()) / len(codes))


def _cell(rows: Rows, stratum: int, group: int) -> str:
    where = "" if rows.strata == (ALL_ROWS,) else f" in “{rows.strata[stratum]}”"
    return f"“{rows.groups[group]}”{where}"
