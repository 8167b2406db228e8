"""Reads CSV and its kin, finding the separator and the quotation marks that are only text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from evenhand.core.data import limits, names
from evenhand.core.data.numbers import as_number
from evenhand.core.data.readers.grid import tabulate
from evenhand.core.errors import InputError
from evenhand.core.records import Table
from evenhand.core.spec import ReadOptions
from evenhand.core.wording import numbered, quoted

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}
ROWS_LOOKED_AT = 500

_USUAL_SEPARATORS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SPACED_CELL = re.compile(r'(?:"[^"]*")+(?!\S)|\S+')
_WELL_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*')

csv.field_size_limit(limits.FILE_SIZE.most * limits.MEGABYTE)  # TEXT_LENGTH gives a clearer error


def read_delimited(text: str, options: ReadOptions) -> Table:
    if "\r" in text:
        text = re.sub("\r\r?\n?", "\n", text)
    limits.CELLS.check(max(map(text.count, "\n" + _USUAL_SEPARATORS)))
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines[0] = "\n"
    separator = _checked(options.separator or (hint[1] if hint else _likeliest_separator(lines)))
    if separator == " " and _is_lined_up(_head(lines)):
        lines = _single_spaced(lines)
    limits.CELLS.check(sum(line.count(separator) for line in lines))

    grid, notes = _parse(lines, separator, _usual_width(_widths(lines, separator)))
    table = tabulate(grid, options.header_row)
    if separator != "," and table.frame.shape[1] > 1:
        name = SEPARATORS.get(separator, quoted(separator))
        notes.insert(0, f"The file was read as {name}-separated.")
    assumed = table.assumed.but(separator=separator)
    return replace(table, notes=(*notes, *table.notes), assumed=assumed)


def _checked(separator: str) -> str:
    by_name = {name: character for character, name in SEPARATORS.items()} | {"\\t": "\t"}
    separator = by_name.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"separator is {quoted(separator)}. Give one character, other than a quotation mark "
            f"or line break, or one of: {', '.join(SEPARATORS.values())}."
        )
    return separator


def _likeliest_separator(lines: list[str]) -> str:
    """Picks the one that splits the most rows, most evenly. A tab leaves a single column whole."""

    def merit(separator: str) -> tuple[float, float, bool, int]:
        widths = _widths(lines, separator)
        usual = _usual_width(widths)
        if usual == 1:
            return 0, 0, separator == "\t", 1
        split = sum(width > 1 for width in widths)
        return split / len(widths), widths.count(usual) / len(widths), separator == "\t", usual

    best = max(_USUAL_SEPARATORS, key=merit)
    if not merit(best)[0] and _is_spaced_table(_head(lines)):
        return " "
    is_one_column = _is_text_header(lines[0]) and len(set(_widths(lines, best)[1:])) > 1
    return "\t" if is_one_column else best


def _is_text_header(line: str) -> bool:
    return line.strip().casefold() in names.TEXT


def _head(lines: list[str]) -> list[str]:
    return [line[:20_000] for line in lines[:ROWS_LOOKED_AT]]


def _is_spaced_table(head: list[str]) -> bool:
    """Prose has spaces too, so rows must be even, with familiar names or a column of numbers."""
    rows = [row for row, _, _ in _records(_single_spaced(head), " ") if row]
    width = _usual_width([len(row) for row in rows])
    even = [row for row in rows if len(row) == width]
    if width == 1 or len(even) < max(3, 0.75 * len(rows)) or _is_text_header(head[0]):
        return False
    return any(map(names.is_known, even[0])) or any(
        all(as_number(cell) is not None for cell in column)
        for column in zip(*even[1:], strict=True)
    )


def _single_spaced(lines: list[str]) -> list[str]:
    return [" ".join(_SPACED_CELL.findall(line)) + "\n" for line in lines]


def _is_lined_up(head: list[str]) -> bool:
    """Tells whether a run of spaces is padding, as opposed to blank cells."""
    padded, exact = _widths(_single_spaced(head), " "), _widths(head, " ")
    return padded.count(_usual_width(padded)) >= exact.count(_usual_width(exact))


def _widths(lines: list[str], separator: str) -> list[int]:
    """Counts the cells of the first rows, each of which is read to its end."""
    records = islice(_records(lines, separator), ROWS_LOOKED_AT)
    return [len(row or _literal(lines[start], separator)) for row, start, _ in records if row != []]


def _usual_width(widths: list[int]) -> int:
    """Judges the width from the lower half of the rows, since titles come first."""
    counts = Counter(widths[len(widths) // 2 - 1 :] if len(widths) > 3 else widths)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _records(lines: list[str], separator: str) -> Iterator[tuple[list[str] | None, int, int]]:
    """Yields each row with its span of lines. A line that breaks the quoting rules gives None."""
    # People who type ", " between cells do so in the header too; elsewhere a space is text.
    first = next((line for line in lines[:ROWS_LOOKED_AT] if separator in line), "")
    spaced = first.count(separator + " ") == first.count(separator) > 0
    start = 0
    while start < len(lines):
        offset = start
        rest = map(lines.__getitem__, range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=spaced)
        try:
            for row in reader:
                end = offset + reader.line_num
                yield row, start, end
                start = end
        except csv.Error:
            yield None, start, start + 1
            start += 1


def _literal(line: str, separator: str) -> list[str]:
    """Splits at every separator, keeping quotation marks unless they enclose a whole cell."""
    cells = line.removesuffix("\n").split(separator)
    return [
        whole[1].replace('""', '"') if (whole := _WELL_QUOTED.fullmatch(cell)) else cell
        for cell in cells
    ]


def _parse(lines: list[str], separator: str, width: int) -> tuple[list[list[str]], list[str]]:
    most = 2 * limits.ROWS.most  # room for empty rows, which do not count
    records = list(islice(_records(lines, separator), most + 1))
    if len(records) > most:
        raise limits.ROWS.refusal()
    plain = [row for row, start, end in records[:ROWS_LOOKED_AT] if row and end - start == 1]
    ends = {row[0] for row in plain}, {row[-1] for row in plain}
    grid: list[list[str]] = []
    strays: list[int] = []
    spanning = []
    for row, start, end in records:
        if row is None or (
            end - start > 1 and _are_rows(lines[start:end], separator, width, *ends)
        ):
            strays.append(start + 1)
            grid += (_stray_row(lines[n], n + 1, separator, width) for n in range(start, end))
        else:
            grid.append(row)
            if end - start > 1:
                spanning.append(len(grid))

    notes = []
    if strays:
        notes.append(f"Kept stray quotation marks as text ({numbered(strays, 'line')}).")
    if spanning:
        notes.append(f"Quoted text runs over several lines in {numbered(spanning)}.")
    elif strays and separator == "\t":  # such a file was written with no quoting at all
        grid = [line.removesuffix("\n").split(separator) for line in lines]
    return grid, notes


def _are_rows(
    lines: list[str], separator: str, width: int, firsts: set[str], lasts: set[str]
) -> bool:
    """Tells whether lines between two quotation marks are whole rows, and not one long text."""
    rows = [_literal(line, separator) for line in lines if line.strip()]
    if width == 1 or any(len(row) != width for row in rows):
        return False
    # Prose has commas of its own, so there the lines must also start or end as other rows do.
    return (
        separator == "\t"
        or all(row[-1] in lasts for row in rows[:-1])
        or all(row[0] in firsts for row in rows[1:])
    )


def _stray_row(line: str, number: int, separator: str, width: int) -> list[str]:
    row = _literal(line, separator)
    if line.strip() and len(row) != width:
        raise InputError(
            f"Line {number:,} ({quoted(line.strip())}) has a quotation mark that is not closed, "
            'or one inside quoted text that is not doubled (""), so its cells cannot be told apart.'
        )
    return row
