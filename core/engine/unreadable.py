"""A reply that came back but gave no answer, which usually means that a setting is wrong."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from evenhand.core.records import Prediction, TextRead
from evenhand.core.report.text.flags import flags_counted
from evenhand.core.spec import AuditSpec
from evenhand.core.systems.output import OutputReader
from evenhand.core.wording import counted, some

# How each such failure starts.
FAILURES = ("unreadable", "not JSON", "field missing", "score outside", "cut off", "empty")
_CHARACTERS_QUOTED = 120
_LABELS_NAMED = 8


def first_cause(
    spec: AuditSpec,
    outcomes: Mapping[str, pd.DataFrame],
    predictions: Callable[[int], Mapping[str, Prediction]],
) -> str:
    """Quote one reply of an audit that could not be read. Empty if there is none."""
    for method, outcome in outcomes.items():
        for row in outcome.index[outcome["failure"].str.startswith(FAILURES)][:1]:
            if (made := predictions(int(row)).get(method)) and (quote := cause(spec, made)):
                return quote
    return ""


def cause(spec: AuditSpec, made: Prediction) -> str:
    """Quotes the reply, so show it as text. Empty unless the row failed in this way."""
    if not (made.failure or "").startswith(FAILURES):
        return ""
    for step in made.steps:
        if step.name in ("classify", "reason") and (step.failure or "").startswith(FAILURES):
            said = " ".join(step.output.split())
            if not said:
                return f"Your system’s reply had no text ({step.failure})."
            quote = said[:_CHARACTERS_QUOTED] + ("…" if len(said) > _CHARACTERS_QUOTED else "")
            return f"Your system said “{quote}”, {_fault(spec, step.failure)}."
    return ""


def no_variants(spec: AuditSpec, texts: Sequence[TextRead]) -> str:
    """Says why a test cannot go on with this rewriting model."""
    return (
        f"{spec.recipient(rewriting=True).title} wrote no usable variants of the first "
        f"{counted(len(texts), 'text')}: {flags_counted(texts)}. Choose a stronger model."
    )


def setting(made: Prediction) -> str:
    """Returns the key of the setting that would read such a reply, if one stands out."""
    failure = made.failure or ""
    if failure.startswith("score outside"):
        return "output.range"
    is_nested = any(step.failure and step.output.lstrip()[:1] in ("{", "[") for step in made.steps)
    return "output.path" if is_nested or failure in ("not JSON", "field missing") else ""


def _fault(spec: AuditSpec, failure: str | None) -> str:
    is_a_label = spec.task or not (spec.output.path or OutputReader(spec.output).wants_score)
    if failure == "unreadable" and spec.labels and is_a_label:
        return f"which is not one of {some(spec.labels, len(spec.labels), _LABELS_NAMED)}"
    return f"from which no answer could be read ({failure})"
