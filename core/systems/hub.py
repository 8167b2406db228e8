"""A Hugging Face text classifier, as a function of a batch of texts."""

import hashlib
import os
import re
import threading
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from evenhand.core.data.transcripts import as_one_text
from evenhand.core.errors import RunError
from evenhand.core.spec import SystemSpec
from evenhand.core.systems.faults import Rejected
from evenhand.core.systems.traits import Described, Traits

INSTALL = (
    'Hub models need two more packages. In Evenhand\'s folder, run: .venv/bin/pip install ".[hub]"'
)
ZERO_SHOT = "zero-shot-classification"
TASKS = ("text-classification", "sentiment-analysis", ZERO_SHOT)
_TEXTS_A_PASS = 16
_MODEL_FILES = (".json", ".safetensors", ".bin", ".txt", ".model", ".spm", ".codes")
_NO_LIMIT = 10**9  # a tokenizer that states none gives a number above this


def current_commit(spec: SystemSpec) -> str:
    """Return the commit that the model's name stands for today, or the hash of its folder."""
    import huggingface_hub  # slow to load

    name = spec.hub or ""
    try:
        if Path(name).is_dir():
            files = sorted(file for file in Path(name).iterdir() if file.suffix in _MODEL_FILES)
            listing = [(file.name, _digest(file, _version(file))) for file in files]
            return f"sha256:{hashlib.sha256(repr(listing).encode()).hexdigest()}"
        if re.fullmatch("[0-9a-f]{40}", spec.revision):
            return spec.revision
        config = huggingface_hub.hf_hub_download(
            name, "config.json", revision=spec.revision or None
        )
    except Exception as error:  # the hub client has no common base class for its errors
        raise _not_loaded(spec, error) from None
    return Path(config).parent.name


def _version(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _digest(file: Path, version: tuple[int, ...]) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def load(spec: SystemSpec) -> Any:
    """Return the pipeline of exactly `spec.commit`."""
    # Otherwise transformers posts the name of a model with .bin weights to a conversion service.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        import transformers
    except ImportError:
        raise RunError(INSTALL) from None
    name = spec.hub or ""
    is_folder = Path(name).is_dir()
    if is_folder and current_commit(spec) != spec.commit:
        raise RunError(
            f"The files in {name} are not those that were audited. Put those back, or start a new "
            "audit of these."
        )
    source: dict[str, Any] = {"revision": spec.commit, "trust_remote_code": False}
    try:
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, output_loading_info=True, **source
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
    except Exception as error:
        raise _not_loaded(spec, error) from None
    if report["missing_keys"]:  # transformers would fill them with random numbers
        raise RunError(f"{name} is not a trained text classifier: it has no weights for that.")
    task: Any = ZERO_SHOT if "candidate_labels" in spec.parameters else TASKS[0]
    return transformers.pipeline(task, model=model, tokenizer=tokenizer)


def _not_loaded(spec: SystemSpec, error: Exception) -> RunError:
    return RunError(f"Could not load {spec.hub}: {str(error).strip()[:300]}")


class Classifier:
    """Takes texts, or for a model of text pairs, rows of two cells."""

    def __init__(self, pipeline: Any, parameters: dict[str, Any]) -> None:
        self._pipeline = pipeline
        self._turn = threading.Lock()  # audits may share it, and a tokenizer serves one at a time
        self._settings = {"batch_size": _TEXTS_A_PASS, **parameters}
        if pipeline.tokenizer.pad_token is None:
            self._settings["batch_size"] = 1
        given = pipeline._preprocess_params | pipeline._postprocess_params | parameters
        self._limit = min(_length_limit(pipeline), given.get("max_length") or _NO_LIMIT)
        self._hypothesis: str | None = None
        if pipeline.task == ZERO_SHOT:
            self._hypothesis = _longest_hypothesis(pipeline, given)
            self._traits = Traits("multilabel" if given.get("multi_label") else None)
            self._cuts = pipeline.tokenizer.model_max_length <= self._limit  # it does so unasked
            return
        function, self._traits = _head(pipeline.model.config, given.get("function_to_apply"))
        self._settings |= {"top_k": None, "function_to_apply": function}
        truncation = given.get("truncation", "max_length" in given)
        self._cuts = truncation not in (False, None, "do_not_truncate")
        if self._cuts and self._limit < _NO_LIMIT:
            self._settings |= {"truncation": truncation, "max_length": self._limit}

    def __call__(self, rows: list[str | dict[str, str]]) -> list[Described]:
        texts = list(map(_texts_of, rows))
        with self._turn:
            overlong = [self._is_overlong(*row) for row in texts]
            if any(overlong) and not self._cuts:  # a cut could take the words that a swap changed
                raise Rejected(f"more than {self._limit} tokens", "too long")
            # Texts of like length share a pass, so that little of it is padding.
            order = sorted(range(len(texts)), key=lambda place: sum(map(len, texts[place])))
            replies = self._pipeline([_input(*texts[place]) for place in order], **self._settings)
        by_place = dict(zip(order, replies, strict=True))
        return [
            Described(_scores(by_place[place]), replace(self._traits, truncated=is_cut))
            for place, is_cut in enumerate(overlong)
        ]

    def _is_overlong(self, text: str, pair: str | None = None) -> bool:
        pair = pair or self._hypothesis
        if len(f"{text}{pair or ''}".encode()) < self._limit // 2:
            return False
        return len(self._pipeline.tokenizer(text, pair, verbose=False)["input_ids"]) > self._limit


def _texts_of(row: str | dict[str, str]) -> list[str]:
    if not isinstance(row, dict):
        return [as_one_text(row)]
    if len(row) > 2:
        raise RunError("A text classifier reads one column, or a pair.", key="system.inputs")
    return list(map(as_one_text, row.values()))


def _input(text: str, pair: str | None = None) -> str | dict[str, str]:
    return text if pair is None else {"text": text, "text_pair": pair}


def _scores(reply: Any) -> dict[str, float] | float:
    if isinstance(reply, dict):
        scores = dict(zip(reply["labels"], reply["scores"], strict=True))
    else:
        scores = {entry["label"]: entry["score"] for entry in reply}
    return scores if len(scores) > 1 else float(*scores.values())


def _longest_hypothesis(pipeline: Any, given: dict[str, Any]) -> str:
    labels = pipeline._args_parser._parse_labels(given.get("candidate_labels", ()))
    if not labels:
        raise RunError("List the labels for the zero-shot pipeline.", key="output.labels")
    hypotheses = map(given.get("hypothesis_template", "This example is {}.").format, labels)
    return str(max(hypotheses, key=lambda text: len(pipeline.tokenizer.tokenize(text))))


def _head(config: Any, chosen: Any) -> tuple[str, Traits]:
    """Return the function to apply to the head's outputs, and what the scores then are."""
    stated = _stated_function(config)
    match str(getattr(chosen, "value", chosen) or stated).lower():
        case "unknown":
            return "none", Traits(scale="unknown")
        case "none":
            return "none", Traits("multiclass" if stated == "softmax" else None, "unbounded")
        case "sigmoid":
            return "sigmoid", Traits("multilabel")
        case function:
            return function, Traits()


def _stated_function(config: Any) -> str:
    """Return what turns the head's outputs into scores, as far as the model says."""
    if config.problem_type == "regression":
        return "none"
    if config.problem_type == "multi_label_classification":
        return "sigmoid"
    if config.num_labels > 1:
        return "softmax"
    # A cross-encoder names a class of torch.nn.
    activation = getattr(config, "sentence_transformers", {}).get("activation_fn") or getattr(
        config, "sbert_ce_default_activation_function", ""
    )
    name = str(activation).rpartition(".")[2]
    return {"Sigmoid": "sigmoid", "Identity": "none"}.get(name, "unknown")


def _length_limit(pipeline: Any) -> int:
    """Return the tokenizer's limit, or if it states none, the number of the model's positions."""
    stated, model = int(pipeline.tokenizer.model_max_length), pipeline.model
    positions = getattr(model.config, "max_position_embeddings", None) or 0
    is_relative = not getattr(model.config, "position_biased_input", True)
    if stated < _NO_LIMIT or positions <= 0 or is_relative:
        return stated
    # RoBERTa and its kin count positions from just after the padding token's.
    padding = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", None)
    return positions if padding is None else positions - int(padding) - 1
