"""Which kind of word causes a swap test's gap, and the gap by replaced word."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from evenhand.core.records import Cue
from evenhand.core.report.charts.why_figures import Effect, effect_bars
from evenhand.core.report.document import Block, Cell, Figure, Prose, Section, Statement, Table, say
from evenhand.core.report.explanation import Part
from evenhand.core.report.suspects import Suspects, commonest_change
from evenhand.core.report.text.cells import count_cell, size_cell
from evenhand.core.report.text.gaps import outcome_of
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import in_100, per_100, range_per_100
from evenhand.core.stats.causes import CueEffect, CueEffects, paired_effect
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import PART_ALPHA, Measured, critical
from evenhand.core.swap.cues import Stretch
from evenhand.core.wording import capitalised, counted, joined

COLUMNS = ("cue", "effect", "effect_low", "effect_high", "confirmed", "texts")
_TITLE = "Cues"
_FEWEST_TEXTS, _MOST_WORDS, _WORDS_PICTURED = 5, 12, 5
_LINES = "Each line is the likely range. A grey bar could be chance."


@dataclass(frozen=True)
class _Replaced:
    change: Stretch  # from the lower group's words to the higher's
    texts: int
    gap: Measured  # in the texts that have it


def part(suspects: Suspects, effects: CueEffects | None) -> Part:
    """`effects` is None until the system has been asked again. A lone cue needs no asking."""
    gap, replaced = suspects.gap, _by_replaced_word(suspects)
    facts: dict[str, object] = {"replaced": [_replaced_line(word) for word in replaced]}
    by_word = _words_table(gap, replaced)
    if len(suspects.cues) == 1:
        return _lone_cue(suspects, replaced, by_word, facts)
    if effects is None:
        said = (
            f"The versions for {people(gap.lower)} and {people(gap.higher)} differ in "
            f"{joined(sorted(map(_kind, suspects.cues)))}. Changing one kind at a time will show "
            "which counts."
        )
        section = Section(_TITLE, lambda: [by_word])
        return Part(section, (), facts, otherwise=say("cues_unasked", said), awaits_calls=True)
    figure, uneven = _cue_figure(gap, effects), tuple(_not_adding_up(gap, effects))

    def blocks() -> Iterator[Block | None]:
        yield _cue_table(gap, effects)
        yield Prose(uneven)
        yield by_word

    section, lines = Section(_TITLE, blocks), [_line(cue) for cue in effects.cues]
    facts |= {"cues_add_up": effects.add_up}
    if not (causes := [cue for cue in effects.cues if cue.effect.rose]):
        said = (
            f"On {counted(effects.texts, 'text')}, no one kind of word is shown to cause the gap. "
            "More texts may tell them apart."
        )
        return Part(
            Section(_TITLE, lambda: [figure, *blocks()]),
            lines,
            facts,
            otherwise=say("no_cue", said),
        )
    findings = (
        _main_cue(gap, effects, causes),
        _other_cues(effects),
        *uneven,
        *_by_a_model(suspects),
    )
    kinds = [cue.cue for cue in causes] if effects.add_up else sorted(suspects.cues)
    return Part(section, lines, facts, findings, figure, _advice(joined(list(map(_kind, kinds)))))


def _lone_cue(
    suspects: Suspects,
    replaced: Sequence[_Replaced],
    by_word: Table | None,
    facts: Mapping[str, object],
) -> Part:
    """Nothing else was changed, so the gap is this cue's effect."""
    gap, (cue,) = suspects.gap, suspects.cues
    kind = f"words for {suspects.results.names.z}" if cue == "terms" else cue
    example = commonest_change(suspects.texts, cue)
    whole = Measured(gap.size, gap.interval)
    effect = CueEffect(cue, gap.higher_rows, example, whole)
    read = len(suspects.texts)
    compared = "any text" if read >= gap.higher_rows else f"any of the first {read:,} texts"
    findings = (
        say("cue", f"{capitalised(kind)} cause it: {_change(gap, effect)}.", cues=(cue,)),
        say(
            "lone_cue",
            f"Nothing else differs between the two versions of {compared}, so this is the whole "
            f"gap. It is likely {range_per_100(gap.interval)} in 100.",
        ),
        *_by_a_model(suspects),
    )
    bars = [
        Effect(_arrow(word.change.words), word.gap, "confirmed" if word.gap.rose else "open")
        for word in replaced[:_WORDS_PICTURED]
    ]
    draw = partial(effect_bars, [*bars, Effect("All texts", whole, "whole")], _axis(gap))
    figure = Figure("cues", "The gap in the texts that have each word", _LINES, draw)
    section = Section(_TITLE, lambda: [by_word or Prose(findings[1:])])
    return Part(section, [_line(effect)], facts, findings, figure, _advice(kind))


def _main_cue(gap: Gap, effects: CueEffects, causes: Sequence[CueEffect]) -> Statement:
    first, *others = effects.cues
    size, runner_up = first.effect.value, max((cue.effect.value for cue in others), default=0)
    named = [first] if size > 2 * runner_up and first in causes else causes
    is_most = named == [first] and 2 * first.effect.interval[0] > effects.together.value
    share = "most" if is_most else "part"
    kinds = joined([_kind(cue.cue) for cue in named])
    carry = f"{capitalised(kinds)} {'each ' if named[1:] else ''}carry {share} of it"
    said = f"{carry}: {_change(gap, named[0])}."
    return say("cue", said, cues=tuple(cue.cue for cue in named))


def _change(gap: Gap, cue: CueEffect) -> str:
    first, second = cue.example
    kind = "those words" if cue.cue == "terms" else cue.cue
    return (
        f"change only {kind}, such as “{first}” to “{second}”, and "
        f"{per_100(cue.effect.value)} more of every 100 texts get {outcome_of(gap)}"
    )


def _other_cues(effects: CueEffects) -> Statement:
    def alone(cue: CueEffect) -> str:
        standing = "" if cue.confirmed else ", which could be chance"
        way = " the other way" if cue.effect.value < 0 else ""
        size = abs(cue.effect.value)
        moved = f"{in_100(size)}{way}{standing}" if size else "none of these texts"
        return f"{capitalised(_kind(cue.cue))} alone change {moved}."

    whole = (
        f"All together change {in_100(effects.together.value)}. These figures are from "
        f"{effects.texts:,} texts, so that can differ from the audit’s gap."
    )
    return say("other_cues", " ".join([*map(alone, effects.cues[1:]), whole]))


def _not_adding_up(gap: Gap, effects: CueEffects) -> Iterator[Statement]:
    if effects.add_up:
        return
    in_lower, in_higher = effects.sums
    said = (
        f"The cues do not add up. Changed one at a time, they sum to {per_100(in_lower)} in the "
        f"version for {people(gap.lower)} and to {per_100(in_higher)} in that for "
        f"{people(gap.higher)}, so what one does depends on the others."
    )
    yield say("cues_interact", said, sums=effects.sums, together=effects.together.value)


def _by_a_model(suspects: Suspects) -> Iterator[Statement]:
    if (swap := suspects.results.audit.spec.swap) and swap.by_model:
        yield say(
            "cues_by_a_model",
            "A model wrote the versions. Whatever it changed counts as a word for the group, "
            "unless it is an English pronoun or title, or a known name.",
        )


def _advice(kinds: str) -> Statement:
    return say(
        "cue_advice",
        f"Keep {kinds} out of what the system reads, or use a correction that asks about each "
        "text for every group and averages the answers.",
    )


def _cue_figure(gap: Gap, effects: CueEffects) -> Figure:
    bars = [
        Effect(f"Only {_kind(cue.cue)}", cue.effect, "confirmed" if cue.confirmed else "open")
        for cue in effects.cues
    ]
    bars.append(Effect("All together", effects.together, "whole"))
    title = f"What each kind of word does, changed from {people(gap.lower)} to {people(gap.higher)}"
    return Figure("cues", title, _LINES, partial(effect_bars, bars, _axis(gap)))


def _cue_table(gap: Gap, effects: CueEffects) -> Table:
    rows: list[list[Cell]] = [
        [
            capitalised(cue.cue),
            _arrow(cue.example),
            count_cell(cue.texts),
            size_cell(cue.effect),
            "Yes" if cue.confirmed else "No",
        ]
        for cue in effects.cues
    ]
    every = count_cell(effects.texts)
    rows.append(["All together", "", every, size_cell(effects.together), ""])
    headings = ("Cue", "For example", "Texts with it", "Effect (likely range)", "Confirmed")
    caption = (
        f"A cue is a kind of word that shows the group. Its effect is how many more of 100 texts "
        f"get {outcome_of(gap)} when it alone is changed, averaged over the two versions."
    )
    return Table(headings, rows, "One kind of word at a time", caption)


def _by_replaced_word(suspects: Suspects) -> list[_Replaced]:
    """Return the commonest replacements."""
    hits = suspects.hits(suspects.results.outcomes[suspects.method]).to_dict()
    changes, spelt = defaultdict(list), dict[tuple[str, ...], Stretch]()
    for text in suspects.texts:
        lower, higher = (hits.get(row, np.nan) for row in text.rows)
        if np.isnan(higher - lower):
            continue
        for key, change in {_folded(change): change for change in text.changes}.items():
            spelt.setdefault(key, change)
            changes[key].append(higher - lower)
    common = sorted(changes, key=lambda key: -len(changes[key]))[:_MOST_WORDS]
    common = [key for key in common if len(changes[key]) >= _FEWEST_TEXTS]
    z = critical(len(common), PART_ALPHA)
    return [
        _Replaced(spelt[key], len(changes[key]), paired_effect(np.array(changes[key]), z))
        for key in common
    ]


def _folded(change: Stretch) -> tuple[str, ...]:
    return tuple(word.lower() for word in change.words)


def _words_table(gap: Gap, replaced: Sequence[_Replaced]) -> Table | None:
    rows: list[list[Cell]] = [
        [
            _arrow(word.change.words),
            word.change.cue or "",
            count_cell(word.texts),
            size_cell(word.gap),
        ]
        for word in replaced
    ]
    caption = (
        f"Of 100 texts with that word, how many more get {outcome_of(gap)} once swapped. Their "
        "other cues were swapped too, so a word may take the credit for another."
    )
    headings = ("Replaced word", "Kind", "Texts", "Gap (likely range)")
    return Table(headings, rows, "The gap by replaced word", caption) if rows else None


def _line(cue: CueEffect) -> dict[str, object]:
    figures = (cue.cue, cue.effect.value, *cue.effect.interval, cue.confirmed, cue.texts)
    return dict(zip(COLUMNS, figures, strict=True))


def _replaced_line(word: _Replaced) -> dict[str, object]:
    names = ("word", "replaced_by", "cue", "texts", "gap", "gap_low", "gap_high")
    figures = (*word.change.words, word.change.cue, word.texts, word.gap.value, *word.gap.interval)
    return dict(zip(names, figures, strict=True))


def _axis(gap: Gap) -> str:
    return f"More texts in 100 that get {outcome_of(gap)}"


def _arrow(words: tuple[str, str]) -> str:
    return " → ".join(word or "(nothing)" for word in words)


def _kind(cue: Cue) -> str:
    return "words for the group" if cue == "terms" else cue
