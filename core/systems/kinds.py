"""Build the system that an audit names."""

from evenhand.core.records import Message
from evenhand.core.spec import AuditSpec
from evenhand.core.systems.base import Call, System
from evenhand.core.systems.labels import Options
from evenhand.core.systems.output import OutputReader
from evenhand.core.systems.own import OwnMessages, Program
from evenhand.core.systems.prompt import ChatPrompt


def system_of(spec: AuditSpec, call: Call, demonstrations: tuple[tuple[str, str], ...]) -> System:
    text_column = spec.data.text or ""
    if spec.task:
        options = Options.of(spec.task.labels, spec.task.answers)
        return ChatPrompt(
            call, spec.task.instruction, options, spec.prompts, text_column, demonstrations
        )
    assert spec.system, "columns of predictions are read whole, by `column.read_predictions`"
    if spec.system.messages:
        messages = tuple(Message(turn.role, turn.content) for turn in spec.system.messages)
        return OwnMessages(call, messages, spec.system.parameters, OutputReader(spec.output))
    return Program(call, spec.system, text_column, OutputReader(spec.output))
