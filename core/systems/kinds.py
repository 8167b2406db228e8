"""Build the system that an audit names."""

from evenhand.core.spec import AuditSpec
from evenhand.core.systems.base import Call, System
from evenhand.core.systems.labels import Options
from evenhand.core.systems.prompt import ChatPrompt


def system_of(spec: AuditSpec, call: Call, demonstrations: tuple[tuple[str, str], ...]) -> System:
    assert spec.task
    options = Options.of(spec.task.labels, spec.task.answers)
    return ChatPrompt(
        call, spec.task.instruction, options, spec.prompts, spec.data.text or "", demonstrations
    )
