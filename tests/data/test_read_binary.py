"""Workbooks and Parquet, and the limits on what any file may hold."""

import io
import zipfile
from dataclasses import replace
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from evenhand.core.data import limits
from evenhand.core.data.readers import workbook
from evenhand.core.data.readers.read import read_table
from evenhand.core.errors import InputError
from evenhand.core.spec import ReadOptions

ROWS = [["text", "label"], ["Fine.", "a"], ["Poor.", "b"], ["Late.", "a"]]


def xlsx(edit=lambda book: None, **sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(
        out, {"strings_to_formulas": False, "default_date_format": "d/m/yy"}
    ) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        edit(book)
    return out.getvalue()


def ods(rows, padding=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    xml = [f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows]
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<table:table table:name="One">{"".join(xml)}{padding}</table:table>'
        )
    return out.getvalue()


def ods_block(attributes=""):
    return (
        '<table:table-row table:number-rows-repeated="1000000">'
        f'<table:table-cell table:number-columns-repeated="1000"{attributes}/></table:table-row>'
    )


def ods_repeated(text):
    return (
        '<table:table-row table:number-rows-repeated="200"><table:table-cell '
        f'table:number-columns-repeated="100" office:value-type="string"><text:p>{text}</text:p>'
        "</table:table-cell></table:table-row>"
    )


def parquet(**columns):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out, store_schema=False)
    return out.getvalue()


def as_categories(values):
    return pd.DataFrame({"a": values}, dtype="category").to_parquet()


def test_cells_read_as_a_spreadsheet_shows_them():
    rows = [["Spring intake"], [], ["text", "id", "age", "ok", "share", "day"]]
    rows.append(["=1+1", "007", 41, True, 0.1 + 0.2, date(2024, 3, 1)])
    table = read_table(xlsx(Intake=rows), "data.xlsx")
    assert table.frame.to_numpy().tolist() == [["=1+1", "007", "41", "TRUE", "0.3", "2024-03-01"]]
    assert table.assumed == ReadOptions(header_row=3, sheet="Intake")


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen():
    content = xlsx(Cover=[["About this file"]], Full=ROWS, Short=ROWS[:2], Blank=[])
    table = read_table(content, "data.xlsx")
    assert (len(table.frame), table.sheets) == (3, ("Cover", "Full", "Short", "Blank"))
    assert "The sheet 'Full' was read" in table.notes[0]
    assert len(read_table(content, "data.xlsx", ReadOptions(sheet="short")).frame) == 1
    for sheet, message in [("Other", "'Cover', 'Full'"), ("Blank", "no rows")]:
        with pytest.raises(InputError, match=message):
            read_table(content, "data.xlsx", ReadOptions(sheet=sheet))


def test_a_cell_merged_down_fills_its_rows():
    rows = [*ROWS[:2], ["Poor."], ROWS[3]]
    content = xlsx(lambda book: book.worksheets()[0].merge_range("B2:B3", "c"), Data=rows)
    table = read_table(content, "data.xlsx")
    assert table.frame["label"].tolist() == ["c", "c", "a"]
    assert "1 merged cell" in table.notes[0]


def test_formatting_far_from_the_table_is_harmless():
    def format_corner(book):
        book.worksheets()[0].write_blank("XFD1048576", None, book.add_format({"bold": True}))

    for content, name in [
        (xlsx(format_corner, A=ROWS), "a.xlsx"),
        (ods(ROWS, ods_block()), "a.ods"),
    ]:
        assert read_table(content, name).frame.to_numpy().tolist() == ROWS[1:]


def test_parquet_values_become_plain_text():
    content = parquet(
        label=[1, None],
        score=pa.array([0.1, float("nan")], pa.float32()),
        meta=[{"group": "NA"}, None],
        kind=pa.array(["a", "b"]).dictionary_encode(),
    )
    assert read_table(content, "data.parquet").frame.to_dict("list") == {
        "label": ["1", ""],
        "score": ["0.1", ""],
        "meta.group": ["NA", ""],
        "kind": ["a", "b"],
    }


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.ods", "a.parquet"])
def test_a_damaged_file_says_so(name):
    with pytest.raises(InputError, match="damaged"):
        read_table(xlsx(Data=ROWS)[:900], name)


@pytest.mark.parametrize(
    ("name", "build", "message"),
    [
        (
            "a.xlsx",
            lambda: xlsx(lambda book: book.worksheets()[0].write("ZZ40000", "x"), A=ROWS),
            "used range is over the limit of 20,000,000 cells",
        ),
        ("a.ods", lambda: ods(ROWS, ods_block(' office:value="1"')), "used range"),
        ("a.xlsx", lambda: xlsx(A=[["x" * 32_000] * 100] * 200), "500 MB once unpacked"),
        ("a.ods", lambda: ods([], ods_repeated("x" * 32_000)), "500 MB once unpacked"),
        ("a.ods", lambda: ods([], ods_repeated('<text:s text:c="32000"/>')), "500 MB once"),
        ("a.json", lambda: b"[" * 100_000, "32 levels"),
        ("a.jsonl", lambda: b'{"a":' * 40 + b"1" + b"}" * 40, "32 levels"),
        ("a.jsonl", lambda: b'{"a":1,"b":' + b"[" * 40 + b"]" * 40 + b"}", "32 levels"),
        ("a.csv", lambda: b"text,label\n" + b"ab " * 400_000 + b",1", "1,000,000 characters"),
        ("a.csv", lambda: b"a," * 2_001 + b"\n" + b"1," * 2_001, "2,000 columns"),
    ],
)
def test_limits(monkeypatch, name, build, message):
    monkeypatch.delattr(workbook, "CalamineWorkbook")  # opening one is what fills the memory
    with pytest.raises(InputError, match=message):
        read_table(build(), name)


@pytest.mark.parametrize(
    ("limit", "name", "build"),
    [
        ("FILE_SIZE", "a.csv", lambda: b"x" * 3 * limits.MEGABYTE),
        ("ROWS", "a.csv", lambda: b"text,label\na,1\nb,1\nc,1\n"),
        ("ROWS", "a.jsonl", lambda: b'{"a":1}\n' * 3),
        ("ROWS", "a.xlsx", lambda: xlsx(A=ROWS)),
        ("ROWS", "a.parquet", lambda: parquet(a=[1, 2, 3])),
        ("UNPACKED_SIZE", "a.xlsx", lambda: xlsx(A=[[f"{n:<30000}"] for n in range(100)])),
        ("UNPACKED_SIZE", "a.parquet", lambda: parquet(a=["x" * 30_000] * 100)),
        ("UNPACKED_SIZE", "a.parquet", lambda: as_categories(["x" * 30_000] * 100)),
    ],
)
def test_limits_too_large_to_reach_in_a_test(monkeypatch, limit, name, build):
    lowered = replace(getattr(limits, limit), most=2)
    monkeypatch.setattr(limits, limit, lowered)
    with pytest.raises(InputError, match=f"limit of 2 {lowered.unit}"):
        read_table(build(), name)
