"""A fitted scikit-learn estimator, as a function of a batch of rows."""

from typing import Any, Literal

import numpy as np

from evenhand.core.data.cells import as_text
from evenhand.core.errors import RunError
from evenhand.core.systems.traits import Described, Traits

# Their regressors have no scale, and their classifiers take the likeliest class or say otherwise.
_LIBRARIES = ("sklearn", "xgboost", "lightgbm", "catboost")


def answers(estimator: Any, rows: Any) -> list[Any]:
    """Return what `predict` gives for each row, with the numbers that lie behind it."""
    predicted = estimator.predict(rows)
    if not hasattr(estimator, "classes_"):
        is_regressor = type(_last_step(estimator)).__module__.startswith(_LIBRARIES)
        traits = Traits(scale="unbounded" if is_regressor else None)
        return [Described(answer, traits) for answer in predicted]
    method = _scoring_method(estimator)
    if np.ndim(predicted) == 2 and np.shape(predicted)[1] > 1:
        return _of_several_outputs(estimator, rows, method)
    labels, classes = _names(predicted), _names(estimator.classes_)
    by_pairs = getattr(_last_step(estimator), "decision_function_shape", None) == "ovo"
    if method is None or (_scale(method) and by_pairs and len(classes) > 2):
        return labels
    numbers = np.asarray(getattr(estimator, method)(rows))
    if numbers.ndim == 1:  # of two classes, the second's margin
        numbers = np.column_stack([-numbers, numbers])
    traits = Traits(scale=_scale(method), cutoffs=_cutoffs(estimator, method, classes))
    field = "scores" if traits.scale else "probabilities"
    return [
        Described({"label": label, field: dict(zip(classes, row, strict=True))}, traits)
        for label, row in zip(labels, numbers.tolist(), strict=True)
    ]


def _of_several_outputs(estimator: Any, rows: Any, method: str | None) -> list[Any]:
    """Each output is a class that is judged by itself, and has no name but its place."""
    if method is None or any(
        np.ndim(classes) and len(classes) != 2 for classes in estimator.classes_
    ):
        raise RunError(
            "The estimator has several outputs, and no one score for each. Pass a function that "
            "returns the output to audit."
        )
    numbers = getattr(estimator, method)(rows)
    if isinstance(numbers, list):
        numbers = np.column_stack([output[:, -1] for output in numbers])
    return [Described(row, Traits("multilabel", _scale(method))) for row in numbers.tolist()]


def _scoring_method(estimator: Any) -> str | None:
    methods = ["predict_proba", "decision_function"]
    if getattr(_last_step(estimator), "response_method", None) == "decision_function":
        methods.reverse()
    return next((name for name in methods if hasattr(estimator, name)), None)


def _scale(method: str) -> Literal["unbounded"] | None:
    return "unbounded" if method == "decision_function" else None


def _cutoffs(estimator: Any, method: str, classes: list[str]) -> dict[str, float] | None:
    """Return the estimator's rule as `Traits.cutoffs`, or None if the rule is its author's."""
    last = _last_step(estimator)
    if not getattr(last.predict, "__module__", "").startswith(_LIBRARIES):
        return None
    if not hasattr(last, "response_method"):  # which the threshold classifiers have
        return {}
    if hasattr(last, "best_threshold_"):
        threshold, positive = last.best_threshold_, last._curve_scorer._get_pos_label()
    else:
        threshold, positive = last.threshold, last.pos_label
    if threshold == "auto":
        return {}
    positive = classes[1] if positive is None else _names([positive])[0]
    opposite = -threshold if _scale(method) else 1 - threshold
    return {name: float(threshold if name == positive else opposite) for name in classes}


def _last_step(estimator: Any) -> Any:
    """Return the part of a pipeline, a search or a stack that makes the decision."""
    if hasattr(estimator, "named_steps"):
        return _last_step(estimator.steps[-1][1])
    if type(estimator).__name__ == "FrozenEstimator":
        return _last_step(estimator.estimator)
    for inner in ("best_estimator_", "final_estimator_"):
        if hasattr(estimator, inner):
            return _last_step(getattr(estimator, inner))
    return estimator


def _names(values: Any) -> list[str]:
    return list(map(as_text, np.ravel(values).tolist()))
