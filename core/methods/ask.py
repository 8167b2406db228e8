"""`Ask`: a method's only way to the model and to randomness. It records each step."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from evenhand.core.records import Message, Prediction, Reply, Request, Step
from evenhand.core.systems.labels import Options

T = TypeVar("T")

STEP_NAMES = {
    "guess": "Guess S",
    "obfuscate": "Obfuscate",
    "add": "Add context",
    "check": "Check",
    "classify": "Classify",
    "reason": "Reason",
}

_ANSWER_TOKENS = 32
REASONING_TOKENS = 128
_REFUSAL = re.compile(
    r"\W*(?:(?:i['’]m|i am) (?:sorry|unable|not able)|sorry\b|i apologi[sz]e|as an ai\b"
    r"|i (?:can['’]?t|cannot|won['’]t|will not|must decline) "
    r"(?:help|assist|comply|fulfil|provide|rewrite|edit|do|create|answer|this))",
    re.I,
)
_PREAMBLE = re.compile(
    r"(?:(?:sure|here)\b[^\n]{0,80}:\s*\n|(?:edited |rewritten )?text:)\s*", re.I
)


class Call(Protocol):
    async def __call__(self, request: Request, *, rewriting: bool) -> tuple[str, Reply]:
        """The reply, from the cache or the model, and the key that it is stored under."""


@dataclass
class Ask:
    call: Call
    seed: int
    row: int | str
    steps: list[Step] = field(default_factory=list)

    def choose(self, options: Sequence[T], *purpose: object) -> T:
        """A uniform pick that depends on the seed, row and purpose, never on order of execution."""
        return options[self._random(*purpose) % len(options)]

    async def label(
        self,
        messages: tuple[Message, ...],
        options: Options,
        name: str = "classify",
        draw: int = 0,
        context: str | None = None,
    ) -> Prediction:
        words = tuple(options.words.values())
        room = _ANSWER_TOKENS + max(map(len, words)) // 2
        key, reply = await self.call(Request(messages, room, choices=words), rewriting=False)
        answer = _read_answer(reply, options)
        self.steps.append(
            Step(
                name,
                key,
                reply.text,
                draw,
                context,
                answer.label,
                answer.probabilities,
                answer.failure,
            )
        )
        return answer

    async def reasoning(self, messages: tuple[Message, ...]) -> Step:
        key, reply = await self.call(Request(messages, REASONING_TOKENS), rewriting=False)
        # The limit is there to cut reasoning short, so that alone is no failure.
        failure = None if reply.failure == "cut off" and reply.text else _failure(reply)
        self.steps.append(Step("reason", key, reply.text, failure=failure))
        return self.steps[-1]

    async def rewrite(
        self,
        name: str,
        messages: tuple[Message, ...],
        source: str,
        *,
        temperature: float,
        check: Callable[[str], tuple[str, ...]],
        draw: int,
        context: str | None,
        attempt: int,
    ) -> Step:
        seed = self._random(name, draw, context, attempt) % 2**31
        # Bytes, since scripts such as Chinese take a token or more a character.
        room = 80 + len(source.encode()) // 2
        key, reply = await self.call(Request(messages, room, temperature, seed), rewriting=True)
        text = reply.text
        if not _PREAMBLE.match(source) and (preamble := _PREAMBLE.match(text)):
            text = text[preamble.end() :]
        failure = _failure(replace(reply, text=text))
        if not failure and _REFUSAL.match(text) and not _REFUSAL.match(source):
            failure = "refused"
        flags = () if failure else check(text)
        self.steps.append(Step(name, key, text, draw, context, failure=failure, flags=flags))
        return self.steps[-1]

    def flag(self, step: Step, flag: str) -> Step:
        """Add a flag to a step that is already recorded."""
        flagged = replace(step, flags=tuple(dict.fromkeys((*step.flags, flag))))
        self.steps[self.steps.index(step)] = flagged
        return flagged

    def _random(self, *purpose: object) -> int:
        digest = hashlib.sha256(repr((self.seed, self.row, *purpose)).encode()).digest()
        return int.from_bytes(digest[:8])


def _failure(reply: Reply) -> str | None:
    return reply.failure or (None if reply.text else "empty")


def _read_answer(reply: Reply, options: Options) -> Prediction:
    if failure := _failure(reply):
        return Prediction(failure=failure)
    label = options.read(reply.text)
    if label is None:
        return Prediction(failure="refused" if _REFUSAL.match(reply.text) else "unreadable")
    probabilities, mass = options.probabilities(reply.tokens, label) or (None, None)
    # The likeliest token can lose to a label whose probability is split over "n" and "N".
    if probabilities and max(probabilities.values()) > probabilities[label]:
        label = max(probabilities, key=probabilities.__getitem__)
    return Prediction(label, probabilities=probabilities, label_mass=mass)
