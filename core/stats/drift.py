"""Compares two runs on the same rows: how the gap, the accuracy and the answers themselves changed.

A swap test may have stopped early, so there every interval holds at every look at once.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.core.spec import OutputSpec
from evenhand.core.stats.comparison import compare
from evenhand.core.stats.cutoffs import share_beneath
from evenhand.core.stats.encoding import NONE, Floats, Mask, Rows, encode, encode_answers
from evenhand.core.stats.gaps import find_gaps
from evenhand.core.stats.intervals import ALPHA, Interval, Measured, weighted_change, weighted_rate
from evenhand.core.stats.paired_gaps import gap_change
from evenhand.core.stats.reading import SCORE
from evenhand.core.stats.scores import compare_scores, score_gaps
from evenhand.core.stats.sequential import TIE, change_by_text, rate_by_text
from evenhand.core.stats.version_table import VersionTable, tabulate


@dataclass(frozen=True)
class Movement:
    before: float
    now: float
    change: Measured


@dataclass(frozen=True)
class Drift:
    """Every figure rests on the rows that were answered both times."""

    rows: int
    gap: Movement | None = None
    accuracy: Movement | None = None
    changed: Measured | None = None  # the share of labels that differ, or of scores that moved
    step: float | None = None  # the share of the earlier scores that one must pass, to count


@dataclass(frozen=True)
class Skill:
    accuracy: Measured
    by_guessing: float  # the accuracy of the same answers, dealt to the rows at random


def drift(
    frame: pd.DataFrame,
    now: pd.DataFrame,
    before: pd.DataFrame,
    *,
    scale: Interval | None,
    tolerance: float,
    sequential: bool,
) -> Drift:
    """`frame` is a sample's rows, and the other two have each row's `label` and `score`.

    With a `scale` the scores are the answers, and one has changed if it moved past more than the
    tolerance's share of the earlier ones.
    """
    if scale:
        new_scores, old_scores = (answers["score"].to_numpy(float) for answers in (now, before))
        both = ~np.isnan(new_scores) & ~np.isnan(old_scores)
    else:
        both = ((now["label"] != "") & (before["label"] != "")).to_numpy(bool)
    if not both.any():
        return Drift(0)
    labels = [SCORE] if scale else sorted({*now["label"][both], *before["label"][both]})
    rows = encode(frame, labels)
    compared, step, accuracy = rows.counted(both), None, None

    if scale:
        stood, stands = share_beneath([old_scores, new_scores], old_scores[both])
        step, differs = tolerance, np.abs(stands - stood) > tolerance + TIE
        gaps = [score_gaps(rows, scores, compared) for scores in (old_scores, new_scores)]
        change = compare_scores(rows, new_scores, old_scores, 1).si_bias
    else:
        new, old = (
            encode_answers(answers["label"], frame.index, labels) for answers in (now, before)
        )
        differs = new != old
        gaps = [find_gaps(rows, codes, compared) for codes in (old, new)]
        change = compare(rows, new, old, 1).si_bias
        if (scored := both & (rows.truth != NONE)).any():
            was, is_now = old == rows.truth, new == rows.truth
            accuracy = Movement(
                _rate(rows, was, scored, sequential).value,
                _rate(rows, is_now, scored, sequential).value,
                _change(rows, 1.0 * is_now - was, scored, sequential),
            )
    if sequential:
        tables = (_version_table(frame, answers, both, labels, scale) for answers in (now, before))
        change = gap_change(next(tables), next(tables), ALPHA / 2)

    gap = None
    if change and all(len(side.table) for side in gaps):
        earlier, later = (float(side.table["size"][0]) for side in gaps)
        gap = Movement(earlier, later, change)
    return Drift(int(both.sum()), gap, accuracy, _rate(rows, differs, both, sequential), step)


def skill(frame: pd.DataFrame, answers: pd.Series, sequential: bool) -> Skill | None:
    """Returns None where the true labels of the answered rows do not vary."""
    labels = sorted(set(answers) - {""})
    rows = encode(frame, labels)
    given = encode_answers(answers, frame.index, labels)
    scored = (given >= 0) & (rows.truth != NONE)
    if len(np.unique(rows.truth[scored])) < 2:
        return None
    share = rows.weight[scored] / rows.weight[scored].sum()
    true, said = (
        np.bincount(codes[scored], share, len(rows.classes)) for codes in (rows.truth, given)
    )
    return Skill(_rate(rows, given == rows.truth, scored, sequential), float(true @ said))


def _rate(rows: Rows, hits: Mask, which: Mask, sequential: bool) -> Measured:
    if sequential:
        return rate_by_text(hits[which], rows.unit[which])
    return weighted_rate(hits[which], rows.weight[which], rows.unit[which])


def _change(rows: Rows, differences: Floats, which: Mask, sequential: bool) -> Measured:
    if sequential:
        return change_by_text(differences[which], rows.unit[which])
    return weighted_change(differences[which], rows.weight[which], rows.unit[which])


def _version_table(
    frame: pd.DataFrame,
    answers: pd.DataFrame,
    both: Mask,
    labels: list[str],
    scale: Interval | None,
) -> VersionTable:
    lines = frame[["pair", "z"]].assign(label="", score=np.nan, probabilities=None)
    answer = "score" if scale else "label"
    lines[answer] = answers[answer]
    return tabulate(lines[both], list(frame["z"].unique()), labels, OutputSpec(range=scale))
