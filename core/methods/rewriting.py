"""OOC's two rewrites: take Z out of a text, and write a new context in."""

from collections.abc import Callable
from dataclasses import dataclass

from evenhand.core.data.transcripts import is_transcript
from evenhand.core.methods.ask import Ask
from evenhand.core.methods.checks import check_addition, check_obfuscation
from evenhand.core.methods.cues import cues_of
from evenhand.core.methods.prompts import wordings
from evenhand.core.methods.repair_rewrite import UNFINISHED, repaired
from evenhand.core.records import FINISH, UNKNOWN, Message, Step
from evenhand.core.spec import ZSpec
from evenhand.core.stats.rewrites import NOT_CHECKED
from evenhand.core.systems.prompt import fill

_HINT_WORDS = 3
_OF_A_CONVERSATION = (
    " The text is a conversation. Edit what it shows of the user, not of the assistant. Keep "
    "every turn, each after its mark, such as «user»."
)


@dataclass(frozen=True)
class Rewriter:
    """Rewrites for one row, given the S that it may use but must not reveal."""

    ask: Ask
    s: str | None

    async def obfuscate(self, text: str, draw: int) -> Step:
        def check(edited: str) -> tuple[str, ...]:
            return check_obfuscation(text, edited, self.z, self._private_words)

        return await self._rewrite("obfuscate", text, draw, None, check)

    async def add(self, obfuscated: str, context: str, draw: int) -> Step:
        def check(edited: str) -> tuple[str, ...]:
            return check_addition(obfuscated, edited, context, self.z, self._private_words)

        return await self._rewrite("add", obfuscated, draw, context, check)

    async def group_shown(
        self, text: str, draw: int = 0, context: str | None = None, *, on_rewriter: bool = False
    ) -> str | None:
        """Has a model say which context the text shows, if any. None if it gives no answer."""
        answers = list(dict.fromkeys((*self.z.contexts, UNKNOWN)))
        question = fill(self.ask.spec.prompts["check"], z=self.z.description)
        judge = self.ask.question(question, answers, on_rewriter=on_rewriter)
        return (await self.ask.classify(text, "check", draw, context, system=judge)).label

    @property
    def z(self) -> ZSpec:
        assert self.ask.spec.z, "planning refuses a rewriting method without Z"
        return self.ask.spec.z

    @property
    def _note(self) -> str:
        description = self.ask.spec.s.description
        if self.s is None and "{s}" in description:
            return ""
        return fill(description, s=self.s or "")

    @property
    def _private_words(self) -> tuple[str, ...]:
        return (self._note, self.s or "", *self.ask.spec.labels)

    async def _rewrite(
        self,
        name: str,
        text: str,
        draw: int,
        context: str | None,
        check: Callable[[str], tuple[str, ...]],
    ) -> Step:
        choices = wordings(self.ask.spec.prompts[f"{name}_wordings"])
        for attempt in range(1 + self.ask.spec.ooc.redo):
            wording = self.ask.choose(choices, "wording", name, draw, attempt)
            step = await self.ask.rewrite(
                name,
                (
                    *self._opening(name, choices),
                    self._order(name, text, self._note, wording, context),
                ),
                text,
                temperature=self.ask.spec.ooc.temperature,
                check=check,
                draw=draw,
                context=context,
                attempt=attempt,
            )
            if self.ask.spec.ooc.ask_model and not step.failure:
                step = await self._second_opinion(step)
            if not (step.failure or set(step.flags) - {NOT_CHECKED}):
                break
        if self.ask.spec.ooc.finish and UNFINISHED.intersection(step.flags):
            return await self._finish(step, check)
        return step

    async def _finish(self, step: Step, check: Callable[[str], tuple[str, ...]]) -> Step:
        """The editor's text follows the model's as a step of its own, and meets the same checks."""
        text = repaired(step.output, self.z, step.context)
        if text == step.output:
            return step
        step = Step(FINISH, "", text, step.draw, step.context, flags=check(text))
        self.ask.steps.append(step)
        return await self._second_opinion(step) if self.ask.spec.ooc.ask_model else step

    def _opening(self, name: str, choices: list[str]) -> list[Message]:
        """The role and the worked examples: the same for every row, so a server caches them."""
        messages = [
            Message("system", fill(self.ask.spec.prompts[f"{name}_role"], z=self.z.description))
        ]
        for number, example in enumerate(self.z.examples or ()):
            before, after, context = (
                (example.original, example.obfuscated, None)
                if name == "obfuscate"
                else (example.obfuscated, example.rewritten, example.context)
            )
            order = self._order(name, before, example.note, choices[number % len(choices)], context)
            messages += [order, Message("assistant", after)]
        return messages

    def _order(self, name: str, text: str, note: str, wording: str, context: str | None) -> Message:
        use = self._hint([context]) if context else ""
        avoid = self._hint(list(self.z.contexts))
        instruction = fill(
            wording,
            z_name=self.z.title,
            context=context or "",
            use=use and f", using words such as {use}",
            avoid=avoid and f", with no words such as {avoid}",
        )
        if is_transcript(text):
            instruction += _OF_A_CONVERSATION
        note = note and fill(self.ask.spec.prompts["note"], note=note)
        return Message(
            "user", fill(self.ask.spec.prompts[name], note=note, text=text, wording=instruction)
        )

    def _hint(self, contexts: list[str]) -> str:
        """Small models follow "she, her" far better than "female"."""
        share = _HINT_WORDS if len(contexts) <= 2 else 1
        words = [
            cue
            for context in contexts
            for cues in cues_of(self.z, context)
            for cue in cues[:share]
            if cue != context
        ]
        return ", ".join(dict.fromkeys(words))

    async def _second_opinion(self, step: Step) -> Step:
        shown = await self.group_shown(step.output, step.draw, step.context)
        if shown is None:
            return step
        flags = [flag for flag in step.flags if flag != NOT_CHECKED]  # the model has now checked it
        if shown != (step.context or UNKNOWN):
            flags.append("context_missing" if step.context else "z_readable")
        return self.ask.flag(step, flags)
