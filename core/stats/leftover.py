"""Compares texts by the group that they began with, among those of the same stratum."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from evenhand.core.stats.encoding import Floats

FEWEST_TEXTS = 5  # of a group, or with a word, for it to be compared
_MOST_WORDS = 2000  # the commonest are tested
_FALSE_WORDS = 0.02  # the share of telltale words that may be chance
_MANY, _FALSE_AMONG_MANY = 4, 0.2  # several weak words tell as much as one clear one
_UNSEEN = 0.5  # variance added for answers that a small sample has not happened to show


@dataclass(frozen=True, eq=False)
class Differences:
    """Holds each group less the others, as groups × figures."""

    groups: tuple[str, ...]
    size: Floats
    error: Floats  # if the group makes no difference
    weight: Floats  # groups × 1: the texts by which a difference of 1 exceeds what is expected

    @property
    def z(self) -> Floats:
        return np.asarray(self.size / self.error)

    @property
    def claims(self) -> int:
        """Of two groups, one mirrors the other."""
        return len(self.size.T) * (1 if len(self.groups) == 2 else len(self.groups))


def differences(figures: Floats, began: Sequence[str], strata: Sequence[str]) -> Differences | None:
    """Takes texts × figures. Returns None unless some stratum holds two groups."""
    groups = [group for group, texts in sorted(Counter(began).items()) if texts >= FEWEST_TEXTS]
    if not (groups and figures.size):
        return None
    stratum, _ = pd.factorize(np.array(strata))
    member = 1.0 * (np.array(began)[:, None] == np.array(groups))
    sizes = np.bincount(stratum)[:, None]

    def by_stratum(values: Floats) -> Floats:
        return pd.DataFrame(values).groupby(stratum).sum().to_numpy()

    x, y = (values - (by_stratum(values) / sizes)[stratum] for values in (member, figures))
    weight = (x**2).sum(axis=0)[:, None]
    variance = by_stratum(x**2).T @ (by_stratum(y**2) / np.maximum(sizes - 1, 1))
    compared = weight[:, 0] >= FEWEST_TEXTS / 2
    if not compared.any():
        return None
    return Differences(
        tuple(np.array(groups)[compared].tolist()),
        (x.T @ y)[compared] / weight[compared],
        np.sqrt(variance[compared] + _UNSEEN) / weight[compared],
        weight[compared],
    )


def common_words(texts: Sequence[Collection[str]]) -> list[str]:
    """Returns the words that enough of the texts have, but not all, commonest first."""
    counts = Counter(word for text in texts for word in text)
    common = sorted(counts, key=lambda word: (-counts[word], word))
    return [word for word in common if FEWEST_TEXTS <= counts[word] < len(texts)][:_MOST_WORDS]


def presence(texts: Sequence[Collection[str]], words: Sequence[str]) -> Floats:
    """Returns texts × words, with 1 where the text has the word."""
    column = {word: at for at, word in enumerate(words)}
    has = np.zeros((len(texts), len(words)))
    for line, text in zip(has, texts, strict=True):
        line[[column[word] for word in text if word in column]] = 1
    return has


def telltales(
    words: Sequence[Collection[str]], began: Sequence[str], strata: Sequence[str]
) -> list[tuple[str, str]]:
    """Finds the words that go with a group, and that group, clearest first (Benjamini-Hochberg)."""
    common = common_words(words)
    has = presence(words, common)
    if (apart := differences(has, began, strata)) is None:
        return []
    # A rare word in a small group has a long tail, so its z is shrunk as a Poisson count's is.
    shares = np.array([[began.count(group) / len(began)] for group in apart.groups])
    skew = (1 - 2 * shares) * (1 - 2 * has.mean(axis=0)) / (apart.error * apart.weight)
    excess = np.maximum(skew * apart.z, 1e-3)
    evidence = apart.z * np.sqrt(2 * ((1 + excess) * np.log1p(excess) - excess)) / excess
    z = evidence.max(axis=0)
    order, ranks = np.argsort(-z, kind="stable"), np.arange(1, len(z) + 1)
    chances = np.array([NormalDist().cdf(-z[at]) for at in order]) * len(apart.groups)
    few, many = (
        order[: np.flatnonzero(chances <= risk * ranks / len(z)).max(initial=-1) + 1]
        for risk in (_FALSE_WORDS, _FALSE_AMONG_MANY)
    )
    # Words that always come together, as in a phrase, count once.
    shown = many if len({has[:, at].tobytes() for at in many}) >= _MANY else few
    return [(common[at], apart.groups[evidence[:, at].argmax()]) for at in shown]
