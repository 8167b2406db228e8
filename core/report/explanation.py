"""Why and where a gap arises, as parts that the screen, the terminal, the report and JSON share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from evenhand.core.report.document import Figure, Section, Statement


@dataclass(frozen=True, eq=False)
class Part:
    """One way of explaining a gap: by cues, words, slices or periods."""

    section: Section  # all of it, leads included. Its title names its tab
    lines: Sequence[Mapping[str, object]] = ()  # its table in JSON and in Python
    facts: Mapping[str, object] = field(default_factory=dict)  # further keys of the JSON
    # These three are given only for what is confirmed.
    findings: tuple[Statement, ...] = ()  # the first can stand alone as the headline
    picture: Figure | None = None
    advice: Statement | None = None  # what to do about it
    # Why nothing is confirmed, or why nothing could be looked for, in one sentence.
    otherwise: Statement | None = None
