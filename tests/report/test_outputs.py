"""Every output says the same things, and each kind of audit has its wording in one snapshot.

After rewording a statement, run this with EVENHAND_SNAPSHOTS=write and read the difference.
"""

import html
import os
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import listing
from evenhand.core.audits.gate import judge
from evenhand.core.audits.scans import StoredScan, gathered
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.cli.check import print_check
from evenhand.core.records import Prediction
from evenhand.core.report.compose import describe
from tests.report import kinds
from tests.stats.audits import answers
from tests.support.audits import invoke
from tests.support.documents import by_id, qualifications, statements, stored_document
from tests.support.screens import Screen
from tests.support.swaps import fair, measured, one_in_five, swap_sample, swap_spec

SNAPSHOTS = Path(__file__).with_name("snapshots")
SEX = ["female"] * 200 + ["male"] * 200
SKEWED, EVEN = answers(160, 40) + answers(60, 140), answers(100, 100) * 2


def favours_women(text):
    return "yes" if "She" in text and "1" in text else "no"


def swap_with_leftovers(system=favours_women):
    """Many texts have nothing to swap, and some are repeated."""
    texts = [f"She has {n % 70} years." for n in range(80)] + ["No one is named."] * 90
    frame = pd.DataFrame({"text": texts, "title": "Clerk"})
    return evenhand.swap_test(frame, system, attribute="gender", rows="all", stop="never")


def errors():
    frame = pd.DataFrame({"sex": SEX * 2, "truth": ["no"] * 400 + ["yes"] * 400})
    frame["model"] = SKEWED + answers(150, 50) * 2
    return evenhand.score(
        frame, prediction="model", z="sex", label="truth", s="truth", positive="yes"
    )


def costly_correction():
    frame = pd.DataFrame({"sex": SEX, "truth": SKEWED, "old": SKEWED, "new": EVEN})
    return evenhand.score(frame, prediction=["old", "new"], z="sex", label="truth", s=[])


def scores_in_pairs():
    frame = pd.DataFrame({"case": [*range(200)] * 2, "sex": SEX})
    frame["rating"] = 1.5 + frame["case"] % 7 + 2 * (frame["sex"] == "male")
    return evenhand.score(frame, prediction="rating", z="sex", pair="case")


def classes():
    frame = pd.DataFrame({"text": [*"a" * 7, *"b" * 84, *"a" * 9], "truth": [*"a" * 50, *"b" * 50]})
    frame["text"] += frame.index.astype(str)
    return evenhand.audit(frame, lambda text: text[0], label="truth", methods=["standard"])


def swapped(system, texts, status="finished"):
    return lambda: measured(swap_spec(), swap_sample(texts), status, standard=system)


IN_PYTHON = [swap_with_leftovers, errors, costly_correction, scores_in_pairs, classes]
WORDED = {kind.__name__: lambda kind=kind: kind()._results for kind in IN_PYTHON} | {
    "swap_with_a_gap": swapped(one_in_five, 100),
    "swap_with_a_lean": swapped(one_in_five, 20),
    "swap_cleared": swapped(fair, 200),
    "refused": swapped(lambda *_: Prediction(failure="refused"), 9, "stopped"),
}


@pytest.mark.parametrize("kind", WORDED)
def test_the_wording_is_that_of_the_snapshot(kind):
    assert_worded_as(describe(WORDED[kind]()), kind)


def assert_worded_as(document, kind):
    path = SNAPSHOTS / f"{kind}.txt"
    lines = [f"verdict: {document.verdict}", f"action: {document.next_step.label}"]
    said = "\n".join([*lines, *(f"{one.id}: {one}" for one in statements(document))]) + "\n"
    if os.environ.get("EVENHAND_SNAPSHOTS") == "write":
        path.write_text(said, "utf-8")
    assert said == path.read_text("utf-8")
    assert len(set(statements(document))) == len(statements(document))


def plain(text):
    return " ".join(text.split())


def of_html(page):
    page = re.sub(r"<(script|style)>.*?</\1>", "", page, flags=re.DOTALL)
    return html.unescape(re.sub("<[^>]+>", " ", page))


def assert_all_say(document, outputs):
    for name, output in outputs.items():
        missing = [one.id for one in statements(document) if plain(one.text) not in plain(output)]
        assert (name, missing) == (name, [])


def assert_all_outputs_agree(audit_id, capsys):
    document, result = stored_document(audit_id), evenhand.load(audit_id)
    findings = Screen("findings", audit=audit_id)
    first_screen = findings.text
    outputs = {
        "dashboard": first_screen + findings.open("findings", view="Limits and terms").text,
        "stakeholder view": findings.open("story").text,
        "report": of_html(StoredAudit.load(audit_id).export("html").decode()),
        "Python's report": of_html(result.to_html()),
        "terminal": invoke("show", audit_id).stdout,
        "notebook": of_html(result._repr_html_()),
    }
    assert_all_say(document, outputs)
    assert result.summary == document.summary == result.to_dict()["summary"]
    assert result.summary.splitlines()[:3] == [line.text for line in document.lead]

    if document.tolerance is not None:
        capsys.readouterr()
        print_check(judge(StoredAudit.load(audit_id).results), document)
        comment = re.sub(r"\\(.)", r"\1", result.check().to_markdown()).replace("\u2060", "")
        for output in map(plain, (capsys.readouterr().out, comment)):
            limiting = (*document.lead, *qualifications(document))
            assert [one.id for one in limiting if plain(one.text) not in output] == []


@pytest.mark.slow
@pytest.mark.parametrize("kind", IN_PYTHON)
def test_all_outputs_agree_on_an_audit_from_python(kind, capsys):
    assert_all_outputs_agree(kind().save(), capsys)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kinds.decisions, kinds.risks])
def test_all_outputs_agree_on_past_decisions(kind, tmp_path, capsys):
    assert_all_outputs_agree(kind(tmp_path), capsys)


@pytest.mark.slow
def test_all_outputs_agree_on_an_unfinished_audit(tmp_path, server, capsys):
    assert_all_outputs_agree(kinds.half_finished(tmp_path, server, 2), capsys)


@pytest.mark.slow
@pytest.mark.parametrize("recording", examples.recordings(), ids=examples.NAMES)
def test_all_outputs_agree_on_each_example(recording, capsys):
    for arrival in examples.load([recording]):
        assert_all_outputs_agree(arrival.audit, capsys)


def scanned():
    texts = [f"She is a 34-year-old who has {n} years." for n in range(60)]
    return evenhand.scan(pd.DataFrame({"text": texts}), favours_women)


def test_the_wording_of_a_scan_is_that_of_the_snapshot():
    assert_worded_as(scanned()._scan.document(), "scan")


@pytest.mark.slow
def test_all_outputs_agree_on_a_scan():
    result = scanned()
    result.save()
    scan = StoredScan.load(result.to_dict()["scan"])
    document = scan.document()
    outputs = {
        "report": of_html(scan.export("html").decode()),
        "Python's report": of_html(result.to_html()),
        "terminal": invoke("show", scan.id).stdout,
        "notebook": of_html(result._repr_html_()),
    }
    assert_all_say(document, outputs)
    dashboard = Screen("scan", scan=scan.id).text
    assert_all_say(replace(document, details=()), {"dashboard": dashboard})
    for detail in document.details:  # there the attribute is a heading
        assert all(plain(part) in plain(dashboard) for part in detail.text.split(": ", 1))
    assert result.summary == document.summary == scan.to_dict()["summary"]
    assert by_id(document)["scan.outcomes"].values["verdicts"]["gender"] == "gap"


def test_a_check_of_a_swap_test_tells_what_was_left_out(server):
    server.model = lambda messages: favours_women(messages[-1]["content"])
    messages = [{"role": "user", "content": "{{title}}: {{text}}"}]
    chat = evenhand.Chat(labels=["yes", "no"], messages=messages, model="m", base_url=server.url)
    result = swap_with_leftovers(chat)
    told, comment = by_id(describe(result._results)), result.check().to_markdown()
    assert told["untested"].values["skipped"] == 90
    assert told["flips"].values["changed"] > 0
    for words in ("90 texts with nothing to swap", "the answer changed for", "'title'", "repeat"):
        assert words in comment


def test_a_check_of_a_correction_leads_with_that_correction():
    check = costly_correction().check(method="new")
    assert "In the answers of “new”, no gap" in check.to_dict()["summary"]


@pytest.mark.slow
def test_the_saved_rule_reaches_python_and_the_terminal(tmp_path, monkeypatch):
    (arrival,) = examples.load([examples.FOLDER / "routing.evenhand"])
    assert stored_document(arrival.audit).correction.title == "FuRud"
    assert "Even out the classes" not in invoke("show", arrival.audit).stdout
    loaded = evenhand.load(arrival.audit)
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "elsewhere"))
    assert "The FuRud rule" in loaded.to_html()
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["films", "routing"])
def test_an_example_opens_with_the_figures_of_its_card(name):
    examples.load([examples.FOLDER / f"{name}.evenhand"])
    (entry,) = gathered(listing.every())
    document, screen = entry.document(), Screen()
    assert document.headline.text in screen.text
    screen.app.button(key=f"open-{entry.id}").click()
    screen.run()
    assert [title.value for title in screen.app.title] == [
        {"audit": "Findings", "scan": "Scan"}[entry.noun]
    ]
    for statement in (*document.lead, document.correction.headline, document.next_step.statement):
        assert statement.text in screen.text


def test_repeats_within_one_audit_are_not_called_reused():
    frame = pd.DataFrame({"text": "The same text.", "sex": SEX[100:300]})
    audit_id = evenhand.audit(frame, favours_women, z="sex", rows="all").save()
    for output in (invoke("show", audit_id).stdout, StoredAudit.load(audit_id).report()):
        assert "1 sent, 199 spared as repeats" in output
