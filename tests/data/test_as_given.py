"""The user's own cells, in the files that `correct` and `apply` write."""

import io
from datetime import UTC, date, datetime, time

import pandas as pd
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from evenhand.core.data.as_given import rows_as_given
from evenhand.core.data.readers.read import read_table
from evenhand.core.report.contract.spreadsheets import CELL_LIMIT, notes_on, to_csv, to_xlsx
from tests.support.audits import invoke

MORNING = datetime.fromisoformat("2024-02-01 08:15")


def lines_of(content, name):
    table = read_table(content, name)
    return [list(table.frame.columns), *rows_as_given(table)]


def in_excel(content, name):
    book = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx(lines_of(content, name))))
    return book.get_sheet_by_index(0).to_python()[1:]


def with_types(rows):
    return [[(type(cell), cell) for cell in row] for row in rows]


def test_a_workbooks_cells_keep_their_types():
    rows = [
        ["Late again.", "123", -1234.5, date(2024, 2, 1), True, time(9, 30)],
        ["=1+1", "007", "n/a", MORNING, False, 123.0],
    ]
    formats = {date: "dd/mm/yy", datetime: "dd/mm/yy hh:mm", time: "hh:mm"}
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 1, "Tickets in February")
        sheet.write_row(2, 1, ["text", "id", "amount", "day", "paid", "at"])
        for number, row in zip((3, 5), rows, strict=True):
            for place, cell in enumerate(row, 1):
                style = book.add_format({"num_format": formats.get(type(cell), "General")})
                sheet.write(number, place, cell, style)
    assert with_types(in_excel(out.getvalue(), "tickets.xlsx")) == with_types(rows)


def test_parquet_keeps_its_types_unless_a_spreadsheet_would_change_the_value():
    moment = datetime(2024, 2, 1, 8, tzinfo=UTC)
    row = {"zip": "123", "n": 3, "ok": True, "on": date(2024, 2, 1), "id": 10**17 + 1, "at": moment}
    assert with_types(in_excel(pd.DataFrame([row]).to_parquet(), "rows.parquet")) == with_types(
        [["123", 3.0, True, date(2024, 2, 1), "100000000000000001", "2024-02-01 08:00:00+00:00"]]
    )


@pytest.mark.parametrize(
    ("texts", "cells"),
    [
        (["-1,234.50", "7", "N/A"], [-1234.5, 7.0, "N/A"]),
        (["2024-02-01", "2024-02-01 08:15"], [date(2024, 2, 1), MORNING]),
        (["TRUE", "false"], [True, False]),
        (["007", "123"], None),
        (["4111111111111111", "1"], None),
        (["1,234", "5"], None),
        (["01/02/2024", "2024-02-30"], None),
        (["42", "Late again."], None),
    ],
)
def test_a_csv_column_is_typed_for_excel_only_where_that_is_sure(texts, cells):
    content = pd.DataFrame({"text": "x", "label": texts}).to_csv(index=False, lineterminator="\r\n")
    column = [row[1:] for row in in_excel(content.encode(), "rows.csv")]
    assert with_types(column) == with_types([cell] for cell in cells or texts)
    assert to_csv(lines_of(content.encode(), "rows.csv")).decode("utf-8-sig") == content


def test_amounts_are_not_guarded_and_changed_cells_are_counted():
    amounts = ["-1,234.50", "+5", "-12%", "-$3.20", "-1.5e-05", "-"]
    assert "'" not in to_csv([amounts]).decode()
    assert notes_on([amounts], ".csv") == []
    lines = [amounts, ["-1+2", "- Paid late", "x" * (CELL_LIMIT + 1), 0.5, None]]
    assert to_csv(lines).decode().count("'") == 2
    assert "2 cells" in notes_on(lines, ".csv")[0]
    assert "1 cell is cut" in notes_on(lines, ".xlsx")[0]


def test_correct_writes_the_users_cells_back(tmp_path):
    (tmp_path / "by_length.py").write_text("def answer(text):\n    return str(len(text) > 5)\n")
    (tmp_path / "fix.toml").write_text(
        'correction = 1\nmethod = "standard"\n[decision]\nkind = "label"\n'
        '[system]\npython = "by_length:answer"\n'
    )
    (tmp_path / "new.csv").write_text('text,amount\n=1+1,"-1,234.50"\nPaid late.,20\n')

    def corrected(name):
        files = tmp_path / "fix.toml", tmp_path / "new.csv", "--output", tmp_path / name
        return invoke("correct", *files, "--function", "by_length:answer").stdout

    assert "an apostrophe keeps 1 cell from running" in corrected("out.csv")
    assert '\'=1+1,"-1,234.50"' in (tmp_path / "out.csv").read_text("utf-8")
    assert "apostrophe" not in corrected("out.xlsx")
    rows = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert [row[:2] for row in rows[1:]] == [["=1+1", -1234.5], ["Paid late.", 20]]
