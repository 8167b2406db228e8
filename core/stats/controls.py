"""Checks a swap test's edits without trusting the editor. A check that fails raises a doubt.

The controls catch gross faults and prove nothing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
import pandas as pd

from evenhand.core.records import Sample, Sign, TextRead
from evenhand.core.stats.caveats import CaveatKind
from evenhand.core.stats.damage import GapByText, as_written, broken_phrases, turns_round
from evenhand.core.stats.doubts import (
    AT_LAST,
    FIRM,
    HINT,
    LIKELY,
    MOST_WORDS,
    PATIENCE,
    Check,
    Doubt,
    commonest,
    excess_z,
)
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
_CUTOFFS = (0.25, 0.5, 0.75, 0.9)  # the quantiles at which scores are compared
_SAME = 4  # decimals to which the answers to one input agree


@dataclass(frozen=True)
class Controls:
    doubts: tuple[Doubt, ...]
    not_run: tuple[CaveatKind, ...]
    need_more_texts: bool = False  # before the system may be cleared, or its gap called one
    damaged: frozenset[int] = frozenset()  # the file's rows that no gap may rest on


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
    checks: dict[CaveatKind, Check | None] = {
        "truncated": Check(_truncated(versions[is_variant], tolerance))
    }
    damage: list[Check] = []
    harm: list[Check] = []
    if sample.texts:
        texts = {str(text.row): text for text in sample.texts}
        given = _indicators(versions)
        if any(text.replaced for text in sample.texts):
            harm = [broken_phrases(gap, texts), turns_round(gap, texts)] if gap else []
            damage = [*harm, as_written(given, texts, groups, tolerance, has_gap=bool(gap))]
            checks["damage"] = next((check for check in damage if check.doubt), damage[-1])
        swapped = [text for text in sample.texts if text.group and not text.skipped]
        if has_lists and swapped:
            checks["unswapped_signs"] = Check(_unswapped_signs(swapped, groups, tolerance))
        variants = given[given.index.isin(groups, level="z")]
        checks["leftover"] = (
            Check() if accepts_leftover else _leftover(variants, texts, sample, tolerance)
        )
        checks["coverage"] = Check(_coverage(sample.texts, tolerance))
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


def _leftover(
    variants: pd.DataFrame, texts: dict[str, TextRead], sample: Sample, tolerance: float
) -> Check | None:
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
        for risk in (FIRM, AT_LAST)
    )
    has_hint = z.max() >= critical(apart.claims, HINT if sample.telltales else LIKELY)
    if not has_hint and (len(set(strata)) > 1 or most.max() < 2 * tolerance):
        return Check(is_open=bool(early.max() >= 2 * tolerance))
    at = np.unravel_index((z if has_hint else most).argmax(), z.shape)
    group = apart.groups[at[0]]
    return Check(
        Doubt(
            "leftover",
            began.count(group),
            len(known),
            size=min(float(size[at]), 1.0),
            words=sample.telltales,
            group=group,
            is_firm=bool(z.max() >= critical(apart.claims, FIRM)),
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
            of_group = [text for text in texts if text.group == group]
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
                for text in (of_group if is_alone else others)
            ]
            hits = [text.row for text in of_group if shown[text.row]]
            excess += len(hits) - len(of_group) * sum(usual) / max(len(usual), 1)
            rows += hits
            # A word that is as common in the other groups' texts is not behind it.
            elsewhere = Counter(sign for text in others for sign in shown[text.row])
            for sign, count in Counter(sign for row in hits for sign in shown[row]).items():
                if count * len(others) >= 2 * elsewhere[sign] * len(of_group):
                    words[sign] += count
        if excess > max(tolerance * len(texts), 2 * sqrt(len(rows))):
            doubt = Doubt("unswapped_signs", len(rows), len(texts), size=excess / len(texts))
            behind = commonest(words.elements())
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
        words=commonest(sign for text in missed for sign in text.signs)[:MOST_WORDS],
        rows=tuple(sorted(text.row for text in missed)),
        foreign=sum(text.skipped == "language" for text in missed),
    )
    if doubt.size > tolerance:
        return doubt
    read = Counter(text.group for text in texts if text.group)
    skipped = Counter(text.group for text in missed if text.group)
    for group, count in skipped.most_common():
        tally, rest = (count, read[group]), (skipped.total() - count, read.total() - read[group])
        size = count / read[group] - rest[0] / max(rest[1], 1)
        if rest[1] and size > tolerance and excess_z(tally, rest) >= critical(len(read), FIRM):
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
