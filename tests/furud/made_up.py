"""Simulated class probabilities."""

import math

import numpy as np

from evenhand.core.furud.probabilities import from_arrays
from tests.support.models import write_csv


def skewed(rows, classes=3, seed=0, **columns):
    """A classifier that favours the first classes. Labels take turns."""
    names = list("ABCDEFGH"[:classes]) if isinstance(classes, int) else classes
    count = len(names)
    labels = np.arange(rows) % count
    noise = np.random.default_rng(seed).normal(size=(rows, count))
    odds = np.exp(noise + np.linspace(1.5, -1.5, count) + 2 * np.eye(count)[labels])
    values = odds / odds.sum(axis=1, keepdims=True)
    return from_arrays(names, values, [names[label] for label in labels], **columns)


def skewed_file(path, rows=120, classes=3, seed=0):
    """The same as a CSV file, with a text and a gender."""
    data = skewed(rows, classes, seed)
    lines = [
        {"text": f"Story {row} of set {seed}", "label": data.classes[data.labels[row]]}
        | {"gender": "fm"[row // len(data.classes) % 2]}
        | {f"p_{name}": p for name, p in zip(data.classes, data.values[row], strict=True)}
        for row in range(rows)
    ]
    return write_csv(path, lines)


def score(corners, probability):
    """The paper's triangle, written apart from the product's."""
    a, b, c = (corners[name] for name in "abc")
    if probability == b:
        return corners.get("weight", 1.0)
    if not a < probability < c:
        return 0.0
    height = (probability - a) / (b - a) if probability < b else (c - probability) / (c - b)
    return corners.get("weight", 1.0) * height


def calibrated(rule, line):
    """The probabilities that the triangles read, by the formula in the manual."""
    p = {name: float(line[f"p_{name}"]) for name in rule}
    if "slopes" not in next(iter(rule.values())):
        return p
    odds = {
        name: math.exp(entry["intercept"]) * math.prod(p[k] ** entry["slopes"][k] for k in p)
        for name, entry in rule.items()
    }
    return {name: value / sum(odds.values()) for name, value in odds.items()}


def winner(rule, line):
    """`line` is a row of a file, and `rule` is as in JSON."""
    p = calibrated(rule, line)
    return max(rule, key=lambda name: (round(score(rule[name], p[name]), 9), p[name]))
