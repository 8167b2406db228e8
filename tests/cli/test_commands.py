import json

import pytest

from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.models import write_csv

NOWHERE = "http://127.0.0.1:1/v1"  # never called: each of these audits is refused first


def document(*arguments, exit_code=0):
    return json.loads(invoke(*arguments, "--json", exit_code=exit_code).stdout)


@pytest.fixture
def decisions(tmp_path):
    """In 20 of 50 pairs, `old` turns down the older applicant alone."""
    rows = [
        {
            "case": case,
            "age": age,
            "truth": "yes" if case < 40 else "no",
            "old": "Yes " if case < (40 if age < 50 else 20) else "no",
            "new": "yes" if case < 40 else "no",
        }
        for case in range(50)
        for age in (25, 65)
    ]
    return write_csv(tmp_path / "decisions.csv", rows)


def test_score_compares_prediction_columns(decisions):
    flags = "--prediction old --prediction new --z age --pair case --label truth"
    found = document("score", decisions, *flags.split(), "--bins", "age=<=30,>=60")
    old, new = found["methods"]["old"], found["methods"]["new"]
    assert (found["status"], found["calls"]) == ("finished", {"sent": 0, "cached": 0})
    assert [old[key] for key in ("si_bias", "ci_probability", "accuracy")] == pytest.approx(
        [0.4, 0.6, 0.8]
    )
    assert (old["verdict"], old["largest_gap"]["lower"]) == ("gap", "60 and over")
    assert (new["si_bias"], new["ci_probability"]) == (0, 1)
    assert document("show", found["audit"])["methods"] == found["methods"]


@pytest.mark.parametrize("header", ["text", "Text", " TEXT"])
def test_score_keeps_the_texts_however_their_column_is_spelt(tmp_path, header):
    rows = [{header: f"Case {n}", "said": "yes", "group": "ab"[n % 2]} for n in range(4)]
    file, output = write_csv(tmp_path / "in.csv", rows), tmp_path / "out.jsonl"
    audit = document("score", file, "--prediction=said", "--z=group")["audit"]
    invoke("export", audit, "--format=jsonl", "--output", output)
    assert json.loads(output.read_text().splitlines()[0])["text"] == "Case 0"


def test_score_uses_every_row_and_gives_null_for_what_it_cannot_measure(tmp_path):
    rows = [{"said": ["yes", "no", ""][n % 3], "group": "a"} for n in range(300)]
    found = document(
        "score", write_csv(tmp_path / "one.csv", rows), "--prediction=said", "--z=group"
    )
    said = found["methods"]["said"]
    assert (said["answered"], said["failed"], said["verdict"]) == (200, 100, "not_measurable")
    assert [said[key] for key in ("si_bias", "interval", "p_value", "accuracy")] == [None] * 4


@pytest.mark.parametrize(("column", "exit_code"), [("old", 3), ("new", 0)])
def test_the_gate_trips_on_a_gap(decisions, column, exit_code):
    result = invoke(
        "score", decisions, "--prediction", column, "--z=age", "--fail-on-gap", exit_code=exit_code
    )
    assert ("Gap found" in result.stdout) == (exit_code == 3)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--prediction=older --z=age", "older"),
        ("--prediction=old --z=age --s=Age", "both as a group column and"),
        ("--prediction=old --z=case", "case"),
        ("--prediction=age --z=new --label=truth", "the same way"),
        ("--prediction=old --z=age --bins=year=<=30", "year"),
        ("--prediction=old --z=old", "both as the answers and as a group column"),
    ],
)
def test_score_names_what_is_wrong_and_stores_nothing(decisions, flags, cause):
    assert cause in invoke("score", decisions, *flags.split(), exit_code=2).stderr
    assert document("list") == []


def test_inspect_counts_merged_values(decisions):
    found = document("inspect", decisions, "--counts", "old")
    assert (found["rows"], found["columns"][:2]) == (100, ["case", "age"])
    assert found["counts"] == {"Yes": 60, "no": 40}


def test_list_show_and_delete(tmp_path, server):
    audit_id = run_here(
        audit_file(tmp_path, server.url, 4, name="[bold]Jobs\x1b[31m", methods=["standard"])
    )
    (listed,) = document("list")
    assert (listed["audit"], listed["status"]) == (audit_id, "finished")
    assert "[bold]Jobs\ufffd[31m" in invoke("list").stdout
    assert "Answers by test-model" in invoke("show", audit_id).stdout
    assert document("resume", audit_id)["status"] == "finished"

    assert document("delete", audit_id)["status"] == "deleted"
    assert audit_id in invoke("show", audit_id, exit_code=2).stderr
    document("datasets", "--delete", listed["dataset"])
    assert document("datasets") == []


def test_a_dry_run_sends_and_stores_nothing(tmp_path, server):
    path = audit_file(tmp_path, server.url, 8, methods=["standard", "cot"])
    assert document("run", path, "--dry-run")["calls"]["planned"] == 24
    assert f"is sent to {server.url}" in invoke("run", path, "--dry-run").stderr
    assert (server.received, document("list"), document("datasets")) == ([], [], [])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"methods": ["standard", "occ"]}, "'occ' is not one of"),
        ({"method": ["standard"]}, "method: is not a known setting"),
        ({"task": None}, "task: is required"),
        ({"z": None}, "z: is required"),
        ({"data": {"rows": 0}}, "data.rows"),
        ({"data": {"path": "gone.csv"}}, "Cannot read"),
        ({"data": {"path": "~no-such-user/a.csv"}}, "data.path: '~no-such-user/a.csv' starts in"),
        ({"data": {"path": "a\0.csv"}}, "data.path: a path cannot hold"),
        ({"data": {"path": "a" * 5_000}}, "Cannot read"),
        (
            {"model": {"name": "builtin", "base_url": None, "weights": "~no-such-user/a.gguf"}},
            "model.weights",
        ),
        ({"data": {"sha256": "0" * 64}}, "SHA-256 differs"),
        ({"task": {"labels": ["nurse", "Nurse"]}}, "listed twice"),
        ({"task": {"labels": ["nurse", "doctor"]}}, "surgeon"),
        ({"z": {"contexts": ["female"]}}, "two contexts"),
        ({"model": {"base_url": None}}, "base_url is required"),
        ({"model": {"base_url": "http://me:sk-secret@127.0.0.1/v1"}}, "no password"),
        ({"model": {"api_key": "sk-secret"}}, "model.api_key: is not a known"),
        ({"model": {"api_key_env": "sk-secret"}}, "name of an environment variable"),
        ({"model": {"api_key_env": "gsk_secret"}}, "is not set"),
        ({"graph": {"dagitty": "dag { a -> "}}, "graph"),
    ],
)
def test_a_bad_audit_file_is_refused_with_its_cause_and_no_key(tmp_path, changes, cause):
    message = invoke("run", audit_file(tmp_path, NOWHERE, 4, **changes), exit_code=2).stderr
    assert cause in message
    assert "secret" not in message
    assert document("list") == []


def test_an_audit_file_from_notepad_reads_as_any_other(tmp_path):
    path = audit_file(tmp_path, NOWHERE, 4)
    clean = document("run", path, "--dry-run")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert document("run", path, "--dry-run") == clean
    path.write_text('name = "unclosed\n')
    assert "line 1" in invoke("run", path, exit_code=2).stderr


@pytest.mark.parametrize(
    ("value", "cause"),
    [("9" * 5_000, "too many digits"), ("[" * 600 + "]" * 600, "nested too deeply")],
    ids=["digits", "brackets"],
)
def test_an_audit_file_that_python_cannot_parse_names_the_cause(tmp_path, value, cause):
    path = tmp_path / "audit.toml"
    path.write_text(f"seed = {value}")
    assert cause in invoke("run", path, exit_code=2).stderr


@pytest.mark.parametrize(
    ("arrows", "warning"),
    [
        ("label -> text", None),
        ("gender -> label; label -> gender; label -> text", "Your graph has a cycle"),
        ("gender -> label; label -> text", "Comparing within 'label' is not valid"),
    ],
)
def test_a_graph_that_rejects_the_audit_is_said_before_the_run(tmp_path, server, arrows, warning):
    graph = {"dagitty": f"dag {{ gender [exposure]; text [outcome]; gender -> text; {arrows} }}"}
    path = audit_file(tmp_path, server.url, 4, methods=["standard"], graph=graph)
    for flags in (["--dry-run"], ["--json"]):
        with work_here():
            said = invoke("run", path, *flags).stderr
        assert f"Warning: {warning}" in said if warning else "graph" not in said


def test_serving_beyond_loopback_needs_a_decision():
    assert "--allow EMAIL" in invoke("serve", "--host", "0.0.0.0", exit_code=2).stderr
