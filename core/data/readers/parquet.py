"""Reads Parquet files."""

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand.core.data import limits
from evenhand.core.data.cells import as_text, build_frame
from evenhand.core.errors import InputError
from evenhand.core.records import Table

BATCH_ROWS = 256


def read_parquet(content: bytes) -> Table:
    try:
        table = _unpack(pq.ParquetFile(pa.BufferReader(content)))
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        columns = [_values(column) for column in table.columns]
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise InputError("The file is damaged or is not Parquet. Export it again.") from None
    frame, notes = build_frame(table.column_names, [list(map(as_text, cells)) for cells in columns])
    return Table(frame, tuple(notes), values=dict(zip(frame.columns, columns, strict=True)))


def _unpack(file: pq.ParquetFile) -> pa.Table:
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    declared = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    limits.UNPACKED_SIZE.check(declared / limits.MEGABYTE)
    # A repeated value is stored once, so the declared size can be far below the real one.
    batches = []
    size = 0
    for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
        size += sum(map(_size, batch.columns))
        limits.UNPACKED_SIZE.check(size / limits.MEGABYTE)
        batches.append(batch)
    return pa.Table.from_batches(batches, file.schema_arrow)


def _size(cells: pa.Array) -> int:
    """Counts the bytes, once each cell has its own copy of its value."""
    if isinstance(cells, pa.StructArray):
        return sum(map(_size, cells.flatten()))
    return int(
        (cells.dictionary_decode() if isinstance(cells, pa.DictionaryArray) else cells).nbytes
    )


def _values(column: pa.ChunkedArray) -> list[object]:
    if pa.types.is_float32(column.type):  # widened directly, 0.1 would become 0.10000000149
        column = column.cast(pa.string()).cast(pa.float64())
    return list(column.to_pylist())
