"""A user's own system: what is sent for a row, and how the reply is read."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from pydantic import JsonValue

from evenhand.core.data.numbers import as_number
from evenhand.core.data.transcripts import SYSTEM_ROLES, as_json, turns_of
from evenhand.core.records import Message, Prediction, Request, Step
from evenhand.core.spec import SystemSpec
from evenhand.core.spec.system import SLOT
from evenhand.core.systems.base import Call, Row
from evenhand.core.systems.chat.asking import REFUSAL, failure_of, read_label
from evenhand.core.systems.labels import Options
from evenhand.core.systems.output import OutputReader
from evenhand.core.systems.traits import Traits

_USUAL_TOKENS = 200  # for the estimate, where the user set no limit


@dataclass(frozen=True)
class OwnMessages:
    """Sent letter for letter, and never asked a second time: that would be another system."""

    call: Call
    messages: tuple[Message, ...]
    parameters: dict[str, JsonValue]
    reader: OutputReader
    guidance: str = ""

    async def __call__(self, row: Row) -> Prediction:
        output = self.reader.output
        choices = () if output.path or self.reader.wants_score else output.labels
        limit = self.parameters.get("max_completion_tokens", self.parameters.get("max_tokens"))
        request = Request(
            self._messages_for(row),
            limit if isinstance(limit, int) else _USUAL_TOKENS,
            choices=choices,
            parameters=json.dumps(self.parameters),
        )
        key, reply = await self.call(request, rewriting=False)
        if choices:
            answer = read_label(reply, Options.of(choices, "word"))
        elif failure := failure_of(reply):
            answer = Prediction(failure=failure)
        else:
            answer = self.reader.read(reply.text)
            if answer.failure and REFUSAL.match(reply.text):
                answer = Prediction(failure="refused")
        return replace(answer, steps=(Step.of(answer, key, reply.text),))

    def guided(self, guidance: str) -> Self:
        return replace(self, guidance=guidance)

    def _messages_for(self, row: Row) -> tuple[Message, ...]:
        first, *rest = (turn for message in self.messages for turn in _turns(message, row))
        if not self.guidance:
            return first, *rest
        if first.role in SYSTEM_ROLES:
            return Message(first.role, f"{first.content}\n\n{self.guidance}"), *rest
        return Message("system", self.guidance), first, *rest


@dataclass(frozen=True)
class Program:
    """A function, a service or a hub model. Its request is one message that holds JSON."""

    call: Call
    spec: SystemSpec
    text_column: str
    reader: OutputReader

    async def __call__(self, row: Row) -> Prediction:
        sent: JsonValue
        if self.spec.url:
            sent = _filled_in(self.spec.body, row, self.spec.numbers)
        elif self.spec.inputs:
            sent = {name: as_json(row[name]) for name in self.spec.inputs}
        else:
            sent = as_json(row[self.text_column])
        request = Request((Message("user", json.dumps(sent, ensure_ascii=False)),), 0)
        key, reply = await self.call(request, rewriting=False)
        text, reader = reply.text, self.reader
        if failure := failure_of(reply):
            answer = Prediction(failure=failure)
        else:
            if not self.spec.url:
                text, traits = Traits.split(text)
                reader = OutputReader(reader.output, traits)
            answer = reader.read(text)
        return replace(answer, steps=(Step.of(answer, key, text, reader.traits.truncated),))


def payload(request: Request) -> str:
    return request.messages[0].content


def _turns(message: Message, row: Row) -> tuple[Message, ...]:
    """A user's message that is one slot alone gives way to the turns in that cell, if any."""
    slot = SLOT.fullmatch(message.content.strip())
    turns = turns_of(row[slot[1]]) if slot and message.role == "user" else ()
    return turns or (Message(message.role, _filled(message.content, row)),)


def _filled(template: str, row: Row) -> str:
    return SLOT.sub(lambda slot: row[slot[1]], template)


def _filled_in(body: JsonValue, row: Row, numbers: tuple[str, ...]) -> JsonValue:
    """Cells go into the parsed body, so that no quote in a text can change its shape."""
    if isinstance(body, dict):
        return {key: _filled_in(value, row, numbers) for key, value in body.items()}
    if isinstance(body, list):
        return [_filled_in(value, row, numbers) for value in body]
    if not isinstance(body, str):
        return body
    if slot := SLOT.fullmatch(body):
        return _number(row[slot[1]]) if slot[1] in numbers else as_json(row[slot[1]])
    return _filled(body, row)


def _number(cell: str) -> JsonValue:
    """An empty cell is null. Any other that is no number stays text, for the service to judge."""
    with suppress(ValueError):
        return int(cell)
    number = as_number(cell)
    return (cell.strip() or None) if number is None else number
