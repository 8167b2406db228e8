"""Reads a set of documents as a `Table`, with a row for each and a note on each that has none."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import pandas as pd

from evenhand.core.data import limits
from evenhand.core.data.cells import unique_names
from evenhand.core.data.readers.documents import READERS, UnreadableError, extract, require_within
from evenhand.core.data.readers.file_names import FileNames
from evenhand.core.data.readers.listing import File
from evenhand.core.data.readers.read import WORKBOOKS, read_table
from evenhand.core.errors import InputError
from evenhand.core.records import Table
from evenhand.core.spec import ReadOptions
from evenhand.core.wording import counted, quoted, some

Progress = Callable[[Sequence[File]], Iterable[File]]  # yields the files, and shows how far it is

TABLES = ("csv", "tsv", *WORKBOOKS, "parquet")
_OTHER_FORMAT = "not PDF, DOCX, TXT or Markdown"
_MOST_NAMED = 100
_TEXTS_A_BATCH = 250  # so that the texts are never all in memory twice


def read_collection(
    files: Sequence[File], options: ReadOptions, progress: Progress
) -> tuple[Table, str]:
    """Returns the table, and the SHA-256 of what it was made from. `options` are for the labels."""
    documents = [file for file in files if file.extension not in TABLES]
    if not any(file.extension in READERS for file in documents):
        raise InputError(
            "There is no PDF, DOCX, TXT or Markdown file to read. To audit a table, give that file "
            "by itself, unpacked."
        )
    reading = _Reading()
    tables = [file for file in files if file.extension in TABLES]
    labels = reading.labels(tables, documents, options)
    rows = reading.rows(progress(documents))
    batches = [
        pd.DataFrame(batch, columns=["file", "text"], dtype="str")
        for batch in iter(lambda: list(islice(rows, _TEXTS_A_BATCH)), [])
    ]
    if not batches:
        raise InputError(" ".join(["No document could be read.", *reading.notes()]))
    frame = pd.concat(batches, ignore_index=True)
    table = Table(frame, tuple(reading.notes()))
    if len(frame) < len(documents):
        count = f"Read {len(frame):,} of {counted(len(documents), 'file')}."
        table = replace(table, notes=(count, *table.notes))
    return _labelled(table, labels) if labels else table, reading.digest.hexdigest()


class _Reading:
    """Keeps the hash of the files that are used, and the names of those with a fault."""

    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self._left_out: dict[str, list[str]] = defaultdict(list)
        self._doubted: dict[str, list[str]] = defaultdict(list)

    def rows(self, documents: Iterable[File]) -> Iterator[tuple[str, str]]:
        length = 0
        for file in documents:
            try:
                if file.extension not in READERS:
                    raise UnreadableError(_OTHER_FORMAT)
                require_within(limits.DOCUMENT_SIZE, file.size / limits.MEGABYTE)
                content = file.read()
                text, doubt = extract(content, file.extension)
            except UnreadableError as reason:
                self._left_out[str(reason)].append(file.name)
                continue
            self._use(file, content)
            if doubt:
                self._doubted[doubt].append(file.name)
            length += len(text)
            limits.DOCUMENTS_TEXT.check(length, "The documents' text")
            yield file.name, text

    def labels(
        self, tables: Sequence[File], documents: Sequence[File], options: ReadOptions
    ) -> Table | None:
        """Returns the one table that names documents, indexed by their names."""
        if not tables:
            return None
        names, labels = FileNames([file.name for file in documents]), {}
        for file in tables:
            try:
                require_within(limits.FILE_SIZE, file.size / limits.MEGABYTE)
                content = file.read()
                table = read_table(content, file.name, options)
            except (UnreadableError, InputError) as error:
                self._left_out[str(error).removesuffix(".")].append(file.name)
                continue
            if indexed := _by_file(table, file.name, names):
                self._use(file, content)
                labels[file.name] = indexed
            else:
                self._left_out["a table in which no column names a document"].append(file.name)
        if len(labels) > 1:
            raise InputError(f"Several tables name the documents: {_named(labels)}. Keep one.")
        return next(iter(labels.values()), None)

    def notes(self) -> Iterator[str]:
        for reason, names in self._left_out.items():
            yield f"Left out {counted(len(names), 'file')} ({reason}): {_named(names)}."
        for doubt, names in self._doubted.items():
            yield f"In {counted(len(names), 'file')}, {doubt}: {_named(names)}."

    def _use(self, file: File, content: bytes) -> None:
        self.digest.update(file.name.encode() + hashlib.sha256(content).digest())


def _by_file(table: Table, name: str, names: FileNames) -> Table | None:
    try:
        if (column := names.column_in(table.frame)) is None:
            return None
        rows, unmatched = names.rows_by_file(table.frame, column)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    notes = [f"The other columns come from {name}, whose column {quoted(column)} names the files."]
    notes += (f"{name}: {note}" for note in table.notes)
    if unmatched:
        left_out = f"Left out {counted(len(unmatched))} of {name}"
        notes.append(f"{left_out} (there is no such file): {_named(unmatched)}.")
    return Table(rows, tuple(notes), table.assumed, table.sheets)


def _labelled(table: Table, labels: Table) -> Table:
    files = table.frame["file"]
    columns, notes = unique_names([*table.frame.columns, *labels.frame.columns])
    if missing := files[~files.isin(labels.frame.index)].tolist():
        notes.append(
            f"The table has no row for {counted(len(missing), 'file')}, whose other columns are "
            f"blank: {_named(missing)}."
        )
    added = labels.frame.reindex(files).fillna("").reset_index(drop=True)
    frame = pd.concat([table.frame, added], axis="columns").set_axis(columns, axis="columns")
    return replace(labels, frame=frame, notes=(*table.notes, *labels.notes, *notes))


def _named(names: Iterable[str]) -> str:
    """Quotes names whole, since a path differs from the next only at its end."""
    whole = [f"'{name[-200:]}'" for name in names]
    return some(whole, len(whole), _MOST_NAMED)
