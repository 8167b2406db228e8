"""A correction of a stored audit."""

from evenhand.core.audits import furud, loading
from evenhand.core.audits.corrections.extract import Extracted, extract
from evenhand.core.errors import InputError
from evenhand.core.furud.rule import Rule
from evenhand.core.spec import OutputSpec
from evenhand.db import audits


def of_audit(
    audit_id: str, method: str | None, *, with_rule: bool = False, output: OutputSpec | None = None
) -> Extracted:
    """`output` stands in for the audit's own, as when the threshold was moved on screen."""
    results = loading.load(audit_id, output)
    audit = results.audit
    strata = audits.setting(audit.id)[0]
    extracted = extract(results, method, strata)
    if not with_rule:
        return extracted
    method = extracted.definition.method
    if (rule := last_rule(audit.id, method)) is None:
        raise InputError(
            f"No FuRud rule is saved for '{method}' in this audit. Save one on the FuRud screen, "
            f"or with: evenhand furud --audit {audit.id} --method {method} --save rule.json"
        )
    return extract(results, method, strata, rule)


def last_rule(audit_id: str, method: str) -> Rule | None:
    """The FuRud rule that was saved last on this method's probabilities."""
    for kept in furud.saved_rules(furud.AuditSource(audit_id, method)):
        if isinstance(kept.source, furud.AuditSource) and kept.source.method == method:
            return kept.rule
    return None
