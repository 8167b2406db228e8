"""Reviewers' marks and notes on rewrites."""

import sqlalchemy as sa

from evenhand.core.records import Review
from evenhand.db.engine import reading, upsert, writing
from evenhand.db.schema import reviews


def save(audit_id: str, review: Review) -> None:
    with writing() as connection:
        upsert(connection, reviews, audit=audit_id, **vars(review))


def of(audit_id: str) -> dict[tuple[str, int], Review]:
    query = sa.select(reviews.c.method, reviews.c.row, reviews.c.mark, reviews.c.note)
    with reading() as connection:
        rows = connection.execute(query.where(reviews.c.audit == audit_id))
        return {(row.method, row.row): Review(*row) for row in rows}
