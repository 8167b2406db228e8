"""Measures a zipped workbook before it is opened.

Calamine allocates a sheet's whole used range at once, and copies a text into every cell that
shares it, so a small file can fill the memory before any other limit is reached.
"""

import io
import re
import zipfile

from evenhand.core.data import limits

_XLSX_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>""")
_XLSX_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>]")
_XLSX_SHARING_CELL = re.compile(rb"""\bt=["']s["'][^<>]{0,999}>\s*<(?:\w+:)?v>(\d{1,9})<""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?/?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,18})""")
_ODS_SPACES = re.compile(rb"""\btext:c=["'](\d{1,18})""")
_ODS_TEXT = re.compile(rb"""(?:>|string-value=["'])([^<]*)""")


def check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        limits.UNPACKED_SIZE.check(sum(member.file_size for member in members) / limits.MEGABYTE)
        shared = [
            len(text)
            for member in members
            if member.filename.lower().endswith("sharedstrings.xml")
            for text in _XLSX_SHARED_TEXT.split(archive.read(member))[1:]
        ]
        for member in members:
            if member.filename == "content.xml":
                cells, text = _ods_size(archive.read(member))
            elif "worksheets/" in member.filename and member.filename.endswith(".xml"):
                cells, text = _xlsx_size(archive.read(member), shared)
            else:
                continue
            limits.USED_RANGE.check(cells, "A sheet's used range")
            limits.UNPACKED_SIZE.check(text / limits.MEGABYTE)


def _xlsx_size(xml: bytes, shared: list[int]) -> tuple[int, int]:
    """Counts the cells in the used range, and the bytes of shared text in them."""
    rows = 0
    letters = set()
    for cell in _XLSX_FILLED_CELL.finditer(xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    places = (int(cell[1]) for cell in _XLSX_SHARING_CELL.finditer(xml))
    return rows * width, sum(shared[at] - len(b"<t></t></si>") for at in places if at < len(shared))


def _ods_size(xml: bytes) -> tuple[int, int]:
    """Counts the cells in the largest used range, and the bytes of text, repeats included."""
    largest = row = column = width = text = copies = start = 0
    rows = 1
    for tag in _ODS_TAG.finditer(xml):
        text += copies and copies * _ods_text(xml[start : tag.start()])
        attributes = tag[2] or b""
        repeat = int(match[1]) if (match := _ODS_REPEAT.search(attributes)) else 1
        copies, start = 0, tag.start()
        if tag[1] == b"table":
            row = width = 0
        elif tag[1] == b"table-row":
            row, column, rows = row + repeat, 0, repeat
        else:
            column += repeat
            if b"office:value" in attributes:
                width, copies = max(width, column), rows * repeat
                largest = max(largest, row * width)
    return largest, text + copies * _ods_text(xml[start:])


def _ods_text(cell: bytes) -> int:
    return sum(map(len, _ODS_TEXT.findall(cell))) + sum(map(int, _ODS_SPACES.findall(cell)))
