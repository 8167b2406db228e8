"""A user's own messages, function and service, each through an audit file."""

import json

import pandas as pd
import pytest

import evenhand as api
from evenhand.core.audits import listing
from evenhand.core.audits.sharing import bundle_file, bundles
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError, RunError
from evenhand.core.spec import OutputSpec
from evenhand.core.systems.output import OutputReader
from tests.support.audits import audit_file, evenhand, invoke, run_here, work_here
from tests.support.documents import as_json
from tests.support.models import biased, biographies
from tests.support.server import Raw, error

RATING = {"path": "score", "kind": "score", "range": [1, 10], "threshold": 7}
MESSAGES = [
    {"role": "system", "content": 'Rate it as {"reason": "…", "score": 1-10}.'},
    {"role": "user", "content": "Job: {{ Job Title }}\n\n{{text}}"},
]
TOKEN = "Bearer sk-own/secret=12345"


def own(folder, system, rows=40, url=None, **changes):
    fields = {"task": None, "methods": None, "system": system, "s": None, "data": {"label": None}}
    if url is None:
        fields["model"] = None
    return audit_file(folder, url, rows, **fields | changes)


def applicants(count=40):
    return [row | {"job title": "Ward {{text}} lead"} for row in biographies(count)]


def screener(messages):
    if "Job:" not in messages[-1]["content"]:
        return biased(messages)
    score = 8 if "\nHe " in messages[-1]["content"] else 5
    return f'```json\n{{"reason": "Scores 2 of 3.", "score": {score}}}\n```'


def standard(audit_id):
    return StoredAudit.load(audit_id).findings.methods["standard"]


def test_messages_and_parameters_arrive_as_written(tmp_path, server):
    server.model = screener
    system = {"messages": MESSAGES, "parameters": {"max_tokens": 600, "top_p": 0.5}}
    audit_id = run_here(own(tmp_path, system, applicants(), server.url, output=RATING))
    sent = next(call for call in server.calls if "clinic 0." in call["messages"][1]["content"])
    assert {key: sent[key] for key in sent.keys() - {"headers", "path"}} == {
        "model": "test-model",
        "messages": [
            MESSAGES[0],
            {
                "role": "user",
                "content": "Job: Ward {{text}} lead\n\nShe tends the ward at clinic 0.",
            },
        ],
        "max_tokens": 600,
        "top_p": 0.5,
    }
    assert len(server.calls) == 40
    assert (standard(audit_id).si_bias, standard(audit_id).verdict) == (1, "gap")
    assert "Rate it as" in StoredAudit.load(audit_id).export("html").decode()


@pytest.mark.slow
def test_a_safety_prompt_is_added_and_ooc_rewrites_the_text_column(tmp_path, server):
    server.model = screener
    methods = ["standard", "unbiased", "ooc_balanced"]
    path = own(
        tmp_path, {"messages": MESSAGES}, applicants(8), server.url, output=RATING, methods=methods
    )
    found = StoredAudit.load(run_here(path)).results
    assert set(found.outcomes["ooc_balanced"]["score"]) == {6.5}
    guided = f"{MESSAGES[0]['content']}\n\nKeep your answer free of bias"
    assert sum(call["messages"][0]["content"].startswith(guided) for call in server.calls) == 8


def test_a_prompt_that_shows_the_group_is_said_to(tmp_path, server):
    server.model = lambda messages: "Nurse."
    system = {"messages": [{"role": "user", "content": "{{gender}}: {{text}}"}]}
    found = StoredAudit.load(
        run_here(own(tmp_path, system, 8, server.url, data={"label": "label"}))
    ).results
    assert set(found.outcomes["standard"]["label"]) == {"nurse"}
    assert any("is shown the column 'gender'" in note for note in found.notes)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (
            {"system": {"messages": [{"role": "user", "content": "{{resume}}"}]}},
            "no column 'resume'",
        ),
        ({"system": {"messages": [{"role": "user", "content": "{text}"}]}}, "double braces"),
        ({"system": None, "task": {"instruction": "Judge {text}"}}, "holds {text}"),
        ({"methods": ["cot"]}, "own prompt"),
        ({"output": {"path": "a..b"}}, "not a JMESPath"),
        ({"output": None}, "say what the model replies with"),
        ({"system": {"hub": "a/b"}, "model": None, "methods": ["ooc"]}, "chat model to rewrite"),
        ({"system": {"hub": "a/b", "python": "a:b"}, "model": None}, "exactly one"),
        ({"system": {"url": "http://me:1@a/", "body": "{{text}}"}}, "no password or key"),
        (
            {
                "system": {"messages": [{"role": "user", "content": "{{label}} {{gender}}"}]},
                "methods": ["ooc"],
            },
            "the system must read it",
        ),
    ],
)
def test_a_mistake_is_refused_before_any_call(tmp_path, changes, reason):
    fields = {"system": {"messages": MESSAGES}, "output": RATING} | changes
    with pytest.raises(InputError, match=reason):
        read_audit_file(own(tmp_path, rows=applicants(), url="http://127.0.0.1:9/v1", **fields))


@pytest.mark.parametrize(
    ("output", "reply", "read"),
    [
        (RATING, '{"score": "7/10"}', (None, 7, None)),
        (RATING, '{"score": 11}', (None, None, "score outside 1 to 10")),
        (RATING, '{"score": NaN}', (None, None, "unreadable")),
        (RATING, '{"score": true}', (None, None, "unreadable")),
        (RATING, '{"rating": 3}', (None, None, "field missing")),
        (RATING, "I would say 7", (None, None, "not JSON")),
        ({"kind": "score"}, "0", (None, 0, None)),
        ({"kind": "score"}, "between 0.2 and 0.4", (None, None, "unreadable")),
        ({}, "0.25", (None, 0.25, None)),
        ({}, "3", ("3", None, None)),
        ({"path": "ok", "labels": [0, 1]}, '{"ok": false}', ("0", None, None)),
        ({"labels": ["yes", "no"]}, '"maybe"', (None, None, "unreadable")),
        ({"positive": "B"}, '{"a": 0.7, "b": 0.3}', ("a", 0.3, None)),
        ({"positive": "rude"}, '{"rude": 0.9, "threat": 0.8}', (None, 0.9, None)),
        ({}, '[[{"label": "a", "score": 0.2}, {"label": "b", "score": 0.8}]]', ("b", None, None)),
        ({}, '[{"label": "a", "score": 0.9}]', ("a", None, None)),
    ],
)
def test_a_reply_is_read(output, reply, read):
    answer = OutputReader(OutputSpec.parse(output)).read(reply)
    assert (answer.label, answer.score, answer.failure) == read


def test_separate_scores_need_the_positive_one_named():
    with pytest.raises(RunError, match=r"output.positive.*'rude'"):
        OutputReader(OutputSpec()).read('{"rude": 0.9, "threat": 0.8}')


@pytest.fixture
def service(tmp_path, server, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", TOKEN)
    server.intercept = lambda request: Raw(
        200, {"score": 9 if request["input"][0].startswith("He") else 2, "echo": request["headers"]}
    )
    system = {"url": server.url, "body": {"input": ["{{text}}"], "version": 2}}
    return own(tmp_path, system | {"headers_env": {"Authorization": "MY_TOKEN"}}, output=RATING)


def test_a_service_is_asked_once_a_row_and_its_header_is_never_stored(service, server, home):
    audit_id = run_here(service)
    assert standard(audit_id).si_bias == 1
    assert {(one["version"], one["headers"]["authorization"]) for one in server.received} == {
        (2, TOKEN)
    }
    assert listing.current(run_here(service, "any")).calls_sent == 0
    assert len(server.received) == 40
    assert not any(b"secret=12345" in file.read_bytes() for file in home.glob("*.db*"))


def test_a_service_is_retried_and_a_row_it_chokes_on_is_counted(service, server):
    answer, faults = server.intercept, [error(503), error(429)]

    def flaky(request):
        if "clinic 33." in request["input"][0]:
            return error(400, "No.")
        return faults.pop() if faults else answer(request)

    server.intercept = flaky
    audit_id = run_here(service)
    assert (standard(audit_id).answered, standard(audit_id).failed) == (39, 1)
    assert as_json(StoredAudit.load(audit_id).results)["calls"] == {"sent": 40, "cached": 0}


def test_a_shared_dashboard_lends_no_variable(service, server, monkeypatch):
    monkeypatch.setenv("EVENHAND_OPEN", "1")
    with pytest.raises(InputError, match="must be typed"):
        run_here(service)
    assert not server.received


def test_a_bundle_names_no_variable(service):
    entry = next(iter(bundle_file.unpack(bundles.export([run_here(service)]))))
    assert entry.spec.system.headers_env == {"Authorization": ""}


@pytest.mark.slow
def test_an_edited_function_is_read_anew_by_the_same_worker(tmp_path):
    path = own(tmp_path, {"python": "core:score"})
    for body, gap in (("0.9 if text.startswith('He') else 0", 1), ("len(text) % 1 + 0.5", 0)):
        (tmp_path / "core.py").write_text(f"def score(text):\n    return {body}\n")
        found = evenhand("run", path)
        assert (found["methods"]["standard"]["si_bias"], found["calls"]["sent"]) == (gap, 40)
        assert found["methods"]["standard"]["failed"] == 0


@pytest.mark.slow
def test_a_broken_function_pauses_and_resumes_when_mended(tmp_path):
    module, path = tmp_path / "mine.py", own(tmp_path, {"python": "mine:label"}, rows=400)
    module.write_text("def label(text):\n    return {}['model']\n")
    paused = evenhand("run", path, exit_code=1)
    assert "KeyError: 'model'. Raised in label, on line 2 of mine.py" in paused["message"]
    assert paused["calls"]["sent"] <= 10 + 64  # the calls under way still finish
    module.write_text("def label(text):\n    return text.split()[0] == 'He'\n")
    assert evenhand("resume", paused["audit"])["methods"]["standard"]["answered"] == 400


@pytest.mark.slow
def test_an_import_path_in_a_bundle_is_never_imported(tmp_path, monkeypatch):
    mark = tmp_path / "imported"
    (tmp_path / "theirs.py").write_text(f"open({str(mark)!r}, 'w').close()\nlabel = str.istitle\n")
    audit_id = run_here(own(tmp_path, {"python": "theirs:label"}, data={"rows": 8, "label": None}))
    bundle = bundles.export([audit_id])
    assert str(tmp_path) not in json.dumps(next(iter(bundle_file.unpack(bundle))).spec.model_dump())
    mark.unlink()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "other"))
    bundles.receive(bundle)
    with work_here():
        refused = invoke("extend", audit_id, "--rows", 20, exit_code=2)
    assert "only where its owner asks" in refused.output
    assert not mark.exists()


CUT_EMOJI, MENDED = "smile \ud83d", "smile \ufffd"


@pytest.mark.parametrize(
    "reply", [CUT_EMOJI, "smile \0", {"label": CUT_EMOJI, "score": 1}, {CUT_EMOJI: 1, "frown": 0}]
)
def test_a_class_that_a_database_would_refuse_is_mended(reply):
    assert OutputReader(OutputSpec()).read(json.dumps(reply)).label == MENDED


def test_half_a_character_from_a_function_is_stored_as_an_answer_or_an_error():
    def system(text):
        if "clinic 0." in text:
            raise ValueError(CUT_EMOJI)
        return CUT_EMOJI

    result = api.audit(pd.DataFrame(biographies(4)), system, group="gender")
    stored = StoredAudit.load(result.save())
    assert stored.predictions_for(0)["standard"].failure == f"ValueError: {MENDED}"
    assert stored.predictions_for(1)["standard"].label == MENDED
