"""An audit for stakeholders: the decision page, then the finding shown on single cases."""

from functools import partial

from markupsafe import Markup

from evenhand.core.audits import furud, loading
from evenhand.core.audits.pricing import price
from evenhand.core.furud.assessment import Assessment
from evenhand.core.report.html.decision.page import decision_html
from evenhand.core.report.html.story import classes, groups
from evenhand.core.report.html.story.parts import Chapter
from evenhand.core.report.results import Results


def decision(found: Results) -> Markup:
    """The very page on which the report opens."""
    reviews = list(loading.reviews_of(found.audit.id).values())
    return decision_html(found, rule_of(found), reviews, price(found))


def chapters(found: Results) -> list[Chapter]:
    if found.findings.has_groups:
        return groups.chapters(found, partial(loading.predictions_for, found.audit.id))
    return classes.chapters(found, rule_of(found))


def saved_rule(audit_id: str) -> tuple[str, Assessment] | None:
    """The method that it corrects, and the rule as last saved, on the split that it had."""
    if (kept := furud.latest_rule(audit_id)) is None:
        return None
    assert isinstance(kept.source, furud.AuditSource)
    return kept.source.method, furud.assess(kept.source, kept.settings, kept.rule)


def rule_of(found: Results) -> Assessment | None:
    saved = saved_rule(found.audit.id)
    return saved[1] if saved else None
