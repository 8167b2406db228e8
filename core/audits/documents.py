"""A stored audit's document, built with all that the database keeps beside the answers."""

from functools import partial

from evenhand.core.audits import furud, loading
from evenhand.core.report.compose import describe
from evenhand.core.report.document import Document
from evenhand.core.report.results import Annex, Results, RuleInUse
from evenhand.db import calls


def of_stored(results: Results, method: str | None = None) -> Document:
    audit = results.audit
    annex = Annex(
        partial(loading.predictions_for, audit.id),
        calls.dialects_of(audit.spec),
        list(loading.reviews_of(audit.id).values()),
        _rule(audit.id),
        loading.why_unread(results),
    )
    return describe(results, annex, method)


def _rule(audit_id: str) -> RuleInUse | None:
    if (kept := furud.latest_rule(audit_id)) is None:
        return None
    assert isinstance(kept.source, furud.AuditSource)
    return RuleInUse(kept.source.method, furud.assess(kept.source, kept.settings, kept.rule))
