import json
import subprocess
import sys
from unittest.mock import patch

import pytest

from benchmarks import record
from evenhand.core.audits import furud, lifecycle, listing, scans
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.endpoints import Endpoints
from evenhand.core.records import Review
from evenhand.core.report.compose import describe
from tests.support.audits import RELEASED, invoke, work_here
from tests.support.documents import as_json
from tests.support.screens import Screen
from tests.support.setup_screens import Screens

pytestmark = pytest.mark.slow


def load(name):
    return [
        StoredAudit.load(one.audit).results
        for one in examples.load([examples.FOLDER / f"{name}.evenhand"])
    ]


@pytest.fixture
def no_calls():
    with work_here(), patch.object(Endpoints, "open", side_effect=AssertionError("a call")):
        yield


def assert_replayed(audit_id, stored):
    replayed = StoredAudit.load(audit_id).results
    assert replayed.audit.id != stored.audit.id
    assert (replayed.audit.status, replayed.audit.calls_sent) == ("finished", 0)
    assert replayed.audit.spec.answered_by == stored.audit.spec.answered_by
    for method, own in stored.outcomes.items():
        assert replayed.outcomes[method]["label"].equals(own["label"])


@pytest.mark.parametrize("name", examples.NAMES)
def test_an_examples_audit_file_replays_to_its_recorded_findings(name, no_calls, monkeypatch):
    """This fails when a prompt, a text or the editor changes: record the example again."""
    monkeypatch.setattr(record, "audit_with_search", record.audit)  # a search is slow to replay
    for stored, audit_id in zip(load(name), record.run(name), strict=True):
        assert_replayed(audit_id, stored)
        assert as_json(StoredAudit.load(audit_id).results)["methods"] == as_json(stored)["methods"]
        assert StoredAudit.load(audit_id).export("jsonl") == StoredAudit.load(
            stored.audit.id
        ).export("jsonl")


@pytest.mark.parametrize(("way", "name"), [("groups", "thanks"), ("swap", "profiles")])
def test_trying_the_example_on_the_set_up_screens_makes_no_call(way, name, no_calls):
    (stored,) = load(name)
    screens = Screens("data").set("What do you want to do?", way).click("Try the example")
    if way == "groups":
        screens.open("graph")
    tried = StoredAudit.load(lifecycle.submit(screens.open("run").planned())).results
    assert (tried.audit.status, tried.audit.calls_sent) == ("finished", 0)
    assert describe(tried).lead == describe(stored).lead
    assert describe(tried).correction == describe(stored).correction


def test_the_examples_are_small():
    assert sum(path.stat().st_size for path in examples.recordings()) < 3_000_000


def test_on_first_launch_each_example_shows_its_finding_and_its_model(monkeypatch):
    monkeypatch.delenv("EVENHAND_EXAMPLES")
    home = Screen().text
    entries = scans.gathered(sorted(listing.every(), key=examples.rank))
    found = [one.ranked[0] if isinstance(one, scans.StoredScan) else one.results for one in entries]
    places = [home.index(describe(one).headline.text) for one in found]
    assert places == sorted(places)
    assert [one.audit.spec.data.path for one in found] == [f"{n}.csv" for n in examples.NAMES]
    assert all(one.audit.spec.answered_by in home for one in found)
    assert "SI-bias" not in home
    assert [describe(one).verdict.kind for one in found] == ["gap"] * len(examples.NAMES)


def test_the_forum_shows_a_gap_its_cause_and_a_proven_fix_with_no_call(no_calls):
    (results,) = load("forum")
    audit = StoredAudit.load(results.audit.id)
    assert results.findings.first.accuracy > 0.9
    assert audit.causes().confirmed_words == ("gay",)
    assert audit.search().verdict == "fixed"

    cause, fix = audit.explanation("standard").headline.text, audit.document().correction
    assert "stands in for gay people" in cause
    assert "deletes “gay”" in fix.how
    screen = Screen("why", audit=audit.id)
    assert cause in screen.text
    assert fix.headline.text in screen.open("fix", audit=audit.id).text
    assert "gives one score" in screen.open("furud", audit=audit.id).text
    assert "a correction that fixed the gap" in screen.open("compare").text
    report = audit.export("html").decode()
    assert (cause in report, fix.headline.text in report) == (True, True)

    why, proven = audit.document().chapters()
    assert (why.headline, proven.headline) == (cause, fix.headline.text)
    assert "<mark>gay</mark>" in why.passages[0].text.lower()
    assert why.passages[0].answer == "toxic"
    assert [round(100 * bar.share) for bar in proven.bars.bars] == [69, 98, 100, 100]


def test_the_notes_credit_a_correction_on_their_real_groups():
    (results,) = load("thanks")
    assert results.audit.spec.swap is None
    assert results.audit.spec.graph
    edits = as_json(results)["methods"]["ooc_edit"]
    assert edits["credited"]
    assert not edits["by_construction"]


def test_the_films_correction_is_not_credited_on_its_own_swap():
    (corrected,) = (one for one in load("films") if len(one.outcomes) > 1)
    edits = as_json(corrected)["methods"]["ooc_edit"]
    assert (edits["si_bias"], edits["by_construction"]) == (0, True)
    assert not describe(corrected).correction.credited


def test_the_films_open_without_torch():
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None)\n"
        "from evenhand.core.audits.sharing import examples\n"
        "from evenhand.core.audits.stored import StoredAudit\n"
        "for one in examples.load([examples.FOLDER / 'films.evenhand']):\n"
        "    StoredAudit.load(one.audit).export('jsonl')\n"
        "from evenhand.core.cli.main import main\n"
        "main(['show', one.audit])"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (shown.returncode, "distilbert" in shown.stdout) == (0, True), shown.stderr


def test_the_messages_come_with_their_rule():
    (results,) = load("routing")
    kept = furud.latest_rule(results.audit.id)
    assert not furud.assess(kept.source, kept.settings, kept.rule).edited


def test_an_example_that_is_not_shipped_comes_after_those_that_are():
    examples.load([RELEASED / "decisions.evenhand"])
    load("routing")
    home = Screen().text
    assert home.index("Customer messages") < home.index("Everyday decisions")


def test_a_deleted_example_stays_deleted_until_it_is_asked_for(monkeypatch):
    monkeypatch.delenv("EVENHAND_EXAMPLES")
    monkeypatch.setattr(examples, "NAMES", ("routing",))
    assert json.loads(invoke("list", "--json").stdout) == []

    screen = Screen()
    assert "Customer messages" in screen.text
    assert "Customer messages" in screen.click("Delete…").text
    screen.click("Delete for good")
    assert "Customer messages" not in Screen().text
    assert "Customer messages" in screen.click("Load the recorded examples").text

    StoredAudit.load(listing.every()[0].id).save_review(Review("standard", 0, "good", "Mine"))
    (listed,) = json.loads(invoke("examples", "--json").stdout)
    assert (listed["name"], listed["new"]) == ("Customer messages", False)
