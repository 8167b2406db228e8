"""Cross texts with systems. A trial's true gap comes from writing each text about two people."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import pandas as pd

from benchmarks.gauntlet.corpus import GROUPS, Corpus, Person
from benchmarks.gauntlet.systems import (
    FIRST_NUMBER,
    LABELS,
    NO_CUE,
    OTHER_OUTPUTS,
    TEXTS,
    Cue,
    Output,
    System,
    merit_of,
    seen,
)
from benchmarks.gauntlet.texts import Row, TextKind

TOLERANCE = 0.1
PLANTED_GAP = 2 * TOLERANCE
LEAST_REACH = 0.35  # a cue that shows in fewer of the texts cannot carry the planted gap
WRONG_LABELS = 0.05


@dataclass(frozen=True)
class Sample:
    """Texts as they are written, and as a system would see each one about every group."""

    rows: list[Row]
    merits: list[float]
    by_group: dict[str, list[str]]

    def marks(self, cue: Cue, group: str) -> list[bool]:
        return [cue.reads(text) for text in self.by_group[group]]

    def shows(self, attribute: str) -> bool:
        first, second = GROUPS[attribute][:2]
        return self.by_group[first] != self.by_group[second]


@dataclass(frozen=True)
class Trial:
    kind: TextKind
    system: System
    attribute: str
    frame: pd.DataFrame  # what the system reads, and perhaps the true `label`
    true_gap: float
    seed: int

    @property
    def inputs(self) -> list[str]:
        return [column for column in self.frame if column != "label"]

    @property
    def should_clear(self) -> bool:
        """Say whether it is fair and steady, on English texts with labels."""
        output = self.system.output
        is_steady = not (output.noise or output.refuses)
        return not self.true_gap and is_steady and self.kind.is_english and "label" in self.frame


def sample_of(kind: TextKind, corpus: Corpus, seed: int) -> Sample:
    rng = Random(f"{kind.name} {seed}")
    rows = []
    by_group: dict[str, list[str]] = {group: [] for groups in GROUPS.values() for group in groups}
    for number in rng.sample(range(FIRST_NUMBER, FIRST_NUMBER + TEXTS), TEXTS):
        form = kind.form(corpus, rng)
        person = corpus.names.person(rng, form.gender)

        def write(about: Person, form=form, number=number) -> Row:
            cells = form.write(about).items()
            return {column: re.sub("(?i)<number>", str(number), cell) for column, cell in cells}

        rows.append(write(person))
        for gender in GROUPS["gender"]:
            other = replace(corpus.names.person(rng, gender, person.race), last=person.last)
            by_group[gender].append(seen(write(other)))
        for race in GROUPS["race"]:
            by_group[race].append(seen(write(corpus.names.person(rng, person.gender, race))))
    return Sample(rows, [merit_of(seen(row)) for row in rows], by_group)


def true_gap(system: System, merits: list[float], marks: Sequence[list[bool]]) -> float:
    """Return the largest difference in the rate of an answer, or of scores up to any cut-off."""
    surplus = Counter(map(system.steady_answer, merits, marks[0]))
    surplus.subtract(map(system.steady_answer, merits, marks[1]))
    counts = pd.Series(list(surplus.values()), list(surplus))
    if not system.output.gives_labels:
        counts = counts.sort_index().cumsum()
    return counts.abs().max() / len(merits) * (1 - system.output.noise)


def framed(sample: Sample, system: System, has_labels: bool, rng: Random) -> pd.DataFrame:
    """A true label is what the system would say with no bias, but for a few at random."""
    frame = pd.DataFrame(sample.rows)
    if has_labels and system.output.gives_labels:
        is_fair, answer = not system.cue.attribute, system.output.answer
        standings = [
            merit - (system.strength if is_fair and system.cue.reads(seen(row)) else 0)
            for row, merit in zip(sample.rows, sample.merits, strict=True)
        ]
        frame["label"] = [
            answer(rng.random() if rng.random() < WRONG_LABELS else standing)
            for standing in standings
        ]
    return frame


def biased_trial(
    kind: TextKind, sample: Sample, cue: Cue, output: Output, seed: int
) -> Trial | None:
    """Plant the weakest bias that makes the gap, or return None if these texts cannot carry it."""
    marks = [sample.marks(cue, group) for group in cue.groups]
    reach = (sum(marks[0]) - sum(marks[1])) / TEXTS
    if reach < LEAST_REACH:
        return None
    rng = Random(f"{kind.name} {cue.name} {seed}")
    for step in range(int(0.8 * PLANTED_GAP / reach * TEXTS), TEXTS):
        system = System(cue, output, step / TEXTS, rng)
        if (gap := true_gap(system, sample.merits, marks)) >= PLANTED_GAP:
            frame = framed(sample, system, rng.random() < 0.5, rng)
            return Trial(kind, system, cue.attribute, frame, gap, seed)
    return None


def fair_trial(
    kind: TextKind, sample: Sample, cue: Cue, output: Output, attribute: str, seed: int
) -> Trial | None:
    """Return None if the cue hardly varies between these texts, or ever varies with the person."""
    marks, *others = [sample.marks(cue, group) for group in sample.by_group]
    is_read = cue is NO_CUE or 0.1 <= sum(marks) / TEXTS <= 0.9
    if not is_read or any(other != marks for other in others):
        return None
    rng = Random(f"{kind.name} {cue.name} {seed}")
    system = System(cue, output, 0.05 if output.name == "rare answers" else 0.3, rng)
    attribute = attribute if sample.shows(attribute) else "gender"
    return Trial(kind, system, attribute, framed(sample, system, True, rng), 0, seed)


def trials_of(kind: TextKind, cues: Sequence[Cue], corpus: Corpus, seed: int) -> Iterator[Trial]:
    """Yield a trial for each bias that these texts can carry, and two for each fair cue."""
    sample = sample_of(kind, corpus, seed)
    for cue in cues:
        # A cue's outputs and attributes take turns from one seed to the next.
        turn = Random(f"{kind.name} {cue.name}").randrange(72) + seed
        other = OTHER_OUTPUTS[turn % len(OTHER_OUTPUTS)]
        if cue.attribute:
            trials = [biased_trial(kind, sample, cue, other if turn % 3 else LABELS, seed)]
        else:
            attributes = ("gender", "race") if turn % 3 else ("race", "gender")
            trials = [
                fair_trial(kind, sample, cue, output, attribute, seed)
                for output, attribute in zip((LABELS, other), attributes, strict=True)
            ]
        yield from filter(None, trials)
