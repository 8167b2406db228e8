"""Bring a file in, and take it out again."""

import hashlib
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from evenhand.core.data import limits
from evenhand.core.data.readers.read import read_table
from evenhand.core.errors import InputError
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


def read_file(path: Path) -> bytes:
    try:
        limits.FILE_SIZE.check(path.stat().st_size / limits.MEGABYTE, path.name)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def describe(content: bytes, filename: str, options: ReadOptions) -> tuple[Dataset, Table]:
    """Read a file without storing it. The same file, read the same way, gets the same id."""
    read = read_table(content, filename, options)
    sha256 = hashlib.sha256(content).hexdigest()
    reading = f"{sha256} {read.assumed.model_dump_json()} {read.frame.shape}"
    dataset_id = hashlib.sha256(reading.encode()).hexdigest()[:10]
    return Dataset(dataset_id, filename, sha256, len(read.frame), datetime.now(UTC)), read


def describe_file(path: Path, options: ReadOptions) -> tuple[Dataset, Table]:
    return describe(read_file(path), path.name, options)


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
