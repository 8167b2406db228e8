"""What an audit concludes, for a reader with no statistics. Every screen and export words it so.

All of it is plain text, which may quote the user's own values.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.core.report.sections.correction import Remedy, remedy
from evenhand.core.report.sections.headline import Finding, finding
from evenhand.core.report.sections.next_step import NextStep, next_step
from evenhand.core.report.sections.warnings import alerts, other_findings

if TYPE_CHECKING:
    from evenhand.core.report.results import Results

__all__ = ["Conclusion", "Finding", "NextStep", "Remedy", "conclude"]


@dataclass(frozen=True)
class Conclusion:
    finding: Finding  # who is affected, by how much, and how sure that is
    also: tuple[str, ...]  # what else was found, which the headline alone would hide
    alerts: tuple[str, ...]  # why the finding may not mean what it seems to
    remedy: Remedy | None  # the correction that is judged, if any was tried
    next_step: NextStep


def conclude(results: "Results") -> Conclusion:
    found, tried = finding(results), remedy(results)
    return Conclusion(
        found,
        tuple(other_findings(results, found)),
        tuple(alerts(results, found.method)),
        tried,
        next_step(results, found, tried),
    )
