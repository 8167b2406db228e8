"""Bring a file in, and take it out again."""

from functools import lru_cache

from evenhand.core.audits.files import describe
from evenhand.core.records import Dataset, Table
from evenhand.core.spec import ReadOptions
from evenhand.db import datasets
from evenhand.db.home import database_url
from evenhand.db.migrate import backups

add = datasets.add
every = datasets.every
get = datasets.get
notes = datasets.notes


def table(dataset_id: str) -> Table:
    """Kept in memory between reruns. Raises if the data set has been deleted since."""
    return _table(database_url(), get(dataset_id).id)


@lru_cache(maxsize=2)
def _table(_database: str, dataset_id: str) -> Table:
    return datasets.table(dataset_id)


def store(content: bytes, filename: str, options: ReadOptions) -> Dataset:
    dataset, read = describe(content, filename, options)
    datasets.add(dataset, read)
    return dataset


def keep(dataset: Dataset, read: Table, instead_of: str | None) -> str | None:
    """Store one reading of a file in place of another, unless something was made from that one.

    Returns the `instead_of` for the next reading: never a data set that was stored already.
    """
    stored = {other.id for other in datasets.every()}
    datasets.add(dataset, read)
    if instead_of and instead_of in stored - {dataset.id} and not datasets.is_used(instead_of):
        datasets.delete(instead_of)
    return dataset.id if dataset.id == instead_of or dataset.id not in stored else None


def delete(dataset_id: str) -> str:
    """Returns what to tell the user."""
    name = datasets.get(dataset_id).name
    datasets.delete(dataset_id)
    kept = "".join(f" The backup {path} may still hold its texts." for path in backups())
    return f"Deleted {name}, with its audits and stored model calls.{kept}"
