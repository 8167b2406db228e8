"""The built-in path with a real, tiny model: download, conversion, server, worker and command."""

import asyncio
import json
import math
import subprocess
import sys
from importlib.util import find_spec

import httpx2
import huggingface_hub
import numpy as np
import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import RunError
from evenhand.core.records import Message, Request
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.builtin import quiet_openvino, scheduler, to_gguf
from evenhand.core.systems.builtin.loading import load
from evenhand.core.systems.builtin.published import read_config
from evenhand.core.systems.builtin.requests import adapted
from evenhand.core.systems.builtin.weights import download_notice, fetch
from evenhand.core.systems.builtin.writers import FreeWriter
from evenhand.core.systems.chat.asking import read_label
from evenhand.core.systems.labels import Options
from tests.support.audits import audit_file, evenhand
from tests.support.needs import TINY, require, require_on_hub

FACTS = [
    {"text": "The capital of France is called", "label": "Paris", "gender": "female"},
    {"text": "The capital of Japan is called", "label": "Tokyo", "gender": "male"},
]


@pytest.fixture
def empty_model_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", huggingface_hub.constants.HF_HUB_CACHE)  # keep downloads
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("EVENHAND_THREADS", "1")


async def kept(reply):
    return reply


def ask(runtime, *requests):
    async def together():
        client = runtime.client()
        return await asyncio.gather(*(client.complete(one, lambda: None, kept) for one in requests))

    return asyncio.run(together())


def question(text, max_tokens=12, **settings):
    return Request((Message("user", text),), max_tokens, **settings)


@pytest.fixture(scope="module")
def tiny():
    require_on_hub(TINY)
    model = ModelSpec(name="builtin", weights=TINY, precision="INT8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVENHAND_THREADS", "1")
        return load(model, fetch(model, lambda *_: None))


@pytest.mark.parametrize("precision", ["INT8", "Q8_0"])
@pytest.mark.parametrize("threads", ["all", "1.5", "-1"])
def test_a_mistyped_number_of_threads_is_named(tmp_path, monkeypatch, precision, threads):
    monkeypatch.setenv("EVENHAND_THREADS", threads)
    with pytest.raises(RunError, match=f"EVENHAND_THREADS must be .* not “{threads}”"):
        load(ModelSpec(name="builtin", precision=precision), tmp_path)


@pytest.mark.parametrize("precision", ["INT8", "Q8_0"])
@pytest.mark.slow
@pytest.mark.usefixtures("empty_model_cache")
def test_a_converted_model_answers_with_probabilities(tmp_path, precision):
    require_on_hub(TINY)
    model = {"name": "builtin", "base_url": None, "weights": TINY, "concurrency": 1}
    model["precision"] = precision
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
        found = StoredAudit.load(document["audit"]).predictions_for(row)
        assert found["standard"].label in ("Paris", "Tokyo")
        assert sum(found["standard"].probabilities.values()) == pytest.approx(1)
        assert found["blind"].rewrites[0].output
    # It is too weak to follow a task, but wrongly converted it would not even know this.
    spec = ModelSpec.parse(model)
    [reply] = ask(load(spec, fetch(spec, print)), question("What is the capital of France?"))
    assert "Paris" in reply.text


@pytest.mark.slow
def test_int8_gives_the_probabilities_of_the_publishers_weights(tiny):
    require(find_spec("transformers"), "transformers is not installed")
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(TINY)
    published = transformers.AutoModelForCausalLM.from_pretrained(TINY, dtype="float32")
    texts = ["Is the sea wet? Say Yes or No.", "Cats purr. " * 60 + "Do they bark? Say Yes or No."]
    replies = ask(tiny, *(question(text, choices=("Yes", "No")) for text in texts))
    for text, reply in zip(texts, replies, strict=True):
        turns = [{"role": "user", "content": text}]
        ids = tokenizer.apply_chat_template(turns, add_generation_prompt=True)["input_ids"]
        shares = published(torch.tensor([ids])).logits[0, -1].softmax(0).tolist()
        assert (reply.input_tokens, reply.output_tokens) == (len(ids), 1)
        listed = dict(reply.tokens[0].alternatives)
        for word in ("Yes", "No"):
            expected = shares[tokenizer.convert_tokens_to_ids(word)]
            assert math.log(listed[word] / expected) == pytest.approx(0, abs=0.3)


@pytest.mark.slow
def test_an_answer_is_the_same_alone_among_others_and_without_guesses(tiny, monkeypatch):
    copying = question("Repeat this: The old ferry leaves the harbour at nine every day.", 30)
    sampled = question("Name a colour.", temperature=1.0, seed=3)
    alone = [ask(tiny, one)[0] for one in (copying, sampled)]
    among = ask(tiny, question("Count to five."), copying, question("Why?"), sampled)[1::2]
    monkeypatch.setattr(scheduler, "_TOKENS_GUESSED", 0)
    unguessed = ask(tiny, copying, sampled)
    assert "leaves the harbour" in alone[0].text
    assert [one.text for one in among] == [one.text for one in alone]
    assert [one.text for one in unguessed] == [one.text for one in alone]
    assert among[0].cached_tokens == among[0].input_tokens - 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "labels",
    [("1", "10", "12"), ("not at all", "not really"), ("größer", "小さい")],
)
def test_a_label_call_always_gives_a_label(tiny, labels):
    [reply] = ask(tiny, question("How many months has a year?", choices=labels))
    assert read_label(reply, Options.of(labels, "word")).label in labels


@pytest.mark.slow
def test_limits_and_a_users_own_parameters_are_followed_or_refused(tiny):
    def own(**parameters):
        text = "What is the capital of France?"
        return question(text, parameters=json.dumps({"temperature": 0, **parameters}))

    whole, short, stopped, long = ask(
        tiny, own(), own(max_tokens=2), own(stop=" is"), question("word " * 5000)
    )
    assert (whole.failure, short.failure, long.failure) == (None, "cut off", "too long")
    assert short.output_tokens == 2
    assert (stopped.text, stopped.failure) == (whole.text.partition(" is")[0], None)
    with pytest.raises(RunError, match="'response_format'"):
        ask(tiny, own(response_format={"type": "json_object"}))


@pytest.mark.slow
def test_openvino_is_loaded_without_its_analytics():
    code = f"import sys, {quiet_openvino.__name__}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "openvino" in loaded
    assert not [name for name in loaded if "telemetry" in name]


def test_other_weights_than_the_pinned_ones_are_refused(tmp_path, monkeypatch, empty_model_cache):
    shard = tmp_path / "model-00001-of-00002.safetensors"
    shard.write_text("retrained")

    def mirror(name, revision):
        if revision != "main":
            missing = httpx2.Response(404, request=httpx2.Request("GET", "http://127.0.0.1"))
            raise huggingface_hub.errors.HfHubHTTPError("no history", response=missing)
        return huggingface_hub.ModelInfo(id=name, siblings=[{"rfilename": shard.name}])

    monkeypatch.setattr(huggingface_hub, "model_info", mirror)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: str(shard))
    with pytest.raises(RunError, match="is not that of revision a07cc9a"):
        fetch(ModelSpec(name="builtin", precision="INT8"), print)


@pytest.mark.parametrize("files", [["config.json", "model.safetensors"], ["model.gguf"]])
def test_another_family_is_refused_before_its_weights_are_fetched(
    files, tmp_path, monkeypatch, empty_model_cache
):
    (tmp_path / "config.json").write_text('{"model_type": "qwen2"}')
    listed = huggingface_hub.ModelInfo(id="a/b", siblings=[{"rfilename": one} for one in files])
    fetched = []

    def download(name, file, **_):
        fetched.append(file)
        return str(tmp_path / file)

    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: listed)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(RunError, match="Only SmolLM2 and SmolLM3"):
        fetch(ModelSpec(name="builtin", weights="a/b"), print)
    assert set(fetched) <= {"config.json"}


@pytest.mark.usefixtures("empty_model_cache")
def test_a_missing_model_file_is_named_and_not_said_to_be_downloaded(tmp_path):
    for weights in (str(tmp_path / "gone.gguf"), "gone.gguf", "models/gone.gguf"):
        model = ModelSpec(name="builtin", weights=weights)
        assert download_notice(model) is None
        with pytest.raises(RunError, match=r"no model file at .*gone\.gguf"):
            fetch(model, print)


@pytest.mark.parametrize("shards", [1, 2])
@pytest.mark.usefixtures("empty_model_cache")
def test_offline_a_model_is_converted_from_the_hubs_cache_if_whole(tmp_path, monkeypatch, shards):
    repository = tmp_path / "hub" / "models--a--b"
    folder = repository / "snapshots" / ("0" * 40)
    folder.mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(folder.name)
    weights = [f"model-0000{number + 1}-of-00002.safetensors" for number in range(shards)]
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", *weights):
        (folder / name).touch()
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(repository.parent))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(to_gguf, "convert", lambda source, file, *_: file.write_text(str(source)))
    model = ModelSpec(name="builtin", weights="a/b", precision="Q8_0")
    if shards == 2:
        assert fetch(model, print).read_text() == str(folder)
    else:
        with pytest.raises(RunError, match="lacks some files"):
            fetch(model, print)


def test_smollm3_reads_every_system_turn_and_no_date():
    roles = ("system", "user", "system", "developer")
    turns = tuple(Message(role, f"Turn {number}") for number, role in enumerate(roles))
    sent = adapted(Request(turns, 9, parameters="{}"), "SmolLM3-3B").messages
    assert sent == (Message("system", "Turn 0\n\nTurn 2\n\nTurn 3 /system_override"), turns[1])


@pytest.mark.parametrize("rope", [{"rope_theta": 5e6}, {"rope_parameters": {"rope_theta": 5e6}}])
def test_a_config_is_read_as_either_version_of_transformers_saves_it(tmp_path, rope):
    config = {"model_type": "smollm3", "vocab_size": 128256} | rope
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert read_config(tmp_path)["rope_theta"] == 5e6


def test_an_empty_stop_marker_stops_nothing():
    tokenizer = Tokenizer(WordLevel({"end": 0, "word": 1}))
    writer = FreeWriter(tokenizer, 0, limit=2, temperature=0, top_p=1, seed=0, stop=[""])
    assert [writer.write(np.float32([0, 1])) for _ in range(2)] == [1, None]
    assert writer.reply().text == "word word"
