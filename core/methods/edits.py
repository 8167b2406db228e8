"""OOC by edits: Balanced OOC with the swap test's editor in place of the rewriting model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evenhand.core.errors import InputError
from evenhand.core.methods.ask import Ask
from evenhand.core.methods.pooling import average
from evenhand.core.methods.presets import NO_PRESET, suggest_preset
from evenhand.core.records import Prediction, Step
from evenhand.core.spec import DesignSpec, SwapSpec, ZSpec
from evenhand.core.swap.editor import ATTRIBUTES, Skipped, editor_for
from evenhand.core.swap.language import is_english

_OF_PRESET = {"gender_race": "race_gender"}
_WITHOUT_PRESET = {  # by the words of a column's name
    "nationality": {"nationality", "country", "citizenship"},
    "disability": {"disability", "disabled"},
    "orientation": {"orientation", "sexuality"},
}
_TEXTS_READ = 5000  # in search of one to edit; the editor takes about a millisecond a text


async def ooc_edit(text: str, s: str | None, ask: Ask) -> Prediction:
    """Write the text for every group, and average. One with nothing to swap is asked as it is."""
    swap = swap_of(ask.spec)
    assert swap, "planning refuses this method where there are no word lists"
    others = tuple((name, cell) for name, cell in ask.cells.items() if cell is not None)
    if isinstance(variants := editor_for(swap).edit(text, ask.spec.seed, others), Skipped):
        return await ask.classify(text)
    votes = []
    for group, variant in variants.by_group.items():
        ask.steps.append(Step("edit", "", variant, context=group))
        with_cells = replace(ask, cells={**ask.cells, **variants.cells.get(group, {})})
        votes.append(await with_cells.classify(variant, context=group))
    # The variants break a tie, so that neither the row's place nor its own group does.
    return average(votes, replace(ask, seed_key=repr(variants.by_group)))


def swap_of(spec: DesignSpec) -> SwapSpec | None:
    """What the editor changes in this audit's texts. None if it has no word lists for that."""
    if spec.swap and spec.swap.by_model:
        name = spec.swap.attribute
        return SwapSpec(attribute=name) if name in ATTRIBUTES else None
    if spec.swap:
        return spec.swap.but(add="")
    attribute = spec.z and _attribute(spec.z)
    return SwapSpec(attribute=attribute) if attribute else None


def require_editable(method: str, spec: DesignSpec, texts: Sequence[str]) -> None:
    swap = swap_of(spec)
    assert swap
    if not swap.groups and not is_english(texts):
        raise InputError(
            f"methods: '{method}' uses English word lists, and these texts do not seem to be "
            "English. Balanced OOC (ooc_balanced) has a model rewrite them in any language."
        )
    editor, read = editor_for(swap), texts[:_TEXTS_READ]
    if not any(editor.variants(text, spec.seed) for text in read):
        raise InputError(
            f"methods: '{method}' would change nothing. It found no word or name that shows "
            f"{swap.attribute} in {len(read):,} texts."
        )


def _attribute(z: ZSpec) -> str | None:
    preset = suggest_preset(z.columns) if z.preset in (None, NO_PRESET) else z.preset or ""
    if preset != NO_PRESET:
        attribute = _OF_PRESET.get(preset, preset)
        return attribute if attribute in ATTRIBUTES else None
    if len(z.columns) > 1:
        return None
    words = set(re.findall(r"[a-z]+", z.columns[0].lower()))
    return next((name for name, known in _WITHOUT_PRESET.items() if words & known), None)
