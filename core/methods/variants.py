"""Says which groups a swap test compares, and what follows from who writes its variants."""

from evenhand.core.errors import InputError
from evenhand.core.methods.presets import NO_PRESET, PRESETS
from evenhand.core.methods.registry import Method
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import SwapSpec, ZSpec
from evenhand.core.swap.editor import ATTRIBUTES, editor_for


def groups_compared(swap: SwapSpec) -> tuple[str, ...]:
    """Names a swap test's groups, whichever editor it has."""
    if not swap.by_model:
        return editor_for(swap).groups
    preset = PRESETS.get(swap.attribute)
    if not (preset or swap.definition or swap.attribute in ATTRIBUTES):
        cause = f"say in a sentence what the model is to change as '{swap.attribute}'."
        raise InputError(cause, key="swap.definition")
    groups = swap.compare
    if not groups and swap.attribute in ATTRIBUTES:
        groups = editor_for(SwapSpec(attribute=swap.attribute)).groups
    elif not groups and preset:
        groups = tuple(context for context in preset.contexts if context != UNKNOWN)
    if not groups or UNKNOWN in map(str.casefold, groups):
        raise InputError(f"name two groups or more, and none '{UNKNOWN}'.", key="swap.compare")
    if swap.unmarked and swap.unmarked not in groups:
        raise InputError(f"is not one of {', '.join(groups)}.", key="swap.unmarked")
    return groups


def is_circular(method: Method, swap: SwapSpec | None) -> bool:
    """Says whether a correction shares a swap test's editor, so that the test cannot judge it.

    A rewriter would have to hide only the cues that it wrote itself, and only in the texts that
    it managed to obfuscate before.
    """
    return swap is not None and (method.rewrites if swap.by_model else method.uses_editor)


def z_of(swap: SwapSpec, given: ZSpec | None) -> ZSpec:
    """Says what the model is to hide and write in. Planning fills in the preset's part."""
    z = given or ZSpec(columns=(swap.attribute,))
    name = "gender_race" if swap.attribute == "race_gender" else swap.attribute
    return z.but(
        contexts=groups_compared(swap),
        preset=z.preset or (name if name in PRESETS else NO_PRESET),
        description=swap.definition.rstrip(".") or z.description,
    )
