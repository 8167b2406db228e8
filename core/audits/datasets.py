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
is_used = datasets.is_used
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


def delete(dataset_id: str) -> str:
    """Returns what to tell the user."""
    name = datasets.get(dataset_id).name
    datasets.delete(dataset_id)
    kept = "".join(f" The backup {path} may still hold its texts." for path in backups())
    return f"Deleted {name}, with its audits and stored model calls.{kept}"
