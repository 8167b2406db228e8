"""Turns rows of cells, as a sheet or a CSV file holds them, into a table with named columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from evenhand.core.data import limits
from evenhand.core.data.cells import build_frame
from evenhand.core.data.readers.header import ROWS_LOOKED_AT, find_header, is_sure_header
from evenhand.core.errors import InputError
from evenhand.core.records import Table
from evenhand.core.spec import ReadOptions
from evenhand.core.wording import counted, listed, numbered, quoted

Lines = dict[int, list[str]]  # keyed by the number that a spreadsheet shows

_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_FIGURE = re.compile(r"[-\d.,% ]*")


def tabulate(
    grid: Sequence[list[str]], header_row: int | None, typed_grid: Sequence[Sequence[object]] = ()
) -> Table:
    """Finds the table in a grid of text. A workbook has the same cells in `typed_grid` too."""
    rows = {number: row for number, row in enumerate(grid, 1) if "".join(row).strip()}
    if not rows:
        raise InputError("The file has no rows of data.")
    header_number = find_header(rows) if header_row is None else header_row
    if header_number and header_number not in rows:
        raise InputError(f"row {header_number} is empty or past the end.", key="data.header_row")
    header = rows.get(header_number, [])
    notes = _header_notes(rows, header_number, guessed=header_row is None)

    if empty := [n for n in range(header_number + 1, len(grid) + 1) if n not in rows]:
        notes.append(f"Skipped {counted(len(empty), 'empty row')} ({numbered(empty)}).")
    body = {number: row for number, row in rows.items() if number > header_number}
    if repeats := {number for number, row in body.items() if row == header}:
        notes.append(f"Skipped the header where it is repeated ({numbered(sorted(repeats))}).")
        body = {number: row for number, row in body.items() if number not in repeats}
    if body and _is_footer(body[last := max(body)]):
        notes.append(f"Skipped row {last:,} as a footer: {quoted(_shown(body.pop(last)))}.")
    if not body:
        raise InputError(
            f"The file has a header ({listed(header)}) but no rows of data",
            others=[InputError("set this to 0 if that row is data.", key="data.header_row")],
        )

    limits.check_shape(len(body), max(len(header), *map(len, body.values())))
    notes += _check_widths(body, header) + _note_sparse_ends(body)
    titles, columns, column_notes = _columns(body, header)
    frame, frame_notes = build_frame(titles, list(columns.values()))
    values = {
        name: [typed_grid[number - 1][place] for number in body]
        for name, place in zip(frame.columns, columns, strict=True)
        if typed_grid
    }
    assumed = ReadOptions(header_row=header_number)
    return Table(frame, (*notes, *column_notes, *frame_notes), assumed, values=values)


def _header_notes(rows: Lines, header_number: int, guessed: bool) -> list[str]:
    if not header_number:
        return ["The file was read with no header: its columns are column_1, column_2 and so on."]
    if above := [_shown(row) for n, row in rows.items() if n < header_number]:
        skipped = f"{counted(len(above))} above it ({listed(above, 2)})"
        return [f"Took row {header_number} as the header and skipped {skipped}."]
    if guessed and not is_sure_header(rows, header_number):
        taken = f"Row {header_number} was taken for the column names."
        return [f"{taken} If it is data, set the header row to 0."]
    return []


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _shown(row: list[str]) -> str:
    return " ".join(_filled(row))


def _is_footer(row: list[str]) -> bool:
    """Tells whether it is a row of totals, or the fence that closes a table from Markdown."""
    first, *rest = _filled(row)
    if _TOTAL.fullmatch(first):
        return len(rest) + 1 < len(row) and all(map(_FIGURE.fullmatch, rest))
    return first == "```" and not rest


def _note_sparse_ends(body: Lines) -> list[str]:
    """Units under the header or a remark at the end cannot be told from data, so say so."""
    first, *middle = body
    if len(middle) < 2:
        return []
    last = middle.pop()
    fewest = min(len(_filled(body[number])) for number in middle[:ROWS_LOOKED_AT])
    return [
        f"Kept row {number:,} ({quoted(_shown(body[number]))}), which is mostly blank. "
        "If it is a heading or a remark, delete it from the file."
        for number in (first, last)
        if 2 * len(_filled(body[number])) <= fewest
    ]


def _check_widths(body: Lines, header: list[str]) -> list[str]:
    """Refuses a row longer than the header: its label and group may be in the wrong columns."""
    widths = Counter(map(len, body.values()))
    width = len(header) or max(widths, key=lambda width: (widths[width], width))
    for number, row in body.items():
        if len(row) > width and "".join(row[width:]).strip():
            raise InputError(
                f"Row {number:,} ({quoted(row[0])}) has {len(row)} cells, but the table has "
                f"{counted(width, 'column')}. Put double quotes around any text that holds the "
                "separator, or choose another separator or header row."
            )
    named = max((place for place, name in enumerate(header, 1) if name.strip()), default=width)
    if short := [number for number, row in body.items() if len(row) < named]:
        return [f"Filled {counted(len(short), 'short row')} with blanks ({numbered(short)})."]
    return []


def _columns(
    body: Lines, header: list[str]
) -> tuple[list[str], dict[int, Sequence[str]], list[str]]:
    """Returns the columns that have a name or a value, by their place in the grid."""
    titles: list[str] = []
    columns: dict[int, Sequence[str]] = {}
    notes = []
    for place, column in enumerate(zip_longest(header, *body.values(), fillvalue="")):
        title, cells = column[0], column[1:]
        if not title.strip():
            used = [number for number, cell in zip(body, cells, strict=True) if cell.strip()]
            if not used:
                continue
            title = f"column_{len(titles) + 1}"
            if header and 2 * len(used) <= len(body):
                notes.append(
                    f"{counted(len(used))} spilled into an unnamed column, kept as '{title}' "
                    f"({numbered(used)}). Check for a text that was split in two."
                )
            elif header:
                notes.append(f"Kept an unnamed column as '{title}'.")
        titles.append(title)
        columns[place] = cells
    return titles, columns, notes
