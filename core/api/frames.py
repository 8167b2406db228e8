"""Read a caller's DataFrame as a table of text, and give values back in their own types."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evenhand.core.data import limits
from evenhand.core.data.cells import as_text, build_frame
from evenhand.core.data.columns import find_column
from evenhand.core.data.counts import expand, read_counts
from evenhand.core.errors import InputError
from evenhand.core.records import DATAFRAME, Dataset, Table
from evenhand.core.spec import ReadOptions

Data = pd.DataFrame | str | PathLike[str]


@dataclass(frozen=True, eq=False)
class GivenFrame:
    dataset: Dataset
    table: Table
    given: pd.DataFrame  # as the caller has it, row for row and column for column

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "GivenFrame":
        table = table_of(frame)
        hashes = pd.util.hash_pandas_object(table.frame, index=False).to_numpy()
        sha256 = hashlib.sha256(repr(list(table.frame)).encode() + hashes.tobytes()).hexdigest()
        dataset = Dataset(sha256[:10], DATAFRAME, sha256, len(frame), datetime.now(UTC))
        return cls(dataset, table, frame.copy(deep=False))

    @classmethod
    def read(cls, data: Data, progress: bool | None) -> "GivenFrame":
        """Take a DataFrame, or the path of a table, a folder of documents or a zip of them."""
        if not isinstance(data, str | PathLike):
            return cls.of(data)
        from evenhand.core.audits.files import describe_file  # slow to load

        dataset, table = describe_file(Path(data).expanduser(), ReadOptions(), progress)
        return cls(dataset, table, table.frame)

    def expanded(self, count: str | None) -> "GivenFrame":
        """Return it with each row repeated as often as the column `count` says."""
        if not count:
            return self
        column = find_column(self.table.frame, count)
        places = self.table.frame.index.repeat(read_counts(self.table.frame, column))
        return GivenFrame(*expand(self.dataset, self.table, column), self.given.iloc[places])

    def column(self, name: str) -> pd.Series:
        cells = self.table.frame
        return self.given.iloc[:, list(cells.columns).index(find_column(cells, name))]

    def values(self, name: str) -> dict[str, Any]:
        """The caller's own value for each text in a column."""
        cells = self.table.frame[find_column(self.table.frame, name)]
        return dict(zip(cells.tolist(), self.column(name).tolist(), strict=True))


def table_of(frame: pd.DataFrame) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data must be a pandas DataFrame, not a {type(frame).__name__}.")
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise InputError("The DataFrame has no rows of data.")
    columns = [_texts(column) for _, column in frame.items()]
    cells, notes = build_frame(list(map(text_of, frame.columns)), columns)
    return Table(cells, tuple(notes))


def text_of(value: Hashable) -> str:
    if isinstance(value, np.ndarray) and value.size and isinstance(value.flat[0], dict):
        return as_text(_with_lists(value))
    return as_text(value.item() if isinstance(value, np.generic) else value)


def _with_lists(value: object) -> object:
    """Undoes the arrays that pandas reads from Parquet in place of lists."""
    if isinstance(value, np.ndarray):
        return list(map(_with_lists, value.tolist()))
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return value


def _texts(column: pd.Series) -> list[str]:
    if column.dtype == np.float32:  # widened directly, 0.1 would become 0.10000000149
        column = column.astype(str).astype(float)
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return ["" if is_missing else text_of(value) for value, is_missing in cells]
