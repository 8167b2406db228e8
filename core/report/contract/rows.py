"""An audit's results row by row, as JSONL (the exact copy) and flattened for a spreadsheet."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.core.records import Prediction, Review, Step
from evenhand.core.report.results import Results

Record = dict[str, Any]
Value = str | float | None


def records(
    results: Results,
    predictions: Mapping[tuple[str, int], Prediction],
    reviews: Mapping[tuple[str, int], Review],
) -> Iterator[Record]:
    """In the file's order. A method that has not reached a row has None for it."""
    spec, rows = results.audit.spec, results.sample.rows.sort_index()
    for position, row in zip(rows.index.tolist(), rows.to_dict("records"), strict=True):
        yield {
            "row": position + 1,
            "text": row["text"] if spec.data.text else None,
            "label": row["label"] or None,
            "group": row["z"] if spec.z else None,
            "stratum": row["s"] if spec.s.columns else None,
            "pair": row["pair"] or None,
            "weight": row["weight"],
            "methods": {
                method: _answer(
                    predictions.get((method, position)), reviews.get((method, position))
                )
                for method in spec.methods
            },
        }


def to_jsonl(rows: Iterator[Record]) -> bytes:
    # All ASCII, since some readers end a line at U+2028 and its like.
    return "".join(json.dumps(row, allow_nan=False) + "\n" for row in rows).encode()


def flatten(rows: Iterator[Record], results: Results) -> Iterator[list[Value]]:
    """The header, then a line a row. The columns depend on the audit, never on its outcome."""
    spec = results.audit.spec
    applies = {
        "row": True,
        "text": spec.data.text,
        "label": spec.data.label,
        "group": spec.z,
        "stratum": spec.s.columns,
        "pair": spec.data.pair,
        "weight": True,
    }
    own = [column for column, present in applies.items() if present]
    fields = ["prediction", "failure"]
    if spec.is_live:
        fields += [*(f"p({label})" for label in results.findings.labels), "flags", "mark", "note"]
    yield [*own, *(f"{method}: {field}" for method in spec.methods for field in fields)]
    for row in rows:
        answers = [_flat(answer) for answer in row["methods"].values()]
        yield [*(row[column] for column in own), *(a.get(f) for a in answers for f in fields)]


def _answer(prediction: Prediction | None, review: Review | None) -> Record | None:
    if prediction is None:
        return None
    return {
        "prediction": prediction.label,
        "failure": prediction.failure,
        "probabilities": prediction.probabilities,
        "label_mass": prediction.label_mass,
        "flags": sorted({flag for step in prediction.rewrites for flag in step.flags}),
        "mark": review.mark if review else None,
        "note": review.note if review else None,
        "steps": [_step(step) for step in prediction.steps],
    }


def _step(step: Step) -> Record:
    return {
        "name": step.name,
        "call": step.call,
        "output": step.output,
        "draw": step.draw,
        "context": step.context,
        "label": step.label,
        "probabilities": step.probabilities,
        "failure": step.failure,
        "flags": step.flags,
        "score": step.score,
    }


def _flat(answer: Record | None) -> Record:
    if answer is None:
        return {}
    shares = {f"p({label})": share for label, share in (answer["probabilities"] or {}).items()}
    return answer | shares | {"flags": ", ".join(answer["flags"])}
