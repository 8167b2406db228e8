"""An audit with all that belongs to it, read or stored in one piece."""

from collections.abc import Sequence

import sqlalchemy as sa

from evenhand.core.records import WholeAudit
from evenhand.db import audits, calls, datasets, follow_ups, predictions, reviews, rules, schema
from evenhand.db.engine import insert_new, upsert, writing


def read(audit_id: str) -> WholeAudit:
    audit, made = audits.get(audit_id), predictions.in_full(audit_id)
    used = {step.call for prediction in made.values() for step in prediction.steps}
    return WholeAudit(
        audit=audit,
        dataset=datasets.get(audit.dataset),
        table=datasets.table(audit.dataset),
        sample=audits.sample(audit_id),
        strata=audits.setting(audit_id)[0],
        predictions=made,
        calls=calls.stored(audit, used | calls.paid_by(audit)),
        reviews=tuple(reviews.of(audit_id).values()),
        rules=tuple(rules.of(audit.dataset, audit_id)),
        follow_ups=tuple(follow_ups.of(audit_id).values()),
    )


def add(wholes: Sequence[WholeAudit]) -> None:
    """All or none. A call or an audit that is stored already stays, but gains follow-ups."""
    with writing() as connection:
        for whole in wholes:
            _add(connection, whole)


def _add(connection: sa.Connection, whole: WholeAudit) -> None:
    audit = whole.audit
    lines = {
        schema.datasets: [datasets.line(whole.dataset, whole.table)],
        schema.audits: [audits.line(audit, whole.sample, whole.strata)],
        schema.audit_rows: audits.row_lines(audit.id, whole.sample),
        schema.predictions: [
            predictions.line(audit.id, method, row, prediction)
            for (method, row), prediction in whole.predictions.items()
        ],
        schema.calls: [calls.line(audit, call, brought=True) for call in whole.calls],
        schema.reviews: [vars(review) | {"audit": audit.id} for review in whole.reviews],
        schema.rules: [vars(rule) for rule in whole.rules],
    }
    for table, values in lines.items():
        if values:
            connection.execute(insert_new(connection, table), values)
    for follow_up in whole.follow_ups:
        upsert(connection, schema.follow_ups, audit=audit.id, **vars(follow_up))
