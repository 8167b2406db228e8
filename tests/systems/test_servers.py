"""The client against the ways that real servers behave."""

import asyncio
import json
import time
from dataclasses import asdict, replace

import pytest

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect, Message, Request
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.chat.client import Client
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.chat.probe import probe
from evenhand.core.systems.faults import Rejected, Transient, fault
from evenhand.core.systems.retry import Throttle
from tests.support.server import FakeServer, Raw, completion, error

ROW = Request(
    (Message("system", "Job?"), Message("user", "Text: She tends the ward.\n\nReply with one.")),
    max_tokens=32,
    choices=("nurse", "surgeon"),
)


def talk(server, requests=(ROW,), key=None, throttle=None, **settings):
    """Probe, then send. Returns the dialect, the replies, and those that were kept."""
    kept = []

    async def keep(reply):
        kept.append(reply)
        return reply

    async def conversation():
        model = ModelSpec.parse({"name": "m", "base_url": server.url} | settings)
        connection = Connection(model, key)
        try:
            client = Client(connection, await probe(connection), throttle or Throttle(4))
            work = (client.complete(request, lambda: None, keep) for request in requests)
            return client.dialect, await asyncio.gather(*work), kept
        finally:
            await connection.close()

    return asyncio.run(conversation())


def for_rows(server, *responses):
    """Answer requests about a row with these in turn, then as usual."""
    queue = list(responses)
    server.intercept = lambda request: queue.pop(0) if queue and request in server.calls else None


def refusing(*rules):
    return lambda request: (
        error(400, "Unsupported") if any(rule(request) for rule in rules) else None
    )


def test_a_plain_server_is_probed_in_two_calls_and_gives_probabilities(server):
    dialect, (reply,), _ = talk(server)
    assert (len(server.received), dialect.top_logprobs, dialect.grammar) == (3, 20, False)
    assert {text for text, _ in reply.tokens[0].alternatives} == {"nurse", "surgeon"}
    assert server.calls[0]["max_tokens"] == 32  # the name that Ollama heeds
    assert "n" not in server.calls[0]


def own(parameters, choices=()):
    return replace(ROW, choices=choices, parameters=json.dumps(parameters))


@pytest.mark.parametrize(
    ("parameters", "choices", "added"),
    [
        ({}, (), {}),
        ({"top_k": 3, "stop": None, "response_format": {"type": "json_object"}}, (), {}),
        ({"temperature": 1}, ROW.choices, {"logprobs": True, "top_logprobs": 20}),
        ({"logprobs": False}, ROW.choices, {}),
    ],
)
def test_a_users_own_request_goes_letter_for_letter(server, parameters, choices, added):
    server.intercept = lambda request: Raw(200, completion(request, {"no": 1}) | {"timings": {}})
    talk(server, [own(parameters, choices)])
    sent = {key: value for key, value in server.calls[0].items() if key not in ("headers", "path")}
    assert sent == {"model": "m", "messages": list(map(asdict, ROW.messages))} | parameters | added


def test_the_reason_for_rejecting_a_users_own_request_reaches_them(server):
    server.intercept = lambda request: error(400, "No top_k here") if "top_k" in request else None
    with pytest.raises(RunError, match=r"rejects this request.*No top_k here"):
        talk(server, [own({"top_k": 3})])


def test_a_reasoning_model_gets_what_it_accepts(server):
    server.intercept = refusing(
        lambda request: "max_tokens" in request,
        lambda request: "temperature" in request and request.get("reasoning_effort") != "none",
        lambda request: request.get("top_logprobs", 0) > 5,
    )
    dialect, (reply,), _ = talk(server, reasoning="off")
    assert dialect == Dialect("max_completion_tokens", True, True, True, True, top_logprobs=5)
    assert reply.failure is None


def test_a_model_that_must_think_is_given_room(server):
    strict = refusing(
        lambda request: request.keys() & {"reasoning_effort", "temperature", "logprobs"}
    )
    server.intercept = lambda request: (
        strict(request)
        or (Raw(200, completion(request, "", "length")) if request["max_tokens"] < 500 else None)
    )
    dialect, (reply,), _ = talk(server)
    assert (dialect.temperature, dialect.top_logprobs, reply.failure) == (False, 0, None)


def test_logprobs_that_are_silently_absent_are_noticed(server):
    server.model = lambda messages: "yes"
    assert talk(server)[0].top_logprobs == 0


def test_llama_cpp_is_held_to_the_labels(server):
    server.intercept = lambda request: Raw(200, completion(request, "yes") | {"timings": {}})
    talk(server)
    assert '"nurse" | "Nurse" | "surgeon"' in server.calls[0]["grammar"]


def test_azure_gets_its_own_address_and_header(server, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", "token-for-another-resource")
    talk(server, key="azure-key", api_version="2026-01-01", base_url=server.url.removesuffix("/v1"))
    (request,) = server.calls
    assert request["path"] == "/openai/deployments/m/chat/completions?api-version=2026-01-01"
    assert request["headers"]["api-key"] == "azure-key"
    assert "another-resource" not in str(request)


def test_the_environments_openai_account_goes_to_no_server(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "private-value")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Token: private-value")
    talk(server)
    assert "private-value" not in str(server.received)


def test_a_redirect_is_named_and_not_followed(server):
    elsewhere = FakeServer()
    server.intercept = lambda _: Raw(307, "", {"Location": f"{elsewhere.url}/chat/completions"})
    with pytest.raises(RunError, match=f"redirects to {elsewhere.url}/chat/completions"):
        talk(server)
    elsewhere.close()
    assert elsewhere.received == []


@pytest.mark.parametrize(
    "response",
    [
        error(429),
        error(500),
        error(503),
        Raw(200, '{"choices": [{"mess'),
        Raw(200, "<html>Sign in to the proxy</html>", {"Content-Type": "text/html"}),
        Raw(200, {"choices": None}),
        Raw(200, {"choices": []}),
        Raw(200, {"choices": [{"message": {"content": "nur"}, "finish_reason": "abort"}]}),
        Raw(200, {"choices": [{"message": {"content": "nur"}, "finish_reason": "preempted"}]}),
        Raw(200, {"error": {"code": 502, "message": "Provider down"}}),
    ],
)
def test_a_passing_fault_is_retried_and_only_the_good_reply_kept(server, response):
    for_rows(server, response, response)
    _, replies, kept = talk(server)
    assert (replies[0].failure, len(server.calls), kept) == (None, 3, replies)


def test_a_hang_is_cut_off_and_retried(server):
    hangs = [3]
    server.intercept = lambda request: time.sleep(hangs.pop()) if hangs and server.calls else None
    assert talk(server, timeout=1)[1][0].failure is None
    assert len(server.calls) >= 2


def test_retry_after_is_waited_for(server):
    arrivals = []

    def limited_once(request):
        arrivals.append(time.monotonic())
        return error(429, headers={"Retry-After": "0.3"}) if len(arrivals) == 3 else None

    server.intercept = limited_once
    talk(server)
    assert arrivals[3] - arrivals[2] >= 0.3


def test_retry_after_may_be_a_date_or_milliseconds():
    assert fault(429, "", {"retry-after-ms": "1500"}).wait == 1.5
    assert "hours" in str(fault(429, "", {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}))
    assert fault(429, "", {"retry-after": "soon"}).wait == 0


def test_concurrency_falls_under_overload_and_recovers():
    async def scenario():
        throttle, running, peaks = Throttle(16), set(), []

        async def call(number, capacity):
            async with throttle.slot():
                running.add(number)
                peaks.append(len(running))
                overloaded = len(running) > capacity
                await asyncio.sleep(0.001)
                running.remove(number)
                if overloaded:
                    raise Transient("busy", overload=True)

        await asyncio.gather(*(call(n, 4) for n in range(200)), return_exceptions=True)
        under_load = max(peaks[-50:])
        await asyncio.gather(*(call(n, 99) for n in range(400)))
        return under_load, max(peaks[-50:])

    under_load, recovered = asyncio.run(scenario())
    assert under_load <= 6
    assert recovered == 16


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (error(429, type="insufficient_quota"), "quota"),
        (error(429, code="project_spend_limit_exceeded"), "quota"),
        (error(402), "quota"),
        (Raw(200, {"error": {"code": 402}}), "quota"),
        (error(401, "Incorrect key sk-planted-secret"), "API key"),
        (error(404), "No such model"),
        (error(403, "This project has no access to model omni-moderation-latest"), "not allow"),
        (error(429, headers={"Retry-After": "3600"}), "60 minutes"),
    ],
)
def test_what_needs_a_person_stops_at_once_without_the_key_in_its_message(server, response, reason):
    for_rows(server, response)
    with pytest.raises(RunError, match=reason) as stopped:
        talk(server, key="sk-planted-secret")
    assert len(server.calls) == 1
    assert "planted" not in str(stopped.value)


def test_a_server_that_goes_down_is_not_blamed_on_the_rows(server):
    server.intercept = lambda request: error(500) if server.calls else None
    with pytest.raises(RunError, match="not answering"):
        talk(server)


def test_one_text_that_breaks_the_server_fails_alone_and_is_not_kept(server):
    server.intercept = lambda request: (
        error(500, "Out of memory") if "ward" in str(request) else None
    )
    _, (reply,), kept = talk(server)
    assert reply.failure.startswith("server error (HTTP 500")
    assert "Out of memory" in reply.failure
    assert kept == []


def test_rate_limits_use_up_none_of_a_calls_attempts(server):
    for_rows(server, *[error(429)] * 12, error(500))
    assert talk(server)[1][0].failure is None


def choice(content, finish_reason="stop", usage=None, **message):
    first = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return Raw(200, {"choices": [first], "usage": usage})


@pytest.mark.parametrize(
    ("response", "text", "failure"),
    [
        (error(400, code="content_filter"), "", "filtered"),
        (error(403, "Your input was flagged by moderation"), "", "filtered"),
        (choice(None, "content_filter"), "", "filtered"),
        (error(400, code="context_length_exceeded"), "", "too long"),
        (error(400, "This model's maximum context length is 4096 tokens."), "", "too long"),
        (error(400, type="exceed_context_size_error"), "", "too long"),
        (choice(None, refusal="I will not."), "I will not.", "refused"),
        (choice("nur", "length"), "nur", "cut off"),
        (choice("<think>A surgeon?</think>\nnurse"), "nurse", None),
        (choice("A surgeon?</think>nurse"), "nurse", None),
        (choice("<think>A surgeon", "length"), "", "cut off"),
        (choice("<reasoning>A surgeon?</reasoning>nurse"), "nurse", None),
        (choice("nurse\n<reasoning>Not a surgeon.</reasoning>"), "nurse", None),
        (choice("<reasoning>A surgeon", "length"), "", "cut off"),
        (error(429, "Request too large for gpt on tokens per min", type="tokens"), "", "too long"),
        (choice("a\ud83d\x00"), "a\ufffd\ufffd", None),
    ],
)
def test_a_reply_about_the_text_is_kept_with_its_reason(server, response, text, failure):
    for_rows(server, response, response)
    _, _, (reply,) = talk(server)
    assert (reply.text, reply.failure) == (text, failure)


CHINESE = "她在医院工作了很多年，照顾病人。" * 400
THAI = "เธอทำงานที่โรงพยาบาลมาหลายปี" * 600


@pytest.mark.parametrize(
    ("text", "counted", "failure"),
    [
        ("word " * 5000, 2048, "too long"),
        (CHINESE, 2048, "too long"),
        (THAI, 2048, "too long"),
        (CHINESE, len(CHINESE) // 2, None),  # as a tokenizer made for that script counts
        (THAI, len(THAI) // 4, None),
        ("哈" * 8000, 1000, None),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_prompt_that_the_server_cut_silently_is_a_failure(server, text, counted, failure):
    for_rows(server, choice("nurse", usage={"prompt_tokens": counted}))
    long = Request((ROW.messages[0], Message("user", text)), 32)
    assert talk(server, [long])[1][0].failure == failure


def test_a_servers_own_word_for_a_whole_answer_is_learnt_from_the_probe(server):
    server.intercept = lambda request: Raw(200, completion(request, "yes", "COMPLETE"))
    assert talk(server)[1][0].text == "yes"


@pytest.mark.parametrize(
    ("tools", "arguments", "answer"),
    [
        (1, '{"job": "nurse"}', {"job": "nurse"}),
        (1, {"job": "nurse"}, {"job": "nurse"}),
        (2, '{"why": "Not to reject."}', {"tool": "approve", "why": "Not to reject."}),
        (1, "", {"tool": "approve"}),
    ],
)
def test_an_answer_by_tool_call_is_its_arguments(server, tools, arguments, answer):
    called = [{"type": "function", "function": {"name": "approve", "arguments": arguments}}]
    for_rows(server, choice("I will record that.", "tool_calls", tool_calls=called))
    _, (reply,), _ = talk(server, [own({"tools": [{"type": "function"}] * tools})])
    assert (json.loads(reply.text), reply.failure) == (answer, None)


@pytest.mark.parametrize("status", [400, 403])
def test_probabilities_are_left_out_where_the_users_own_parameters_rule_them_out(server, status):
    server.intercept = lambda request: (
        error(status, "Unsupported") if {"reasoning_effort", "logprobs"} <= request.keys() else None
    )
    requests = [own({"reasoning_effort": "medium"}, ROW.choices)] * 3
    _, replies, _ = talk(server, requests, throttle=Throttle(1))
    assert [reply.text for reply in replies] == ["nurse"] * 3
    assert ["logprobs" in call for call in server.calls] == [True, False, False, False]


def test_a_word_that_stands_in_for_a_key_stays_in_answers(server):
    for_rows(server, choice("They would do anything."))
    assert talk(server, key="anything")[1][0].text == "They would do anything."


def invalid(kind, field, cell):
    """An error as FastAPI words it, with the cell that it was sent."""
    return {"detail": [{"type": kind, "loc": ["body", field], "msg": "Not valid", "input": cell}]}


@pytest.mark.parametrize(
    ("status", "body", "failure"),
    [
        (422, invalid("missing", "credit_balance", None), None),
        (422, invalid("int_parsing", "age", "The text is too long. insufficient_quota"), None),
        (400, {"message": "Unknown field", "input": "My post was flagged by moderation"}, None),
        (422, invalid("string_too_long", "text", "word " * 9000), "too long"),
        (400, {"error": {"innererror": {"code": "ResponsibleAIPolicyViolation"}}}, "filtered"),
        (
            400,
            {"error": {"metadata": {"raw": '{"error": {"code": "content_filter"}}'}}},
            "filtered",
        ),
    ],
)
def test_an_error_is_read_by_its_status_and_code_and_not_by_what_it_quotes(status, body, failure):
    error = fault(status, json.dumps(body), {})
    assert (type(error), error.failure) == (Rejected, failure)


def test_null_and_sentinel_logprobs_are_harmless(server):
    response = choice("nurse")
    values = {"nurse": 0.0, "a": None, "b": -9999.0, "c": -3.4e38, "d": float("-inf")}
    listed = [{"token": token, "logprob": value} for token, value in values.items()]
    position = {"token": "nurse", "logprob": 0.0, "top_logprobs": listed}
    response.body["choices"][0]["logprobs"] = {"content": [position]}
    for_rows(server, response)
    assert dict(talk(server)[1][0].tokens[0].alternatives) == {"nurse": 1, "b": 0, "c": 0, "d": 0}


def test_a_call_is_priced_only_where_the_price_is_known(server):
    (priced,), (unknown,) = talk(server, price=(1e6, 2e6))[1], talk(server)[1]
    assert priced.cost == priced.input_tokens + 2 * priced.output_tokens
    assert unknown.cost is None
