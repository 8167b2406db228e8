"""Why and where a gap arises, as parts that the screen, the terminal, the report and JSON share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from evenhand.core.report.document import (
    Badge,
    Figure,
    Passage,
    Section,
    Statement,
    paragraph,
    say,
    walk,
)

IN_THE_SYSTEM = say(
    "not_in_the_world",
    "This shows what the system responds to. A cause in the system is not a cause in the world, "
    "and says nothing of what people in these groups are like.",
)
_NO_CAUSE = say(
    "not_a_cause",
    "This shows where or when the gap falls. It shows no cause, in the system or in the world.",
)
_NOTHING = say(
    "nothing_to_explain", "This audit compares no two groups, so it has no gap to explain."
)


@dataclass(frozen=True, eq=False)
class Part:
    """One way of explaining a gap: by cues, words, slices or periods."""

    section: Section  # all of it, leads included. Its title names its tab
    lines: Sequence[Mapping[str, object]] = ()  # its table in JSON and in Python
    facts: Mapping[str, object] = field(default_factory=dict)  # further keys of the JSON
    # These four are given only for what is confirmed.
    findings: tuple[Statement, ...] = ()  # the first can stand alone as the headline
    picture: Figure | None = None
    advice: Statement | None = None  # what to do about it
    passages: Sequence[Passage] = ()  # a case that shows it
    # Why nothing is confirmed, or why nothing could be looked for, in one sentence.
    otherwise: Statement | None = None
    awaits_calls: bool = False  # asking the system again would tell more


@dataclass(frozen=True, eq=False)
class Explanation:
    id: str
    method: str  # whose gap it explains
    source: str
    gap: Statement  # the audit's own headline
    verdict: Badge
    parts: Mapping[str, Part]  # those that apply, with the causes before the places

    @property
    def confirmed(self) -> list[Part]:
        return [part for part in self.parts.values() if part.findings]

    @property
    def awaits_calls(self) -> bool:
        return any(part.awaits_calls for part in self.parts.values())

    @property
    def headline(self) -> Statement:
        return self.findings[0]

    @property
    def findings(self) -> tuple[Statement, ...]:
        """Return the first confirmed part and the gist of the others, or else why none is."""
        if not self.confirmed:
            reasons = (part.otherwise for part in self.parts.values())
            return tuple(filter(None, reasons)) or (_NOTHING,)
        first, *others = self.confirmed
        return (*first.findings, *(part.findings[0] for part in others))

    @property
    def picture(self) -> Figure | None:
        return self.confirmed[0].picture if self.confirmed else None

    @property
    def advice(self) -> Statement | None:
        return self.confirmed[0].advice if self.confirmed else None

    @property
    def caution(self) -> Statement | None:
        confirmed = {key for key, part in self.parts.items() if part.findings}
        if confirmed & {"cues", "words"}:
            return IN_THE_SYSTEM
        return _NO_CAUSE if confirmed else None

    @property
    def summary(self) -> str:
        rest = paragraph(filter(None, (*self.findings[1:], self.advice, self.caution)))
        return f"{self.headline}\n{rest}".strip()

    def figures(self) -> dict[str, Figure]:
        """Return each figure by its name, with the headline's first."""
        pictures = filter(None, (part.picture for part in self.confirmed))
        blocks = walk([*pictures, *(part.section for part in self.parts.values())], {})
        return {block.name: block for block in blocks if isinstance(block, Figure)}
