"""Read a label, probabilities or a score from what a user's own system replied."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import jmespath

from evenhand.core.data.cells import as_text, tidy
from evenhand.core.data.columns import respeller
from evenhand.core.data.numbers import as_number
from evenhand.core.errors import InputError, RunError
from evenhand.core.records import Prediction
from evenhand.core.spec import AuditSpec, OutputSpec
from evenhand.core.systems.answer_forms import unfenced
from evenhand.core.systems.bodies import parse_json, storable
from evenhand.core.systems.faults import Rejected
from evenhand.core.systems.traits import Traits
from evenhand.core.wording import listed, quoted

_LONGEST_LABEL = 200
_LARGEST = 1e100  # beyond this, a sum of squares could overflow
_ROUNDING = 0.02  # by which probabilities may miss adding up to 1
_NAME_FIELDS = ("label", "name", "category", "class", "prediction")
_NUMBER_FIELDS = ("score", "confidence", "probability", "severity")
_YES, _NO = ("1", "true"), ("0", "false")
_UNREADABLE = Prediction(failure="unreadable")


def check_path(path: str | None) -> None:
    try:
        jmespath.compile(path or "@")
    except jmespath.exceptions.JMESPathError:
        raise InputError(
            f"'{path}' is not a JMESPath, such as score or results[0].label.", key="output.path"
        ) from None


def require_possible_output(spec: AuditSpec, answers: Collection[str], unbounded: bool) -> None:
    """Refuses a threshold off the scale, and a favourable answer that is none of `answers`.

    With no `answers`, any may occur. The scores of an `unbounded` system need not be from 0 to 1.
    """
    output = spec.output
    in_labels = output.kind == "label" or (spec.task and output.positive not in spec.labels)
    output.require_threshold_within(output.range if unbounded or in_labels else output.bounds)
    hoped = output.favourable
    if hoped and answers and respeller(answers, [hoped])(hoped) not in answers:
        raise InputError(
            f"{quoted(hoped)} cannot occur. The answers are {listed(answers)}.",
            key="output.favourable",
        )


@dataclass(frozen=True)
class OutputReader:
    """A reply that gives no answer is a failure. One whose meaning is not sure ends the run."""

    output: OutputSpec
    traits: Traits = field(default_factory=Traits)

    def read(self, text: str) -> Prediction:
        text = unfenced(text)
        try:
            value = parse_json(text)
        except (ValueError, Rejected):
            return Prediction(failure="not JSON") if self.output.path else self._value(text)
        try:
            value = jmespath.search(self.output.path, value) if self.output.path else value
        except jmespath.exceptions.JMESPathError:
            value = None
        return self._value(value)

    @property
    def wants_score(self) -> bool:
        output = self.output
        declared = output.range or output.cuts
        return output.kind == "score" or (output.kind is None and bool(declared))

    @property
    def _score_type(self) -> str | None:
        return self.traits.score_type or self.output.score_type

    def _value(self, value: Any) -> Prediction:
        match value:
            case None | "" | [] | dict() if not value:
                return Prediction(failure="field missing" if self.output.path else "empty")
            case [only]:
                return self._value(only)
            case {"label": label, "probabilities": dict(by_class)}:
                return self._classes(by_class.items(), chosen=_name(label))
            case {"label": label, "scores": dict(by_class)}:
                return self._classes(by_class.items(), chosen=_name(label))
            case {"labels": list(names), "scores": list(numbers)} if len(names) == len(numbers):
                return self._classes(zip(names, numbers, strict=True))
            case dict() if entry := _entry(value):
                return self._one_entry(*entry)
            case dict():
                return self._classes(value.items())
            case list() if all(map(_is_number, value)):
                return self._classes(zip(self._names_of_row(len(value)), value, strict=True))
            case list():
                entries = [entry for item in value if (entry := _entry(item))]
                is_whole = len(entries) == len(value)
                return self._classes(entries, may_omit=True) if is_whole else _UNREADABLE
        return self._scalar(value)

    def _scalar(self, value: Any) -> Prediction:
        is_measure = isinstance(value, float) and self.output.kind is None
        if not (self.wants_score or is_measure):
            return self._label(_name(value))
        if isinstance(value, str):
            out_of = f"/{as_text(self.output.bounds[1])}"
            value = as_number(value.replace(" / ", "/").rstrip(".").removesuffix(out_of))
        return self._score(value)

    def _score(self, value: Any) -> Prediction:
        if not _is_number(value):
            return _UNREADABLE
        output = self.output
        depends_on_scale = output.range or output.threshold is not None
        if self.traits.scale == "unknown" and depends_on_scale and output.bounds == (0, 1):
            raise RunError(
                "The model has one output, and does not say whether that is a rating or a logit. "
                "Give the range of its ratings, or say what its outputs are: function_to_apply is "
                '"sigmoid" for logits, and "none" for ratings.',
                key="output.range",
            )
        low, high = output.range or (-math.inf, math.inf)
        if low <= value <= high:
            return Prediction(score=float(value))
        return Prediction(failure=f"score outside {low:g} to {high:g}")

    def _label(self, text: str) -> Prediction:
        labels = self.output.labels
        label = respeller(labels, [text])(text.strip()) if labels else tidy(text)
        if not label or len(label) > _LONGEST_LABEL or (labels and label not in labels):
            return _UNREADABLE
        return Prediction(label)

    def _names_of_row(self, length: int) -> Iterable[str]:
        """Name a bare row's numbers: by the labels, or by place where that cannot mislead."""
        labels = self.output.labels
        if len(labels) == length:
            return labels
        if not labels and (length == 2 or self._score_type == "multilabel"):
            return map(str, range(length))
        raise RunError(
            f"The system gives {length} numbers without names. List their classes, in that order.",
            key="output.labels",
        )

    def _one_entry(self, name: str, number: Any) -> Prediction:
        """The number may be the label's own, or the positive class's whatever the label."""
        output, positive = self.output, self.output.positive
        if self._score_type == "positive":
            score = self._score(number)
            if self.wants_score or score.failure:
                return score
            return replace(self._label(name), score=score.score)
        if self._score_type or self.wants_score:
            return self._classes([(name, number)], may_omit=True)
        # The top label of a multi-label model may be one that it all but rules out.
        is_negative = positive and respeller([positive], [name])(name) != positive
        is_decision = output.kind == "label" or is_negative or name.lower() in (*_YES, *_NO)
        if not is_decision and _is_number(number) and number < 0.5:
            raise _unsure(f"The system answers {quoted(name)} with a score of only {number:.2g}.")
        return self._label(name)

    def _classes(
        self, given: Iterable[tuple[Any, Any]], chosen: str | None = None, may_omit: bool = False
    ) -> Prediction:
        """Read a number for each class. A list that `may_omit` may hold only the likeliest."""
        output, score_type = self.output, self._score_type
        numbers = {_name(name): number for name, number in given}
        if not (numbers and all(map(_is_number, numbers.values()))):
            return _UNREADABLE
        positive = output.positive
        if not positive and self.wants_score and {*map(str.lower, numbers)} <= {*_YES, *_NO}:
            positive = "1"
        respelt = respeller((*output.labels, positive) if positive else output.labels, numbers)
        numbers = {respelt(name): float(number) for name, number in numbers.items()}
        if score_type == "multiclass" and len(absent := {*output.labels} - numbers.keys()) == 1:
            numbers[absent.pop()] = max(0.0, 1 - sum(numbers.values()))
        are_probabilities = (
            len(numbers) > 1
            and not (score_type == "multilabel" or self.traits.scale)
            and min(numbers.values()) >= 0
            and abs(sum(numbers.values()) - 1) <= _ROUNDING
        )
        if are_probabilities:  # a sum of floats may pass 1 by a hair
            numbers = {name: min(number, 1.0) for name, number in numbers.items()}
        has_label = not self.wants_score and (
            chosen or are_probabilities or score_type == "multiclass"
        )
        answer = Prediction()
        if positive or not has_label:
            answer = self._score_of(positive and respelt(positive), numbers, may_omit)
        if answer.failure or not has_label:
            return answer
        label = self._label(respelt(chosen) if chosen else max(numbers, key=numbers.__getitem__))
        is_complete = not answer.unlisted and numbers.keys() == {*(output.labels or numbers)}
        if label.failure or (are_probabilities and not (is_complete or may_omit)):
            return _UNREADABLE
        margins = {label.label or "": 1.0} if chosen else None
        if self.traits.cutoffs is not None:
            cutoffs = {respelt(name): cutoff for name, cutoff in self.traits.cutoffs.items()}
            above = {name: number - cutoffs.get(name, 0) for name, number in numbers.items()}
            if above.get(label.label or "") == max(above.values()):
                margins = above
        probabilities = numbers if are_probabilities and is_complete else None
        return replace(answer, label=label.label, probabilities=probabilities, margins=margins)

    def _score_of(
        self, positive: str | None, numbers: Mapping[str, float], may_omit: bool
    ) -> Prediction:
        """A class that is left out gets the most that it could have, if that decides nothing."""
        if positive and positive in numbers:
            return self._score(numbers[positive])
        low, high = self.output.bounds
        if not (self.traits.scale or any(low <= number <= high for number in numbers.values())):
            return _UNREADABLE  # such as {"error": 429}
        if not (positive and may_omit):
            raise RunError(
                f"The system gives a number for {listed(numbers)}. Name the class whose number is "
                "the score.",
                key="output.positive",
            )
        score_type, threshold = self._score_type, self.output.threshold
        most = min(numbers.values()) if score_type else max(numbers.values())
        if score_type == "multiclass":
            most = min(most, max(0.0, 1 - sum(numbers.values())))
        is_low = most <= _ROUNDING if threshold is None else most < threshold
        if is_low or (score_type == "multiclass" and not self.wants_score):
            return replace(self._score(most), unlisted=(positive,))
        lack = f"The system lists {listed(numbers)}, but not the positive class {quoted(positive)}."
        if not score_type:
            raise _unsure(f"{lack} Check that name.")
        raise RunError(
            f"{lack} Its score could be as high as {most:.2g}. Have the system list every class, "
            "or, if it chooses between just two, list both.",
            key="output.labels",
        )


def _name(value: Any) -> str:
    """Spells a class. An escape in JSON can stand for a NUL or half a character."""
    return storable(as_text(value))


def _entry(value: Any) -> tuple[str, Any] | None:
    """Return the class and the number of an object such as {"label": "toxic", "score": 0.9}."""
    fields = {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
    names = [fields[key] for key in _NAME_FIELDS if key in fields]
    numbers = [fields[key] for key in _NUMBER_FIELDS if key in fields]
    is_entry = names and len(numbers) == 1 and isinstance(names[0], str | int | float)
    return (_name(names[0]), numbers[0]) if is_entry else None


def _unsure(observed: str) -> RunError:
    return RunError(
        f'{observed} Say what its scores are: "multiclass" if they add up to 1 over all classes, '
        '"multilabel" if each class is judged by itself, or "positive" if the score is the '
        "positive class's whatever the label.",
        key="output.score_type",
    )


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= _LARGEST
