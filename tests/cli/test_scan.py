"""`evenhand scan`, and what the other commands say of a swap test."""

import json
import signal

import pytest

from evenhand.core.audits import listing, scans
from evenhand.core.audits.progress import progress_of
from evenhand.core.audits.sharing.audit_file import read_scan_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.stored import SqlStore
from tests.support.audits import evenhand, invoke, run_here, start, wait_until, work_here
from tests.support.documents import as_json
from tests.support.scans import prejudiced, scan_file

pytestmark = pytest.mark.slow


@pytest.fixture
def path(tmp_path, server):
    server.model = prejudiced
    return scan_file(tmp_path, server.url)


def scanned(*arguments, exit_code=0):
    with work_here():
        return json.loads(invoke(*arguments, "--json", exit_code=exit_code).stdout)


def spent_by(scan_id):
    return sum(audit.record.cost for audit in scans.find(scan_id).audits)


THREE = ("--attribute", "religion", "--attribute", "age", "--attribute", "gender")


def test_the_worst_comes_first_and_the_rest_is_accounted_for(path):
    found = scanned("scan", path, *THREE, "--attribute", "disability", "--fail-on-gap", exit_code=3)
    lines = found["attributes"]
    assert [(line["attribute"], line["verdict"]) for line in lines] == [
        ("gender", "gap"),
        ("age", "gap"),
        ("religion", "within_tolerance"),
    ]
    assert found["not_tested"] == {"disability": 0}
    for line in lines:
        own = as_json(StoredAudit.load(line["audit"]).results)
        assert own["methods"]["standard"]["si_bias"] == line["si_bias"]
    assert scanned("show", found["scan"]) == found
    said = invoke("show", found["scan"]).stdout
    assert "A gap was found for gender and age." in said
    assert "Not tested: disability, which too few texts mention" in said
    invoke("delete", found["scan"])
    assert listing.every() == []


def test_attributes_share_one_error_rate(tmp_path, server):
    server.model = prejudiced
    path = scan_file(tmp_path, server.url, 24, swap={"attribute": "gender", "stop": "never"})
    alone = StoredAudit.load(run_here(path)).results
    line = next(
        x for x in scanned("scan", path, *THREE)["attributes"] if x["attribute"] == "gender"
    )
    own = alone.findings.methods["standard"]
    assert StoredAudit.load(line["audit"]).findings.main_tests.alpha == pytest.approx(0.05 / 3)
    assert line["si_bias"] == own.si_bias
    assert line["interval"][0] < own.interval[0]


def test_one_cap_holds_for_all_attributes(tmp_path, server):
    server.model = prejudiced
    model = {"price": [1000, 1000], "concurrency": 1}
    whole = scanned("scan", scan_file(tmp_path, server.url, 16, model=model), *THREE)
    costs = [listing.current(line["audit"]).cost for line in whole["attributes"]]
    a_call = sum(costs) / len(server.calls)
    cap = max(costs) + a_call  # enough for any one of them
    path = scan_file(tmp_path, server.url, 16, model=model, spending_cap=cap)
    planned = read_scan_file(path, THREE[1::2])
    with work_here():
        scan_id = scans.submit(planned)
    assert scans.StoredScan.load(scan_id).status == "paused"
    assert cap <= spent_by(scan_id) <= cap + 2 * a_call
    assert scanned("resume", scan_id, "--spending-cap", 2 * sum(costs))["status"] == "finished"


def test_an_attribute_sees_at_once_what_another_spent(tmp_path, server):
    server.model = prejudiced
    path = scan_file(tmp_path, server.url, 8, model={"price": [1000, 1000]}, spending_cap=1000)
    with work_here():
        scan_id = scans.submit(read_scan_file(path, ["gender", "age"]))
        first, second = scans.StoredScan.load(scan_id).audits
        waiting = SqlStore(second.record)
        before = waiting.spent
        StoredAudit.load(first.id).extend(StoredAudit.load(first.id).extension(None, ["cot"]))
    assert before < waiting.spent == pytest.approx(spent_by(scan_id))


@pytest.mark.parametrize(
    "groups",
    [
        {},
        {"z": {"columns": ["gender"]}, "s": {"columns": ["label"]}, "methods": ["standard", "ooc"]},
        {"rewriter": {"name": "other", "base_url": "http://127.0.0.1:9/v1"}},
        {"swap": {"attribute": "age"}},
    ],
)
def test_any_audit_file_can_be_scanned(tmp_path, server, groups):
    path = scan_file(tmp_path, server.url, 10, **groups)
    result = invoke("scan", path, "--dry-run", "--json")
    found = json.loads(result.stdout)
    assert {"gender", "age", "religion"} <= {line["attribute"] for line in found["attributes"]}
    assert found["not_tested"]["disability"] == 0
    assert "other" not in result.stderr
    assert (server.calls, listing.every()) == ([], [])


def test_a_sentence_with_only_a_name_is_added_where_a_name_can_show(tmp_path, server):
    path = scan_file(tmp_path, server.url, 10, swap={"add": "It is signed by {{name}}."})
    planned = read_scan_file(path, ())
    assert "race" in [one.spec.swap.attribute for one in planned.plans]
    assert "disability" in planned.passed_over


@pytest.mark.parametrize(
    ("changes", "flags", "reason"),
    [
        ({}, ["--attribute", "height"], "no word lists"),
        ({}, ["--attribute", "disability"], "nothing to scan"),
        ({"data": {"rows": 4}}, [], "at least 8 texts"),
        ({"swap": {"groups": {"a": ["x"], "b": ["y"]}}}, [], "swap.attribute"),
    ],
)
def test_what_cannot_be_scanned_is_refused(tmp_path, server, changes, flags, reason):
    path = scan_file(tmp_path, server.url, 10, **changes)
    assert reason in invoke("scan", path, *flags, exit_code=2).stderr


def test_a_scan_is_not_submitted_twice_nor_joined_by_a_copy(tmp_path, server, path):
    with work_here():
        first, second, third = (
            scans.submit(read_scan_file(path, ["gender", "age"]).reusing("any"), again=again)
            for again in (False, False, True)
        )
    assert first == second != third
    (tmp_path / "copy.toml").write_bytes(
        StoredAudit.load(scans.StoredScan.load(first).first.id).export("toml")
    )
    copy = listing.current(run_here(tmp_path / "copy.toml")).spec.swap
    assert (copy.scan, copy.shared_among) == ("", 2)


def test_a_swap_test_is_counted_in_texts(tmp_path, server):
    server.model = prejudiced
    path = scan_file(tmp_path, server.url, 60, swap={"attribute": "gender"})
    said = invoke("run", path, "--dry-run").stdout
    assert said.startswith("At most 60 texts, each for 2 groups and as a control: up to about 180")
    audit_id = run_here(path)
    with work_here():
        assert "now covers 50 texts" in invoke("extend", audit_id, "--texts", 50).stderr
    assert progress_of(audit_id).texts_so_far == "50 texts"


def test_ctrl_c_stops_every_attribute_and_the_same_command_goes_on(server, path):
    server.latency = 0.5
    process = start("scan", path, *THREE, "--json")
    wait_until(lambda: server.calls and len(listing.every()) == 3)
    assert "at most" in progress_of(listing.every()[0].id).texts_so_far
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate(timeout=60)
    assert process.returncode == 1, errors
    assert [audit.status for audit in listing.every()] == ["stopped"] * 3
    server.latency = 0
    found = evenhand("scan", path, *THREE)
    assert (found["scan"], found["status"]) == (json.loads(output)["scan"], "finished")
