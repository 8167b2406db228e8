"""Lays out the answers to versions of the same texts as a table of groups × texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from evenhand.core.spec import OutputSpec
from evenhand.core.stats.encoding import Floats, Ints, Mask, comparisons
from evenhand.core.stats.gaps import telling_label
from evenhand.core.stats.reading import SCORE

ANSWER_COLUMNS = ("pair", "z", "label", "score", "probabilities")


@dataclass(frozen=True, eq=False)
class Values:
    """Holds numbers from 0 to 1, as answers × groups × texts. NaN stands for no answer."""

    answers: tuple[str, ...]
    table: Floats
    unit: float = 1.0  # what 1 stands for: the width of a score's range
    origin: float = 0.0  # what 0 stands for

    @property
    def compared(self) -> Floats:
        """Of two answers, one mirrors the other."""
        return self.table[: comparisons(2, len(self.answers))]

    @property
    def spread(self) -> Floats:
        """Gives, for each text, the distance between the two groups that are furthest apart."""
        apart = np.fmax.reduce(self.table, axis=1) - np.fmin.reduce(self.table, axis=1)
        return np.asarray(np.nan_to_num(apart).max(axis=0))

    def group_means(self, answer: str) -> Floats:
        """Averages each group over the texts that it has an answer for, in the answer's units."""
        return mean_over_texts(self.table[self.answers.index(answer)]) * self.unit + self.origin


@dataclass(frozen=True, eq=False)
class VersionTable:
    groups: tuple[str, ...]
    texts: pd.Index  # values of the pair column
    labels: Values | None  # 1 for the label given; a share, if a group has several rows in a set
    graded: Values | None  # probabilities, or scores as a share of their range
    scores: Floats | None = None  # groups × texts, as they were given
    all_asked: bool = False  # so an answer that is missing is a failure

    @property
    def judged(self) -> Values | None:
        """Gives the answers that the verdict rests on."""
        return self.labels or self.graded

    @property
    def answered(self) -> Mask:
        """Marks the answers that are in, as groups × texts."""
        if self.judged is None:
            return np.zeros((len(self.groups), len(self.texts)), dtype=bool)
        return np.asarray(~np.isnan(self.judged.table[0]))

    @property
    def typical_move(self) -> float | None:
        """Says how far apart a text's furthest versions lie on average, in the score's units."""
        if self.graded is None:
            return None
        compared = np.count_nonzero(~np.isnan(self.graded.table[0]), axis=0) > 1
        if not compared.any():
            return None
        return float(self.graded.spread[compared].mean() * self.graded.unit)

    def first(self, texts: int) -> Self:
        return self.take(np.arange(len(self.texts))[:texts])

    def take(self, at: Ints) -> Self:
        """Keeps the texts at these positions, in this order."""
        labels, graded = (
            values and replace(values, table=values.table[..., at])
            for values in (self.labels, self.graded)
        )
        scores = None if self.scores is None else self.scores[:, at]
        return replace(self, texts=self.texts[at], labels=labels, graded=graded, scores=scores)

    def shuffled(self, seed: int) -> Self:
        """The intervals take the texts in turn, so a file's own order must not reach them."""
        order = self.texts.argsort()
        return self.take(order[np.random.default_rng(seed).permutation(len(order))])


def tabulate(
    answers: pd.DataFrame, groups: Sequence[str], declared: Sequence[str], output: OutputSpec
) -> VersionTable:
    """Takes lines of `ANSWER_COLUMNS`, with "" for no label and NaN for no score.

    The texts keep the order in which they first appear. Lines of other groups are left out.
    """
    answers = answers[answers["z"].isin(groups)]
    text, texts = pd.factorize(answers["pair"])
    cell = pd.Index(groups).get_indexer(pd.Index(answers["z"])) * len(texts) + text

    def tabled(lines: Floats) -> Floats:
        known = ~np.isnan(lines).any(axis=0)
        size = len(groups) * len(texts)
        count = np.bincount(cell[known], minlength=size)
        sums = np.array([np.bincount(cell[known], line[known], size) for line in lines])
        means = sums / np.where(count > 0, count, np.nan)
        return np.asarray(means.reshape(len(lines), len(groups), len(texts)))

    labels = graded = as_given = None
    given = answers["label"].to_numpy(dtype=object)
    if seen := set(given) - {""}:
        names = _telling_first(seen | set(declared), output)
        code = pd.Index(names).get_indexer(pd.Index(given))
        hits = np.where(code < 0, np.nan, code == np.arange(len(names))[:, None])
        labels = Values(names, tabled(hits))

    scores = answers["score"].to_numpy(dtype=float)
    shares = [line if isinstance(line, dict) else {} for line in answers["probabilities"]]
    listed = set[str]().union(*shares)
    if not np.isnan(scores).all():
        low, high = output.bounds
        scaled = np.clip((scores - low) / (high - low), 0, 1)
        name = output.positive if output.positive and output.positive in listed else SCORE
        graded = Values((name,), tabled(scaled[None]), high - low, low)
        as_given = tabled(scores[None])[0]
    elif listed:
        names = _telling_first(listed, output)
        lines = [[line.get(name, 0.0) if line else np.nan for line in shares] for name in names]
        graded = Values(names, tabled(np.clip(lines, 0, 1)))
    return VersionTable(tuple(groups), pd.Index(texts), labels, graded, as_given)


def mean_over_texts(values: Floats) -> Floats:
    """Averages along the last axis, where NaN skips a text. With no text, it gives NaN."""
    texts = np.count_nonzero(~np.isnan(values), axis=-1)
    return np.asarray(np.nansum(values, axis=-1) / np.where(texts > 0, texts, np.nan))


def _telling_first(labels: set[str], output: OutputSpec) -> tuple[str, ...]:
    names = sorted(labels)
    named = (label for label in (output.positive, output.favourable) if label in labels)
    telling = next(named, None) or telling_label(names)
    return (telling, *(name for name in names if name != telling))
