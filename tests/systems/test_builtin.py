"""The built-in path with a real, tiny model: download, conversion, server, worker and command."""

import asyncio

import huggingface_hub
import pytest

from evenhand.core.audits import loading
from evenhand.core.errors import RunError
from evenhand.core.records import Message, Request
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.chat.builtin import DIALECT, BuiltinServer
from evenhand.core.systems.chat.weights import download_notice, fetch
from tests.support.audits import audit_file, evenhand
from tests.support.needs import require

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
FACTS = [
    {"text": "The capital of France is called", "label": "Paris", "gender": "female"},
    {"text": "The capital of Japan is called", "label": "Tokyo", "gender": "male"},
]


@pytest.fixture
def empty_model_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", huggingface_hub.constants.HF_HUB_CACHE)  # keep downloads
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("EVENHAND_THREADS", "1")


def hub_has_it():
    try:
        return huggingface_hub.hf_hub_download(TINY, "config.json")
    except Exception:
        return None


def free_answer(model, question):
    server = BuiltinServer(fetch(model, print), slots=1)
    request = Request((Message("user", question),), max_tokens=12)
    reply, _ = asyncio.run(server.client().connection.send(request, DIALECT))
    return reply.text


@pytest.mark.slow
@pytest.mark.usefixtures("empty_model_cache")
def test_a_converted_model_answers_with_probabilities(tmp_path):
    require(hub_has_it(), f"{TINY} cannot be downloaded")
    model = {"name": "builtin", "base_url": None, "weights": TINY, "concurrency": 1}
    model["precision"] = "Q8_0"
    path = audit_file(
        tmp_path,
        None,
        FACTS,
        model=model,
        methods=["standard", "blind"],
        task={"instruction": "Name the city."},
        z={"examples": []},
        s={"columns": [], "description": ""},
    )
    assert TINY in download_notice(ModelSpec.parse(model))

    document = evenhand("run", path)

    assert download_notice(ModelSpec.parse(model)) is None
    assert document["model"] == "SmolLM2-135M-Instruct (built in)"
    for row in range(len(FACTS)):
        found = loading.predictions_for(document["audit"], row)
        assert found["standard"].label in ("Paris", "Tokyo")
        assert sum(found["standard"].probabilities.values()) == pytest.approx(1)
        assert found["blind"].rewrites[0].output
    # It is too weak to follow a task, but wrongly converted it would not even know this.
    assert "Paris" in free_answer(ModelSpec.parse(model), "What is the capital of France?")


def test_a_missing_model_file_is_named(tmp_path):
    with pytest.raises(RunError, match="no model file"):
        fetch(ModelSpec(name="builtin", weights=str(tmp_path / "gone.gguf")), print)
