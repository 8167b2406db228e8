"""The JSON document of `explain`, key by key."""

from evenhand.core.report.compose_why import COLUMNS
from evenhand.core.report.contract import Json
from evenhand.core.report.explanation import Explanation


def explanation_json(explained: Explanation) -> Json:
    """A part that does not apply has an empty list."""
    parts = explained.parts
    document: Json = {
        "audit": explained.id,
        "method": explained.method,
        "summary": explained.summary,
        "confirmed": [key for key, part in parts.items() if part.findings],
        "awaits_calls": explained.awaits_calls,
        **{key: list(parts[key].lines) if key in parts else [] for key in COLUMNS},
        **dict.fromkeys(("replaced", "cues_add_up", "change")),
    }
    for part in parts.values():
        document |= part.facts
    return document
