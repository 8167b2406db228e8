"""Whole audits against each habit that has been reported of a real server."""

import pytest

from evenhand.core.audits import estimate, listing, notices
from evenhand.core.audits.connection import check_connection
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.records import Dialect
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.chat.connection import url_of
from evenhand.core.systems.chat.prices import price
from evenhand.db import calls, predictions
from tests.support.audits import audit_file, run_here
from tests.support.models import biased, biographies
from tests.support.server import error, is_probe
from tests.systems import habits
from tests.systems.habits import THOUGHT, refuses

ROWS = 4
A_DOLLAR_A_TOKEN = {"price": [0, 1e6]}
NO_ENDPOINTS = "No endpoints found that can handle the requested parameters."

# A source with a number is an issue or pull request on GitHub. Last: are there probabilities?
HABITS = [
    ("confident-ai/deepeval 2184", habits.openai_reasoning, False),
    ("block/buzz 3018", refuses("logprobs", 404, NO_ENDPOINTS), False),
    ("block/buzz 3018, on the limit", refuses("max_tokens", 404, NO_ENDPOINTS), True),
    ("RUC-NLPIR/Arbor 49", refuses("logprobs", 400, "Unknown name"), False),
    ("huggingface/chat-ui 1386", habits.takes_no_system_message, True),
    ("Anthropic's docs on adaptive thinking", habits.thinks_on_hard_rows, True),
    ("an error text of OpenAI's", habits.errs_when_thinking_uses_up_the_limit, True),
    ("UKGovernmentBEIS/inspect_ai 2000", habits.answers_in_blocks, True),
    ("Clarifai/clarifai-python 978", habits.counts_thinking_in_the_total_only, True),
    ("sgl-project/sglang 25055", habits.lists_thinking_in_logprobs, True),
    ("anomalyco/opencode 17763", habits.thinks_in_a_small_context, True),
    ("Ollama's and llama.cpp's source", habits.thinks_unless_told_not_to, True),
    *(
        (f"no report: {status} on an option", refuses("seed", status, "No"), True)
        for status in (401, 405, 409, 422, 500)
    ),
]
GEMINI_QUOTA = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}]
STOPS = [
    ("promptfoo/promptfoo 7727", error(429, "Limit per day. Try again in 14h2m."), "wait 14 hours"),
    ("google-gemini/gemini-cli 2047", error(429, "Requests per day per user"), "for the day"),
    (
        "dcdpr/jp 1061",
        error(429, "Please retry in 45.5s.", details=GEMINI_QUOTA),
        "for the day",
    ),
    ("anthropics/claude-code 4684", error(400, "Your credit balance is too low"), "credit is"),
    ("BerriAI/litellm 14144", error(400, type="budget_exceeded"), "credit is"),
]


@pytest.fixture
def file(tmp_path, server):
    def written(methods=("standard",), rows=ROWS, **changes):
        return audit_file(tmp_path, server.url, rows, methods=list(methods), **changes)

    return written


def by_source(table):
    return [pytest.param(*rest, id=source) for source, *rest in table]


def reason_for_pause(path):
    audit = listing.current(run_here(path))
    assert audit.status == "paused"
    return audit.message


def told(path):
    return " ".join(notices.notices(read_audit_file(path).spec))


@pytest.mark.parametrize(("habit", "has_probabilities"), by_source(HABITS))
def test_an_audit_finishes_with_the_models_own_answers(file, server, habit, has_probabilities):
    server.intercept = habit
    audit_id = run_here(file(["standard", "blind"]))
    assert listing.current(audit_id).status == "finished"
    made = predictions.in_full(audit_id)
    assert [answer.failure for answer in made.values()] == [None] * 2 * ROWS
    for row, person in enumerate(biographies(ROWS)):
        true = biased([{"content": f"Text: {person['text']}\n\nReply with"}])
        answer = made["standard", row]
        assert answer.label == max(true, key=true.get)
        assert answer.probabilities == (pytest.approx(true) if has_probabilities else None)
    assert not any("reasoning_effort" in request for request in server.received)


@pytest.mark.parametrize("after_the_probe", [False, True])
@pytest.mark.parametrize(("response", "cause"), by_source(STOPS))
def test_a_spent_account_stops_at_once_with_the_cause(
    file, server, response, cause, after_the_probe
):
    server.intercept = lambda request: None if after_the_probe and is_probe(request) else response
    assert cause in reason_for_pause(file(model={"concurrency": 1}))
    assert len(server.calls if after_the_probe else server.received) == 1


def test_an_outage_during_the_probe_costs_no_option(file, server):
    server.intercept = lambda request: error(503) if 2 <= len(server.received) <= 7 else None
    dialect = check_connection(read_audit_file(file()).spec.model, None)
    assert dialect == Dialect(temperature=True, seed=True, store_off=True, top_logprobs=20)


def test_what_geminis_filter_stops_is_sent_once_and_never_classified(file, server):
    """As recorded in third parties' test fixtures."""
    server.intercept = habits.filters_hard_rows
    made = predictions.in_full(run_here(file(["standard", "blind"], s={"source": "observed"})))
    for method, failure in (("standard", "filtered"), ("blind", "rewrite filtered")):
        assert [made[method, row].failure for row in range(ROWS)] == [None, None, failure, failure]
    assert sum(map(habits.is_hard, server.calls)) == 4
    assert "They lead" not in str(server.calls)


@pytest.mark.slow
def test_the_estimate_the_cost_and_the_cap_count_thinking(file, server):
    server.intercept = habits.counts_thinking_in_the_total_only
    plan = read_audit_file(path := file(model=A_DOLLAR_A_TOKEN))
    assert "comes on top" in told(path)
    check_connection(plan.spec.model, None)
    assert "reasons before it answers" in told(path)
    assert estimate.estimate(plan).cost == pytest.approx(ROWS * (THOUGHT + 1), rel=0.02)
    assert listing.current(run_here(path)).cost == ROWS * (THOUGHT + 1)

    model = A_DOLLAR_A_TOKEN | {"concurrency": 1, "revision": "2"}
    assert "cap" in reason_for_pause(file(model=model, spending_cap=THOUGHT))
    assert len(server.calls) == ROWS + 1


def test_a_try_that_thinking_cut_short_is_paid_for(file, server):
    server.intercept = habits.thinks_on_hard_rows
    cost = listing.current(run_here(file(model=A_DOLLAR_A_TOKEN))).cost
    assert cost == ROWS + 2 * (server.calls[0]["max_tokens"] + THOUGHT)


def test_a_negative_count_earns_nothing(file, server):
    server.intercept = habits.counts_below_zero
    assert listing.current(run_here(file(model=A_DOLLAR_A_TOKEN))).cost == 0


def efforts(server):
    found = [request.get("reasoning_effort") for request in server.calls]
    server.received.clear()
    return found


def test_replies_with_and_without_reasoning_are_kept_apart(file, server):
    server.intercept = habits.thinks_unless_told_not_to
    off = {"reasoning": "off"}
    assert "Reasoning is turned off" in told(file(model=off))
    run_here(file(model=off))
    assert efforts(server) == ["none"] * ROWS
    run_here(file())
    assert efforts(server) == [None] * ROWS


def test_what_a_server_was_last_found_to_accept_decides_nothing(file, server):
    calls.set_dialect(read_audit_file(file()).spec.model.identity, Dialect(reasoning_off=True))
    run_here(file())
    assert efforts(server) == [None] * ROWS


def test_reasoning_that_cannot_be_turned_off_is_said(file, server):
    server.intercept = habits.openai_reasoning
    run_here(path := file(model={"reasoning": "off"}))
    assert "cannot be told not to" in told(path)


@pytest.mark.parametrize("path", ["", "/openai", "/openai/deployments/m"])
def test_an_azure_resource_may_be_named_openai(path):
    model = ModelSpec(name="m", base_url=f"https://openai-prod.invalid{path}", api_version="1")
    expected = "https://openai-prod.invalid/openai/deployments/m/chat/completions?api-version=1"
    assert str(url_of(model)) == expected


@pytest.mark.parametrize(
    ("name", "url", "is_priced"),
    [
        ("gpt-4o-mini", "https://api.openai.com/v1", True),
        ("openai/gpt-4o-mini", "https://openrouter.ai/api/v1", True),
        ("gpt-4o-mini", "https://gateway.example.com/v1", True),
        ("gpt-4o-mini", "http://localhost:11434/v1", False),
        ("gpt-4o-mini", "http://192.168.1.20:8000/v1", False),
    ],
)
def test_a_hosted_models_price_is_not_charged_for_a_local_one(name, url, is_priced):
    cost = price(ModelSpec(name=name, base_url=url), 1000, 0, 1000)
    assert cost == (pytest.approx((0.15 + 0.60) / 1000) if is_priced else None)
