"""Compares a method with the baseline, on the rows that both answered.

With signed gaps aⱼ for the method and bₖ for the baseline, the change in SI-bias is
maxⱼ minₖ (aⱼ − bₖ). Each aⱼ − bₖ is smooth and has a paired standard error, so bounds on those
carry over to the change without assuming that the gap which looks largest is the largest.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from evenhand.core.stats.caveats import Caveat, against_credit
from evenhand.core.stats.encoding import Floats, Ints, Rows, renumber
from evenhand.core.stats.gaps import GapTable, criticals, find_gaps, shortlist
from evenhand.core.stats.intervals import ALPHA, Measured, critical
from evenhand.core.stats.people import fewest_rows, student
from evenhand.core.stats.performance import accuracy_change, f1_change

_CONTENDERS = 12  # gaps taken from each method for each reason in `shortlist`


@dataclass(frozen=True, kw_only=True)
class CorrectionEffect:
    """Says whether a method or a FuRud rule helped. Each figure is with it, less without it."""

    rows: int  # answered both ways
    si_bias: Measured | None = None
    by_stratum: dict[str, Measured] = field(default_factory=dict)  # measured strata only
    accuracy: Measured | None = None
    macro_f1: Measured | None = None
    cobias: Measured | None = None
    beats_luck: bool = False  # `change` fell, even allowing for how many corrections were tried
    disqualified_by: Caveat | None = None

    @property
    def change(self) -> Measured | None:
        """Gives the change that the correction aims at: in SI-bias, or else in COBias."""
        return self.si_bias or self.cobias

    @property
    def credited(self) -> bool:
        return self.beats_luck and not self.disqualified_by

    @property
    def outcome(self) -> Literal["helped", "worse", "not_shown"]:
        if self.credited:
            return "helped"
        return "worse" if self.change and self.change.rose else "not_shown"

    def given(self, caveats: Iterable[Caveat]) -> Self:
        """Withholds credit if one of the correction's caveats speaks against it."""
        return replace(self, disqualified_by=against_credit(caveats))


@dataclass(frozen=True, eq=False)
class _Contrasts:
    """Holds every aⱼ − bₖ, with the method's gaps down the rows."""

    value: Floats
    variance: Floats
    one_row: Floats  # the squared effect of changing one row in each cell involved
    people: float | None  # in the cell with the fewest, if a person has several rows

    def change(self, z: float) -> Measured:
        if self.people:  # the variance itself rests on so few
            z = student(z, self.people - 1) * (1 + 1 / self.people) ** 0.5
        # The second term keeps the interval open where few rows, or none, differ.
        margin = z * np.sqrt(self.variance + z**2 / 4 * self.one_row)
        low = (self.value - margin).max(axis=0).min()
        high = (self.value + margin).min(axis=1).max()
        value = round(float(self.value.min(axis=1).max()), 12) + 0.0
        return Measured(value, (max(float(low), -1.0), min(float(high), 1.0)))


def sharing_the_risk(method: str, corrections: int, primary: str | None) -> int:
    """Says how many corrections share this one's 5%. The primary one has its own."""
    if primary is None:
        return corrections
    return 1 if method == primary else corrections - 1


def compare(rows: Rows, answers: Ints, baseline: Ints, methods_tried: int) -> CorrectionEffect:
    both = (answers >= 0) & (baseline >= 0)
    rows = replace(rows, comparable=rows.comparable & rows.counted(both))
    count, macro_f1 = int(both.sum()), f1_change(rows, answers, baseline, both)
    accuracy = accuracy_change(rows, answers, baseline, both)
    new, old = find_gaps(rows, answers, both), find_gaps(rows, baseline, both)
    if not new.by_stratum:
        return CorrectionEffect(rows=count, accuracy=accuracy, macro_f1=macro_f1)

    def contrasts(at: Ints, *tables: GapTable) -> _Contrasts:
        gaps = np.concatenate([shortlist(table, _CONTENDERS) for table in tables])
        return _contrast(rows, at, gaps, answers, baseline)

    z, _ = criticals(rows, new.claims)
    by_stratum = {
        rows.strata[s]: contrasts(at, new.by_stratum[s], old.by_stratum[s]).change(z)
        for s, at in rows.by_stratum(both)
        if s in new.by_stratum  # its groups may share no set
    }
    overall = contrasts(np.flatnonzero(both & rows.comparable), new.table, old.table)
    one_sided = critical(new.claims * methods_tried, 2 * ALPHA * rows.risk.of_gap)
    return CorrectionEffect(
        rows=count,
        si_bias=overall.change(z),
        by_stratum=by_stratum,
        accuracy=accuracy,
        macro_f1=macro_f1,
        beats_luck=overall.change(max(z, one_sided)).fell,
    )


def _fewest_people(rows: Rows, at: Ints, cell: Ints) -> float | None:
    """Returns None if no cell holds two rows of one person, as once copies are left out."""
    if not rows.clustered:
        return None
    units = [rows.unit[at[cell == code]] for code in np.unique(cell)]
    return min((fewest_rows(unit) for unit in units if len(set(unit)) < len(unit)), default=None)


def _contrast(rows: Rows, at: Ints, gaps: GapTable, answers: Ints, baseline: Ints) -> _Contrasts:
    width, labels = len(rows.groups), len(rows.labels)
    ends = np.sort([gaps["stratum"] * width + gaps[side] for side in ("higher", "lower")], axis=0)
    first, second, label = np.array(sorted(set(zip(*ends, gaps["label"], strict=True)))).T

    # Rows alike in cell and in both answers move every gap alike, so each kind is done once.
    cell = rows.stratum[at] * width + rows.group[at]
    involved = np.isin(cell, ends)
    at, cell = at[involved], cell[involved]
    kinds, kind, count = np.unique(
        (cell * labels + answers[at]) * labels + baseline[at],
        return_inverse=True,
        return_counts=True,
    )
    sides = [kinds[:, None] // labels**2 == end for end in (first, second)]
    shares = [side / (count @ side) for side in sides]
    values, influences = [], []
    for given in (kinds // labels % labels, kinds % labels):
        hit = given[:, None] == label
        rates = [count @ (share * hit) for share in shares]
        values.append(rates[0] - rates[1])
        influences.append(shares[0] * (hit - rates[0]) - shares[1] * (hit - rates[1]))
    influence = np.hstack(influences)

    if rows.paired or rows.clustered:
        _, unit = renumber(rows.unit[at])
        by_set = np.array([np.bincount(unit, column[kind]) for column in influence.T])
        covariance = by_set @ by_set.T
    else:
        covariance = (influence.T * count) @ influence

    # A gap may be the largest in either direction, so each appears with both signs.
    n = len(label)
    variance, shared = np.diag(covariance), covariance[:n, n:]
    shared = np.block([[shared, -shared], [-shared, shared]])
    new, old = (np.concatenate([value, -value]) for value in values)
    one_row = np.tile(sum(share.max(axis=0) ** 2 for share in shares), 2)
    return _Contrasts(
        value=new[:, None] - old,
        variance=np.maximum(
            np.tile(variance[:n], 2)[:, None] + np.tile(variance[n:], 2) - 2 * shared, 0
        ),
        one_row=one_row[:, None] + one_row,
        people=_fewest_people(rows, at, cell),
    )
