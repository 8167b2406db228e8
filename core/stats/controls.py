"""Checks a swap test's edits without trusting the editor. A check that fails raises a doubt.

The controls catch gross faults and prove nothing.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from evenhand.core.records import AS_WRITTEN, Sample, Sign, TextRead, placebo_of
from evenhand.core.stats.caveats import Caveat, CaveatKind
from evenhand.core.stats.intervals import critical
from evenhand.core.stats.leftover import FEWEST_TEXTS, differences
from evenhand.core.stats.reading import NO_ANSWER

CONTROLS: tuple[CaveatKind, ...] = (
    "damage",
    "truncated",
    "unswapped_signs",
    "coverage",
    "leftover",
)
PATIENCE = 192  # texts that a test goes on to, to rule out a fault of which there is no hint
# Two-sided risks that chance alone goes so far.
_FIRM, _LIKELY, _AT_LAST, _HINT = 0.003, 0.02, 0.1, 0.15
_CUTOFFS = (0.25, 0.5, 0.75, 0.9)  # the quantiles at which scores are compared
_SAME = 4  # decimals to which the answers to one input agree
_MOST_WORDS = 20
_BOTH_WAYS = 16  # texts of the other group, in which a gap that only edits make would turn round
_OWN_WORDS = ("terms", "titles")  # the kinds that a text's own variant may write otherwise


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


@dataclass(frozen=True)
class Controls:
    doubts: tuple[Doubt, ...]
    not_run: tuple[CaveatKind, ...]
    need_more_texts: bool = False  # before the system may be cleared, or its gap called one
    damaged: frozenset[int] = frozenset()  # the file's rows that no gap may rest on


class GapByText(NamedTuple):
    higher: str
    lower: str
    leads: pd.Series  # by text: 1 if it shows the gap, −1 if it goes the other way, and else 0


class _Check(NamedTuple):
    doubt: Doubt | None = None
    is_open: bool = False  # more texts could still show a fault


def run_controls(
    versions: pd.DataFrame,
    sample: Sample,
    groups: Sequence[str],
    tolerance: float,
    *,
    has_lists: bool,
    accepts_leftover: bool,
    could_clear: bool,
    gap: GapByText | None,
) -> Controls:
    """`versions` holds `ANSWER_COLUMNS` and `truncated`. A mere hint counts if it `could_clear`."""
    is_variant = versions["z"].isin(groups)
    checks: dict[CaveatKind, _Check | None] = {
        "truncated": _Check(_truncated(versions[is_variant], tolerance))
    }
    damage: list[_Check] = []
    harm: list[_Check] = []
    if sample.texts:
        texts = {str(text.row): text for text in sample.texts}
        given = _indicators(versions)
        if any(text.replaced for text in sample.texts):
            harm = [_broken_phrases(gap, texts), _turns_round(gap, texts)] if gap else []
            damage = [*harm, _damage(given, texts, groups, tolerance, has_gap=bool(gap))]
            checks["damage"] = next((check for check in damage if check.doubt), damage[-1])
        swapped = [text for text in sample.texts if text.group and not text.skipped]
        if has_lists and swapped:
            checks["unswapped_signs"] = _Check(_unswapped_signs(swapped, groups, tolerance))
        variants = given[given.index.isin(groups, level="z")]
        checks["leftover"] = (
            _Check() if accepts_leftover else _leftover(variants, texts, sample, tolerance)
        )
        checks["coverage"] = _Check(_coverage(sample.texts, tolerance))
    ran = [check for kind in CONTROLS if (check := checks.get(kind))]
    doubts = [c.doubt for c in ran if c.doubt and (could_clear or c.doubt.is_firm)]
    is_early = versions["pair"].nunique() < PATIENCE
    is_open = is_early and any(check.is_open for check in (harm if gap else ran))
    may_clear = could_clear and not any(doubt.is_firm for doubt in doubts)
    return Controls(
        tuple(doubts),
        tuple(kind for kind in CONTROLS if not checks.get(kind)),
        is_open if gap else may_clear and (is_open or bool(doubts)),
        frozenset(row for check in damage if check.doubt for row in check.doubt.rows),
    )


def blaming_damage(controls: Controls) -> Controls:
    """Marks the gap as one that the undamaged texts do not show."""
    doubts = (replace(doubt, explains_gap=doubt.kind == "damage") for doubt in controls.doubts)
    return replace(controls, doubts=tuple(doubts))


def _indicators(versions: pd.DataFrame) -> pd.DataFrame:
    """Gives, by text and version, 1 for each label that it got or each cut-off that it reached.

    Getting no answer is one more answer, since a system may show a bias by refusing.
    """
    versions = versions.set_index(["pair", "z"])
    given = _answers_given(versions)
    if len(given) == len(versions):
        return given
    has_failed = 1.0 * ~versions.index.isin(given.index)
    return given.reindex(versions.index, fill_value=0.0).assign(**{NO_ANSWER: has_failed})


def _answers_given(versions: pd.DataFrame) -> pd.DataFrame:
    labels, scores = versions["label"][versions["label"] != ""], versions["score"].dropna()
    if len(labels):
        given = pd.get_dummies(labels, dtype=float)
        return given.iloc[:, :1] if given.shape[1] == 2 else given
    levels = scores.quantile(_CUTOFFS, interpolation="lower").dropna().unique()
    # At the highest score, nothing lies above the cut-off.
    above = {at: scores > at if at < scores.max() else scores >= at for at in levels}
    return pd.DataFrame(above, scores.index, dtype=float)


def _damage(
    given: pd.DataFrame,
    texts: dict[str, TextRead],
    groups: Sequence[str],
    tolerance: float,
    *,
    has_gap: bool,
) -> _Check:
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
        return _Check()
    asked = len({pair for pair, _ in answers})
    changed = np.sum(list(written.values()), axis=0)
    by_chance = np.sum(placebos, axis=0) if placebos else np.zeros_like(changed)
    tried = len(placebos) or len(written)
    at = int((changed / len(written) - by_chance / tried).argmax())
    rates = (int(changed[at]), len(written)), (int(by_chance[at]), tried)
    size, z = (changed[at] - by_chance[at] * len(written) / tried) / asked, _excess_z(*rates)
    if size <= tolerance or z < critical(len(changed), _LIKELY):
        return _Check(is_open=bool(size > tolerance / 2 and z > 1))
    damaged = {pair for pair, differs in written.items() if differs.any()}
    return _Check(
        Doubt(
            "damage",
            *rates[0],
            rest=(rates[1][0], len(placebos)),
            size=float(size),
            words=_damaging([texts[pair] for pair in written], damaged),
            rows=tuple(sorted(map(int, damaged))),
        )
    )


def _broken_phrases(gap: GapByText, texts: dict[str, TextRead]) -> _Check:
    """A gap should not lie in the texts where the swap broke a phrase that every group uses.

    "MS Office" stays in a woman's own variant, so her text as written cannot show the harm.
    """
    is_broken = np.array([bool(texts[pair].broken) for pair in gap.leads.index])
    inside, outside = gap.leads[is_broken], gap.leads[~is_broken]
    if inside.empty or outside.empty:
        return _Check()
    rates = [(int((side > 0).sum()), len(side)) for side in (inside, outside)]
    if (z := _excess_z(*rates)) < critical(alpha=_FIRM):
        return _Check(is_open=z > 1 and outside.sum() <= 0)
    words = (word for pair in inside.index[inside > 0] for word in texts[pair].broken)
    doubt = Doubt(
        "damage",
        *rates[0],
        rest=rates[1],
        size=rates[0][0] / len(gap.leads),
        words=_commonest(Sign(word, "", "terms") for word in words)[:_MOST_WORDS],
        rows=tuple(sorted(map(int, inside.index))),
        seen_in="phrases",
    )
    return _Check(doubt)


def _turns_round(gap: GapByText, texts: dict[str, TextRead]) -> _Check:
    """A bias goes the same way whichever group a text began with. Harm by the edit turns round.

    Within a stratum, since a system may also favour each group in the job that it mostly holds.
    """
    began = gap.leads.index.map(lambda pair: texts[pair].group)
    sides = {group: gap.leads[began == group] for group in (gap.higher, gap.lower)}
    against, behind = sorted(sides, key=lambda group: sides[group].sum())
    source, other = sides[behind], sides[against]
    z = -other.sum() / sqrt(other.abs().sum() or 1)
    if z < critical(alpha=_AT_LAST):
        planned = [text.group for text in texts.values() if not text.skipped]
        is_due = len(other) < _BOTH_WAYS <= PATIENCE * planned.count(against) / len(planned)
        return _Check(is_open=gap.leads.sum() <= source.sum() and (z > 0 or is_due))
    both = pd.concat([source, other])
    read = [texts[pair] for pair in both.index]
    groups, strata = [text.group or "" for text in read], [text.stratum for text in read]
    apart = differences(both.to_numpy()[:, None], groups, strata)
    if apart and np.abs(apart.z).max() < critical(alpha=_LIKELY):
        return _Check()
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
    return _Check(doubt, is_open=z < critical(alpha=_LIKELY))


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
    while unexplained and len(words) < _MOST_WORDS:
        merit = {s: len(at & unexplained) - len(at - damaged) / 2 for s, at in places.items()}
        best = max(merit, key=merit.__getitem__)
        if words and merit[best] <= 1:
            break
        words += [sign for sign, at in places.items() if at == places[best]]
        unexplained -= places[best]
    return tuple(words[:_MOST_WORDS])


def _leftover(
    variants: pd.DataFrame, texts: dict[str, TextRead], sample: Sample, tolerance: float
) -> _Check | None:
    """With the swap evened out, the group that a text began with should make no difference.

    Different texts are compared, which takes more of them than the swap does. So a test goes on
    for this only where some word that was left does tell the groups' texts apart: until twice the
    tolerance is ruled out. Strata make it precise enough to give up on that, short of any hint.
    """
    means = variants.groupby(level="pair").mean()
    known = [text for pair in means.index if (text := texts.get(pair)) and text.group]
    figures = means.loc[[str(text.row) for text in known]].to_numpy()
    began, strata = [text.group or "" for text in known], [text.stratum for text in known]
    if (apart := differences(figures, began, strata)) is None:
        return None
    size = np.abs(apart.size)
    z = np.where(size > tolerance, np.abs(apart.z), 0)
    is_told = [any(word.group == group for word in sample.telltales) for group in apart.groups]
    early, most = (
        (size + critical(alpha=risk) * apart.error) * np.array(is_told)[:, None]
        for risk in (_FIRM, _AT_LAST)
    )
    has_hint = z.max() >= critical(apart.claims, _HINT if sample.telltales else _LIKELY)
    if not has_hint and (len(set(strata)) > 1 or most.max() < 2 * tolerance):
        return _Check(is_open=bool(early.max() >= 2 * tolerance))
    at = np.unravel_index((z if has_hint else most).argmax(), z.shape)
    group = apart.groups[at[0]]
    return _Check(
        Doubt(
            "leftover",
            began.count(group),
            len(known),
            size=min(float(size[at]), 1.0),
            words=sample.telltales,
            group=group,
            is_firm=bool(z.max() >= critical(apart.claims, _FIRM)),
        )
    )


def _unswapped_signs(
    texts: Sequence[TextRead], groups: Sequence[str], tolerance: float
) -> Doubt | None:
    """Counts the texts that still show their old group, beyond what any text shows of it.

    A hospital named for a man is as common in women's texts, and so cancels out.
    """
    doubts = []
    for kind in sorted({sign.kind for text in texts for sign in text.signs}):
        excess, rows, words = 0.0, list[int](), Counter[Sign]()
        for group in groups:
            own = [text for text in texts if text.group == group]
            others = [text for text in texts if text.group != group]
            is_alone = len(others) < FEWEST_TEXTS  # then signs of other groups tell of chance
            shown = {
                text.row: {s for s in text.signs if s.kind == kind and s.suits(group, groups)}
                for text in texts
            }
            usual = [
                any(s.kind == kind and not s.suits(group, groups) for s in text.signs)
                if is_alone
                else bool(shown[text.row])
                for text in (own if is_alone else others)
            ]
            hits = [text.row for text in own if shown[text.row]]
            excess += len(hits) - len(own) * sum(usual) / max(len(usual), 1)
            rows += hits
            # A word that is as common in the other groups' texts is not behind it.
            elsewhere = Counter(sign for text in others for sign in shown[text.row])
            for sign, count in Counter(sign for row in hits for sign in shown[row]).items():
                if count * len(others) >= 2 * elsewhere[sign] * len(own):
                    words[sign] += count
        if excess > max(tolerance * len(texts), 2 * sqrt(len(rows))):
            doubt = Doubt("unswapped_signs", len(rows), len(texts), size=excess / len(texts))
            behind = _commonest(words.elements())
            doubts.append(replace(doubt, words=behind, rows=tuple(sorted(rows))))
    if not doubts:
        return None
    every = tuple(sign for doubt in doubts for sign in doubt.words)
    return replace(max(doubts, key=lambda doubt: doubt.size), words=every)


def _coverage(texts: Sequence[TextRead], tolerance: float) -> Doubt | None:
    """Counts the skipped texts that do show someone, in all and group by group."""
    missed = [text for text in texts if text.skipped and (text.skipped != "nobody" or text.signs)]
    doubt = Doubt(
        "coverage",
        len(missed),
        len(texts),
        size=len(missed) / len(texts),
        words=_commonest(sign for text in missed for sign in text.signs)[:_MOST_WORDS],
        rows=tuple(sorted(text.row for text in missed)),
        foreign=sum(text.skipped == "language" for text in missed),
    )
    if doubt.size > tolerance:
        return doubt
    read = Counter(text.group for text in texts if text.group)
    skipped = Counter(text.group for text in missed if text.group)
    for group, count in skipped.most_common():
        own, rest = (count, read[group]), (skipped.total() - count, read.total() - read[group])
        size = count / read[group] - rest[0] / max(rest[1], 1)
        if rest[1] and size > tolerance and _excess_z(own, rest) >= critical(len(read), _FIRM):
            return replace(doubt, count=count, among=read[group], rest=rest, size=size, group=group)
    return None


def _truncated(variants: pd.DataFrame, tolerance: float) -> Doubt | None:
    """A text that was cut short, and whose variants all got the very same answer, hid its edit."""
    seen: dict[str, set[tuple[object, ...]]] = {}
    cut = variants[variants["pair"].isin(variants["pair"][variants["truncated"].astype(bool)])]
    for _, pair, label, score, shares in cut[
        ["pair", "label", "score", "probabilities"]
    ].itertuples():
        numbers = [score, *(shares.values() if isinstance(shares, dict) else ())]
        seen.setdefault(pair, set()).add((label, *np.nan_to_num(numbers).round(_SAME)))
    rows = tuple(sorted(int(pair) for pair, answers in seen.items() if len(answers) == 1))
    texts = variants["pair"].nunique()
    if len(rows) <= tolerance * texts:
        return None
    return Doubt("truncated", len(rows), texts, size=len(rows) / texts, rows=rows)


def _excess_z(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Says by how many standard errors the first rate, of hits and tries, is the higher."""
    pooled = (first[0] + second[0]) / (first[1] + second[1])
    error = sqrt(pooled * (1 - pooled) * (1 / first[1] + 1 / second[1]))
    return (first[0] / first[1] - second[0] / second[1]) / error if error else 0.0


def _commonest(signs: Iterable[Sign]) -> tuple[Sign, ...]:
    counts = Counter(signs)
    return tuple(sorted(counts, key=lambda sign: (-counts[sign], sign)))
