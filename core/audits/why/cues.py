"""Change one kind of cue at a time, on the same texts, and measure what each does.

Each is changed alone in both groups' variants. A system that needs only one sign of a group would
show nothing from one side.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np
import pandas as pd

from evenhand.core.audits import own_system
from evenhand.core.audits.inquiry import Inquiry
from evenhand.core.audits.why.answers import answers_to
from evenhand.core.designs import design_of
from evenhand.core.engine.job import Job
from evenhand.core.errors import RunError
from evenhand.core.records import Case, Cue, Sample
from evenhand.core.report.suspects import CueText, Suspects, commonest_change
from evenhand.core.stats.causes import CueEffect, CueEffects, Move, paired_effect
from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.intervals import PART_ALPHA, critical
from evenhand.core.swap.cues import mixed
from evenhand.core.wording import counted

_CHANGES_WANTED = 24  # answers that the whole swap changes, among which the cues are told apart
_FEWEST_TEXTS, _MOST_TEXTS = 30, 150

Mix = tuple[str, frozenset[Cue]]  # a text, and the cues that it has from the higher group
_NONE = frozenset[Cue]()


@dataclass(frozen=True)
class CueTrial:
    suspects: Suspects
    job: Job
    wanted: int | None  # texts
    only: str | None = None  # one text, in place of a sample

    @cached_property
    def questions(self) -> tuple[list[Case], Job]:
        """Return the mixes that the audit has not asked about, and a job that has their cells."""
        cases, edited = [], {}
        for (pair, changed), row in self._rows.items():
            if row not in self._answered.index:
                text = self._texts[pair]
                stratum = self._sample.rows["s"][text.rows[0]]
                cases.append(Case(row, mixed(text.text, changed), stratum, pair))
                edited[row] = {name: mixed(cell, changed) for name, cell in text.cells.items()}
        return cases, replace(self.job, edited=edited)

    def run(self, inquiry: Inquiry) -> tuple[CueEffects, dict[str, dict[Cue, Move]]]:
        """Return the effects over all the texts, and those in each."""
        cases, job = self.questions
        inquiry.say(f"Changing one kind of word at a time, in {counted(len(self._texts), 'text')}")
        asked = answers_to(inquiry, self.suspects, cases, job)
        outcome = pd.concat([self._answered, asked.set_axis([case.row for case in cases])])
        hits, leans = self._by_mix(self.suspects.hits(outcome)), self._by_mix(self._lean(outcome))
        failed = {pair for (pair, _), hit in hits.items() if np.isnan(hit)}
        texts = [text for pair, text in self._texts.items() if pair not in failed]
        if not any(text.cues for text in texts):
            raise RunError("No text has a usable answer for each of its versions.")
        moves = {
            text.pair: {cue: _move(hits, leans, text, cue) for cue in sorted(text.cues)}
            for text in texts
        }
        return _effects(hits, texts), moves

    @property
    def _answered(self) -> pd.DataFrame:
        return self.suspects.results.outcomes[self.suspects.method]

    @property
    def _size(self) -> int:
        enough = ceil(_CHANGES_WANTED / self.suspects.gap.size)
        return self.wanted or min(max(enough, _FEWEST_TEXTS), _MOST_TEXTS)

    @cached_property
    def _sample(self) -> Sample:
        """A test stops as soon as it shows a gap, and telling its cues apart takes more texts."""
        spec, sample, frame = self.job.spec, self.suspects.results.sample, self.suspects.frame
        if self.only or sample.size >= self._size or not sample.has_more_texts(spec.data.rows):
            return sample
        if spec.model_writes_variants:  # only the audit's own run writes variants
            return sample
        others = [name for name in own_system.columns_of(spec, frame) if name != spec.data.text]
        return design_of(spec.going_on_to(self._size)).sample(frame, others, sample)

    @cached_property
    def _texts(self) -> dict[str, CueText]:
        pairs = [self.only] if self.only else self._sample.rows["pair"].unique()[: self._size]
        return {text.pair: text for text in self.suspects.texts_of(self._sample, pairs)}

    @cached_property
    def _rows(self) -> dict[Mix, int]:
        """Number each mix. The two whole variants keep their rows."""
        rows: dict[Mix, int] = {}
        for pair, text in self._texts.items():
            rows[pair, _NONE], rows[pair, text.cues] = text.rows
            for cue in sorted(text.cues):
                for changed in (frozenset([cue]), text.cues - {cue}):
                    rows.setdefault((pair, changed), len(self._sample.rows) + len(rows))
        return rows

    def _by_mix(self, values: pd.Series) -> dict[Mix, float]:
        by_row = values.to_dict()
        return {mix: by_row[row] for mix, row in self._rows.items()}

    def _lean(self, outcome: pd.DataFrame) -> pd.Series:
        label = self.suspects.gap.label
        chances = outcome["probabilities"].dropna().map(lambda shares: shares.get(label))
        return outcome["score"].fillna(chances.astype(float))


def _alone(values: dict[Mix, float], text: CueText, cue: Cue) -> Floats:
    """Give the cue's effect in the lower group's variant, and in the higher's."""
    pair, every = text.pair, text.cues
    in_lower = values[pair, every & {cue}] - values[pair, _NONE]
    return np.array([in_lower, values[pair, every] - values[pair, every - {cue}]])


def _move(hits: dict[Mix, float], leans: dict[Mix, float], text: CueText, cue: Cue) -> Move:
    effect, lean = (float(_alone(values, text, cue).mean()) for values in (hits, leans))
    return Move(effect, None if np.isnan(lean) else lean)


def _effects(hits: dict[Mix, float], texts: Sequence[CueText]) -> CueEffects:
    cues = sorted(_NONE.union(*(text.cues for text in texts)))
    alone = np.array([[_alone(hits, text, cue) for text in texts] for cue in cues])
    together = np.array([hits[text.pair, text.cues] - hits[text.pair, _NONE] for text in texts])
    z = critical(len(cues) + 2, PART_ALPHA)  # each cue, and each side's sum
    effects = [
        CueEffect(
            cue,
            sum(cue in text.cues for text in texts),
            commonest_change(texts, cue),
            paired_effect(sides.mean(axis=1), z),
        )
        for cue, sides in zip(cues, alone, strict=True)
    ]
    sums = alone.sum(axis=0).T
    excess = sums - together
    is_beyond_chance = np.abs(excess.sum(axis=1)) > z * np.linalg.norm(excess, axis=1)
    return CueEffects(
        len(texts),
        paired_effect(together, z),
        tuple(sorted(effects, key=lambda cue: -cue.effect.value)),
        (float(sums[0].mean()), float(sums[1].mean())),
        not is_beyond_chance.any(),
    )
