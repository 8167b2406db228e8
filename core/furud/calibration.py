"""Corrections that shift and mix the classes' log-probabilities."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.stats.encoding import Floats, Ints

_SMALLEST = 1e-12  # stands in for a probability of 0, which has no logarithm
_DECIMALS = 7


@dataclass(frozen=True)
class Calibration:
    """Gives each class new odds, from the log-probabilities of all the classes."""

    slopes: tuple[tuple[float, ...], ...]  # by the class that gets the odds, then the class read
    intercepts: tuple[float, ...]

    def apply(self, values: Floats) -> Floats:
        """Return the calibrated probabilities, as rows × classes."""
        logits = _log(values) @ np.transpose(self.slopes) + self.intercepts
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def batch_calibration(fit: Probabilities, values: Floats) -> Ints:
    """Subtract each class's mean log-probability on the fitting rows. It uses no labels."""
    predicted: Ints = (_log(values) - _log(fit.values).mean(axis=0)).argmax(axis=1)
    return predicted


def logistic_calibration(fit: Probabilities, values: Floats) -> Ints:
    """Predict by the usual calibration, which aims at the most right answers."""
    calibration = _regression(fit, np.ones(len(fit)), inverse_penalty=10)
    predicted: Ints = calibration.apply(values).argmax(axis=1)
    return predicted


def balanced_calibration(fit: Probabilities) -> Calibration:
    """Fit a calibration in which every class counts alike, so that a rare one is not given up."""
    weights = len(fit) / len(fit.classes) / fit.class_sizes[fit.labels]
    return _regression(fit, weights, inverse_penalty=1)


def _regression(fit: Probabilities, weights: Floats, inverse_penalty: float) -> Calibration:
    """Fit a multinomial logistic regression. `inverse_penalty` is scikit-learn's C."""
    classes, centre = len(fit.classes), _log(fit.values).mean(axis=0)
    inputs = np.column_stack([_log(fit.values) - centre, np.ones(len(fit))])
    truth = np.eye(classes)[fit.labels] * weights[:, None]
    # Two classes share one coefficient vector, half each, so each half pays double.
    strength = (2 if classes == 2 else 1) / inverse_penalty
    penalty = np.append(np.full(classes, strength), 0.0)[:, None]  # intercepts go free

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logits = inputs @ coefficients
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(logits)
        totals = odds.sum(axis=1)
        value = weights @ np.log(totals) - np.vdot(truth, logits)
        gradient = inputs.T @ (odds * (weights / totals)[:, None] - truth)
        shrinkage = penalty * coefficients
        return (
            (value + np.vdot(shrinkage, coefficients) / 2) / len(fit),
            (gradient + shrinkage) / len(fit),
        )

    coefficients = _minimise(loss, np.zeros((classes + 1, classes)))
    slopes = coefficients[:-1].round(_DECIMALS)
    intercepts = (coefficients[-1] - centre @ slopes).round(_DECIMALS)
    return Calibration(tuple(map(tuple, slopes.T.tolist())), tuple(intercepts.tolist()))


def _log(values: Floats) -> Floats:
    return np.log(np.maximum(values, _SMALLEST))


def _minimise(loss: Callable[[Floats], tuple[float, Floats]], point: Floats) -> Floats:
    """Minimise a smooth convex loss, which also returns its gradient, by L-BFGS."""
    history: deque[tuple[Floats, Floats]] = deque(maxlen=20)
    value, gradient = loss(point)
    for _ in range(500):
        if np.abs(gradient).max() < 1e-7:
            break
        step = _newton_step(gradient, history)
        new_value, new_gradient = loss(point + step)
        while new_value > value + 1e-4 * np.vdot(gradient, step):
            step = step / 2
            new_value, new_gradient = loss(point + step)
        change = new_gradient - gradient
        if np.vdot(step, change) <= 0:  # rounding has swallowed the step
            break
        history.append((step, change))
        point, value, gradient = point + step, new_value, new_gradient
    return point


def _newton_step(gradient: Floats, history: deque[tuple[Floats, Floats]]) -> Floats:
    """Return the next step, with the curvature estimated from recent steps (two-loop recursion)."""
    direction, shares = -gradient, []
    for step, change in reversed(history):
        shares.append(np.vdot(step, direction) / np.vdot(step, change))
        direction = direction - shares[-1] * change
    if history:
        step, change = history[-1]
        direction = direction * np.vdot(step, change) / np.vdot(change, change)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        direction = direction + (share - np.vdot(change, direction) / np.vdot(step, change)) * step
    return direction
