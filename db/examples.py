"""Which examples have been loaded once, so that a deleted one stays deleted."""

import sqlalchemy as sa

from evenhand.db.engine import insert_new, reading, writing
from evenhand.db.schema import offered_examples


def offered() -> set[str]:
    with reading() as connection:
        return set(connection.scalars(sa.select(offered_examples.c.name)))


def mark_offered(name: str) -> None:
    with writing() as connection:
        connection.execute(insert_new(connection, offered_examples), {"name": name})
