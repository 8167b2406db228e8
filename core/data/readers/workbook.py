"""Reads Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from dataclasses import replace
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from evenhand.core.data import limits
from evenhand.core.data.cells import as_text
from evenhand.core.data.readers.grid import tabulate
from evenhand.core.data.readers.workbook_size import check_archive
from evenhand.core.errors import InputError
from evenhand.core.records import Table
from evenhand.core.spec import ReadOptions
from evenhand.core.wording import counted, listed, quoted


def read_workbook(content: bytes, options: ReadOptions) -> Table:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            check_archive(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheets = _sheet_names(book)
            sheet = _choose_sheet(book, sheets, options.sheet)
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(
            "The file is damaged or is not a workbook. Open it and save it again as .xlsx or .csv."
        ) from None

    limits.check_shape(sheet.height - 1, sheet.width)
    typed_grid = sheet.to_python(skip_empty_area=False)
    notes = _fill_merged_cells(typed_grid, sheet)
    grid = [[cell if isinstance(cell, str) else _shown(cell) for cell in row] for row in typed_grid]
    limits.UNPACKED_SIZE.check(sum(sum(map(len, row)) for row in grid) / limits.MEGABYTE)
    if others := [name for name in sheets if name != sheet.name]:
        notes.insert(0, f"The sheet {quoted(sheet.name)} was read, and not {listed(others)}.")
    table = tabulate(grid, options.header_row, typed_grid)
    assumed = table.assumed.but(sheet=sheet.name)
    return replace(table, notes=(*notes, *table.notes), assumed=assumed, sheets=tuple(sheets))


def _sheet_names(book: CalamineWorkbook) -> list[str]:
    """Returns the worksheets, hidden ones last."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [s.name for s in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]


def _choose_sheet(book: CalamineWorkbook, sheets: list[str], wanted: str | None) -> CalamineSheet:
    if wanted is not None:
        for name in sheets:
            if name.strip().casefold() == wanted.strip().casefold():
                return book.get_sheet_by_name(name)
        raise InputError(
            f"There is no sheet {quoted(wanted)}. The sheets are {listed(sheets, 30)}."
        )
    fallback = None
    for sheet in map(book.get_sheet_by_name, sheets):
        if sheet.height > 1 and sheet.width > 1:  # so a cover sheet is passed over
            return sheet
        if fallback is None and sheet.height:
            fallback = sheet
    if fallback is None:
        raise InputError("The workbook has no rows of data.")
    return fallback


def _shown(cell: object) -> str:
    """Spells a cell as a spreadsheet shows it, and so as it would be saved in a CSV file."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and not cell.is_integer():
        return f"{cell:.15g}"
    return as_text(cell)


def _fill_merged_cells(grid: list[list[Any]], sheet: CalamineSheet) -> list[str]:
    """A value merged down a column belongs to each of those rows, but is stored in the first."""
    filled = 0
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left != right or top >= len(grid) or left >= len(grid[top]):
            continue
        for row in grid[top + 1 : bottom + 1]:
            if row[left] == "" != grid[top][left] and row.count("") < len(row):
                row[left] = grid[top][left]
                filled += 1
    return [f"Filled {counted(filled, 'merged cell')} from the cell above."] if filled else []
