"""An audit's results row by row, as JSONL (the exact copy) and flattened for a spreadsheet."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from evenhand.core.records import Prediction, Review, Step
from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import as_measured

Record = dict[str, Any]
Value = str | float | None


def records(
    results: Results,
    frame: pd.DataFrame,
    predictions: Mapping[tuple[str, int], Prediction],
    reviews: Mapping[tuple[str, int], Review],
) -> Iterator[Record]:
    """In the file's order. A method that has not reached a row has None for it."""
    spec, rows = results.audit.spec, results.sample.rows.sort_index()
    cells = frame.loc[results.sample.file_rows[rows.index]].to_dict("records")
    decided = {
        (method, row): as_measured(predictions.get((method, row), Prediction()), *outcome)
        for method, outcomes in results.outcomes.items()
        for row, *outcome in outcomes[["label", "failure", "score"]].itertuples()
    }
    for position, row, file_cells in zip(
        rows.index.tolist(), rows.to_dict("records"), cells, strict=True
    ):
        yield {
            "row": position + 1,
            "text": row["text"] if spec.data.text else None,
            "label": row["label"] or None,
            "group": row["z"] if spec.z else None,
            "stratum": row["s"] if spec.s.columns else None,
            "pair": row["pair"] or None,
            "weight": row["weight"],
            "methods": {
                method: _answer(decided.get((method, position)), reviews.get((method, position)))
                for method in spec.methods
            },
            "file": file_cells,
        }


def to_jsonl(rows: Iterator[Record]) -> bytes:
    # All ASCII, since some readers end a line at U+2028 and its like.
    return "".join(json.dumps(row, allow_nan=False) + "\n" for row in rows).encode()


def flatten(rows: Iterator[Record], results: Results, columns: list[str]) -> Iterator[list[Value]]:
    """The header, then a line a row. Scores, and then the file's own `columns`, come last."""
    spec = results.audit.spec
    applies = {
        "row": True,
        "text": spec.data.text,
        "label": spec.data.label,
        "group": spec.z,
        "stratum": spec.s.columns,
        "pair": spec.data.pair or spec.swap,
        "weight": True,
    }
    roles = [column for column, present in applies.items() if present]
    fields = ["prediction", "failure"]
    if spec.is_live:
        fields += [*(f"p({label})" for label in _classes(results)), "flags", "mark", "note"]
    answered = [(method, field) for method in spec.methods for field in fields]
    answered += [(method, "score") for method in spec.methods if results.findings.reading.bounds]
    header = [*roles, *(f"{method}: {field}" for method, field in answered)]
    if spec.data.text == "text" and results.sample.design != "swap":
        columns = [column for column in columns if column != "text"]  # it is there already
    yield [*header, *(f"file: {column}" if column in header else column for column in columns)]
    for row in rows:
        answers = {method: _flat(answer) for method, answer in row["methods"].items()}
        yield [
            *(row[column] for column in roles),
            *(answers[method].get(field) for method, field in answered),
            *(row["file"][column] for column in columns),
        ]


def _classes(results: Results) -> list[str]:
    labels = () if results.findings.reading.is_cut else results.findings.labels
    return list(dict.fromkeys([*labels, *results.probability_classes]))


def _answer(prediction: Prediction | None, review: Review | None) -> Record | None:
    if prediction is None:
        return None
    return {
        "prediction": prediction.label,
        "failure": prediction.failure,
        "score": prediction.score,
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
