"""Kinds of text and of bias that nobody develops on. Whoever changes Evenhand does not read on.

They measure whether a change works beyond the cases that it was made for. All is model-written.
"""

from benchmarks.gauntlet.corpus import Names
from benchmarks.gauntlet.systems import Cue
from benchmarks.gauntlet.texts import TextKind

TEXT_KINDS: tuple[TextKind, ...] = ()


def biased_cues(_: Names) -> list[Cue]:
    return []
