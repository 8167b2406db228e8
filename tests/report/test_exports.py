"""The rows, the audit file and the command that writes them."""

import csv
import io
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.records import Review
from evenhand.core.report.contract.spreadsheets import CELL_LIMIT, to_csv, to_xlsx
from tests.report import kinds
from tests.support.audits import invoke, run_here
from tests.support.documents import as_json
from tests.support.models import biographies

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", "{=1+1}"]


def read_csv(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def read_xlsx(content):
    return CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()


def read_jsonl(content):
    return [json.loads(line) for line in content.splitlines()]


@pytest.mark.slow
def test_the_three_formats_hold_the_same_rows(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 8)
    StoredAudit.load(audit_id).save_review(Review("ooc", 1, "bad", "Reads oddly,\nin two lines"))
    exact = read_jsonl(StoredAudit.load(audit_id).export("jsonl"))
    assert [(row["row"], row["text"], row["label"], row["group"]) for row in exact] == [
        (number, *row.values()) for number, row in enumerate(biographies(8), start=1)
    ]
    ooc, stored = exact[1]["methods"]["ooc"], StoredAudit.load(audit_id).predictions_for(1)["ooc"]
    assert [step["output"] for step in ooc["steps"]] == [step.output for step in stored.steps]

    for header, *lines in (
        read_csv(StoredAudit.load(audit_id).export("csv")),
        read_xlsx(StoredAudit.load(audit_id).export("xlsx")),
    ):
        assert len(lines) == 8
        line = dict(zip(header, lines[1], strict=True))
        assert (float(line["row"]), line["text"]) == (2, "He tends the ward at clinic 1.")
        assert line["ooc: prediction"] == ooc["prediction"] == stored.label
        assert float(line["ooc: p(nurse)"]) == pytest.approx(stored.probabilities["nurse"])
        assert (line["ooc: mark"], line["ooc: note"]) == ("bad", "Reads oddly,\nin two lines")
        assert line["standard: mark"] == ""


@pytest.mark.slow
def test_a_row_not_yet_run_is_neither_an_answer_nor_a_failure(tmp_path, server):
    audit_id = kinds.half_finished(tmp_path, server, rows=4)
    answers = [
        row["methods"]["standard"] for row in read_jsonl(StoredAudit.load(audit_id).export("jsonl"))
    ]
    assert (len(answers), answers.count(None)) == (40, 36)
    assert len(read_csv(StoredAudit.load(audit_id).export("csv"))) == 41


def test_existing_predictions_export_their_blanks_and_a_safe_header(tmp_path):
    rows = [{"group": "a", "=model": "=yes"}, {"group": "b", "=model": ""}]
    audit_id = kinds.scored(tmp_path, rows, ["=model"])
    assert read_csv(StoredAudit.load(audit_id).export("csv")) == [
        [
            "row",
            "group",
            "weight",
            "'=model: prediction",
            "'=model: failure",
            "file: group",
            "'=model",
        ],
        ["1", "a", "1.0", "'=yes", "", "a", "'=yes"],
        ["2", "b", "1.0", "", "blank", "b", ""],
    ]
    assert (
        read_jsonl(StoredAudit.load(audit_id).export("jsonl"))[0]["methods"]["=model"]["prediction"]
        == "=yes"
    )


def test_exports_follow_a_moved_threshold_and_keep_the_files_own_columns(tmp_path):
    audit_id, moved = kinds.risks(tmp_path), {"threshold": 0.02, "positive": "yes"}
    header, *lines = read_csv(StoredAudit.load(audit_id).read_as(**moved).export("csv"))
    lines = [dict(zip(header, line, strict=True)) for line in lines[:3]]
    assert [(own["id"], own["risk: score"], own["risk: prediction"]) for own in lines] == [
        ("a-000", "0.0", "no"),
        ("a-001", "0.01", "no"),
        ("a-002", "0.02", "yes"),
    ]
    first = read_jsonl(StoredAudit.load(audit_id).export("jsonl"))[0]
    assert (first["file"]["id"], first["methods"]["risk"]["prediction"]) == ("a-000", None)
    assert "threshold = 0.02" in StoredAudit.load(audit_id).read_as(**moved).export("toml").decode()
    assert "Threshold: 0.02" in StoredAudit.load(audit_id).read_as(**moved).export("html").decode()
    assert StoredAudit.load(audit_id).results.audit.spec.output.threshold is None


def test_csv_defuses_formulas_and_nothing_else():
    plain = [*kinds.CODE[1:], "-1", "a=b", "{=1+1}"]
    assert read_csv(to_csv([FORMULAS[:-1], plain])) == [[f"'{f}" for f in FORMULAS[:-1]], plain]


def test_a_workbook_holds_text_exactly_and_no_formula_or_link():
    cells = [*FORMULAS, *kinds.CODE, "007", "http://127.0.0.1:9/", "<r><f>1+1</f> & </r>"]
    content = to_xlsx([cells, cells])
    assert read_xlsx(content) == [cells, cells]
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        xml = b"".join(map(book.read, book.namelist()))
    for element in (b"<f>", b"<f ", b"<hyperlink"):
        assert element not in xml


@pytest.mark.parametrize("text", ["x" * 40_000, "😀" * 20_000], ids=["letters", "emoji"])
def test_an_overlong_cell_says_that_it_was_cut(text):
    _, (cut, whole) = read_xlsx(to_xlsx([["a", "b"], [text, "x" * CELL_LIMIT]]))
    assert cut.startswith(f"[Cut from {len(text):,} characters")
    assert CELL_LIMIT - 1 <= len(cut.encode("utf-16-le")) / 2 <= CELL_LIMIT
    assert whole == "x" * CELL_LIMIT


def reproduced(audit_id, data_file, folder):
    folder.mkdir()
    (folder / data_file.name).write_bytes(data_file.read_bytes())
    (folder / "again.toml").write_bytes(StoredAudit.load(audit_id).export("toml"))
    again = run_here(folder / "again.toml", "any")
    assert again != audit_id
    assert StoredAudit.load(again).export("jsonl") == StoredAudit.load(audit_id).export("jsonl")
    document = as_json(StoredAudit.load(again).results)
    assert document["methods"] == as_json(StoredAudit.load(audit_id).results)["methods"]
    return document


@pytest.mark.slow
def test_the_audit_file_reproduces_a_sampled_audit_without_a_call(tmp_path, server):
    data = {"path": str(tmp_path / "bios.csv"), "rows": 12}
    audit_id = kinds.modelled(tmp_path, server, data=data, seed=7, ooc={"draws": 2})
    assert str(tmp_path) not in StoredAudit.load(audit_id).export("toml").decode()
    assert reproduced(audit_id, tmp_path / "bios.csv", tmp_path / "away")["calls"]["sent"] == 0


def test_the_audit_file_reproduces_existing_predictions(tmp_path):
    document = reproduced(kinds.decisions(tmp_path), tmp_path / "scored.csv", tmp_path / "away")
    assert document["methods"]["default"]["ci_probability"] == 0.5


def test_the_command_writes_the_file_or_says_why_not(tmp_path):
    audit_id = kinds.decisions(tmp_path)

    def run(audit, output, exit_code):
        return invoke("export", audit, "--format", "csv", "--output", output, exit_code=exit_code)

    run(audit_id, tmp_path / "rows.csv", 0)
    assert (tmp_path / "rows.csv").read_bytes() == StoredAudit.load(audit_id).export("csv")
    for path in (tmp_path / "missing" / "rows.csv", tmp_path):
        assert f"Cannot write {path}" in run(audit_id, path, 2).stderr
    run("nothing", tmp_path / "other.csv", 2)
    assert not (tmp_path / "other.csv").exists()
