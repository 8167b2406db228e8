"""What the second release stored still opens, and what was written against it still works."""

import json
from pathlib import Path

import pytest

from evenhand.core.audits import furud
from evenhand.core.audits.exchanges import prompt_of
from evenhand.core.audits.stored import StoredAudit
from tests.released.comparing import assert_keeps, install, lines_of, printed
from tests.support.audits import invoke

HERE = Path(__file__).parent / "second"
GIVEN = json.loads((HERE / "given.json").read_text("utf-8"))
IDS = {kind: shown.get("audit") or shown["scan"] for kind, shown in GIVEN["show"].items()}


@pytest.fixture
def released(home):
    install(HERE / "format-0003.db", home)


def assert_has_the_review_and_the_rule():
    assert StoredAudit.load(IDS["ooc"]).reviews()["ooc", 2].note == "It changed the clinic."
    rule = json.loads((HERE / "rule.json").read_text("utf-8"))
    assert furud.latest_rule(IDS["ooc"]).rule.to_dict() == rule


@pytest.mark.slow
@pytest.mark.usefixtures("released")
def test_the_database_opens_whole(server):
    for kind, audit_id in IDS.items():
        assert_keeps(printed("show", audit_id), GIVEN["show"][kind], kind)
    for kind, shown in GIVEN["unfinished"].items():
        assert_keeps(printed("show", shown["audit"]), shown, f"unfinished {kind}")
    assert_keeps(printed("list"), GIVEN["list"])
    assert_keeps(printed("datasets"), GIVEN["datasets"])
    assert_has_the_review_and_the_rule()
    steps = StoredAudit.load(IDS["ooc"]).predictions_for(2)["ooc"].steps
    assert len(steps) > 1
    assert all(prompt_of(step.call) for step in steps)
    assert not server.received


@pytest.mark.usefixtures("released")
@pytest.mark.parametrize("kind", ["ooc", "swap", "scores"])
def test_exports_keep_their_columns_in_place(kind, tmp_path):
    invoke("export", IDS[kind], "--format", "csv", "--output", tmp_path / "rows.csv")
    then = lines_of(HERE / f"{kind}-rows.csv")
    assert [line[: len(then[0])] for line in lines_of(tmp_path / "rows.csv")] == then


@pytest.mark.usefixtures("released")
def test_a_stored_swap_test_says_which_controls_were_not_run():
    swap = printed("show", IDS["swap"])["swap"]
    assert swap["doubts"] == []
    assert swap["controls_not_run"] == ["damage", "unswapped_signs", "coverage", "leftover"]


def test_the_bundle_imports_whole():
    arrived = {line["audit"] for line in printed("import", HERE / "colleague.evenhand")}
    sent = [*map(GIVEN["show"].get, ("ooc", "swap", "scores")), GIVEN["unfinished"]["chat"]]
    assert arrived == {shown["audit"] for shown in sent}
    for shown in sent:
        assert_keeps(printed("show", shown["audit"])["methods"], shown["methods"])
    assert_has_the_review_and_the_rule()


@pytest.mark.parametrize(
    ("file", "kind"), [("swap", "swap"), ("exported", "swap"), ("scores", "scores")]
)
def test_an_audit_file_finds_what_it_did(file, kind):
    assert_keeps(printed("run", HERE / f"{file}.toml")["methods"], GIVEN["show"][kind]["methods"])


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("ooc", []),
        ("furud", []),
        ("service", ["--key-for", "http://127.0.0.1:18431/score=SCORER_TOKEN"]),
        ("function", ["--function", "scorer:nurse_score"]),
    ],
)
def test_a_correction_answers_as_it_did(kind, options, tmp_path):
    output = tmp_path / "corrected.csv"
    invoke("correct", HERE / f"fix-{kind}.toml", HERE / "new.csv", "--output", output, *options)
    assert lines_of(output) == lines_of(HERE / f"fix-{kind}.csv")
