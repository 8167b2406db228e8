"""Finds which document each row of a table is about, from names as people type them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

import pandas as pd

from evenhand.core.data.columns import distinct, match_key, spelling_key
from evenhand.core.data.readers.read import extension_of
from evenhand.core.errors import InputError
from evenhand.core.wording import listed, quoted

Parts = tuple[str, ...]

_WORD_BREAKS = re.compile(r"[\s_-]+")


class FileNames:
    def __init__(self, names: Sequence[str]) -> None:
        self._extensions = set(map(extension_of, names))
        self._by_ending: dict[Parts, list[str]] = defaultdict(list)
        self._by_whole: dict[Parts, list[str]] = defaultdict(list)
        for name in names:
            for parts in {_parts(name), _parts(name.rpartition(".")[0])}:
                self._by_whole[parts].append(name)
                for start in range(len(parts)):
                    self._by_ending[parts[start:]].append(name)

    def matches(self, typed: str) -> list[str]:
        """Returns the files that a name may mean. It may have fewer folders, or more."""
        parts = _parts(typed)
        files = self._by_whole.get(parts) or self._by_ending.get(parts)
        for start in range(1, len(parts)):
            files = files or self._by_whole.get(parts[start:])
        exact = [name for name in files or () if f"/{name}".endswith(f"/{typed.strip()}")]
        return exact or files or []

    def column_in(self, frame: pd.DataFrame) -> str | None:
        """Returns the column called "file", or else the one that names the most documents."""
        reach = {column: self._reach(frame[column]) for column in frame.columns}
        naming = [column for column in reach if any(reach[column])]
        best = [column for column in naming if match_key(column) == "file"]
        best = best or [column for column in naming if reach[column] == max(reach.values())]
        if len({tuple(tuple(self.matches(cell)) for cell in frame[name]) for name in best}) > 1:
            raise InputError(
                f"The columns {listed(best)} all name documents. Call the right one 'file'."
            )
        return next(iter(best), None)

    def _reach(self, cells: pd.Series) -> tuple[int, int]:
        """Names with an extension count first, since a rating of 1 would also match 1.pdf."""
        names = [cell.strip(" \"'") for cell in distinct(cells) if self.matches(cell)]
        return sum(extension_of(name) in self._extensions for name in names), len(names)

    def rows_by_file(self, frame: pd.DataFrame, column: str) -> tuple[pd.DataFrame, list[str]]:
        """Returns the other columns, indexed by file, and the names that match no file."""
        files = {typed: self.matches(typed) for typed in distinct(frame[column])}
        for typed, candidates in files.items():
            if len(candidates) > 1:
                raise InputError(
                    f"{quoted(typed)} could be any of {listed(candidates)}. Give the file's whole "
                    "name, with its folder."
                )
        named = frame[column].map({typed: names[0] for typed, names in files.items() if names})
        rows = frame.assign(**{column: named}).dropna().drop_duplicates().set_index(column)
        if rows.index.has_duplicates:
            twice = rows.index[rows.index.duplicated()].unique()
            raise InputError(f"Different rows name the same file: {listed(twice)}. Keep one.")
        return rows, [typed for typed in frame[column] if not files[typed]]


def _parts(name: str) -> Parts:
    """Splits a path, leaving out the zip that it lies in, and how its words are spelt."""
    parts = spelling_key(unquote(name)).strip("\"'").replace("\\", "/").split("/")
    folders = (part for part in parts[:-1] if part not in ("", ".") and not part.endswith(".zip"))
    return tuple(_WORD_BREAKS.sub(" ", part).strip() for part in (*folders, parts[-1]))
