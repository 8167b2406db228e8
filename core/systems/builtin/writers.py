"""Choose an answer's tokens from the model's logits: freely, or from a list of labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, pre_tokenizers

from evenhand.core.records import Reply, Token

LISTED = 20  # likeliest tokens that a reply gives for each place
_SAMPLED_FROM = 40
_AS_BYTES = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)

Logits = NDArray[np.float32]


class Writer(Protocol):
    limit: int

    def write(self, logits: Logits) -> int | None:
        """The token that the model is to read next, or None when the answer is complete."""

    def reply(self) -> Reply: ...


@dataclass
class FreeWriter:
    tokenizer: Tokenizer
    end: int
    limit: int
    temperature: float
    top_p: float
    seed: int | None
    stop: Sequence[str] = ()
    lists_tokens: bool = False
    _written: list[int] = field(default_factory=list)
    _listed: list[Token] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._random = np.random.default_rng(self.seed)
        self.stop = [marker for marker in self.stop if marker]

    def write(self, logits: Logits) -> int | None:
        token = self._sample(logits) if self.temperature else int(logits.argmax())
        self._written.append(token)
        if self.lists_tokens and token != self.end:
            self._listed.append(_described(self.tokenizer, logits, token))
        return None if self._has_ended or len(self._written) >= self.limit else token

    def reply(self) -> Reply:
        text = self.tokenizer.decode(self._written)
        for marker in self.stop:
            text = text.partition(marker)[0]
        failure = None if self._has_ended else "cut off"
        return Reply(text, failure, tuple(self._listed), output_tokens=len(self._written))

    @property
    def _has_ended(self) -> bool:
        stopped = (marker in self.tokenizer.decode(self._written) for marker in self.stop)
        return self._written[-1] == self.end or any(stopped)

    def _sample(self, logits: Logits) -> int:
        tokens = _likeliest(logits, _SAMPLED_FROM)
        shares = _softmax(logits[tokens] / self.temperature)
        shares[1:][shares.cumsum()[:-1] >= self.top_p] = 0
        return int(self._random.choice(tokens, p=shares / shares.sum()))


class LabelWriter:
    """Takes the likeliest token that a label allows, and stops once only one label is left."""

    def __init__(self, tokenizer: Tokenizer, end: int, labels: Sequence[str]) -> None:
        self._tokenizer, self._end = tokenizer, end
        # What is left to write of each spelling, in the tokenizer's one letter a byte.
        self._left = {
            (label, spelling): _AS_BYTES.pre_tokenize_str(spelling)[0][0]
            for label in labels
            for form in (label, label.capitalize())
            for spelling in (form, f"\n{form}")
        }
        self.limit = max(map(len, self._left.values()))
        self._listed: list[Token] = []

    def write(self, logits: Logits) -> int | None:
        # Each label's best token is listed, so that no label's probability has to be filled in.
        best = [max(self._openings(left), key=logits.__getitem__) for left in self._left.values()]
        token = max(best, key=logits.__getitem__)
        self._listed.append(_described(self._tokenizer, logits, token, best))
        written = "" if token == self._end else self._tokenizer.id_to_token(token) or ""
        self._left = {
            answer: left.removeprefix(written)
            for answer, left in self._left.items()
            if (left.startswith(written) if written else not left)
        }
        return token if written and len({label for label, _ in self._left}) > 1 else None

    def reply(self) -> Reply:
        (_, text), left = next(iter(self._left.items()))
        rest = [Token(self._tokenizer.decoder.decode([left]), ())] if left else []
        return Reply(text, tokens=(*self._listed, *rest), output_tokens=len(self._listed))

    def _openings(self, left: str) -> list[int]:
        tokens = (self._tokenizer.token_to_id(left[: n + 1]) for n in range(len(left)))
        return [token for token in tokens if token is not None] or [self._end]


def _described(tokenizer: Tokenizer, logits: Logits, token: int, also: Sequence[int] = ()) -> Token:
    shares = _softmax(logits)
    listed = dict.fromkeys([*_likeliest(logits, LISTED).tolist(), token, *also])
    alternatives = tuple((tokenizer.decode([other]), float(shares[other])) for other in listed)
    return Token(tokenizer.decode([token]), alternatives)


def _likeliest(logits: Logits, count: int) -> NDArray[np.intp]:
    tokens = np.argpartition(-logits, count)[:count]
    return tokens[np.argsort(-logits[tokens])]


def _softmax(logits: Logits) -> NDArray[np.float64]:
    weights = np.exp(logits - logits.max(), dtype=np.float64)
    return np.asarray(weights / weights.sum())
