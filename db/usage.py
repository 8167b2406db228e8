"""Whether anything would go with a data set if it were deleted."""

import sqlalchemy as sa

from evenhand.db.engine import reading
from evenhand.db.schema import datasets


def is_used(dataset_id: str) -> bool:
    """By a row of any table: an audit, a trial, a saved rule or a call that was paid for."""
    uses = [
        sa.exists().where(key.parent == dataset_id)
        for table in datasets.metadata.sorted_tables
        for key in table.foreign_keys
        if key.references(datasets)
    ]
    with reading() as connection:
        return bool(connection.scalar(sa.select(sa.or_(*uses))))
