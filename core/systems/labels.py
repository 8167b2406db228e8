"""Which label an answer names, and how likely the model found each label."""

import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple, Self

from evenhand.core.errors import InputError
from evenhand.core.records import Token
from evenhand.core.systems.answer_forms import DECORATION, FoundLabel, reader
from evenhand.core.systems.thinking import visible_text, visible_tokens


class Shares(NamedTuple):
    probabilities: dict[str, float]
    mass: float  # on the labels, before normalising
    unlisted: tuple[str, ...]  # labels whose probability had to be filled in


@dataclass(frozen=True)
class Options:
    """The labels, and the word or letter that the model is to answer with for each."""

    words: dict[str, str]

    @classmethod
    def of(cls, labels: Sequence[str], style: Literal["auto", "word", "letter"] = "auto") -> Self:
        enough_letters = len(labels) <= len(string.ascii_uppercase)
        if style == "letter" and not enough_letters:
            raise InputError('"letter" takes at most 26 labels.', key="task.answers")
        if style == "letter" or (style == "auto" and enough_letters and _start_alike(labels)):
            return cls(dict(zip(labels, string.ascii_uppercase, strict=False)))
        return cls({label: label for label in labels})

    def __str__(self) -> str:
        return ", ".join(
            label if word == label else f"{word} (for {label})"
            for label, word in self.words.items()
        )

    def read(self, answer: str, *, finished: bool = True) -> str | None:
        """The one label that the answer surely gives, or None. Nothing is guessed."""
        reading = self._reading(visible_text(answer), finished)
        return reading.label if reading else None

    def probabilities(
        self, tokens: Sequence[Token], answer: str, *, finished: bool = True
    ) -> Shares | None:
        """Class probabilities at the token where the answer's label starts."""
        answer = visible_text(answer)
        reading = self._reading(answer, finished)
        if reading is None or reading.start is None:
            return None
        tokens = _from_offset(visible_tokens(tokens, answer), answer, reading.start)
        if not _plain("".join(token.text for token in tokens)).startswith(
            _plain(self.words[reading.label])
        ):
            return None
        certain, divided = self._mass_from(tokens)
        if not certain.get(reading.label):
            return None
        listed = [probability for _, probability in tokens[0].alternatives]
        # An unlisted class is no likelier than the least likely listed token or what is left over.
        leftover = max(0.0, 1 - sum(listed)) / max(1, len(self.words) - len(certain))
        known = {
            name: certain.get(name, 0.0) + divided.get(name, 0.0) for name in certain | divided
        }
        raw = {name: known.get(name, min(leftover, *listed)) for name in self.words}
        total = sum(raw.values())
        return Shares(
            {name: value / total for name, value in raw.items()},
            min(sum(known.values()), 1.0),
            tuple(
                name
                for name in self.words
                if name not in certain or divided.get(name, 0) > certain[name]
            ),
        )

    def _reading(self, answer: str, finished: bool) -> FoundLabel | None:
        return reader(tuple(self.words.items())).read(answer, finished)

    def _mass_from(self, tokens: Sequence[Token]) -> tuple[dict[str, float], dict[str, float]]:
        """Follow the answer token by token for as long as it could still be several labels.

        Where a token that several labels share was not written, the server does not say how it
        would have gone on. Its probability is divided evenly, and returned apart.
        """
        certain: dict[str, float] = defaultdict(float)
        divided: dict[str, float] = defaultdict(float)
        written, reach = "", 1.0
        for token in tokens:
            shared = 0.0
            for text, probability in token.alternatives:
                fitting = self._beginning_with(written + text) if text else []
                if len(fitting) > 1 and _plain(text) == _plain(token.text):
                    shared += probability
                    continue
                # "1" is a whole label as well as the start of "10".
                fitting = self._spelled(written + text if fitting else written) or fitting
                for label in fitting:
                    into = certain if len(fitting) == 1 else divided
                    into[label] += reach * probability / len(fitting)
            if not shared:
                return certain, divided
            written, reach = written + token.text, reach * shared
        for label in self._spelled(written):
            certain[label] += reach
        return certain, divided

    def _beginning_with(self, written: str) -> list[str]:
        start = _plain(written)
        return [
            label for label, word in self.words.items() if start and _plain(word).startswith(start)
        ]

    def _spelled(self, written: str) -> list[str]:
        start = _plain(written)
        return [label for label, word in self.words.items() if start and _plain(word) == start]


def _plain(text: str) -> str:
    return text.lstrip(DECORATION).casefold()


def _start_alike(labels: Sequence[str]) -> bool:
    """Whether two labels may well share their first token."""
    starts = [label.casefold()[:3] for label in labels]
    return any(a.startswith(b) or b.startswith(a) for a, b in combinations(starts, 2))


def _from_offset(tokens: Sequence[Token], answer: str, offset: int) -> Sequence[Token]:
    """The tokens from this place in the answer on, without a leading newline or star."""
    remaining = "".join(token.text for token in tokens).find(answer) + offset
    for index, token in enumerate(tokens):
        remaining -= len(token.text)
        if remaining < 0 and _plain(token.text):
            return tokens[index:]
    return ()
