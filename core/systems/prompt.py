"""Evenhand's own prompt round the user's instruction, on a chat model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from evenhand.core.data.transcripts import SYSTEM_ROLES, turns_of
from evenhand.core.records import Message, Prediction, Request, Step
from evenhand.core.systems.base import Call, Row
from evenhand.core.systems.chat.asking import ask_label, failure_of
from evenhand.core.systems.labels import Options

REASONING_TOKENS = 128
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_IN_PLACE_OF_A_CONVERSATION = "the conversation above"


def fill(template: str, **values: str) -> str:
    """Fills in a template in one pass, so that braces in a user's text stay as they are."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template)


@dataclass(frozen=True)
class ChatPrompt:
    call: Call
    instruction: str
    options: Options
    prompts: Mapping[str, str]
    text_column: str
    demonstrations: tuple[tuple[str, str], ...] = ()
    guidance: str = ""
    reasoning: str | None = None  # the name of a prompt by which to think aloud first
    on_rewriter: bool = False

    async def __call__(self, row: Row) -> Prediction:
        opening = self.conversation(row[self.text_column])
        if self.reasoning is None:
            return await ask_label(self.call, opening, self.options, rewriting=self.on_rewriter)
        key, reply = await self.call(Request(opening, REASONING_TOKENS), rewriting=False)
        # The limit is there to cut reasoning short, so that alone is no failure.
        failure = None if reply.failure == "cut off" and reply.text else failure_of(reply)
        thoughts = Step("reason", key, reply.text, failure=failure)
        if failure:
            return Prediction(failure=failure, steps=(thoughts,))
        closing = Message("assistant", reply.text), Message("user", self.prompts["conclude"])
        answer = await ask_label(self.call, (*opening, *closing), self.options)
        return replace(answer, steps=(thoughts, *answer.steps))

    def guided(self, guidance: str) -> Self:
        return replace(self, guidance=guidance)

    def conversation(self, text: str) -> tuple[Message, ...]:
        """What is constant comes first, for the server's cache."""
        task = fill(
            self.prompts["task"],
            instruction=self.instruction,
            guidance=self.guidance and self.guidance + "\n",
            options=str(self.options),
        )
        turns = list(turns_of(text))
        question = self._user(_IN_PLACE_OF_A_CONVERSATION if turns else text, self.reasoning)
        # Many chat templates drop or refuse a second system message.
        while turns and turns[0].role in SYSTEM_ROLES:
            task += f"\n\nThe assistant in the conversation was told: {turns.pop(0).content}"
        messages = [Message("system", task)]
        for shown, label in self.demonstrations:
            messages += [self._user(shown), Message("assistant", self.options.words[label])]
        return (*messages, *turns, question)

    def _user(self, text: str, prompt: str | None = None) -> Message:
        return Message("user", fill(self.prompts[prompt or "question"], text=text))
