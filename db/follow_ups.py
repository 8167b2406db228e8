"""The settings and outcomes of an audit's follow-ups."""

from dataclasses import fields

import sqlalchemy as sa

from evenhand.core.records import FollowUp
from evenhand.db.engine import reading, upsert, writing
from evenhand.db.schema import follow_ups


def of(audit_id: str) -> dict[str, FollowUp]:
    query = sa.select(*(follow_ups.c[field.name] for field in fields(FollowUp)))
    with reading() as connection:
        lines = connection.execute(query.where(follow_ups.c.audit == audit_id).order_by("name"))
        return {line.name: FollowUp(*line) for line in lines}


def save(audit_id: str, follow_up: FollowUp) -> None:
    with writing() as connection:
        upsert(connection, follow_ups, audit=audit_id, **vars(follow_up))
