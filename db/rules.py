"""Saved FuRud rules."""

import sqlalchemy as sa

from evenhand.core.records import SavedRule
from evenhand.db.engine import reading, writing
from evenhand.db.schema import rules


def add(rule: SavedRule) -> None:
    with writing() as connection:
        connection.execute(sa.insert(rules), vars(rule))


def of(dataset_id: str, audit_id: str | None) -> list[SavedRule]:
    """An audit's rules or, with no audit, those fitted on the file itself. Newest first."""
    query = sa.select(rules).where(rules.c.dataset == dataset_id, rules.c.audit == audit_id)
    with reading() as connection:
        rows = connection.execute(query.order_by(rules.c.created.desc()))
        return [SavedRule(*row) for row in rows]


def delete(rule_id: str) -> None:
    with writing() as connection:
        connection.execute(sa.delete(rules).where(rules.c.id == rule_id))
