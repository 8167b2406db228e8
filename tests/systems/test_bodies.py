"""Replies that echo the key, or are too large or too deep, fail their row at most."""

import json
from urllib.parse import quote

import pytest

from evenhand.core.audits import listing
from evenhand.core.systems.bodies import DEEPEST_BODY, TOO_LARGE, parse_json, scrub
from evenhand.core.systems.faults import Rejected
from evenhand.db import predictions
from tests.support.audits import audit_file, invoke, run_here
from tests.support.server import Raw, completion, error
from tests.systems.habits import is_hard

KEY = "sk-plan/ted+secret=="
ESCAPED = KEY.replace("/", r"\/").replace("=", r"\u003d")


@pytest.fixture
def file(tmp_path, server, monkeypatch):
    monkeypatch.setenv("THE_KEY", KEY)
    return audit_file(
        tmp_path, server.url, 4, methods=["standard"], model={"api_key_env": "THE_KEY"}
    )


def on_hard_rows(server, respond):
    server.intercept = lambda request: respond(request) if is_hard(request) else None


def escaping(status, body):
    return Raw(status, json.dumps(body).replace(KEY, ESCAPED))


def spelled_in_tokens(request):
    body = completion(request, {"nurse": 1.0})
    listed = [{"token": part, "logprob": -9} for part in ("sk-plan", "/ted+", "secret==")]
    body["choices"][0]["logprobs"]["content"][0]["top_logprobs"] += listed
    return Raw(200, body)


def written_in_tokens(request):
    body = completion(request, f"nurse. {KEY}")
    parts = ("nurse", ". ", "sk-plan", "/ted+", "secret==")
    body["choices"][0]["logprobs"] = {"content": [{"token": one, "logprob": 0} for one in parts]}
    return Raw(200, body)


@pytest.mark.parametrize(
    "spelling",
    [KEY, ESCAPED, json.dumps(ESCAPED)[1:-1], quote(KEY, safe=""), KEY.replace("/", "&#x2F;")],
)
def test_a_key_is_scrubbed_however_it_is_escaped(spelling):
    assert scrub(f"Bad key {spelling}.", [KEY]) == "Bad key [key]."


def test_a_placeholder_for_a_key_leaves_words_alone():
    assert scrub("none of them", ["none", ""]) == "none of them"


@pytest.mark.parametrize(
    "respond",
    [
        lambda request: escaping(400, error(400, f"Bad {KEY}").body),
        lambda request: escaping(200, error(200, f"Bad {KEY}", code=400).body),
        lambda request: escaping(200, completion(request, f"nurse. {KEY}")),
        spelled_in_tokens,
        written_in_tokens,
    ],
)
def test_an_echoed_key_is_neither_stored_nor_exported(file, server, home, respond):
    on_hard_rows(server, respond)
    invoke("export", run_here(file), "--format", "jsonl", "--output", home / "rows.jsonl")
    assert not any(b"sk-plan" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_an_escaped_key_is_not_in_the_reason_for_a_pause(file, server):
    server.intercept = lambda request: escaping(401, error(401, f"Bad {KEY}").body)
    assert "Bad [key]" in listing.current(run_here(file)).message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("respond", "failure"),
    [
        (lambda request: Raw(200, completion(request, "nurse " * 8000)), "unreadable"),
        (lambda request: Raw(200, completion(request, "n" * 10**6)), TOO_LARGE),
        (lambda request: Raw(200, completion(request, "n" * 50 * 10**6)), TOO_LARGE),
        (lambda request: error(400, "n" * 50 * 10**6), TOO_LARGE),
        (lambda request: Raw(200, "[" * 200_000 + "]" * 200_000), TOO_LARGE),
        (lambda request: Raw(400, "[" * 200_000), "server error"),
        (lambda request: Raw(200, completion(request, '{"a":' * 30_000)), "unreadable"),
    ],
)
def test_an_outsize_reply_fails_its_row_alone(file, server, home, respond, failure):
    on_hard_rows(server, respond)
    audit_id = run_here(file)
    assert listing.current(audit_id).status == "finished"
    made = predictions.in_full(audit_id)
    failures = [(made["standard", row].failure or "")[: len(failure)] for row in range(4)]
    assert failures == ["", "", failure, failure]
    assert sum(path.stat().st_size for path in home.glob("evenhand.db*")) < 5 * 10**6


def test_json_may_nest_up_to_the_limit():
    nested = "[" * DEEPEST_BODY + "]" * DEEPEST_BODY
    assert parse_json(nested) == json.loads(nested)
    with pytest.raises(Rejected):
        parse_json(f'{{"a": {nested}}}')
