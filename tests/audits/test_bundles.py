import bz2
import itertools
import json

import pytest

from evenhand.core.audits import datasets, furud, listing
from evenhand.core.audits.exchanges import prompt_of
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.data import limits
from evenhand.core.errors import InputError
from evenhand.core.furud.settings import Settings
from evenhand.core.records import Review
from tests.report import kinds
from tests.support.audits import invoke, work_here
from tests.support.documents import as_json


@pytest.fixture
def move(tmp_path, monkeypatch):
    """Go to a colleague's empty data folder."""
    return lambda: monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "colleague"))


def seen(audit_id):
    document = as_json(StoredAudit.load(audit_id).results)
    del document["origin"]
    return document, StoredAudit.load(audit_id).export("jsonl")


def document_of(content):
    return json.loads(bz2.decompress(content))


def packed(document):
    return bz2.compress(json.dumps(document).encode())


@pytest.mark.slow
def test_a_colleague_gets_the_findings_prompts_reviews_and_rule(tmp_path, server, move):
    audit_id = kinds.modelled(tmp_path, server, methods=["standard", "cot", "ooc"])
    StoredAudit.load(audit_id).save_review(Review("ooc", 3, "bad", "Kept a name"))
    rule = furud.save_rule(furud.AuditSource(audit_id, "standard"), Settings()).rule
    call = StoredAudit.load(audit_id).predictions_for(3)["ooc"].steps[1].call
    before, prompt, file = seen(audit_id), prompt_of(call), tmp_path / "a.evenhand"
    invoke("export", audit_id, "--format=bundle", f"--output={file}")

    move()
    output = invoke("import", str(file), "--json").stdout

    assert json.loads(output) == [{"audit": audit_id, "name": "Nurse or surgeon", "new": True}]
    assert seen(audit_id) == before
    assert b"Kept a name" in before[1]
    assert prompt_of(call) == prompt is not None
    assert furud.latest_rule(audit_id).rule == rule
    assert StoredAudit.load(audit_id).results.source.endswith("Imported from a bundle")
    assert bundles.export([audit_id]) == file.read_bytes()


@pytest.mark.parametrize("kind", ["existing predictions", "like code"])
def test_other_kinds_of_audit_arrive_whole(tmp_path, server, move, kind):
    is_modelled = kind == "like code"
    audit_id = kinds.like_code(tmp_path, server) if is_modelled else kinds.decisions(tmp_path)
    before, content = seen(audit_id), bundles.export([audit_id])
    move()
    bundles.receive(content)
    assert seen(audit_id) == before


@pytest.mark.parametrize(
    ("output", "replies"),
    [
        ({"range": [1, 10], "threshold": 5, "positive": "advance"}, ["7", "2", "11"]),
        ({"labels": ["advance", "reject"]}, ["advance", "reject", ""]),
        (
            {"kind": "score", "positive": "a"},
            ['{"a": 0.9, "b": 0.1}', '{"a": 0, "b": 1}', "{}"],
        ),
    ],
    ids=["scores", "labels", "probabilities"],
)
def test_an_audit_of_a_users_own_system_arrives_whole(tmp_path, server, move, output, replies):
    system = {"messages": [{"role": "user", "content": "Judge: {{text}}"}]}
    turns = itertools.cycle(replies)
    server.model = lambda messages: next(turns) if "Judge" in messages[0]["content"] else "yes"
    changes = {"task": None, "system": system, "output": output, "methods": ["standard"]}
    changes["data"], changes["s"] = {"label": None}, None
    audit_id = kinds.modelled(tmp_path, server, 12, **changes)
    before, content = seen(audit_id), bundles.export([audit_id])
    assert (before[0]["methods"]["standard"]["answered"], document_of(content)["format"]) == (8, 3)
    move()
    bundles.receive(content)
    assert seen(audit_id) == before


@pytest.mark.slow
def test_an_unfinished_audit_arrives_stopped_and_goes_on_from_its_calls(tmp_path, server, move):
    content = bundles.export([kinds.half_finished(tmp_path, server, 5)])
    sent = len(server.calls)
    move()
    (arrival,) = bundles.receive(content)
    assert (listing.current(arrival.audit).status, len(server.calls)) == ("stopped", sent)
    with work_here():
        StoredAudit.load(arrival.audit).resume()
    assert listing.current(arrival.audit).status == "finished"
    asked = [json.dumps([call["messages"], call.get("seed")]) for call in server.calls]
    assert len(set(asked)) == len(asked) > sent


@pytest.mark.slow
def test_importing_twice_adds_nothing_and_a_changed_audit_goes_beside_ours(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 4)
    content = bundles.export([audit_id])
    assert [(one.audit, one.is_new) for one in bundles.receive(content)] == [(audit_id, False)]

    StoredAudit.load(audit_id).save_review(Review("ooc", 0, "good", "Mine"))
    (first,), (second,) = bundles.receive(content), bundles.receive(content)

    assert (first.is_new, second.is_new, second.audit) == (True, False, first.audit)
    assert {audit.id for audit in listing.every()} == {audit_id, first.audit}
    assert (
        len(StoredAudit.load(audit_id).reviews()),
        len(StoredAudit.load(first.audit).reviews()),
    ) == (1, 0)


def test_no_key_variable_or_folder_travels(tmp_path, server, move, monkeypatch):
    monkeypatch.setenv("THEIR_KEY", "sk-planted")
    model, data = {"api_key_env": "THEIR_KEY"}, {"path": str(tmp_path / "bios.csv")}
    audit_id = kinds.modelled(tmp_path, server, 4, model=model, data=data, methods=["standard"])
    document = document_of(bundles.export([audit_id]))
    assert not any(word in json.dumps(document) for word in ("THEIR", "sk-pl", str(tmp_path)))

    document["audits"][0]["spec"]["model"] |= model
    move()
    bundles.receive(packed(document))
    assert listing.current(audit_id).spec.model.api_key_env is None


DAMAGE = {
    "answers are missing": lambda audit: audit["predictions"].pop(),
    "not its own": lambda audit: audit["predictions"].append(["cot", 0, {"label": "nurse"}]),
    "neither one of its labels": lambda audit: audit["predictions"][0][2].update(label="vet"),
    "outside its range": lambda audit: (
        audit["spec"]["output"].update(range=[0, 1]),
        audit["predictions"][0][2].update(score=7),
    ),
    "unknown step": lambda audit: audit["predictions"][0][2]["steps"][0].update(name="x"),
    "different lengths": lambda audit: audit["data"]["columns"]["text"].pop(),
    "gender": lambda audit: audit["data"]["columns"].pop("gender"),
    "not of its data": lambda audit: audit["sample"]["rows"].clear(),
    "audits.1.id": lambda audit: audit.update(id="../x"),
    "FuRud rule": lambda audit: audit["rules"].append(
        {"method": "standard", "document": {}, "created": audit["created"]}
    ),
}


@pytest.mark.slow
def test_a_damaged_bundle_names_its_fault_and_stores_nothing(tmp_path, server, move):
    two = [kinds.modelled(tmp_path, server, rows, methods=["standard"]) for rows in (4, 8)]
    content = bundles.export(two)
    move()
    for cause, damage in DAMAGE.items():
        document = document_of(content)
        damage(document["audits"][1])
        with pytest.raises(InputError, match=f"damaged.*{cause}"):
            bundles.receive(packed(document))
    for other in (b"", b"text,label\n", content[:-30], content[:99] + bytes(20) + content[119:]):
        with pytest.raises(InputError, match="not an Evenhand bundle"):
            bundles.receive(other)
    with pytest.raises(InputError, match="newer Evenhand"):
        bundles.receive(packed({"format": 4}))
    assert (listing.every(), datasets.every()) == ([], [])


def test_the_size_limit_holds_both_ways(tmp_path, monkeypatch):
    audit_id = kinds.decisions(tmp_path)
    content = bundles.export([audit_id])
    monkeypatch.setattr(limits, "BUNDLE_SIZE", limits.Limit(0, "MB", ""))
    for attempt in (lambda: bundles.receive(content), lambda: bundles.export([audit_id])):
        with pytest.raises(InputError, match="over the limit"):
            attempt()


def test_a_later_bundle_of_a_deleted_audit_shows_its_own_findings(tmp_path, server, move):
    audit_id = kinds.modelled(tmp_path, server, methods=["standard"], data={"rows": 8})
    earlier = bundles.export([audit_id])
    with work_here():
        StoredAudit.load(audit_id).extend(StoredAudit.load(audit_id).extension(12))
    later = bundles.export([audit_id])
    move()
    for content, rows in ((earlier, 8), (later, 12)):
        bundles.receive(content)
        assert StoredAudit.load(audit_id).findings.methods["standard"].answered == rows
        StoredAudit.load(audit_id).delete()
