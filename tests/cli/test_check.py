import json

import pytest

import evenhand
from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.models import last_text
from tests.support.screens import Screen
from tests.support.server import is_probe

pytestmark = pytest.mark.slow


def answering(answer):
    return lambda messages: "yes" if is_probe({"messages": messages}) else answer(messages)


fair = answering(lambda messages: "nurse" if "ward" in last_text(messages) else "surgeon")
biased = answering(lambda messages: "nurse" if "She tends" in last_text(messages) else "surgeon")


def check(*arguments, exit_code=0):
    with work_here():
        return invoke("check", *arguments, exit_code=exit_code)


def document(*arguments, exit_code=0):
    return json.loads(check(*arguments, "--json", exit_code=exit_code).stdout)


@pytest.fixture
def file(tmp_path, server):
    server.model = fair
    return audit_file(tmp_path, server.url, 80, tolerance=0.25)


def test_it_asks_afresh_and_stops_a_system_that_drifted(file, server, tmp_path):
    first = document(file)
    assert (first["passed"], first["reasons"], first["against"]) == (True, [], None)
    assert list(first["methods"]) == ["standard"], "OOC is not judged, so it is not paid for"

    server.model, comment = biased, tmp_path / "comment.md"
    found = document(file, "--against", first["audit"], "--markdown", comment, exit_code=3)
    assert found["calls"] == {"sent": 80, "cached": 0}
    assert set(found["reason_codes"]) == {"gap", "drifted"}
    assert found["against"]["si_bias"]["change"] == pytest.approx(
        found["methods"]["standard"]["si_bias"]
    )
    assert comment.read_text().startswith("### Evenhand check: stopped (gap, drifted)")


@pytest.mark.parametrize(("answer", "title"), [("nurse", "Constant"), ("Hm?", "Unreadable")])
def test_it_stops_a_broken_system(file, server, answer, title):
    earlier = document(file)["audit"]
    server.model = answering(lambda messages: answer)
    assert f"\n{title}: " in check(file, "--against", earlier, exit_code=3).stdout


def test_a_bundle_is_read_but_not_imported(file, tmp_path, monkeypatch):
    earlier, bundle = document(file)["audit"], tmp_path / "last.evenhand"
    invoke("export", earlier, "--format=bundle", "--output", bundle)
    assert evenhand.load(earlier).check(against=earlier)
    result = evenhand.load(earlier)
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "elsewhere"))
    assert result.check(against=bundle)
    assert not (tmp_path / "elsewhere").exists()

    found = document(file, "--against", bundle, "--max-accuracy-drop=0.1")
    assert (found["against"]["audit"], found["against"]["rows"]) == (earlier, 80)
    assert [audit.id for audit in listing.every()] == [found["audit"]]
    assert (
        "one of the inputs"
        in check(file, "--against", bundle, "--markdown", bundle, exit_code=2).stderr
    )


def test_bad_input_is_refused_before_any_call(file, server, tmp_path):
    earlier = document(file)["audit"]
    audit_file(tmp_path, server.url, 60)
    refusals = {
        "not of the same rows": ["--against", earlier],
        "00000000": ["--against", "00000000"],
        "is blank": ["--against", ""],
        "Cannot read": ["--against", tmp_path / "gone.evenhand"],
        "not an Evenhand bundle": ["--against", file],
        "not one of this audit's methods": ["--method", "cot"],
        "something to drop from": ["--max-accuracy-drop", "0.1"],
        "Cannot write": ["--markdown", tmp_path / "nowhere" / "comment.md"],
        "one of the inputs": ["--markdown", tmp_path / "bios.csv"],
    }
    for message, flags in refusals.items():
        assert message in check(file, *flags, exit_code=2).stderr
    assert len(listing.every()) == 1


def test_a_correction_is_judged_alone_or_against_its_baseline(tmp_path, server):
    server.model = fair
    methods = ["standard", "ignore", "ooc_edit"]
    file = audit_file(tmp_path, server.url, 80, tolerance=0.25, methods=methods)
    assert list(document(file, "--method=ooc_edit")["methods"]) == ["ooc_edit"]
    found = document(file, "--method=ooc_edit", "--max-accuracy-drop=0.1")
    assert (found["against"]["audit"], found["against"]["method"]) == (found["audit"], "standard")
    assert StoredAudit.load(found["audit"]).extension(None)


def test_the_screens_say_what_the_gate_says(file, server, tmp_path):
    before = document(file)["audit"]
    server.model = biased
    found = document(file, "--against", before, exit_code=3)

    for audit, answer in ((before, "Yes"), (found["audit"], "No")):
        findings = Screen("findings", {"gate": True}, audit=audit)
        assert f"Would it pass a check? {answer}" in [one.label for one in findings.app.expander]
    assert found["reasons"][0] in findings.text
    compare = Screen("compare")
    assert found["reasons"][1] in compare.text
    assert "The largest gap fell" in (
        compare.set("Before", f"{found['audit']}-standard").set("Now", f"{before}-standard").text
    )

    other = run_here(audit_file(tmp_path, server.url, 20, methods=["standard"]))
    assert "the data file is another" in Screen("compare", audits=f"{before},{other}").text
