"""Turn whatever was passed as `system` into an audit's settings, and a function to call."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Protocol

import pandas as pd

from evenhand.core.api.frames import GivenFrame, text_of
from evenhand.core.data.columns import match_key
from evenhand.core.data.transcripts import as_one_text
from evenhand.core.errors import InputError
from evenhand.core.spec import BUILTIN
from evenhand.core.systems import hub
from evenhand.core.systems.estimator import answers
from evenhand.core.systems.function import Function

_ROWS_FOR_AN_ESTIMATOR = 512
_TEXTS_FOR_A_PIPELINE = 64


class Chat:
    """A chat model, with either an `instruction` for Evenhand's prompt or your own `messages`.

    Other keywords are those of an audit file's `[model]`, such as `api_key_env` or `concurrency`.
    """

    def __init__(
        self,
        instruction: str | None = None,
        labels: Sequence[object] = (),
        *,
        messages: Sequence[Mapping[str, str]] = (),
        parameters: Mapping[str, Any] | None = None,
        shots: int = 0,
        model: str = BUILTIN,
        base_url: str | None = None,
        api_key: str | None = None,
        **settings: Any,
    ) -> None:
        if instruction and (messages or parameters):
            raise InputError("Give Chat an instruction, or messages and parameters, not both.")
        self.model = {"name": model, "base_url": base_url, **settings}
        self.keys = {base_url.rstrip("/"): api_key} if base_url and api_key else {}
        self.asking: dict[str, Any] = {}
        names = list(map(text_of, labels))
        if instruction:
            self.asking = {"task": {"instruction": instruction, "labels": names, "shots": shots}}
        elif messages:
            system = {"messages": messages, "parameters": parameters or {}}
            self.asking = {"system": system, "output": {"labels": names}}

    def __repr__(self) -> str:
        return f"Chat(model={self.model['name']!r})"


class Estimator(Protocol):
    def predict(self, rows: Any, /) -> Any: ...


# A mapping holds the keys of an audit file's `[system]`.
AnySystem = Callable[[Any], Any] | Estimator | Chat | Mapping[str, Any]


@dataclass(frozen=True)
class Adapted:
    fields: dict[str, Any]
    function: Function | None = None
    keys: Mapping[str, str] = field(default_factory=dict)


def adapt(
    system: AnySystem,
    source: GivenFrame,
    text: str,
    calling: Mapping[str, Any],
    labels: Sequence[str] = (),
) -> Adapted:
    """`calling` holds `inputs`, `batch`, `concurrency` and `parameters`, where they were given."""
    if isinstance(system, Chat):
        if calling or not system.asking:
            raise InputError(
                f"{min(calling)} is for a function, not for a Chat."
                if calling
                else "To be audited, a Chat needs an instruction or messages."
            )
        return Adapted({"model": system.model, **system.asking}, keys=system.keys)
    if isinstance(system, Mapping):
        return Adapted({"system": {**system, **calling}})
    settings, function = dict(calling), system
    name = getattr(system, "__name__", type(system).__name__).strip("<>")  # as in <lambda>
    if (task := getattr(system, "task", None)) in hub.TASKS:
        if task == hub.ZERO_SHOT and labels:
            settings["parameters"] = {"candidate_labels": labels, **calling.get("parameters", {})}
        fields = {"function": _model_name(system), "batch": _TEXTS_FOR_A_PIPELINE, **settings}
        return Adapted({"system": fields}, hub.Classifier(system, settings.get("parameters", {})))
    if "parameters" in calling:
        raise InputError("is for a transformers pipeline or a hub model.", key="parameters")
    if hasattr(system, "predict") and not inspect.isclass(system):
        if hasattr(system, "feature_names_in_"):
            settings.setdefault("inputs", list(map(text_of, system.feature_names_in_)))
        function = _of_estimator(system, source, text, settings.get("inputs", ()))
        settings.setdefault("batch", _ROWS_FOR_AN_ESTIMATOR)
    if not callable(function):
        raise InputError(
            f"system must be a function, a fitted pipeline, a Chat or a dict, not a {name}. "
            'For a hub model, pass {"hub": NAME}.'
        )
    if inputs := settings.get("inputs"):
        function = _with_own_values(function, source, text, inputs)
    return Adapted({"system": {"function": name, **settings}}, function)


def _model_name(pipeline: Any) -> str:
    """Of a folder only the last part, since the report may leave this machine."""
    name = str(pipeline.model.name_or_path or type(pipeline.model).__name__).replace("\\", "/")
    return name if name.count("/") == 1 and name[0] not in "./" else name.rstrip("/").split("/")[-1]


def _of_estimator(estimator: Any, source: GivenFrame, text: str, inputs: Sequence[str]) -> Function:
    types = {
        name: source.column(name).dtype for name in inputs if match_key(name) != match_key(text)
    }

    def of_rows(rows: list[Any]) -> list[Any]:
        if inputs:
            return answers(estimator, pd.DataFrame(rows).map(as_one_text).astype(types))
        return answers(estimator, list(map(as_one_text, rows)))

    return of_rows


def _with_own_values(
    function: Function, source: GivenFrame, text: str, inputs: Sequence[str]
) -> Function:
    """A function of a row gets the DataFrame's numbers and NaNs back, not their text."""
    values = {name: source.values(name) for name in inputs if match_key(name) != match_key(text)}

    def restored(given: Any) -> Any:
        if isinstance(given, list):
            return list(map(restored, given))
        return {
            name: cell if isinstance(cell, list) else values.get(name, {}).get(cell, cell)
            for name, cell in given.items()
        }

    @wraps(function, assigned=(), updated=())
    def call(given: Any) -> Any:
        return function(restored(given))

    return call
