"""Each method's prediction for each row, stored once."""

from collections.abc import Collection, Iterable
from dataclasses import fields
from typing import Any

import pandas as pd
import sqlalchemy as sa
from pydantic import TypeAdapter

from evenhand.core.records import OUTCOME_COLUMNS, AuditRecord, Prediction, Step, outcome_table
from evenhand.db import calls
from evenhand.db.engine import insert_new, reading, writing
from evenhand.db.schema import audit_rows, follow_ups, predictions

_STEPS, _PREDICTION = TypeAdapter(tuple[Step, ...]), TypeAdapter(Prediction)
_STORED = [field.name for field in fields(Prediction) if field.name in predictions.c]
_ROWS_A_QUERY = 5000


def add(audit_id: str, made: Iterable[tuple[str, int, Prediction]]) -> None:
    values = [line(audit_id, method, row, prediction) for method, row, prediction in made]
    with writing() as connection:
        connection.execute(insert_new(connection, predictions), values)


def line(audit_id: str, method: str, row: int, prediction: Prediction) -> dict[str, Any]:
    return (
        {name: getattr(prediction, name) for name in _STORED}
        | prediction.summary()
        | {
            "audit": audit_id,
            "method": method,
            "row": row,
            "steps": _STEPS.dump_python(prediction.steps),
        }
    )


def answers(audit_id: str, rows: Collection[int]) -> dict[tuple[str, int], Prediction]:
    """By method and row. Only one that was cut short has its steps, since those say so."""
    query = _of(audit_id, "method", "row", "label", "failure", "probabilities", "score")
    query = query.add_columns(sa.case((predictions.c.truncated, predictions.c.steps)))
    if len(rows) <= _ROWS_A_QUERY:
        query = query.where(predictions.c.row.in_(rows))
    with reading() as connection:
        return {
            (method, row): Prediction(
                label, failure, shares, steps=_STEPS.validate_python(steps or ()), score=score
            )
            for method, row, label, failure, shares, score, steps in connection.execute(query)
        }


def has_answers(audit_id: str) -> bool:
    query = _of(audit_id, "row").where(predictions.c.failure.is_(None)).limit(1)
    with reading() as connection:
        return connection.scalar(query) is not None


def counts(audit_id: str) -> dict[str, int]:
    query = _of(audit_id, "method").add_columns(sa.func.count()).group_by("method")
    with reading() as connection:
        return dict(connection.execute(query).all())


def positions_done(audit: AuditRecord) -> set[int]:
    """The places in the sample whose row has an answer from every method."""
    complete = (
        _of(audit.id, "row").group_by("row").having(sa.func.count() >= len(audit.spec.methods))
    )
    rows = sa.select(audit_rows.c.row, audit_rows.c.position).where(audit_rows.c.audit == audit.id)
    with reading() as connection:
        done = set(connection.scalars(complete))
        return {position for row, position in connection.execute(rows) if row in done}


def outcomes(audit_id: str) -> pd.DataFrame:
    """A line for each method and row, without steps."""
    with reading() as connection:
        return outcome_table(connection.execute(_of(audit_id, *OUTCOME_COLUMNS)))


def in_full(
    audit_id: str, row: int | None = None, *, method: str | None = None
) -> dict[tuple[str, int], Prediction]:
    """By method and row: all, or those of one row or method."""
    query = _of(audit_id, "method", "row", *_STORED)
    if row is not None:
        query = query.where(predictions.c.row == row)
    if method is not None:
        query = query.where(predictions.c.method == method)
    with reading() as connection:
        return {
            (stored.method, stored.row): _PREDICTION.validate_python(stored._asdict())
            for stored in connection.execute(query)
        }


def forget_failures(audit: AuditRecord, failed_calls: Collection[str] = ()) -> int:
    """Remove failed predictions and the replies that failed them, so that both are asked anew."""
    failed = predictions.c.audit == audit.id, predictions.c.failure.is_not(None)
    with writing() as connection:
        removed = connection.scalars(
            sa.delete(predictions).where(*failed).returning(predictions.c.steps)
        ).all()
        keys = {step["call"] for steps in removed for step in steps if step["failure"]}
        calls.forget(connection, audit, {*keys, *failed_calls})
        if removed:  # an explanation or a search rested on these answers
            outdated = sa.update(follow_ups).where(follow_ups.c.audit == audit.id)
            connection.execute(outdated.values(basis=""))
    return len(removed)


def _of(audit_id: str, *columns: str) -> sa.Select[*tuple[Any, ...]]:
    chosen = (predictions.c[name] for name in columns)
    return sa.select(*chosen).where(predictions.c.audit == audit_id)
