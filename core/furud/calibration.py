"""The simpler corrections that FuRud is compared with. Each fits, then predicts held-out rows."""

from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from evenhand.core.furud.bitsets import Family
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.stats.encoding import Floats, Ints

WEIGHTS = np.linspace(1, 1 / 19, 19)  # as many as there are triangles, so one search serves both
WEIGHTED = Family(tuple(partial(np.multiply, weight) for weight in WEIGHTS), unchanged=0)

INVERSE_PENALTY = 10.0  # scikit-learn's C
_SMALLEST = 1e-12  # stands in for a probability of 0, which has no logarithm


def batch_calibration(fit: Probabilities, values: Floats) -> Ints:
    """Subtract each class's mean log-probability on the fitting rows. It uses no labels."""
    predicted: Ints = (_log(values) - _log(fit.values).mean(axis=0)).argmax(axis=1)
    return predicted


def logistic_calibration(fit: Probabilities, values: Floats) -> Ints:
    """Fit a multinomial logistic regression on the log-probabilities, with a light L2 penalty."""
    classes, centre = len(fit.classes), _log(fit.values).mean(axis=0)

    def features(probabilities: Floats) -> Floats:
        return np.column_stack([_log(probabilities) - centre, np.ones(len(probabilities))])

    inputs, truth = features(fit.values), np.eye(classes)[fit.labels]
    # Two classes share one coefficient vector, half each, so each half pays double.
    strength = (2 if classes == 2 else 1) / INVERSE_PENALTY
    penalty = np.append(np.full(classes, strength), 0.0)[:, None]  # intercepts go free

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logits = inputs @ coefficients
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(logits)
        totals = odds.sum(axis=1, keepdims=True)
        value = (
            np.log(totals).sum() - np.vdot(truth, logits) + (penalty * coefficients**2).sum() / 2
        )
        gradient = inputs.T @ (odds / totals - truth) + penalty * coefficients
        return value / len(fit), gradient / len(fit)

    predicted: Ints = (features(values) @ _minimise(loss, np.zeros((classes + 1, classes)))).argmax(
        1
    )
    return predicted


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
