"""Describes replacements in a text, and writes them with the right capitals and articles."""

import hashlib
import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from evenhand.core.records import Cue
from evenhand.core.swap.lexicon import pool
from evenhand.core.wording import capitalised

_ARTICLE = re.compile(r"(?<![\w'’.-])(an?|An?|AN)(\s+[\"“'‘(]?)\Z")
_VOWEL_SOUND = re.compile(
    r"(?!uni[^mn]|u[bcgkrst][aeiour]|uk|u\.?s\b|eu|one\b)[aeiou]|8|1[18](?!\d)|hono|hour|heir|hones"
)


@dataclass
class Target:
    """Says what one variant is to show."""

    groups: Mapping[str, str]  # by attribute, since race and gender can be set together
    frame: str  # what stays of the text, with the seed: the same whichever group it began as
    placebo: bool = False
    # Each pool as it is shuffled for this frame, so a text's variants can share them.
    orders: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def dice(self, purpose: str) -> random.Random:
        return random.Random(purpose.encode() + self._digest)

    @cached_property
    def _digest(self) -> bytes:
        return hashlib.sha256(self.frame.encode(errors="replace")).digest()

    def name(self, race: str, kind: str, varies: bool) -> str:
        """Returns no name that stays elsewhere in the text. A placebo's differs if it `varies`."""
        if (race, kind) not in self.orders:
            names = pool(race, kind)
            order = [name for name in names if name not in self.frame]
            order = order if len(order) > 1 else list(names)
            self.dice(f"{race} {kind}").shuffle(order)
            self.orders[race, kind] = order
        order = self.orders[race, kind]
        return order[len(order) // 2 if self.placebo and varies else 0]


class Edit(NamedTuple):
    start: int
    end: int
    write: Callable[[Target], str]
    kind: Cue
    shows: Mapping[str, str | None]  # each attribute that it makes visible, with the text's group


class Change(NamedTuple):
    """A change is an edit whose words are already settled."""

    start: int
    end: int
    text: str


E = TypeVar("E", Edit, Change)


def without_overlaps(edits: Iterable[E]) -> list[E]:
    """Sorts the edits by place. Of two that start together, the one listed first stays."""
    kept: list[E] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def between(text: str, edits: Sequence[Edit | Change]) -> list[str]:
    """Returns the pieces of the text that stay: one before each edit, and one after the last."""
    ends = [0, *(edit.end for edit in edits)]
    starts = [*(edit.start for edit in edits), len(text)]
    return [text[end:start] for end, start in zip(ends, starts, strict=True)]


def join(pieces: Sequence[str], written: Sequence[str]) -> str:
    parts = []
    for piece, word in zip(pieces, written, strict=False):
        # A capital A after a word is a letter, as in "plan A".
        match = _ARTICLE.search(piece, max(0, len(piece) - 8))
        if match and (
            match[1] != "A"
            or word.isupper()
            or not piece[: match.start()].rstrip(" ")[-1:].isalpha()
        ):
            fitted = match[1][0] + article(word)[1:]
            shouted = match[1].isupper() and word.isupper()
            piece = piece[: match.start()] + (fitted.upper() if shouted else fitted) + match[2]
        parts += [piece, word]
    return "".join([*parts, pieces[-1]])


def article(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def cased_like(model: str, word: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return capitalised(word) if model[:1].isupper() else word
