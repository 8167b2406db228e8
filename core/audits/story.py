"""An audit as a short story for stakeholders."""

from functools import partial

from evenhand.core.audits import furud, loading
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.settings import Settings
from evenhand.core.report.html.story import classes, groups
from evenhand.core.report.html.story.parts import Chapter
from evenhand.core.report.results import Results


def chapters(found: Results) -> list[Chapter]:
    if found.findings.has_groups:
        return groups.chapters(found, partial(loading.predictions_for, found.audit.id))
    return classes.chapters(found, _rule(found))


def _rule(found: Results) -> Assessment:
    """The one that the report shows, or else the one that the FuRud screen opens with."""
    if kept := furud.latest_rule(found.audit.id):
        return furud.assess(kept.source, kept.settings, kept.rule)
    return furud.assess(furud.AuditSource(found.audit.id, found.audit.spec.methods[0]), Settings())
