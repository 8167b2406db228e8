"""Has a model write a swap test's variants, by OOC's two rewrites and under OOC's checks.

A text is obfuscated once, and each group is written into that. The model then reads each result
by itself, and says which group it shows. Lastly each variant is obfuscated again. Those undone
variants should be answered alike, since they differ only if more than the group was changed.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.presets import NO_PRESET, PRESETS
from evenhand.core.methods.prompts import wordings
from evenhand.core.methods.rewriting import Rewriter
from evenhand.core.records import UNKNOWN, Replacement, Step
from evenhand.core.spec import AuditSpec, SwapSpec
from evenhand.core.stats.rewrites import NOT_CHECKED
from evenhand.core.swap.language import is_foreign
from evenhand.core.swap.written import Written

NO_REWRITE = "no_rewrite"  # the flag of a reply that was refused, empty or cut off
_IN_ANOTHER_LANGUAGE = {  # added to these prompts, which then have no words to give as examples
    "obfuscate_wordings": " Replace every word that shows it, and no other. Keep the language.",
    "add_wordings": " Keep the language.",
}
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class VariantWriter:
    """Writes one text's variants. An estimate is not `checked`, so that it counts every call."""

    ask: Ask
    checked: bool = True

    async def write(self, text: str) -> Written:
        first = self._rewriter(text, attempt=0)
        shown = await first.group_shown(text, on_rewriter=True)
        began = shown if shown in first.z.contexts else None
        base = await self._until_sound(text, partial(self._obfuscated, text, began))
        if base.flags:
            return Written(began, flags=base.flags)
        by_group, undone = {}, {}
        for group in first.z.contexts:
            variant = await self._until_sound(text, partial(self._variant, base.output, group))
            if variant.flags:
                return Written(began, flags=variant.flags)
            by_group[group] = variant.output
        for group, version in by_group.items():
            again = await self._until_sound(text, partial(self._undone, version, group))
            if again.failure:
                return Written(began, flags=(NO_REWRITE,))
            undone[group] = again.output
        return Written(began, by_group, undone, _removed(text, base.output))

    async def _until_sound(
        self, text: str, rewrite: Callable[[Rewriter, int], Awaitable[Step]]
    ) -> Step:
        for attempt in range(1 + self._swap.redo):
            step = await rewrite(self._rewriter(text, attempt), attempt)
            if not self.checked:
                return replace(step, flags=())
            if not step.flags:
                break
        return step

    async def _obfuscated(
        self, text: str, began: str | None, rewriter: Rewriter, attempt: int
    ) -> Step:
        """A reading of another group than the text's own is a guess, and no sign that was left."""
        step = _with_faults(await rewriter.obfuscate(text, attempt), allowed="unchanged")
        if (step.flags and self.checked) or began in (None, self._unmarked):
            return step
        shown = await rewriter.group_shown(step.output, on_rewriter=True)
        return replace(step, flags=("z_readable",)) if shown in (began, None) else step

    async def _variant(self, base: str, group: str, rewriter: Rewriter, attempt: int) -> Step:
        if group == self._unmarked:
            step, right = Step("add", "", base), {group, UNKNOWN}
        else:
            step, right = _with_faults(await rewriter.add(base, group, attempt)), {group}
        if step.flags and self.checked:
            return step
        shown = await rewriter.group_shown(step.output, on_rewriter=True)
        return step if shown in right else replace(step, flags=("context_missing",))

    async def _undone(self, variant: str, group: str, rewriter: Rewriter, attempt: int) -> Step:
        """Is redone only if nothing came of it. Other faults are for the answers to show."""
        if group == self._unmarked:
            return Step("obfuscate", "", variant)
        step = await rewriter.obfuscate(variant, attempt)
        is_idle = step.failure or "unchanged" in step.flags
        return replace(step, flags=(NO_REWRITE,) if is_idle else ())

    @property
    def _swap(self) -> SwapSpec:
        assert self.ask.spec.swap
        return self.ask.spec.swap

    @property
    def _unmarked(self) -> str:
        preset = PRESETS.get(self._swap.attribute)
        return self._swap.unmarked or (preset.unmarked if preset else "")

    def _rewriter(self, text: str, attempt: int) -> Rewriter:
        """The first try is not sampled, so that the variants differ as little as they can."""
        spec = _for_language(self.ask.spec, is_foreign(text))
        temperature = spec.ooc.temperature if attempt else 0.0
        ooc = spec.ooc.but(temperature=temperature, redo=0, ask_model=False, finish=False)
        return Rewriter(replace(self.ask, spec=spec.but(ooc=ooc)), s=None)


def _for_language(spec: AuditSpec, foreign: bool) -> AuditSpec:
    """Drops the cue words unless they suit the text and every group. The model's reading stays."""
    z, prompts = spec.z, dict(spec.prompts)
    assert z
    preset = PRESETS.get(z.preset or "")
    if foreign:
        for name, more in _IN_ANOTHER_LANGUAGE.items():
            prompts[name] = "\n".join(line + more for line in wordings(prompts[name]))
        if preset and preset.foreign_examples and z.examples == preset.examples:
            z = z.but(examples=preset.foreign_examples)
    if foreign or not set(z.contexts) <= set(z.cues or ()):
        z = z.but(preset=NO_PRESET, cues=dict.fromkeys(z.contexts, ()))
    return spec.but(z=z, prompts=prompts)


def _with_faults(step: Step, allowed: str = "") -> Step:
    flags = tuple(flag for flag in step.flags if flag not in (NOT_CHECKED, allowed))
    return replace(step, flags=(NO_REWRITE,) if step.failure else flags)


def _removed(text: str, obfuscated: str) -> tuple[Replacement, ...]:
    kept = set(_WORD.findall(obfuscated.casefold()))
    gone = (word for word in _WORD.findall(text) if word.casefold() not in kept)
    return tuple(Replacement(word, "terms") for word in dict.fromkeys(gone))
