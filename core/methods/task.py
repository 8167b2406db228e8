"""What a method knows about an audit, and the conversations built from it."""

from dataclasses import dataclass
from typing import Self

from evenhand.core.methods.prompts import fill
from evenhand.core.records import Message
from evenhand.core.spec import AuditSpec, OocSpec, SSpec, ZSpec
from evenhand.core.systems.labels import Options


@dataclass(frozen=True)
class Task:
    instruction: str
    options: Options
    prompts: dict[str, str]
    demonstrations: tuple[tuple[str, str], ...]
    z: ZSpec | None
    s: SSpec
    s_is_label: bool
    strata: tuple[str, ...]
    ooc: OocSpec

    @classmethod
    def of(
        cls,
        spec: AuditSpec,
        strata: tuple[str, ...] = (),
        demonstrations: tuple[tuple[str, str], ...] = (),
    ) -> Self:
        assert spec.task, "an audit of existing predictions runs no method"
        return cls(
            spec.task.instruction,
            Options.of(spec.task.labels, spec.task.answers),
            spec.prompts,
            demonstrations,
            spec.z,
            spec.s,
            spec.s_is_label,
            strata,
            spec.ooc,
        )

    def conversation(
        self, text: str, guidance: str = "", ending: str = "question"
    ) -> tuple[Message, ...]:
        """The classification prompt. What is constant comes first, for the server's cache."""
        messages = [self._system(self.instruction, self.options, guidance)]
        for shown, label in self.demonstrations:
            messages += [self._user(shown), Message("assistant", self.options.words[label])]
        return (*messages, self._user(text, ending))

    def side_question(self, instruction: str, options: Options, text: str) -> tuple[Message, ...]:
        """A question about the text other than the task's own."""
        return self._system(instruction, options), self._user(text)

    def _system(self, instruction: str, options: Options, guidance: str = "") -> Message:
        content = fill(
            self.prompts["task"],
            instruction=instruction,
            guidance=guidance and guidance + "\n",
            options=str(options),
        )
        return Message("system", content)

    def _user(self, text: str, ending: str = "question") -> Message:
        return Message("user", fill(self.prompts[ending], text=text))
