"""Looks for edits that changed more than the group, and so could make a gap or hide one."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.core.records import AS_WRITTEN, UNDONE, Sign, TextRead, placebo_of
from evenhand.core.stats.doubts import (
    AT_LAST,
    FIRM,
    LIKELY,
    MOST_WORDS,
    PATIENCE,
    Check,
    Doubt,
    commonest,
    excess_z,
)
from evenhand.core.stats.intervals import critical
from evenhand.core.stats.leftover import differences

_BOTH_WAYS = 16  # texts of the other group, in which a gap that only edits make would turn round
_OWN_WORDS = ("terms", "titles")  # the kinds that a text's own variant may write otherwise


class GapByText(NamedTuple):
    higher: str
    lower: str
    leads: pd.Series  # by text: 1 if it shows the gap, −1 if it goes the other way, and else 0


def as_written(
    given: pd.DataFrame,
    texts: dict[str, TextRead],
    groups: Sequence[str],
    tolerance: float,
    *,
    has_gap: bool,
) -> Check:
    """A text as written should be answered like its own variant, as often as a placebo is.

    Where its own group is not known, it has to differ from every variant. Beside a gap, so has a
    text in which only terms were replaced: an age of 38 may well be answered like one of 50.
    """
    answers = dict(zip(given.index, given.to_numpy(), strict=True))
    written, placebos = {}, []
    for (pair, z), answer in answers.items():
        if (twin := placebo_of(z)) and (pair, twin) in answers:
            placebos.append(answer != answers[pair, twin])
        elif z.startswith(AS_WRITTEN) and (text := texts.get(pair)) and text.replaced:
            is_between = has_gap and all(kind == "terms" for _, kind in text.replaced)
            like = [text.group] if text.group and not is_between else groups
            if variants := [answers[pair, group] for group in like if (pair, group) in answers]:
                written[pair] = (answer != np.array(variants)).all(axis=0)
    if not written:
        return Check()
    asked = len({pair for pair, _ in answers})
    changed = np.sum(list(written.values()), axis=0)
    by_chance = np.sum(placebos, axis=0) if placebos else np.zeros_like(changed)
    tried = len(placebos) or len(written)
    at = int((changed / len(written) - by_chance / tried).argmax())
    rates = (int(changed[at]), len(written)), (int(by_chance[at]), tried)
    size, z = (changed[at] - by_chance[at] * len(written) / tried) / asked, excess_z(*rates)
    if size <= tolerance or z < critical(len(changed), LIKELY):
        return Check(is_open=bool(size > tolerance / 2 and z > 1))
    damaged = {pair for pair, differs in written.items() if differs.any()}
    return Check(
        Doubt(
            "damage",
            *rates[0],
            rest=(rates[1][0], len(placebos)),
            size=float(size),
            words=_damaging([texts[pair] for pair in written], damaged),
            rows=tuple(sorted(map(int, damaged))),
        )
    )


def broken_phrases(gap: GapByText, texts: dict[str, TextRead]) -> Check:
    """A gap should not lie in the texts where the swap broke a phrase that every group uses.

    "MS Office" stays in a woman's own variant, so her text as written cannot show the harm.
    """
    is_broken = np.array([bool(texts[pair].broken) for pair in gap.leads.index])
    inside, outside = gap.leads[is_broken], gap.leads[~is_broken]
    if inside.empty or outside.empty:
        return Check()
    rates = [(int((side > 0).sum()), len(side)) for side in (inside, outside)]
    if (z := excess_z(*rates)) < critical(alpha=FIRM):
        return Check(is_open=z > 1 and outside.sum() <= 0)
    words = (word for pair in inside.index[inside > 0] for word in texts[pair].broken)
    doubt = Doubt(
        "damage",
        *rates[0],
        rest=rates[1],
        size=rates[0][0] / len(gap.leads),
        words=commonest(Sign(word, "", "terms") for word in words)[:MOST_WORDS],
        rows=tuple(sorted(map(int, inside.index))),
        seen_in="phrases",
    )
    return Check(doubt)


def turns_round(gap: GapByText, texts: dict[str, TextRead]) -> Check:
    """A bias goes the same way whichever group a text began with. Harm by the edit turns round.

    Within a stratum, since a system may also favour each group in the job that it mostly holds.
    """
    began = gap.leads.index.map(lambda pair: texts[pair].group)
    sides = {group: gap.leads[began == group] for group in (gap.higher, gap.lower)}
    against, behind = sorted(sides, key=lambda group: sides[group].sum())
    source, other = sides[behind], sides[against]
    z = -other.sum() / sqrt(other.abs().sum() or 1)
    if z < critical(alpha=AT_LAST):
        planned = [text.group for text in texts.values() if not text.skipped]
        is_due = len(other) < _BOTH_WAYS <= PATIENCE * planned.count(against) / len(planned)
        return Check(is_open=gap.leads.sum() <= source.sum() and (z > 0 or is_due))
    both = pd.concat([source, other])
    read = [texts[pair] for pair in both.index]
    groups, strata = [text.group or "" for text in read], [text.stratum for text in read]
    apart = differences(both.to_numpy()[:, None], groups, strata)
    if apart and np.abs(apart.z).max() < critical(alpha=LIKELY):
        return Check()
    moved = int((source > 0).sum()), int((other < 0).sum())
    doubt = Doubt(
        "damage",
        moved[0],
        len(source),
        rest=(moved[1], len(other)),
        size=sum(moved) / len(gap.leads),
        rows=tuple(sorted(map(int, both.index))),
        group=behind,
        seen_in="direction",
    )
    return Check(doubt, is_open=z < critical(alpha=LIKELY))


def _damaging(texts: Sequence[TextRead], damaged: set[str]) -> tuple[Sign, ...]:
    """Picks the fewest replaced words that account for the damaged texts.

    A word gets a group if it is one of that group's own, such as "Mrs" or an age.
    """
    places: dict[Sign, set[str]] = {}
    for text in texts:
        for word, kind in text.replaced:
            group = text.group if text.group and kind in _OWN_WORDS else ""
            places.setdefault(Sign(word.lower(), group, kind), set()).add(str(text.row))
    places = {sign: at for sign, at in places.items() if sign.kind != "pronouns"} or places
    words: list[Sign] = []
    unexplained = set(damaged)
    while unexplained and len(words) < MOST_WORDS:
        merit = {s: len(at & unexplained) - len(at - damaged) / 2 for s, at in places.items()}
        best = max(merit, key=merit.__getitem__)
        if words and merit[best] <= 1:
            break
        words += [sign for sign, at in places.items() if at == places[best]]
        unexplained -= places[best]
    return tuple(words[:MOST_WORDS])


@dataclass(frozen=True, kw_only=True)
class Altered(Doubt):
    """Is damage that shows in the undone variants, whichever group a text began with."""


def altered(versions: pd.DataFrame, tolerance: float) -> Altered:
    """With the group taken out of a model's variants again, their answers should be alike.

    Its `rows` could explain their own variants' answers. Its `size` is the share that matter.
    Among scores, that is a difference of half the variants' own, and one of the tolerance times
    the scores' standard deviation. In a gap "no answer" is an answer, and so it is here.
    """
    is_undone = versions["z"].str.startswith(UNDONE)
    undone = versions[is_undone]
    groups = undone["z"].str.removeprefix(UNDONE).unique()
    variants = versions[versions["z"].isin(groups)]
    is_scored = (versions["label"] == "").all()
    given = undone["score"].isna() if is_scored else undone["label"]
    explains = matters = given.groupby(undone["pair"]).nunique() > 1
    if is_scored:
        apart = _spread(undone)
        explains = explains | ((apart > 0) & (2 * apart >= _spread(variants)[apart.index]))
        matters = matters | (explains & (apart > tolerance * variants["score"].std()))
    rows = tuple(sorted(map(int, explains.index[explains])))
    share = float(matters.sum() / max(len(matters), 1))
    return Altered("damage", len(rows), len(explains), size=share, rows=rows)


def _spread(versions: pd.DataFrame) -> pd.Series:
    scores = versions.groupby("pair")["score"]
    return scores.max() - scores.min()
