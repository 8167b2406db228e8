"""Data sets, stored as they were read, so that a later reader cannot shift their rows."""

import io
from dataclasses import asdict, fields
from typing import Any

import pandas as pd
import sqlalchemy as sa

from evenhand.core.errors import InputError
from evenhand.core.records import Dataset, Table
from evenhand.core.spec import ReadOptions
from evenhand.db.engine import erase_deleted, insert_new, reading, writing
from evenhand.db.schema import datasets

_SUMMARY = sa.select(*(datasets.c[field.name] for field in fields(Dataset)))


def add(dataset: Dataset, table: Table) -> None:
    values = line(dataset, table)
    with writing() as connection:
        connection.execute(insert_new(connection, datasets), values)


def line(dataset: Dataset, table: Table) -> dict[str, Any]:
    return asdict(dataset) | {
        "notes": table.notes,
        "assumed": table.assumed.model_dump(),
        "parquet": table.frame.to_parquet(index=False),
    }


def every() -> list[Dataset]:
    with reading() as connection:
        rows = connection.execute(_SUMMARY.order_by(datasets.c.created.desc()))
        return [Dataset(*row) for row in rows]


def get(dataset_id: str) -> Dataset:
    return Dataset(*_row(_SUMMARY, dataset_id))


def table(dataset_id: str) -> Table:
    columns = sa.select(datasets.c.parquet, datasets.c.notes, datasets.c.assumed)
    parquet, notes, assumed = _row(columns, dataset_id)
    return Table(pd.read_parquet(io.BytesIO(parquet)), tuple(notes), ReadOptions.parse(assumed))


def notes(dataset_id: str) -> list[str]:
    return list(_row(sa.select(datasets.c.notes), dataset_id)[0])


def is_used(dataset_id: str) -> bool:
    """Whether an audit, a trial, a saved rule or a paid call would be deleted with it."""
    uses = [
        sa.exists().where(key.parent == dataset_id)
        for table in datasets.metadata.sorted_tables
        for key in table.foreign_keys
        if key.references(datasets)
    ]
    with reading() as connection:
        return bool(connection.scalar(sa.select(sa.or_(*uses))))


def delete(dataset_id: str) -> None:
    """With its audits, cached calls and rules, leaving none of its text in the file."""
    with writing() as connection:
        connection.execute(sa.delete(datasets).where(datasets.c.id == dataset_id))
    erase_deleted()


def _row(query: sa.Select[*tuple[Any, ...]], dataset_id: str) -> tuple[Any, ...]:
    with reading() as connection:
        row = connection.execute(query.where(datasets.c.id == dataset_id)).first()
    if row is None:
        raise InputError(f"There is no data set '{dataset_id}'. It may have been deleted.")
    return tuple(row)
