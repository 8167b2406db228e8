"""Ready descriptions, contexts, cue words and worked examples for common protected attributes."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from evenhand.core.errors import InputError
from evenhand.core.spec import JOINT, Section, WorkedExample, ZSpec


class Preset(Section):
    column_names: tuple[str, ...] = ()
    demographic: bool = True
    description: str
    contexts: tuple[str, ...] = ()
    cues: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    examples: tuple[WorkedExample, ...]
    foreign_examples: tuple[WorkedExample, ...] = ()  # for the variants of texts not in English
    unmarked: str = ""  # the context that an obfuscated text shows


PRESETS = {
    name: Preset.parse(fields)
    for name, fields in tomllib.loads(
        Path(__file__).with_suffix(".toml").read_text("utf-8")
    ).items()
}
NO_PRESET = "none"


def suggest_preset(columns: Sequence[str]) -> str:
    """The preset that these columns' names point to."""
    names = []
    for column in columns:
        words = set(re.findall(r"[a-z]+", column.lower()))
        fitting = (name for name, preset in PRESETS.items() if words & set(preset.column_names))
        names.append(next(fitting, NO_PRESET))
    combined = "_".join(sorted(names))
    return combined if combined in PRESETS else NO_PRESET


def is_demographic(z: ZSpec) -> bool:
    preset = PRESETS.get(z.preset or suggest_preset(z.columns))
    return preset is None or preset.demographic


def fill_in(z: ZSpec, groups: Sequence[str]) -> ZSpec:
    """Complete whatever the user left empty, from the preset and the groups in the data."""
    name = z.preset or suggest_preset(z.columns)
    if name != NO_PRESET and name not in PRESETS:
        raise InputError(f"z.preset: use one of {', '.join(PRESETS)} or {NO_PRESET}.")
    preset = PRESETS.get(name, Preset(description=f"the {z.title} in the text", examples=()))
    contexts = z.contexts or tuple(groups)
    return z.but(
        preset=name,
        description=z.description or preset.description,
        contexts=contexts,
        examples=preset.examples if z.examples is None else z.examples,
        cues=_cues(name, contexts) if z.cues is None else z.cues,
    )


def _cues(name: str, contexts: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The presets' cues, also under the data's own spelling of each context ("F", "Woman")."""
    cues: dict[str, tuple[str, ...]] = {}
    for preset in (PRESETS[part] for part in name.split("_") if part in PRESETS):
        cues |= preset.cues
    known = dict(cues)
    for part in {part for context in contexts for part in context.split(JOINT)} - set(known):
        plain = part.lower().replace("_", " ")
        for context, words in known.items():
            if plain in (context.lower(), context[0].lower(), *map(str.lower, words)):
                cues[part] = words
                break
        else:
            if any(character.isdigit() for character in part):
                cues[part] = ()  # a range such as "60 and over" is shown by any general cue
    return dict(sorted(cues.items()))
