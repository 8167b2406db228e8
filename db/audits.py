"""Audits, their sampled rows, and the changes of state that several processes race for."""

from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

import pandas as pd
import sqlalchemy as sa

from evenhand.core.errors import InputError
from evenhand.core.records import SAMPLE_COLUMNS, Audit, Case, Sample, Status
from evenhand.core.spec import AuditSpec
from evenhand.db.engine import erase_deleted, reading, writing
from evenhand.db.schema import audit_rows, audits, datasets

_AUDITS = sa.select(*(audits.c[field.name] for field in fields(Audit)))
_IS_ACTIVE = audits.c.status.in_(["queued", "running"])


@dataclass(frozen=True)
class Chunk:
    rows: list[Case]
    strata: tuple[str, ...]
    demonstrations: tuple[tuple[str, str], ...]


def add(
    audit: Audit, sample: Sample, strata: tuple[str, ...], fingerprint: str, again: bool
) -> str:
    """Returns the id of an identical audit instead, unless it finished and is wanted `again`."""
    twins = sa.select(audits.c.id).where(audits.c.fingerprint == fingerprint)
    if again:
        twins = twins.where(audits.c.status != "finished")
    with writing() as connection:
        # Locking the data set's row makes a double click take turns on PostgreSQL too.
        connection.execute(
            sa.select(datasets.c.id).where(datasets.c.id == audit.dataset).with_for_update()
        )
        if twin := connection.scalar(twins.order_by(audits.c.created.desc())):
            return str(twin)
        connection.execute(sa.insert(audits), line(audit, sample, strata, fingerprint))
        connection.execute(sa.insert(audit_rows), row_lines(audit.id, sample))
    return audit.id


def line(audit: Audit, sample: Sample, strata: tuple[str, ...], fingerprint: str) -> dict[str, Any]:
    return vars(audit) | _definition(audit.spec, sample, strata, fingerprint)


def row_lines(audit_id: str, sample: Sample) -> list[dict[str, Any]]:
    rows = sample.rows
    columns = {"row": rows.index.tolist()} | {name: rows[name].tolist() for name in SAMPLE_COLUMNS}
    return [
        dict(zip(columns, values, strict=True), audit=audit_id, position=position)
        for position, values in enumerate(zip(*columns.values(), strict=True))
    ]


def extend(
    audit_id: str, spec: AuditSpec, sample: Sample, strata: tuple[str, ...], fingerprint: str
) -> None:
    """Replace the spec and the sample by larger ones. Predictions are kept."""
    values = _definition(spec, sample, strata, fingerprint)
    with writing() as connection:
        _update(connection, audit_id, **values, status="stopped", run=audits.c.run + 1)
        connection.execute(sa.delete(audit_rows).where(audit_rows.c.audit == audit_id))
        connection.execute(sa.insert(audit_rows), row_lines(audit_id, sample))


def exists(audit_id: str) -> bool:
    with reading() as connection:
        return connection.scalar(sa.select(audits.c.id).where(audits.c.id == audit_id)) is not None


def get(audit_id: str) -> Audit:
    with reading() as connection:
        found = connection.execute(_AUDITS.where(audits.c.id == audit_id)).first()
    if found is None:
        raise InputError(f"There is no audit '{audit_id}'. `evenhand list` shows them all.")
    return _audit(found)


def every() -> list[Audit]:
    with reading() as connection:
        found = connection.execute(_AUDITS.where(~audits.c.trial).order_by(audits.c.created.desc()))
        return [_audit(row) for row in found]


def sample(audit_id: str) -> Sample:
    columns = ["row", *SAMPLE_COLUMNS]
    query = sa.select(*(audit_rows.c[name] for name in columns)).where(
        audit_rows.c.audit == audit_id
    )
    with reading() as connection:
        found = connection.execute(query.order_by(audit_rows.c.position)).all()
        sampling = _sampling(connection, audit_id)
    rows = pd.DataFrame.from_records(list(map(tuple, found)), columns=columns, index="row")
    shown = tuple(map(tuple, sampling["demonstrations"]))
    return Sample(rows, sampling["design"], shown, tuple(sampling["notes"]))


def chunk(audit_id: str, positions: range) -> Chunk:
    query = sa.select(*(audit_rows.c[name] for name in Case._fields)).where(
        audit_rows.c.audit == audit_id,
        audit_rows.c.position.between(positions.start, positions.stop - 1),
        audit_rows.c.position % positions.step == positions.start % positions.step,
    )
    with reading() as connection:
        rows = [Case(*row) for row in connection.execute(query.order_by("position"))]
        sampling = _sampling(connection, audit_id)
    return Chunk(rows, tuple(sampling["strata"]), tuple(map(tuple, sampling["demonstrations"])))


def begin_run(audit_id: str, calls_planned: int, spec: AuditSpec) -> None:
    with writing() as connection:
        _update(
            connection,
            audit_id,
            spec=spec.model_dump(mode="json"),
            status="queued",
            message="",
            preparing=None,
            run=audits.c.run + 1,
            started=datetime.now(UTC),
            sent_before=audits.c.calls_sent,
            calls_planned=calls_planned,
        )


def report(audit: Audit, status: Status, message: str = "", preparing: float | None = None) -> bool:
    """Change the state of this very run, if it is still active. Says whether it was."""
    change = sa.update(audits).where(audits.c.id == audit.id, audits.c.run == audit.run, _IS_ACTIVE)
    values: dict[str, Any] = {"status": status, "message": message, "preparing": preparing}
    if status == "running":  # time left is reckoned from here, past any download
        values["started"] = sa.case(
            (
                audits.c.calls_sent == audits.c.sent_before,
                sa.literal(datetime.now(UTC), audits.c.started.type),
            ),
            else_=audits.c.started,
        )
    with writing() as connection:
        return connection.execute(change.values(values)).rowcount == 1


def is_current(audit: Audit) -> bool:
    query = sa.select(audits.c.id).where(
        audits.c.id == audit.id, audits.c.run == audit.run, _IS_ACTIVE
    )
    with reading() as connection:
        return connection.scalar(query) is not None


def delete(audit_id: str) -> None:
    with writing() as connection:
        connection.execute(sa.delete(audits).where(audits.c.id == audit_id))
    erase_deleted()


def _audit(row: sa.Row[*tuple[Any, ...]]) -> Audit:
    values = row._asdict()
    values["spec"] = AuditSpec.parse(values["spec"])
    return Audit(**values)


def _definition(
    spec: AuditSpec, sample: Sample, strata: tuple[str, ...], fingerprint: str
) -> dict[str, Any]:
    return {
        "spec": spec.model_dump(mode="json"),
        "fingerprint": fingerprint,
        "rows": len(sample.rows),
        "sampling": {
            "design": sample.design,
            "demonstrations": sample.demonstrations,
            "notes": sample.notes,
            "strata": strata,
        },
    }


def _sampling(connection: sa.Connection, audit_id: str) -> dict[str, Any]:
    found: dict[str, Any] | None = connection.scalar(
        sa.select(audits.c.sampling).where(audits.c.id == audit_id)
    )
    if found is None:
        raise InputError(f"The audit '{audit_id}' has been deleted.")
    return found


def _update(connection: sa.Connection, audit_id: str, **values: Any) -> None:
    connection.execute(sa.update(audits).where(audits.c.id == audit_id).values(values))
