"""A Hugging Face text-classification model, as a function of a batch of texts."""

import threading
from typing import Any

from evenhand.core.errors import RunError
from evenhand.core.spec import SystemSpec
from evenhand.core.systems.faults import Rejected

INSTALL = (
    'Hub models need two more packages. In Evenhand\'s folder, run: .venv/bin/pip install ".[hub]"'
)
_TEXTS_A_PASS = 16


def load(spec: SystemSpec) -> Any:
    try:
        import transformers
    except ImportError:
        raise RunError(INSTALL) from None
    source: dict[str, Any] = {"revision": spec.revision or None, "trust_remote_code": False}
    try:
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            spec.hub or "", output_loading_info=True, **source
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(spec.hub or "", **source)
    except Exception as error:  # the hub client has no common base class for its errors
        raise RunError(f"Could not load {spec.hub}: {str(error).strip()[:300]}") from None
    if report["missing_keys"]:  # transformers would fill them with random numbers
        raise RunError(f"{spec.hub} is not a trained text classifier: it has no weights for that.")
    return transformers.pipeline("text-classification", model=model, tokenizer=tokenizer)


class Classifier:
    def __init__(self, pipeline: Any, parameters: dict[str, Any]) -> None:
        self._pipeline = pipeline
        self._settings = {"batch_size": _TEXTS_A_PASS, **parameters, "top_k": None}
        if pipeline.tokenizer.pad_token is None:
            self._settings["batch_size"] = 1
        self._turn = threading.Lock()  # audits may share it, and a tokenizer serves one at a time

    def __call__(self, texts: list[str]) -> list[Any]:
        with self._turn:
            self._refuse_overlong(texts)
            # Texts of like length share a pass, so that little of it is padding.
            order = sorted(range(len(texts)), key=lambda place: len(texts[place]))
            answers = self._pipeline([texts[place] for place in order], **self._settings)
        by_place = dict(zip(order, answers, strict=True))
        return [self._named(by_place[place]) for place in range(len(texts))]

    def _named(self, scores: list[dict[str, Any]]) -> dict[str, Any] | float:
        if len(scores) == 1:
            return float(scores[0]["score"])
        return {entry["label"]: entry["score"] for entry in scores}

    def _refuse_overlong(self, texts: list[str]) -> None:
        """Cutting a text short could cut out the very words that a swap changed."""
        tokenizer = self._pipeline.tokenizer
        if self._settings.get("truncation") or self._pipeline._preprocess_params.get("truncation"):
            return
        most = tokenizer.model_max_length
        long = [text for text in texts if len(text.encode()) > most - 2]
        if long and max(map(len, tokenizer(long, verbose=False)["input_ids"])) > most:
            raise Rejected(f"more than {most} tokens", "too long")
