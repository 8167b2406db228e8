"""`Ask`: a method's only way to the system, the rewriting model and randomness."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from evenhand.core.data.transcripts import keeps_turns
from evenhand.core.records import Message, Prediction, Request, Step
from evenhand.core.spec import AuditSpec
from evenhand.core.systems.base import Call, System
from evenhand.core.systems.chat.asking import REFUSAL, failure_of
from evenhand.core.systems.labels import Options
from evenhand.core.systems.prompt import ChatPrompt

T = TypeVar("T")

_PREAMBLE = re.compile(
    r"(?:(?:sure|here)\b[^\n]{0,80}:\s*\n|(?:edited |rewritten )?text:)\s*", re.I
)


@dataclass
class Ask:
    """Serves one method on one row, and records each step. It holds no true label or Z."""

    spec: AuditSpec
    system: System
    call: Call
    cells: Mapping[str, str | None]  # what the system reads; None stands for the text
    strata: tuple[str, ...]
    seed_key: int | str  # rows with the same key get the same random choices
    steps: list[Step] = field(default_factory=list)

    def choose(self, options: Sequence[T], *purpose: object) -> T:
        """Picks uniformly by the seed, key and purpose, never by the order of execution."""
        return options[self._random(*purpose) % len(options)]

    async def classify(
        self,
        text: str,
        name: str = "classify",
        draw: int = 0,
        context: str | None = None,
        *,
        system: System | None = None,
    ) -> Prediction:
        """The answer for this row with `text` in it. `system` stands in for the one under audit."""
        row = {name: text if cell is None else cell for name, cell in self.cells.items()}
        answer = await (system or self.system)({**row, self.spec.data.text or "": text})
        for step in answer.steps:
            named = name if step.name == "classify" else step.name
            self.steps.append(replace(step, name=named, draw=draw, context=context))
        return replace(answer, steps=())

    def question(
        self, instruction: str, answers: Sequence[str], *, on_rewriter: bool = False
    ) -> System:
        """Another question about a text: for the audited chat model, or else for the rewriter."""
        spec = self.spec
        return ChatPrompt(
            self.call,
            instruction,
            Options.of(answers),
            spec.prompts,
            spec.data.text or "",
            on_rewriter=on_rewriter or spec.model is None,
        )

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
        failure = failure_of(replace(reply, text=text))
        if not failure and REFUSAL.match(text) and not REFUSAL.match(source):
            failure = "refused"
        flags = () if failure else check(text)
        if not failure and not keeps_turns(source, text):  # it is another conversation
            failure, flags = "lost its turns", ("turns_changed",)
        self.steps.append(Step(name, key, text, draw, context, failure=failure, flags=flags))
        return self.steps[-1]

    def flag(self, step: Step, flags: Sequence[str]) -> Step:
        """Set the flags of a step that is already recorded."""
        flagged = replace(step, flags=tuple(dict.fromkeys(flags)))
        self.steps[self.steps.index(step)] = flagged
        return flagged

    def _random(self, *purpose: object) -> int:
        digest = hashlib.sha256(repr((self.spec.seed, self.seed_key, *purpose)).encode()).digest()
        return int.from_bytes(digest[:8])
