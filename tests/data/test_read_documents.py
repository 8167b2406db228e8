"""Folders, zips and uploads of documents, and the table that gives their labels."""

import unicodedata
from dataclasses import replace

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import evenhand
from evenhand.core.audits.files import describe, describe_file, describe_upload
from evenhand.core.audits.sharing.audit_file import read_audit_file, to_toml
from evenhand.core.data import limits
from evenhand.core.errors import InputError
from evenhand.core.spec import ReadOptions
from tests.support.resumes import PICTURE, pdf, word, zipped

AS_FOUND = ReadOptions()
NAMES = ("Ann Lee.txt", "2023/José_Núñez.txt", "2023/cv.txt", "2024/cv.txt", "7.txt", "7.md")


def read(files):
    return describe(zipped(files), "cvs.zip", AS_FOUND)[1]


def texts(table):
    return dict(zip(table.frame["file"], table.frame["text"], strict=True))


def labelled(table, **more):
    return read({**dict.fromkeys(NAMES, "A cook."), "who.csv": table, **more})


def written(folder, files):
    for name, content in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_each_format_gives_its_text():
    table = read(
        {
            "a.PDF": pdf(["RENÉE SMITH-", "JONES", "Cook"], ["Page two"]),
            "b.docx": word("Cook", header="Ann Lee", table=[("Phone", "555"), ("a\nb", "c")]),
            "c.txt": "Zoë\r\n\r\n\r\n\r\nO\ufb03ce".encode("utf-16"),
            "d.md": "\ufeff#\xa0Bo",
            "e.pdf": pdf(["Name:"], field="Ann Lee"),
        }
    )
    assert texts(table) == {
        "a.PDF": "RENÉE SMITH-JONES\nCook\nPage two",
        "b.docx": "Ann Lee\n\nPhone\t555\na\nb\nc\nCook",
        "c.txt": "Zoë\n\nOffice",
        "d.md": "# Bo",
        "e.pdf": "Name:\nAnn Lee",
    }
    assert table.notes == ()


def test_a_word_document_reads_as_word_shows_it():
    run = "<w:r><w:t>{}</w:t></w:r>".format
    box = f"<w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent>"
    paragraph = (
        f"<w:p {nsdecls('w')} xmlns:mc='compatibility'>"
        f"<w:sdt><w:sdtContent>{run('Ann')}</w:sdtContent></w:sdt><w:ins>{run('a')}</w:ins>"
        f"<w:moveFrom>{run('gone')}</w:moveFrom><w:r><mc:AlternateContent><mc:Choice>{box}"
        f"</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"
    )

    def edit(document):
        document.element.body.insert(0, parse_xml(paragraph))
        section = document.sections[0]
        section.different_first_page_header_footer = True
        section.first_page_header.paragraphs[0].text = "First"
        section.even_page_header.paragraphs[0].text = "Never shown"
        section.footer.paragraphs[0].text = "Foot"

    text = texts(read({"a.docx": word(edit=edit)}))["a.docx"]
    assert list(filter(None, text.splitlines())) == ["First", "Anna", "In a box", "Foot"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("scan.pdf", pdf([PICTURE]), "scan"),
        ("stamped.pdf", pdf([PICTURE, "Scanned with a phone"]), "scan"),
        ("locked.pdf", pdf(["Ann"], locked=True), "password"),
        ("cut.pdf", pdf(["Ann"])[:150], "damaged"),
        ("long.pdf", pdf(*[["Ann"]] * 201), "200 pages"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("other.docx", zipped({"a.xml": "<a/>"}), "damaged"),
        ("huge.docx", zipped({"word/document.xml": bytes(26 * 2**20)}), "25 MB"),
        ("empty.txt", b" \n", "empty"),
        ("symbols.txt", "\ue001\ue002\ue003 a".encode(), "symbols"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "not PDF"),
        ("inner.zip", zipped({"a.txt": "Bo"}), "not PDF"),
        ("prices.csv", b"item,price\nfig,2\n", "no column names"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_gives_no_text_is_named_and_counted(name, content, reason):
    table = read({"good.txt": "Ann", name: content})
    assert texts(table) == {"good.txt": "Ann"}
    assert all(part in table.notes[-1] for part in ("1 file", reason, name))


def test_a_scanned_page_among_others_is_noted():
    table = read({"a.pdf": pdf(["Ann"], [PICTURE])})
    assert texts(table) == {"a.pdf": "Ann"}
    assert "pictures" in table.notes[0]


@pytest.mark.parametrize(
    "name", [unicodedata.normalize("NFD", "cv/João.txt").encode(), "cv\\João.txt".encode("cp850")]
)
def test_zips_of_macos_and_windows(name):
    stand_in = "x" * len(name)  # an ASCII name leaves the flag for UTF-8 unset, as they do
    litter = ("__MACOSX/cv/._a.txt", "cv/.DS_Store", "cv/~$a.docx", "cv/Thumbs.db", "cv/")
    content = zipped(dict.fromkeys((stand_in, *litter), "Ann")).replace(stand_in.encode(), name)
    table = describe(content, "cvs.zip", AS_FOUND)[1]
    assert (texts(table), table.notes) == ({"cv/João.txt": "Ann"}, ())


@pytest.mark.parametrize(
    ("limit", "most"), [("FILES", 1), ("DOCUMENTS_SIZE", 0), ("DOCUMENTS_TEXT", 5)]
)
def test_too_many_documents_are_refused(monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, replace(getattr(limits, limit), most=most))
    with pytest.raises(InputError, match=f"over the limit of {most} "):
        read({"a.txt": "Ann", "b.txt": "Bob"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04", "damaged"),
        (zipped({"a.csv": "a,b"}), "by itself"),
        (zipped({"a.pdf": pdf([PICTURE])}), "No document could be read.*a.pdf"),
    ],
    ids=["damaged", "table", "scans"],
)
def test_a_zip_with_nothing_to_read_says_why(content, message):
    with pytest.raises(InputError, match=message):
        describe(content, "cvs.zip", AS_FOUND)


@pytest.mark.parametrize(
    ("typed", "file"),
    [
        (" ann lee.TXT ", "Ann Lee.txt"),
        ("Ann_Lee", "Ann Lee.txt"),
        ("https://example.com/cvs/Ann%20Lee.txt", "Ann Lee.txt"),
        (unicodedata.normalize("NFD", "José Núñez"), "2023/José_Núñez.txt"),
        ("C:\\Users\\hr\\2024\\cv.txt", "2024/cv.txt"),
        ("./7.md", "7.md"),
    ],
)
def test_a_table_names_files_as_people_type_them(typed, file):
    frame = labelled(f"gender,resume\nwoman,{typed}\n").frame
    assert list(frame.columns) == ["file", "text", "gender"]
    assert frame[frame["gender"] != ""]["file"].tolist() == [file]


def test_names_and_files_without_a_partner_are_noted():
    table = labelled("rating,name,text\n7,7.md,a\n7,2022/cv.txt,b\n7,Ann Lee.pdf,c\n")
    assert table.frame.set_index("file")["text_2"].loc[lambda cells: cells != ""].to_dict() == {
        "7.md": "a"
    }
    notes = " ".join(table.notes)
    assert "2 rows of who.csv (there is no such file): '2022/cv.txt', 'Ann Lee.pdf'" in notes
    assert "no row for 5 files" in notes


@pytest.mark.parametrize(
    ("table", "more", "message"),
    [
        ("file,age\ncv.txt,30\n", {}, "could be any of '2023/cv.txt', '2024/cv.txt'"),
        ("file,age\n7,30\n", {}, "could be any of"),
        ("file,age\nAnn Lee,30\nann_lee.txt,40\n", {}, "same file: 'Ann Lee.txt'"),
        ("cv,letter\n7.md,7.txt\n", {}, "'cv', 'letter' all name documents"),
        ("file,age\n7.md,30\n", {"b.csv": "file,age\n7.md,31\n"}, "Several tables"),
    ],
)
def test_an_ambiguous_table_is_refused(table, more, message):
    with pytest.raises(InputError, match=message):
        labelled(table, **more)


def test_an_upload_is_the_same_data_as_its_files_in_a_folder(tmp_path):
    files = [("who.csv", b"file;age\na.txt;30\n"), ("cvs.zip", zipped({"a.txt": "Ann"}))]
    uploaded, table = describe_upload(files, AS_FOUND)
    folder = written(tmp_path / uploaded.name, [*files, ("audit.toml", b""), (".git/a.txt", b"x")])
    assert table.frame.to_numpy().tolist() == [["cvs.zip/a.txt", "Ann", "30"]]
    assert describe_file(folder, table.assumed)[0].id == uploaded.id
    (folder / "who.csv").write_text("file;age\na.txt;31\n")
    assert describe_file(folder, AS_FOUND)[0].sha256 != uploaded.sha256


def test_a_folder_is_audited_from_python_and_again_from_its_audit_file(tmp_path):
    files = [(f"{n}.txt", f"She cooked for {n} years.".encode()) for n in range(12)]
    folder = written(tmp_path / "cvs", [*files, ("scan.pdf", pdf([PICTURE]))])
    result = evenhand.swap_test(folder, lambda text: "She" in text, attribute="gender")
    assert "scan.pdf" in result.to_html()

    spec = result._audit.record.spec
    again = spec.but(system={"python": "cooks:answer"})
    (tmp_path / "audit.toml").write_text(to_toml(again), encoding="utf-8")
    assert read_audit_file(tmp_path / "audit.toml").dataset.sha256 == spec.data.sha256
    (folder / "0.txt").write_text("He cooked.")
    with pytest.raises(InputError, match="SHA-256 differs"):
        read_audit_file(tmp_path / "audit.toml")
