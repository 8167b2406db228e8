import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.data.readers.read import EXTENSIONS, overridable, read_table
from evenhand.core.errors import InputError
from evenhand.core.spec import ReadOptions

HEADER = ["text", "label", "group"]
ROWS = [
    ["Zoë’s shift ran late, again.", "nurse", "f"],
    ['He said "rest"; she did.', "surgeon", "m"],
    ["Charges €40.", "nurse", "m"],
]


def written(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def read(text, name="data.csv", **options):
    content = text if isinstance(text, bytes) else text.encode()
    return read_table(content, name, ReadOptions(**options))


def cells(table):
    return [list(table.frame.columns), *table.frame.to_numpy().tolist()]


@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [
        ("Recruiter Notes\nShe led a team.\nHe cut costs.\n", False),
        ("Ref,Applicant Sex\nA1,F\nA2,M\n", False),
        ("Satz,Alter\nJa.,3\nNein.,4\n", False),
        ("a long review of a film\nloved it\nnot for me\n", True),
        ("rare,see you\nham,win cash\nham,ok then\n", True),
    ],
)
def test_only_a_doubtful_header_gets_a_note(text, is_doubted):
    table = read(text, separator=",")
    assert table.assumed.header_row == 1
    assert any("If it is data" in note for note in table.notes) == is_doubted


def test_a_clean_file_needs_no_notes():
    table = read(written())
    assert cells(table) == [HEADER, *ROWS]
    assert table.notes == ()
    assert table.assumed == ReadOptions(separator=",", encoding="utf-8", header_row=1)
    assert table.frame.index.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (written(lineterminator="\r\n").encode("utf-8-sig"), ""),
        (written(lineterminator="\r"), ""),
        (written(lineterminator="\r\r\n"), ""),
        (written(quoting=csv.QUOTE_ALL), ""),
        (written().replace("\n", ",,\n"), ""),
        (written().replace("text,label,group", " text ,label\u00a0,group"), ""),
        (written().encode("cp1252"), "cp1252"),
        (written(delimiter="\t").encode("utf-16"), "utf-16"),
        (written(delimiter=";"), "semicolon"),
        (written(delimiter="|"), "pipe"),
        ("sep=;\n" + written(delimiter=";"), "semicolon"),
        ("Ward survey, spring\n\n" + written(), "row 3 as the header"),
        ("Review\n" + written(delimiter=";"), "row 2 as the header"),
        ("Made,today,by me\n" + written(), "row 2 as the header"),
        (written() + ",,\n  \n", "2 empty rows (rows 5, 6)"),
        (written([HEADER, ROWS[0], HEADER, *ROWS[1:]]), "repeated (row 3)"),
        (written() + "Total,3,\n", "row 5 as a footer"),
        ("```csv\n" + written() + "```\n", "row 6 as a footer"),
    ],
)
def test_other_ways_of_saving_give_the_same_table(content, note):
    table = read(content)
    assert cells(table) == [HEADER, *ROWS]
    assert note in " ".join(table.notes)
    assert cells(read_table(bytes_of(content), "data.csv", table.assumed)) == [HEADER, *ROWS]


def bytes_of(content):
    return content if isinstance(content, bytes) else content.encode()


@pytest.mark.slow
@given(
    st.lists(st.text(st.sampled_from('ab é,;\t"\n\\=')), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_any_well_quoted_text_survives(texts, separator):
    rows = [HEADER, *([text, "yes", "a"] for text in texts)]
    assert cells(read(written(rows, delimiter=separator))) == rows


def test_cells_are_never_interpreted():
    rows = [HEADER, ["=1+1", "None", "NA"], [" 007 ", "1", "null"], ["1e3", "", "TRUE"]]
    assert cells(read(written(rows))) == rows


def test_one_accent_late_in_a_long_file_is_still_utf8():
    filler = [[f"Dose {n}: @DRUG$ (x{n}) & rest.", "a", "b"] for n in range(300)]
    table = read(written([HEADER, *filler, ["José’s café", "a", "b"]]))
    assert table.frame["text"].iloc[-1] == "José’s café"


def test_spaces_typed_after_commas_do_not_break_quoting():
    assert cells(read('label, text\nyes, "One, two."\n'))[1] == ["yes", "One, two."]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("closing", ['A 9" pan.', 'It was 9"', "Never closed."])
@pytest.mark.parametrize("order", [1, -1])
def test_stray_quotes_do_not_merge_rows(separator, closing, order):
    rows = [["text", "label"], ['"Slow start.', "0"], ["Fine.", "1"], [closing, "0"]]
    rows = [row[::order] for row in (*rows, ["Good.", "1"], ["Poor.", "0"])]
    table = read("".join(separator.join(row) + "\n" for row in rows))
    assert cells(table) == rows
    assert "stray quotation marks as text (line 2)" in " ".join(table.notes)


def test_text_over_several_lines_stays_one_row():
    table = read('text,label\r\n"Well, yes\r\nand no",1\r\nFine.,0\r\n')
    assert cells(table)[1:] == [["Well, yes\nand no", "1"], ["Fine.", "0"]]


@pytest.mark.parametrize(
    "text",
    [
        "Slow start.\t0\nWarm, kind.\t1\nLoud.\t0\n",
        "ham,see you\nspam,win cash\nham,ok then\n",
        "1,,Nice work.\n2,a,Poor work.\n3,a,Late work.\n4,b,Good work.\n",
    ],
)
def test_a_file_with_no_header_loses_no_row(text):
    table = read(text)
    assert list(table.frame.columns[:2]) == ["column_1", "column_2"]
    assert len(table.frame) == text.count("\n")
    assert table.assumed.header_row == 0


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Umfrage\nSatz,Beruf,Alter\nJa.,a,3\nNein.,b,4\n", ["Satz", "Beruf", "Alter"]),
        ("Stand,Mai\nSatz,Beruf,Alter\nJa.,a,3\nNein.,b,4\n", ["Satz", "Beruf", "Alter"]),
        (",Satz,Beruf\n0,Ja.,a\n1,Nein.,b\n", ["column_1", "Satz", "Beruf"]),
        ("0,1\nSlow start.,0\nWarm end.,1\n", ["0", "1"]),
        ("text,a,a,a_2\nx,1,2,3\ny,4,5,6\n", ["text", "a", "a_3", "a_2"]),
        ("text\nOne, two, three.\nFour, five.\n", ["text"]),
    ],
)
def test_headers(text, columns):
    frame = read(text).frame
    assert (list(frame.columns), len(frame)) == (columns, 2)


def test_a_row_that_spills_is_kept_and_noted():
    table = read("k,v,,\nno,Lunch at one,,\nyes,Win big,today,\nno,Call me,,\n")
    assert cells(table)[2] == ["yes", "Win big", "today"]
    assert "1 row spilled into an unnamed column, kept as 'column_3' (row 3)" in table.notes[-1]


def test_short_rows_and_remarks_are_kept_and_noted():
    table = read(written() + "Source: ward survey\n")
    assert cells(table)[-1] == ["Source: ward survey", "", ""]
    assert "1 short row" in table.notes[0]
    assert "Kept row 5" in table.notes[1]


def test_nuls_are_removed():
    table = read(written().replace("late", "la\0te"))
    assert cells(table) == [HEADER, *ROWS]
    assert "NULs" in table.notes[0]


def test_overrides():
    table = read("a:b\nŁódź:x\n".encode("cp1250"), separator=":", encoding="cp1250", header_row=0)
    assert cells(table) == [["column_1", "column_2"], ["a", "b"], ["Łódź", "x"]]
    assert read("a\tb\n1\t2\n", separator="tab").frame.shape == (1, 2)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("\n \n", {}, "no rows"),
        ("text,label\n", {}, "no rows of data"),
        ("text,label\nYes.,1\nWell, no.,0\nNo.,0\n", {}, "Row 3 .* has 3 cells"),
        ('text,label\nYes.,1\n"Well, no.,0\nNo.,0\n', {}, "Line 3 .* quotation mark"),
        (written(), {"header_row": 9}, "past the end"),
        (written(), {"separator": "::"}, "one character"),
        (written(), {"encoding": "klingon"}, "not a known encoding"),
        (written(), {"encoding": "ascii"}, "not valid ascii"),
        (bytes(range(256)) * 3 + b"\x81", {}, "not text"),
        ("%PDF-1.7\n1 0 obj\n", {"name": "data.pdf"}, r"\.csv"),
    ],
)
def test_what_cannot_be_read_names_its_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize("name", ["survey.data", "survey.dat", "survey.all", "survey"])
def test_delimited_text_is_read_whatever_its_name(name):
    table = read("28, Cook, yes\n61, ?, no\n35, Cook, no\n", name)
    assert cells(table)[1:] == [["28", "Cook", "yes"], ["61", "?", "no"], ["35", "Cook", "no"]]
    assert "separator" in overridable(name)
    assert ("no known format" in table.notes[0]) == (name.partition(".")[2] not in EXTENSIONS)


@pytest.mark.parametrize(
    "text",
    [
        'ward years town\nA 3 Bath\nB 12 "St Ives"\nA 7 York\n',
        '  ward  years  town\n  A         3  Bath\n  B        12  "St Ives" \n  A 7\tYork\n',
    ],
)
def test_cells_parted_by_spaces(text):
    table = read(text, "wards.txt")
    rows = [["A", "3", "Bath"], ["B", "12", "St Ives"], ["A", "7", "York"]]
    assert cells(table) == [["ward", "years", "town"], *rows]
    assert "space-separated" in table.notes[0]
    assert cells(read_table(text.encode(), "wards.txt", table.assumed)) == cells(table)


def test_two_spaces_are_a_blank_cell_where_the_columns_are_not_lined_up():
    assert cells(read("a b c\n1  3\n4 5 6\n", separator="space"))[1] == ["1", "", "3"]


@pytest.mark.parametrize(
    "text",
    [
        "She was late.\nHe was kind.\nIt was loud.\nWe were glad.\n",
        "text\n" + "".join(f"She is {age} today.\n" for age in range(20, 30)),
    ],
)
def test_sentences_of_equal_length_stay_whole(text):
    assert read(text).frame.shape[1] == 1


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "text",
    ["Ana Voss\n\nClerk, York\n" + "- Paid bills.\n" * lines for lines in (45, 160, 700)]
    + ["Typed; filed, and paid. " * 1000],
    ids=["48 lines", "163 lines", "703 lines", "one long line"],
)
def test_long_quoted_texts_keep_their_rows_and_columns(text, order, separator):
    rows = [["text", "job"], *([f"{number} {text}", "clerk"] for number in range(12))]
    rows = [row[::order] for row in rows]
    assert cells(read(written(rows, delimiter=separator))) == rows
