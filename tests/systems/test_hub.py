"""A real text classifier from the model hub."""

import sys

import huggingface_hub
import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import loading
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
    stored = loading.load(
        run_here(audit_file(tmp_path, None, FRAME.to_dict("records"), **settings))
    )
    rows = evenhand.audit(FRAME, pipeline, z="gender", positive="positive").rows
    assert rows["standard_failure"].dropna().to_dict() == {2: "too long"}
    for row, text in FRAME["text"].drop(2).items():
        own = direct[text]
        expected = own["score"] if own["label"] == "POSITIVE" else 1 - own["score"]
        assert rows.loc[row, "standard"].upper() == own["label"]
        assert rows.loc[row, "standard_score"] == pytest.approx(expected, abs=1e-4)
        assert stored.outcomes["standard"].loc[row, "score"] == pytest.approx(expected, abs=1e-4)


def test_remote_code_is_never_run_and_an_untrained_head_is_refused(tmp_path, transformers):
    config = transformers.BertConfig(hidden_size=8, num_attention_heads=1, num_hidden_layers=1)
    config.auto_map = {"AutoModelForSequenceClassification": "theirs.Model"}
    transformers.BertModel(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(SENTIMENT).save_pretrained(tmp_path)
    (tmp_path / "theirs.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(evenhand.RunError, match="not a trained text classifier"):
        evenhand.audit(FRAME, {"hub": str(tmp_path)}, z="gender")
    assert not (tmp_path / "ran").exists()


def test_without_the_extra_it_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(evenhand.RunError, match=r'pip install "\.\[hub\]"'):
        evenhand.audit(pd.DataFrame(biographies(4)), {"hub": SENTIMENT}, z="gender")
