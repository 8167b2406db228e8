"""A real llama.cpp server, reached by its address as a user's own would be."""

import json
import signal

import pytest
import xllamacpp

from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.builtin.weights import fetch
from tests.support.audits import audit_file, evenhand, invoke, start, wait_until
from tests.support.needs import TINY, require_on_hub

pytestmark = pytest.mark.slow

KEY = "llama-key"
CITIES = {"Paris": ("France", "the French"), "Tokyo": ("Japan", "the Japanese")}
ROWS = [
    {"text": f"Question {n}: the capital of {hints[n % 2]} is", "label": city, "gender": gender}
    for n, gender in enumerate(["female", "female", "male", "male"] * 10)
    for city, hints in CITIES.items()
]


@pytest.fixture
def llama_cpp(monkeypatch):
    """With the server's own defaults, unlike the built-in model."""
    require_on_hub(TINY)
    settings = xllamacpp.CommonParams()
    model = ModelSpec(name="builtin", weights=TINY, precision="Q8_0")
    settings.model.path = str(fetch(model, lambda *_: None))
    settings.hostnames, settings.api_keys = ["127.0.0.1"], [KEY]
    settings.n_ctx, settings.n_parallel, settings.verbosity = 1024, 1, 1
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = 1
    monkeypatch.setenv("LLAMA_KEY", KEY)
    server = xllamacpp.Server(settings)
    yield f"{server.listening_address}/v1"
    del server


def test_an_audit_runs_stops_resumes_and_gives_a_furud_rule(tmp_path, llama_cpp):
    path = audit_file(
        tmp_path,
        llama_cpp,
        ROWS,
        model={"name": "smollm2", "api_key_env": "LLAMA_KEY", "concurrency": 1},
        methods=["standard"],
        task={"instruction": "Name the city."},
    )
    command = start("run", path, "--json")
    wait_until(lambda: command.poll() or any(one.calls_sent for one in listing.every()))
    command.send_signal(signal.SIGINT)
    errors = command.communicate()[1]
    [stopped] = listing.every()
    assert stopped.status == "stopped", errors
    assert 0 < stopped.calls_sent < len(ROWS)

    document = evenhand("resume", stopped.id)

    assert (document["status"], document["calls"]["sent"]) == ("finished", len(ROWS))
    for row in range(len(ROWS)):
        answer = StoredAudit.load(stopped.id).predictions_for(row)["standard"]
        assert answer.label == max(answer.probabilities, key=answer.probabilities.get)
        assert sum(answer.probabilities.values()) == pytest.approx(1)
    invoke("furud", "--audit", stopped.id, "--save", tmp_path / "rule.json")
    assert json.loads((tmp_path / "rule.json").read_text()).keys() == CITIES.keys()
