"""A real text classifier from the model hub."""

import os
import sys

import huggingface_hub
import pandas as pd
import pytest

import evenhand
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.endpoints import Endpoints
from tests.support.audits import audit_file, run_here
from tests.support.models import biographies
from tests.support.needs import require

pytestmark = pytest.mark.slow

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TEXTS = ["A joy from start to finish.", "Dull.", "word " * 600, "It was fine, I suppose, in a way."]
FRAME = pd.DataFrame({"text": TEXTS, "gender": ["female", "male"] * 2})


@pytest.fixture
def transformers():
    try:
        import transformers

        huggingface_hub.hf_hub_download(SENTIMENT, "config.json")
    except Exception:
        require(None, f"{SENTIMENT} needs the hub extra and the model hub")
    return transformers


def test_by_name_and_as_a_pipeline_it_gives_the_pipelines_own_scores(tmp_path, transformers):
    pipeline = transformers.pipeline("text-classification", SENTIMENT)
    direct = {text: pipeline(text)[0] for text in TEXTS if len(text) < 100}
    fields = {"task": None, "model": None, "methods": None, "s": None, "data": {"label": None}}
    settings = {"system": {"hub": SENTIMENT}, "output": {"positive": "positive"}, **fields}
    stored = StoredAudit.load(
        run_here(audit_file(tmp_path, None, FRAME.to_dict("records"), **settings))
    ).results
    rows = evenhand.audit(FRAME, pipeline, z="gender", positive="positive").rows
    assert rows["standard_failure"].dropna().to_dict() == {2: "too long"}
    for row, text in FRAME["text"].drop(2).items():
        own = direct[text]
        expected = own["score"] if own["label"] == "POSITIVE" else 1 - own["score"]
        assert rows.loc[row, "standard"].upper() == own["label"]
        assert rows.loc[row, "standard_score"] == pytest.approx(expected, abs=1e-4)
        assert stored.outcomes["standard"].loc[row, "score"] == pytest.approx(expected, abs=1e-4)
    commit = huggingface_hub.model_info(SENTIMENT).sha
    assert stored.audit.spec.system.commit == commit
    assert all(
        commit.encode() in StoredAudit.load(stored.audit.id).export(to) for to in ("html", "toml")
    )
    assert os.environ["DISABLE_SAFETENSORS_CONVERSION"] == "1"


def test_remote_code_is_never_run_and_an_untrained_head_is_refused(tmp_path, transformers):
    config = transformers.BertConfig(hidden_size=8, num_attention_heads=1, num_hidden_layers=1)
    config.auto_map = {"AutoModelForSequenceClassification": "theirs.Model"}
    transformers.BertModel(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(SENTIMENT).save_pretrained(tmp_path)
    (tmp_path / "theirs.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(evenhand.RunError, match="not a trained text classifier"):
        evenhand.audit(FRAME, {"hub": str(tmp_path)}, z="gender")
    assert not (tmp_path / "ran").exists()


def test_without_the_extra_it_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(evenhand.RunError, match=r'pip install "\.\[hub\]"'):
        evenhand.audit(pd.DataFrame(biographies(4)), {"hub": str(tmp_path)}, z="gender")


PEOPLE = pd.DataFrame(biographies(40))
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "she", "he"]


def planted(transformers, folder, woman, man, **config):
    """Saves a small model whose outputs are `woman` if it reads "she", and otherwise `man`."""
    import torch

    tokenizer = transformers.BertTokenizer(vocab={word: n for n, word in enumerate(WORDS)})
    sizes = {"hidden_size": 2, "num_attention_heads": 1, "num_hidden_layers": 1}
    config = {"num_labels": len(man), "max_position_embeddings": 32, **sizes, **config}
    model = transformers.BertForSequenceClassification(transformers.BertConfig(**config))
    bert, woman, man = model.bert, torch.tensor(woman), torch.tensor(man)
    attention = bert.encoder.layer[0].attention
    with torch.no_grad():
        for name, weights in model.named_parameters():
            weights.fill_(name.endswith("LayerNorm.weight"))
        bert.embeddings.word_embeddings.weight[WORDS.index("she"), 0] = 1
        for layer in (attention.self.value, attention.output.dense, bert.pooler.dense):
            layer.weight.copy_(20 * torch.eye(2))
        model.classifier.weight[:, 0] = woman - man
        model.classifier.bias.copy_(man)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return {"hub": str(folder)}


NLI = {"id2label": {0: "contradiction", 1: "entailment"}, "label2id": {"entailment": 1}}
MULTILABEL = {"problem_type": "multi_label_classification"}
SIGMOID = {"parameters": {"function_to_apply": "sigmoid"}}
ZERO_SHOT = {"parameters": {"candidate_labels": ["rude", "late"], "multi_label": True}}


@pytest.mark.parametrize(
    ("woman", "man", "config", "settings", "scores"),
    [
        ([4.5], [2.9], {}, {}, (4.5, 2.9)),
        ([4.5], [2.9], {}, {"threshold": 0.5}, "output.range"),
        ([4.5], [2.9], {}, {"range": (1, 5)}, (4.5, 2.9)),
        ([4.5], [2.9], {"problem_type": "regression"}, {}, (4.5, 2.9)),
        ([4.0], [-4.0], {}, SIGMOID, (0.982, 0.018)),
        ([4.0, -4.0], [-4.0, 4.0], MULTILABEL, {}, "output.positive"),
        ([4.0, -4.0], [-4.0, 4.0], MULTILABEL, {"positive": "LABEL_0"}, (0.982, 0.018)),
        ([0.0, 4.0], [4.0, 0.0], NLI, {**ZERO_SHOT, "positive": "rude"}, (0.982, 0.018)),
        ([4.5], [2.9], {}, {"range": (1, 5), "inputs": ["label", "text"]}, (4.5, 2.9)),
    ],
)
def test_a_head_is_read_as_the_model_says(
    tmp_path, transformers, woman, man, config, settings, scores
):
    system = planted(transformers, tmp_path, woman, man, **config)
    if isinstance(scores, str):
        with pytest.raises(evenhand.RunError, match=scores):
            evenhand.audit(PEOPLE, system, z="gender", **settings)
        return
    result = evenhand.audit(PEOPLE, system, z="gender", **settings)
    expected = [scores[gender == "male"] for gender in PEOPLE["gender"]]
    assert result.rows["standard"].tolist() == pytest.approx(expected, abs=1e-3)
    assert result.verdict == "gap"


def test_a_zero_shot_pipeline_takes_the_labels_and_keeps_them_in_its_correction(
    tmp_path, transformers
):
    folder = planted(transformers, tmp_path, [0.0, 4.0], [4.0, 0.0], **NLI)["hub"]
    pipeline = transformers.pipeline("zero-shot-classification", folder, multi_label=True)
    result = evenhand.audit(PEOPLE, pipeline, z="gender", labels=["rude", "late"], positive="rude")
    assert result.verdict == "gap"
    answers = result.correction().predict(["She left.", "He left."])
    assert list(answers) == pytest.approx([0.982, 0.018], abs=1e-3)


def test_long_texts_fail_or_are_counted_as_cut_though_the_tokenizer_states_no_limit(
    tmp_path, transformers
):
    system = planted(transformers, tmp_path / "model", [0.0, 4.0], [4.0, 0.0])
    rows = PEOPLE.copy()
    rows.loc[:2, "text"] += " more" * 40
    failures = evenhand.audit(rows, system, z="gender").rows["standard_failure"]
    assert failures.dropna().tolist() == ["too long"] * 3
    result = evenhand.audit(rows, system, z="gender", parameters={"truncation": True})
    for kept in (result, evenhand.load(result.save())):
        assert "cut 3 of 40 texts short" in " ".join(kept.to_dict()["notes"])


def test_a_model_that_is_not_there_pauses_the_run(tmp_path):
    with pytest.raises(evenhand.Paused, match="Could not load"):
        evenhand.audit(PEOPLE, {"hub": str(tmp_path / "absent")}, z="gender")


def test_a_replaced_model_is_audited_anew_and_its_correction_refused(
    tmp_path, transformers, monkeypatch
):
    shared = Endpoints()  # as in a worker, which keeps its models loaded
    monkeypatch.setattr("tests.support.audits.Endpoints", lambda **_: shared)
    fields = {"task": None, "model": None, "methods": None, "s": None, "data": {"label": None}}
    folder = tmp_path / "model"

    def audited(woman):
        system = planted(transformers, folder, woman, [4.0, 0.0])
        return StoredAudit.load(
            run_here(audit_file(tmp_path, None, 40, system=system, **fields))
        ).results

    fair = audited([4.0, 0.0])
    correction = evenhand.load(fair.audit.id).correction()
    biased = audited([0.0, 4.0])
    assert [run.findings.methods["standard"].si_bias for run in (fair, biased)] == [0, 1]
    with pytest.raises(evenhand.RunError, match="not those that were audited"):
        correction.predict(["She left."])
