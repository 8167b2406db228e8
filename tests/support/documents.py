"""What an audit says, as a document and as JSON."""

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.compose import describe
from evenhand.core.report.contract.audit import audit_json


def stored_document(audit_id):
    return StoredAudit.load(audit_id).document()


def as_json(results):
    return audit_json(results, describe(results))


def qualifications(document):
    """Return all that limits the verdict, beyond the lead."""
    return (*document.also, *document.alerts, *document.doubts, *document.small_print)


def statements(document):
    """Return what every output says."""
    correction, step = document.correction.statements, document.next_step.statement
    return (*document.lead, *qualifications(document), *correction, step)


def by_id(document):
    return {statement.id: statement for statement in statements(document)}


def column(table, heading):
    return [row[table.headings.index(heading)] for row in table.rows]
