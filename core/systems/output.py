"""Read a label, probabilities or a score from what a user's own system replied."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import jmespath

from evenhand.core.data.bins import as_number
from evenhand.core.data.cells import as_text, tidy
from evenhand.core.data.columns import respeller
from evenhand.core.data.wording import listed
from evenhand.core.errors import InputError, RunError
from evenhand.core.records import Prediction
from evenhand.core.spec import OutputSpec
from evenhand.core.systems.bodies import parse_json
from evenhand.core.systems.faults import Rejected

_FENCE = re.compile(r"\A```\w*\s*|\s*```\Z")
_LONGEST_LABEL = 200
_ROUNDING = 0.02  # by which probabilities may miss adding up to 1


def check_path(path: str | None) -> None:
    try:
        jmespath.compile(path or "@")
    except jmespath.exceptions.JMESPathError:
        raise InputError(
            f"output.path: '{path}' is not a JMESPath, such as score or results[0].label."
        ) from None


@dataclass(frozen=True)
class OutputReader:
    output: OutputSpec

    def read(self, text: str) -> Prediction:
        text = _FENCE.sub("", text.strip())
        try:
            value = parse_json(text)
        except (ValueError, Rejected):
            if self.output.path:
                return Prediction(failure="not JSON")
            value = text
        if self.output.path:
            try:
                value = jmespath.search(self.output.path, value)
            except jmespath.exceptions.JMESPathError:
                value = None
        return self._value(value)

    @property
    def wants_score(self) -> bool:
        output = self.output
        declared = output.range or output.threshold is not None
        return output.kind == "score" or (output.kind is None and bool(declared))

    def _value(self, value: Any) -> Prediction:
        match value:
            case None | "" | [] | dict() if not value:
                return Prediction(failure="field missing" if self.output.path else "empty")
            case [only]:
                return self._value(only)
            case {"label": label, "probabilities": dict(shares)}:
                return self._probabilities(shares, as_text(label))
            case {"label": label, "score": _}:  # its score is only of the class that won
                return self._scalar(label)
            case list() if all(isinstance(one, dict) and "label" in one for one in value):
                return self._probabilities(
                    {as_text(one["label"]): one.get("score") for one in value}
                )
            case dict():
                return self._probabilities(value)
            case list():
                return Prediction(failure="unreadable")
        return self._scalar(value)

    def _scalar(self, value: Any) -> Prediction:
        is_measure = isinstance(value, float) and self.output.kind is None
        if not (self.wants_score or is_measure):
            return self._label(as_text(value))
        if isinstance(value, str):
            out_of = f"/{as_text(self.output.bounds[1])}"
            value = as_number(value.replace(" / ", "/").rstrip(".").removesuffix(out_of))
        return self._score(value)

    def _score(self, value: Any) -> Prediction:
        if not _is_number(value):
            return Prediction(failure="unreadable")
        low, high = self.output.bounds
        if not low <= value <= high:
            return Prediction(failure=f"score outside {low:g} to {high:g}")
        return Prediction(score=float(value))

    def _label(self, text: str) -> Prediction:
        labels = self.output.labels
        label = respeller(labels, [text])(text.strip()) if labels else tidy(text)
        if not label or len(label) > _LONGEST_LABEL or (labels and label not in labels):
            return Prediction(failure="unreadable")
        return Prediction(label)

    def _probabilities(self, given: Mapping[str, Any], chosen: str | None = None) -> Prediction:
        if not (given and all(_is_number(share) and 0 <= share <= 1 for share in given.values())):
            return Prediction(failure="unreadable")
        output = self.output
        named = (*output.labels, output.positive) if output.positive else output.labels
        respelt = respeller(named, given)
        shares = {respelt(label): float(share) for label, share in given.items()}
        # A model that judges each class by itself has no one answer, and nothing to normalise.
        is_choice = len(shares) > 1 and abs(sum(shares.values()) - 1) <= _ROUNDING
        needs_positive = self.wants_score or not is_choice
        if (needs_positive or output.positive) and output.positive not in shares:
            raise RunError(
                f"The system gives a number for each of {listed(shares)}. Set output.positive to "
                "the one that is its score."
            )
        score = shares.get(output.positive or "")
        if needs_positive:
            return self._score(score)
        if output.labels and shares.keys() != set(output.labels):
            return Prediction(failure="unreadable")
        label = respelt(chosen) if chosen else max(shares, key=shares.__getitem__)
        return Prediction(label, probabilities=shares, score=score)


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))
