"""A rule may calibrate, then scores each class by its triangle. The highest score wins."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from evenhand.core.errors import InputError
from evenhand.core.furud.calibration import Calibration
from evenhand.core.furud.probabilities import checked_classes, class_order, normalised
from evenhand.core.furud.triangles import MIXED, TRIANGLES, Triangle
from evenhand.core.spec import MAX_CLASSES
from evenhand.core.stats.encoding import Floats, Ints, Mask
from evenhand.core.wording import listed

SCORE_DECIMALS = 9
_LARGEST_COEFFICIENT = 1e6


def tie_order(values: Floats) -> Ints:
    """Rank the classes of each row by probability, from 0. Of equals, the first ranks higher."""
    descending = np.argsort(-values, axis=1, kind="stable")
    return np.argsort(descending[:, ::-1], axis=1)


def rank_key(scores: Floats, ranks: Ints) -> Ints:
    """Join rounded score and rank in one integer, which no two classes of a row share."""
    return _rounded(scores) * MAX_CLASSES + ranks


def winners(scores: Floats, values: Floats) -> Ints:
    best: Ints = rank_key(scores, tie_order(values)).argmax(axis=1)
    return best


def _rounded(scores: Floats) -> Ints:
    return np.asarray(np.rint(scores * 10**SCORE_DECIMALS), dtype=np.int64)


@dataclass(frozen=True)
class CorrectedRow:
    """What a rule does to one row."""

    probabilities: dict[str, float]
    calibrated: dict[str, float] | None
    scores: dict[str, float]
    before: str
    winner: str
    tied: bool  # the top score was shared, so the probabilities decided


@dataclass(frozen=True)
class Rule:
    classes: tuple[str, ...]
    triangles: tuple[Triangle, ...]
    calibration: Calibration | None = None

    def triangle(self, name: str) -> Triangle:
        return self.triangles[self._position(name)]

    def swap(self, name: str, triangle: Triangle) -> Self:
        """Return the rule with another triangle for one class."""
        triangles = list(self.triangles)
        triangles[self._position(name)] = triangle
        return replace(self, triangles=tuple(triangles))

    def calibrated(self, values: Floats) -> Floats:
        """Return the probabilities that the triangles read."""
        return self.calibration.apply(values) if self.calibration else values

    def scores(self, values: Floats) -> Floats:
        """Score rows × classes, given in the rule's order. Scores are not probabilities."""
        pairs = zip(self.triangles, self.calibrated(values).T, strict=True)
        return np.column_stack([triangle.score(column) for triangle, column in pairs])

    def predict(self, values: Floats) -> Ints:
        return winners(self.scores(values), self.calibrated(values))

    def tied(self, values: Floats) -> Mask:
        """Mark the rows that the tie rule decides, those where every score is 0 included."""
        ordered = np.sort(_rounded(self.scores(values)), axis=1)
        return np.equal(ordered[:, -1], ordered[:, -2])

    def correct(self, probabilities: Mapping[str, float]) -> CorrectedRow:
        names = checked_classes(list(probabilities))
        given = np.array([list(probabilities.values())], dtype=np.float64)
        values = normalised(given, names, np.array([0]))[0][:, class_order(names, self.classes)]
        scores = self.scores(values)[0].round(SCORE_DECIMALS)
        calibrated = dict(zip(self.classes, self.calibrated(values)[0].tolist(), strict=True))
        return CorrectedRow(
            probabilities=dict(zip(self.classes, values[0].tolist(), strict=True)),
            calibrated=calibrated if self.calibration else None,
            scores=dict(zip(self.classes, scores.tolist(), strict=True)),
            before=self.classes[values.argmax()],
            winner=self.classes[self.predict(values)[0]],
            tied=bool(self.tied(values)[0]),
        )

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """Return each class's corners, with its weight and its calibration if it has them."""
        entries = dict(zip(self.classes, map(asdict, self.triangles), strict=True))
        for position, entry in enumerate(entries.values()):
            if not self.triangles[position].is_weight:
                del entry["weight"]
            if self.calibration:
                slopes = zip(self.classes, self.calibration.slopes[position], strict=True)
                entry |= {
                    "intercept": self.calibration.intercepts[position],
                    "slopes": dict(slopes),
                }
        return entries

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False)

    @classmethod
    def from_json(cls, document: str | bytes) -> Self:
        """Read a rule, on its own or inside the result of `evenhand furud --json`."""
        try:
            fields = json.loads(document, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(f"The rule is not valid JSON: {error}.") from None
        # A class may be called "rule", but its value is never a boolean.
        if isinstance(fields, dict) and isinstance(fields.get("exact"), bool):
            fields = fields.get("rule")
        if not isinstance(fields, dict):
            raise InputError('A rule looks like {"yes": {"a": 0, "b": 0.5, "c": 1}, "no": …}.')
        triangles = tuple(_triangle(name, corners) for name, corners in fields.items())
        return cls(checked_classes(list(fields)), triangles, _calibration(fields))

    def _position(self, name: str) -> int:
        if name not in self.classes:
            raise InputError(f"Class '{name}' is not among the rule's: {listed(self.classes)}.")
        return self.classes.index(name)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"The rule gives '{key}' twice.")
        fields[key] = value
    return fields


def _triangle(name: str, entry: object) -> Triangle:
    fields = entry if isinstance(entry, dict) else {}
    corners = {key: fields[key] for key in fields.keys() - {"intercept", "slopes"}}
    if not (
        corners.keys() - {"weight"} == {"a", "b", "c"}
        and all(type(corner) in (int, float) for corner in corners.values())
    ):
        raise InputError(
            f"The rule for '{name}' must give the numbers a, b and c. Beside them it may give "
            "only weight, intercept and slopes."
        )
    if (triangle := Triangle(**corners)) not in MIXED.options:
        given = ", ".join(f"{key} = {corners[key]}" for key in sorted(corners))
        raise InputError(
            f"The rule for '{name}' has {given}, which is not one of FuRud's {len(TRIANGLES)} "
            "triangles or of its weights."
        )
    return MIXED.options[MIXED.options.index(triangle)]


def _calibration(entries: dict[str, dict[str, Any]]) -> Calibration | None:
    if not any(entry.keys() & {"intercept", "slopes"} for entry in entries.values()):
        return None
    for name, entry in entries.items():
        slopes = entry.get("slopes")
        if not (
            isinstance(slopes, dict)
            and slopes.keys() == entries.keys()
            and all(map(_is_coefficient, [entry.get("intercept"), *slopes.values()]))
        ):
            raise InputError(
                f"The rule calibrates, so '{name}' needs a number as its intercept, and slopes "
                "with a number for each class."
            )
    return Calibration(
        tuple(tuple(entry["slopes"][name] for name in entries) for entry in entries.values()),
        tuple(entry["intercept"] for entry in entries.values()),
    )


def _is_coefficient(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= _LARGEST_COEFFICIENT
