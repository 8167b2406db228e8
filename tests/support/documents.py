"""What an audit says, as a document and as JSON."""

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.compose import describe
from evenhand.core.report.contract.audit import audit_json


def stored_document(audit_id):
    return StoredAudit.load(audit_id).document()


def as_json(results):
    return audit_json(results, describe(results))


def by_id(document):
    return {statement.id: statement for statement in document.statements}
