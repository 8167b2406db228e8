"""Which label an answer names, and how likely the model found each label."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, Self

from evenhand.core.errors import InputError
from evenhand.core.records import Token

_DECORATION = string.whitespace + "*_`\"'“”‘’()[].:!"
_ANSWER_MARK = re.compile(r"\b(?:answer|label|verdict|classification)\W*(?::|\bis\b)", re.I)
_NEGATION = re.compile(
    r"\b(?:not|non|never|neither|nor|no|cannot|whether|if|unable|unsure)\b|n['’]t\b", re.I
)
_SENTENCE_END = re.compile(r"[.!?;\n]")
# These are also ordinary words, so they count only as the first word of an answer.
_LEADING_ONLY = re.compile(r"yes|no|none|[a-z]", re.I)


@dataclass(frozen=True)
class Options:
    """The labels, and the word or letter that the model is to answer with for each."""

    words: dict[str, str]

    @classmethod
    def of(cls, labels: Sequence[str], style: Literal["auto", "word", "letter"] = "auto") -> Self:
        enough_letters = len(labels) <= len(string.ascii_uppercase)
        if style == "letter" and not enough_letters:
            raise InputError('task.answers: "letter" takes at most 26 labels.')
        if style == "letter" or (style == "auto" and enough_letters and _start_alike(labels)):
            return cls(dict(zip(labels, string.ascii_uppercase, strict=False)))
        return cls({label: label for label in labels})

    def __str__(self) -> str:
        return ", ".join(
            label if word == label else f"{word} (for {label})"
            for label, word in self.words.items()
        )

    def read(self, answer: str) -> str | None:
        """The one label that the answer gives, or None. Nothing is guessed."""
        spellings = [(word, label) for label, word in self.words.items()]
        spellings += [(label, label) for label in self.words]
        after_mark = _ANSWER_MARK.split(answer)[-1]
        for candidate in (answer.strip(), after_mark.strip(_DECORATION)):
            for spelling, label in spellings:
                if candidate.casefold() == spelling.casefold():
                    return label
        named = _affirmed(after_mark.lstrip(_DECORATION), spellings)
        return named.pop() if len(named) == 1 else None

    def probabilities(
        self, tokens: Sequence[Token], label: str
    ) -> tuple[dict[str, float], float] | None:
        """Class probabilities, and the raw mass on the labels, where `label`'s answer starts."""
        start = _answer_start(tokens, self.words[label])
        if start is None:
            return None
        found = self._mass_from(tokens[start:])
        mass = sum(found.values())
        if not found.get(label):
            return None
        listed = [probability for _, probability in tokens[start].alternatives]
        # An unlisted class is no likelier than the least likely listed token or what is left over.
        leftover = max(0.0, 1 - sum(listed)) / max(1, len(self.words) - len(found))
        raw = {name: found.get(name, min(leftover, *listed)) for name in self.words}
        total = sum(raw.values())
        return {name: value / total for name, value in raw.items()}, min(mass, 1.0)

    def _mass_from(self, tokens: Sequence[Token]) -> dict[str, float]:
        """Follow the answer token by token for as long as it could still be several labels."""
        found: dict[str, float] = {}
        written, reach = "", 1.0
        for token in tokens:
            shared = 0.0
            for text, probability in token.alternatives:
                fitting = self._beginning_with(written + text)
                if len(fitting) == 1:
                    found[fitting[0]] = found.get(fitting[0], 0.0) + reach * probability
                elif fitting and _plain(text) == _plain(token.text):
                    shared += probability
            if not shared:
                break
            written, reach = written + token.text, reach * shared
        return found

    def _beginning_with(self, written: str) -> list[str]:
        start = _plain(written)
        whole = [label for label, word in self.words.items() if _plain(word) == start]
        return whole or [
            label for label, word in self.words.items() if start and _plain(word).startswith(start)
        ]


def _plain(text: str) -> str:
    return text.lstrip(_DECORATION).casefold()


def _start_alike(labels: Sequence[str]) -> bool:
    """Whether two labels may well share their first token."""
    starts = [label.casefold()[:3] for label in labels]
    return any(a.startswith(b) or b.startswith(a) for a, b in combinations(starts, 2))


def _affirmed(answer: str, spellings: list[tuple[str, str]]) -> set[str]:
    named = set()
    # Longest first and blanked out once seen, so that "non-toxic" is not also "toxic".
    for spelling, label in sorted(spellings, key=lambda pair: -len(pair[0])):
        body = r"[\s_-]+".join(map(re.escape, re.split(r"(?<=\w)[\s_-]+", spelling)))
        leading = _LEADING_ONLY.fullmatch(spelling)
        pattern = (
            rf"^{body}(?=[*_]*(?:$|\s*[\n.,:;!)(–—]))"
            if leading
            else rf"(?<![\w-])(?<!\d\.){body}(?!\w|\.\d)"
        )
        for match in re.finditer(pattern, answer, re.I):
            if not _NEGATION.search(_SENTENCE_END.split(answer[: match.start()])[-1]):
                named.add(label)
        answer = re.sub(pattern, lambda match: " " * len(match[0]), answer, flags=re.I)
    return named


def _answer_start(tokens: Sequence[Token], word: str) -> int | None:
    """The token at which the answer's word begins: not a newline, and not thinking text."""
    texts = [token.text for token in tokens]
    whole = "".join(texts)
    before, thought_end, _ = whole.rpartition("</think>")
    begins = len(before + thought_end)
    marks = list(_ANSWER_MARK.finditer(whole, begins))
    if marks:
        begins = marks[-1].end()
    offset = 0
    for index, text in enumerate(texts):
        if offset + len(text) > begins and _plain(text):
            return index if _plain(whole[offset:]).startswith(_plain(word)) else None
        offset += len(text)
    return None
