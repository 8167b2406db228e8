"""The settings and outcomes of an audit's follow-ups."""

from dataclasses import fields

import sqlalchemy as sa

from evenhand.core.records import FollowUp
from evenhand.db.engine import insert, reading, writing
from evenhand.db.schema import follow_ups


def of(audit_id: str) -> dict[str, FollowUp]:
    query = sa.select(*(follow_ups.c[field.name] for field in fields(FollowUp)))
    with reading() as connection:
        lines = connection.execute(query.where(follow_ups.c.audit == audit_id).order_by("name"))
        return {line.name: FollowUp(*line) for line in lines}


def save(audit_id: str, follow_up: FollowUp) -> None:
    with writing() as connection:
        put(connection, audit_id, follow_up)


def put(connection: sa.Connection, audit_id: str, follow_up: FollowUp) -> None:
    values = vars(follow_up)
    adding = insert(connection, follow_ups).values(audit=audit_id, **values)
    connection.execute(adding.on_conflict_do_update(index_elements=["audit", "name"], set_=values))
