"""A correction of a stored audit."""

from dataclasses import replace

from evenhand.core.audits import furud, loading
from evenhand.core.audits.corrections.extract import Extracted, extract
from evenhand.core.errors import InputError
from evenhand.core.spec import OutputSpec
from evenhand.db import audits, predictions


def of_audit(
    audit_id: str, method: str | None, *, with_rule: bool = False, output: OutputSpec | None = None
) -> Extracted:
    """`output` stands in for the audit's own, as when the threshold was moved on screen."""
    results = loading.load(audit_id, output)
    audit = results.audit
    strata = audits.setting(audit.id)[0]
    extracted = extract(results, method, strata)
    if with_rule:
        method = extracted.definition.method
        if (kept := last_rule(audit.id, method)) is None:
            raise InputError(
                f"No FuRud rule is saved for '{method}' in this audit. Save one on the FuRud "
                f"screen, or with: evenhand furud --audit {audit.id} --method {method} --save "
                "rule.json"
            )
        extracted = extract(results, method, strata, kept.rule, kept.edited)
    definition = extracted.definition
    if definition.decision.unbounded and predictions.outcomes(audit.id)["score"].isna().all():
        # Its whole numbers were read as classes and cut later. As scores they would leave 0 to 1.
        definition = definition.but(output=definition.output.but(kind="label"))
    return replace(extracted, definition=definition)


def last_rule(audit_id: str, method: str) -> furud.KeptRule | None:
    """Return the FuRud rule that was saved last on this method's probabilities."""
    for kept in furud.saved_rules(furud.AuditSource(audit_id, method)):
        if isinstance(kept.source, furud.AuditSource) and kept.source.method == method:
            return kept
    return None
