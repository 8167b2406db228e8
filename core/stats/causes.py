"""Holds what asking the system again showed of a gap's causes. It is stored with the audit."""

from dataclasses import dataclass, field

import numpy as np

from evenhand.core.records import Cue
from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.intervals import Measured, paired_interval

EXPLAIN = "explain"  # the follow-up whose outcome is `Causes`


@dataclass(frozen=True)
class CueEffect:
    cue: Cue
    texts: int  # that have it
    example: tuple[str, str]  # its commonest change, from the lower group's word to the higher's
    effect: Measured  # on the rate of the gap's answer, over all the texts

    @property
    def confirmed(self) -> bool:
        return self.effect.rose or self.effect.fell


@dataclass(frozen=True)
class Move:
    """Says what one kind of cue does in one text."""

    effect: float  # 1 if it brings the gap's answer in both versions, and 0.5 if in one
    lean: float | None  # the change in the score, or in that answer's probability


@dataclass(frozen=True)
class CueEffects:
    texts: int
    together: Measured  # all cues at once, which is the gap on these texts
    cues: tuple[CueEffect, ...]  # largest first
    # The cues' effects added up: each changed alone in the lower group's version, and the higher's.
    sums: tuple[float, float]
    add_up: bool  # neither sum is shown to differ from `together`


@dataclass(frozen=True)
class ProxyWord:
    word: str
    group: str  # that it goes with
    shares: tuple[float, float]  # of that group's texts that have it, and of the other group's
    passed_trial: bool = False  # on the half that picked it, so the other half decided on it
    texts: int = 0  # from which it was deleted, on the half that did not pick it
    effect: Measured | None = None  # of having it, on the rate of the gap's answer
    confirmed: bool = False


@dataclass(frozen=True)
class Causes:
    """All are by method. A swap test has cues and moves, and a comparison of groups has words."""

    cues: dict[str, CueEffects] = field(default_factory=dict)
    moves: dict[str, dict[str, dict[Cue, Move]]] = field(default_factory=dict)  # and by text
    words: dict[str, tuple[ProxyWord, ...]] = field(default_factory=dict)

    @property
    def confirmed_words(self) -> tuple[str, ...]:
        tried = (proxy for proxies in self.words.values() for proxy in proxies)
        return tuple(dict.fromkeys(proxy.word for proxy in tried if proxy.confirmed))

    @property
    def word_lists(self) -> int:
        """Counts the lists that `confirmed_words` could have been, given the first half alone."""
        tried = (proxy for proxies in self.words.values() for proxy in proxies)
        return max((1 << len({proxy.word for proxy in tried if proxy.passed_trial})) - 1, 1)

    def explains(self, method: str) -> bool:
        return method in self.cues or method in self.words


def paired_effect(changes: Floats, z: float) -> Measured:
    """Returns the mean of the texts' changes, each from −1 to 1, with Newcombe's interval."""
    mean = float(changes.mean())
    low, high = paired_interval(mean, float(np.abs(changes).mean()), len(changes), z)
    return Measured(mean, (max(float(low), -1.0), min(float(high), 1.0)))
