"""Limits the size of an input. Each limit is far above real use, and checked before the work."""

from dataclasses import dataclass

from evenhand.core.errors import InputError
from evenhand.core.spec import MAX_CLASSES

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    fix: str

    def check(self, amount: float, subject: str = "The file") -> None:
        if amount > self.most:
            raise self.refusal(subject)

    def refusal(self, subject: str = "The file") -> InputError:
        return InputError(f"{subject} is over the limit of {self.most:,} {self.unit}. {self.fix}")


_FEWER_ROWS = "Save a random sample of its rows."
_FEWER_FILES = "Give a random sample of the files."
_FEWER_GROUPS = "Choose some of the values, merge some, or use fewer columns."

FILE_SIZE = Limit(200, "MB", _FEWER_ROWS)
UNPACKED_SIZE = Limit(500, "MB once unpacked", _FEWER_ROWS)
BUNDLE_SIZE = Limit(1_000, "MB once unpacked", "Pass on its rows and its audit file instead.")
FILES = Limit(20_000, "files", _FEWER_FILES)
DOCUMENTS_SIZE = Limit(5_000, "MB once unpacked", _FEWER_FILES)
DOCUMENTS_TEXT = Limit(200_000_000, "characters", _FEWER_FILES)
DOCUMENT_SIZE = Limit(25, "MB once unpacked", "")  # one that is over these two is left out
PAGES = Limit(200, "pages", "")
ROWS = Limit(1_000_000, "rows", _FEWER_ROWS)
PEOPLE = Limit(ROWS.most, "people", "Audit a part of the table, such as one year.")
COLUMNS = Limit(2_000, "columns", "Keep only the columns that the audit needs.")
CELLS = Limit(20_000_000, "cells", "Keep only the rows and columns that the audit needs.")
USED_RANGE = Limit(
    CELLS.most, "cells", "Clear any stray cell far from the table, or copy the table to a new file."
)
TEXT_LENGTH = Limit(1_000_000, "characters", "Shorten it, or split it into several rows.")
JSON_DEPTH = Limit(32, "levels of nesting", "Save flat records, one for each row.")
JSON_PATH = Limit(1_000, "characters", JSON_DEPTH.fix)
CLASSES = Limit(MAX_CLASSES, "classes", "Check that it is the label column, or merge rare classes.")
GROUPS = Limit(100, "groups", _FEWER_GROUPS)
STRATA = Limit(500, "strata", _FEWER_GROUPS)
BINS = Limit(STRATA.most, "bins", "Make each bin wider.")
UNBINNED_GROUPS = 20  # different numbers in a column of Z
UNBINNED_STRATA = 100  # higher, since strata are often numbered: questions, wards, sites


def check_shape(rows: int, columns: int) -> None:
    ROWS.check(rows)
    COLUMNS.check(columns)
    CELLS.check(rows * columns)
