"""A follow-up asks in rounds, pays for a reply once, keeps to the cap, and travels in a bundle."""

from dataclasses import dataclass
from types import SimpleNamespace

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.procedures import PROCEDURES, Procedure
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.audits.why.answers import answers_to
from evenhand.core.records import Prediction
from evenhand.db import audits
from tests.support.audits import audit_file, run_here, work_here
from tests.support.models import biographies


@dataclass(frozen=True)
class Echo:
    labels: list[str | None]


def two_rounds(inquiry):
    cases = inquiry.results.sample.cases()
    first = inquiry.ask([case._replace(text=f"{case.text} Indeed.") for case in cases])
    told = zip(cases, first, strict=True)
    second = inquiry.ask([case._replace(text=f"{case.text} {made.label}") for case, made in told])
    return Echo([made.label for made in second])


@pytest.fixture(autouse=True)
def echo(monkeypatch):
    monkeypatch.setitem(PROCEDURES, "echo", Procedure(two_rounds, Echo))


def test_it_pauses_at_the_cap_resumes_without_paying_twice_and_travels(
    tmp_path, server, monkeypatch
):
    model = {"price": [1000, 1000], "concurrency": 1}
    path = audit_file(tmp_path, server.url, 8, methods=["standard"], model=model)
    audit = StoredAudit.load(run_here(path))
    follow_up, spent = StoredFollowUp(audit, "echo"), audit.record.cost

    def asked():
        return sum("Indeed" in str(call["messages"]) for call in server.calls)

    with work_here():
        follow_up.start({}, spending_cap=spent * 1.5)
        assert follow_up.last_run.is_at_cap
        assert 0 < asked() < 8
        assert audit.outcome("echo", Echo) is None
        follow_up.start({"any": 1}, spending_cap=spent * 10)
    assert (asked(), follow_up.last_run.calls_sent, follow_up.last_run.status) == (
        8,
        16,
        "finished",
    )
    assert len(audit.outcome("echo", Echo).labels) == 8
    assert [record.id for record in audits.every()] == [audit.id]
    assert audit.read_as(favourable="surgeon").outcome("echo", Echo) is None

    outcome, bundle = audit.outcome("echo", Echo), audit.export("bundle")
    audit.delete()
    assert follow_up.last_run is None
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "colleague"))
    bundles.receive(bundle)
    assert StoredAudit.load(audit.id).outcome("echo", Echo) == outcome
    with work_here():
        follow_up.start({}, spending_cap=spent * 10)
    assert (asked(), follow_up.last_run.status) == (8, "finished")


def test_in_python_it_runs_in_process_and_is_saved_with_its_audit():
    asked = []

    def system(text):
        asked.append(text)
        return "nurse" if "She" in text else "surgeon"

    result = evenhand.audit(pd.DataFrame(biographies(8)), system, group="gender", label="label")
    result._follow_up("echo", {}, None)
    result._follow_up("echo", {}, None)
    assert sum("Indeed" in text for text in asked) == 8
    assert len(StoredAudit.load(result.save()).outcome("echo", Echo).labels) == 8


def test_a_further_score_that_is_only_a_bound_is_no_answer_if_it_reaches_the_threshold():
    frame = pd.DataFrame({"text": [f"Case {n}." for n in range(40)], "z": ["a", "b"] * 20})
    results = evenhand.audit(frame, lambda text: 0.7, z="z", threshold=0.5)._audit.results
    bounds = [Prediction(score=score, unlisted=("toxic",)) for score in (0.6, 0.2)]
    inquiry = SimpleNamespace(results=results, ask=lambda *_: bounds)
    answers = answers_to(inquiry, SimpleNamespace(method="standard"), results.sample.cases()[:2])
    assert answers["failure"].tolist() == ["no score", ""]
