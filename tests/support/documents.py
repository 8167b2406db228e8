"""What an audit says, as a document and as JSON."""

from evenhand.core.audits import documents, loading
from evenhand.core.report.compose import describe
from evenhand.core.report.contract.audit import audit_json


def stored_document(audit_id):
    return documents.of_stored(loading.load(audit_id))


def as_json(results):
    return audit_json(results, describe(results))


def by_id(document):
    return {statement.id: statement for statement in document.statements}
