"""Reads a user's table or documents as a data set. Nothing is stored here."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from evenhand.core.audits.progress_bar import progress_bar
from evenhand.core.data import limits
from evenhand.core.data.readers.collection import Progress, read_collection
from evenhand.core.data.readers.listing import Source, in_folder, list_files
from evenhand.core.data.readers.read import extension_of, read_table
from evenhand.core.errors import InputError
from evenhand.core.records import Dataset, Table
from evenhand.core.spec import ReadOptions

Uploaded = Sequence[tuple[str, bytes]]  # each file's name and content

SEVERAL_FILES = "documents"  # their data set's name, and so the folder that an audit file names


def read_file(path: Path) -> bytes:
    with _opening(path):
        limits.FILE_SIZE.check(path.stat().st_size / limits.MEGABYTE, path.name)
        return path.read_bytes()


def describe(content: bytes, filename: str, options: ReadOptions) -> tuple[Dataset, Table]:
    """Read a file without storing it. The same file, read the same way, gets the same id."""
    return describe_upload([(filename, content)], options)


def describe_upload(
    files: Uploaded, options: ReadOptions, progress: Progress = iter
) -> tuple[Dataset, Table]:
    """Several files are read as a folder that holds them would be."""
    if len(files) > 1:
        return _describe_documents(SEVERAL_FILES, files, options, progress)
    ((name, content),) = files
    sha256 = hashlib.sha256(content).hexdigest()
    if holds_documents(files):
        return _describe_documents(name, files, options, progress, sha256)
    return _described(name, sha256, read_table(content, name, options))


def describe_file(
    path: Path, options: ReadOptions, progress: bool | None = None
) -> tuple[Dataset, Table]:
    """`path` is a table, a document, a zip or a folder."""
    bar = partial(progress_bar, progress, unit=" files")
    with _opening(path):
        if path.is_dir():
            return _describe_documents(path.resolve().name, in_folder(path), options, bar)
        if extension_of(path.name) != "zip":
            return describe(read_file(path), path.name, options)
        limits.DOCUMENTS_SIZE.check(path.stat().st_size / limits.MEGABYTE, path.name)
        with path.open("rb") as opened:
            sha256 = hashlib.file_digest(opened, "sha256").hexdigest()
        return _describe_documents(path.name, [(path.name, path)], options, bar, sha256)


def holds_documents(files: Uploaded) -> bool:
    """A text file by itself is a table."""
    return len(files) > 1 or extension_of(files[0][0]) in ("zip", "pdf", "docx")


def _describe_documents(
    name: str,
    sources: Iterable[tuple[str, Source]],
    options: ReadOptions,
    progress: Progress,
    sha256: str | None = None,
) -> tuple[Dataset, Table]:
    """`sha256` is that of the one file that holds them all, if there is one."""
    with ExitStack() as opened:
        files = list_files(sources, opened)
        if sha256:
            files = [replace(file, name=file.name.removeprefix(f"{name}/")) for file in files]
        read, of_contents = read_collection(files, options, progress)
    # The hash leaves out the files that gave no row, but the stored notes name them.
    return _described(name, sha256 or of_contents, read, *(file.name for file in files))


def _described(name: str, sha256: str, read: Table, *more: str) -> tuple[Dataset, Table]:
    reading = " ".join([sha256, read.assumed.model_dump_json(), str(read.frame.shape), *more])
    dataset_id = hashlib.sha256(reading.encode()).hexdigest()[:10]
    return Dataset(dataset_id, name, sha256, len(read.frame), datetime.now(UTC)), read


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
