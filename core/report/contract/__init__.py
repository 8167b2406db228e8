"""What programs read: JSON keys and export columns. A released one never changes."""

from typing import Any

from evenhand.core.stats.intervals import Measured

Json = dict[str, Any]


def measured_json(figure: Measured | None) -> Json | None:
    return {"value": figure.value, "interval": figure.interval} if figure else None
