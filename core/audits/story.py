"""An audit as a short story for stakeholders."""

from functools import partial

from evenhand.core.audits import furud, results
from evenhand.core.furud.outcome import Outcome
from evenhand.core.furud.settings import Settings
from evenhand.core.report.results import Results
from evenhand.core.report.story import classes, groups
from evenhand.core.report.story.parts import Chapter


def chapters(found: Results) -> list[Chapter]:
    if found.findings.has_groups:
        return groups.chapters(found, partial(results.predictions_for, found.audit.id))
    return classes.chapters(found, _rule(found))


def _rule(found: Results) -> Outcome:
    """The one that the report shows, or else the one that the FuRud screen opens with."""
    if kept := furud.latest_rule(found.audit.id):
        return furud.outcome(kept.source, kept.settings, kept.rule)
    return furud.outcome(furud.AuditSource(found.audit.id, found.audit.spec.methods[0]), Settings())
