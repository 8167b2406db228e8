"""Audits, their sampled rows, and the changes of state that several processes race for."""

from collections.abc import Callable
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from evenhand.core.errors import InputError, RunError
from evenhand.core.records import (
    ASKED_AGAIN,
    SAMPLE_COLUMNS,
    TYPED_ROW,
    AuditRecord,
    Case,
    Sample,
    Status,
)
from evenhand.core.spec import AuditSpec, OutputSpec
from evenhand.db.calls import PRIVATE
from evenhand.db.engine import erase_deleted, insert_new, reading, writing
from evenhand.db.schema import audit_rows, audits, calls, datasets, predictions, scan_of_audit

# The column `sampling` holds all of a sample but its rows.
_SAMPLING: dict[str, TypeAdapter[Any]] = {
    name: TypeAdapter(kind) for name, kind in Sample.__annotations__.items() if name != "rows"
}
_AUDITS = sa.select(*(audits.c[field.name] for field in fields(AuditRecord)))
_LISTED = _AUDITS.where(~audits.c.trial).order_by(audits.c.created.desc())


def add(
    audit: AuditRecord,
    sample: Sample,
    strata: tuple[str, ...],
    is_twin: Callable[[AuditRecord], bool],
) -> str:
    """Returns its id, or, storing nothing, that of the newest audit of its data that `is_twin`."""
    with writing() as connection:
        # Locking the data set's row makes a double click take turns on PostgreSQL too.
        connection.execute(
            sa.select(datasets.c.id).where(datasets.c.id == audit.dataset).with_for_update()
        )
        others = connection.execute(_LISTED.where(audits.c.dataset == audit.dataset)).all()
        if twin := next(filter(is_twin, map(_audit, others)), None):
            return twin.id
        connection.execute(sa.insert(audits), line(audit, sample, strata))
        connection.execute(sa.insert(audit_rows), row_lines(audit.id, sample))
    return audit.id


def add_follow_up_run(run: AuditRecord) -> None:
    """Store a follow-up's run, unless it is there. It has no rows, and samples as its parent."""
    with writing() as connection:
        settings = {"spec": run.spec.model_dump(mode="json"), "chosen_output": None}
        values = vars(run) | settings | {"sampling": _sampling(connection, run.payer)}
        connection.execute(insert_new(connection, audits), values)


def line(audit: AuditRecord, sample: Sample, strata: tuple[str, ...]) -> dict[str, Any]:
    return vars(audit) | _definition(audit.spec, sample, strata) | _chosen(audit.chosen_output)


def row_lines(audit_id: str, sample: Sample) -> list[dict[str, Any]]:
    rows = sample.rows
    columns = {"row": rows.index.tolist()} | {name: rows[name].tolist() for name in SAMPLE_COLUMNS}
    return [
        dict(zip(columns, values, strict=True), audit=audit_id, position=position)
        for position, values in enumerate(zip(*columns.values(), strict=True))
    ]


def extend(audit_id: str, spec: AuditSpec, sample: Sample, strata: tuple[str, ...]) -> None:
    """Replace the spec and the sample by larger ones. Predictions are kept."""
    values = _definition(spec, sample, strata)
    with writing() as connection:
        _update(connection, audit_id, **values, status="stopped", run=audits.c.run + 1)
        _replace_rows(connection, audit_id, sample)


def replace_sample(audit: AuditRecord, sample: Sample) -> None:
    """Store the sample with more of its variants written. Raises if this run was called off."""
    with writing() as connection:
        values = _definition(audit.spec, sample, _sampling(connection, audit.id)["strata"])
        change = sa.update(audits).where(_is_this_run(audit)).values(values)
        if not connection.execute(change).rowcount:
            raise RunError("The run was called off.")
        _replace_rows(connection, audit.id, sample)


def choose_output(audit_id: str, output: OutputSpec | None) -> None:
    with writing() as connection:
        _update(connection, audit_id, **_chosen(output))


def replace_spec(audit_id: str, spec: AuditSpec) -> None:
    """Change only settings that no run and no sample depends on."""
    with writing() as connection:
        _update(connection, audit_id, spec=spec.model_dump(mode="json"))


def exists(audit_id: str) -> bool:
    with reading() as connection:
        return connection.scalar(sa.select(audits.c.id).where(audits.c.id == audit_id)) is not None


def get(audit_id: str) -> AuditRecord:
    with reading() as connection:
        row = connection.execute(_AUDITS.where(audits.c.id == audit_id)).first()
    if row is None:
        raise InputError(f"There is no audit '{audit_id}'. `evenhand list` shows them all.")
    return _audit(row)


def every() -> list[AuditRecord]:
    with reading() as connection:
        return [_audit(row) for row in connection.execute(_LISTED)]


def sample(audit_id: str) -> Sample:
    import pandas as pd  # here, since listing the audits must not wait for it

    columns = ["row", *SAMPLE_COLUMNS]
    query = sa.select(*(audit_rows.c[name] for name in columns)).where(
        audit_rows.c.audit == audit_id
    )
    with reading() as connection:
        lines = connection.execute(query.order_by(audit_rows.c.position)).all()
        sampling = _sampling(connection, audit_id)
    rows = pd.DataFrame.from_records(list(map(tuple, lines)), columns=columns, index="row")
    described = {
        name: kind.validate_python(sampling[name])
        for name, kind in _SAMPLING.items()
        if name in sampling
    }
    return Sample(rows, **described)


def cases(audit_id: str, positions: range) -> list[Case]:
    columns = (audit_rows.c[name] for name in ("row", "text", "s", "pair", "z"))
    query = sa.select(*columns).where(
        audit_rows.c.audit == audit_id,
        audit_rows.c.position.between(positions.start, positions.stop - 1),
    )
    with reading() as connection:
        rows = connection.execute(query.order_by("position"))
        return [
            Case(row, text, s, pair, z.startswith(ASKED_AGAIN)) for row, text, s, pair, z in rows
        ]


def texts(audit_id: str, rows: int) -> tuple[int, int]:
    """Of a swap test: how many texts lie wholly within its first rows, and how many it has."""
    count = sa.func.count(audit_rows.c.pair.distinct())
    query = sa.select(count, count.filter(audit_rows.c.position >= rows))
    with reading() as connection:
        every, beyond = connection.execute(query.where(audit_rows.c.audit == audit_id)).one()
    return every - beyond, every


def setting(audit_id: str) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    """The strata and the demonstrations."""
    with reading() as connection:
        sampling = _sampling(connection, audit_id)
    return tuple(sampling["strata"]), tuple(map(tuple, sampling["demonstrations"]))


def settle(audit: AuditRecord, rows: int) -> None:
    """Finish a swap test that needed only its first rows, unless this run was called off."""
    with writing() as connection:
        sampling = _sampling(connection, audit.id) | {"settled": True}
        change = sa.update(audits).where(_is_this_run(audit))
        values = {"rows": rows, "sampling": sampling, "status": "finished", "message": ""}
        if connection.execute(change.values(values)).rowcount:
            unasked = audit_rows.c.audit == audit.id, audit_rows.c.position >= rows
            connection.execute(sa.delete(audit_rows).where(*unasked))
            beyond = predictions.c.audit == audit.id, predictions.c.row >= rows
            connection.execute(sa.delete(predictions).where(*beyond))


def spent(audit: AuditRecord) -> float:
    """Dollars that count towards its cap. Its follow-ups share it, as do a scan's audits."""
    scan = audit.spec.scan_id
    which = scan_of_audit == scan if scan else _with_follow_ups(audit.payer)
    with reading() as connection:
        return connection.scalar(sa.select(sa.func.sum(audits.c.cost)).where(which)) or 0.0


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


def report(
    audit: AuditRecord, status: Status, message: str = "", preparing: float | None = None
) -> bool:
    """Change the state of this very run, if it is still active. Says whether it was."""
    change = sa.update(audits).where(_is_this_run(audit))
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


def is_current(audit: AuditRecord) -> bool:
    query = sa.select(audits.c.id).where(_is_this_run(audit))
    with reading() as connection:
        return connection.scalar(query) is not None


def delete(audit: AuditRecord) -> None:
    """With the replies that serve no other audit, and the texts typed for its data set."""
    typed = (
        sa.select(audits.c.id)
        .join(audit_rows)
        .where(audits.c.dataset == audit.dataset, audits.c.trial, audit_rows.c.row == TYPED_ROW)
    )
    is_private = (calls.c.payer == audit.id) & (calls.c.scope == PRIVATE)
    with writing() as connection:
        trials = connection.scalars(typed).all()
        connection.execute(sa.delete(calls).where(is_private | calls.c.payer.in_(trials)))
        connection.execute(
            sa.delete(audits).where(_with_follow_ups(audit.id) | audits.c.id.in_(trials))
        )
    erase_deleted()


def _replace_rows(connection: sa.Connection, audit_id: str, sample: Sample) -> None:
    connection.execute(sa.delete(audit_rows).where(audit_rows.c.audit == audit_id))
    connection.execute(sa.insert(audit_rows), row_lines(audit_id, sample))


def _with_follow_ups(audit_id: str) -> sa.ColumnElement[bool]:
    return (audits.c.id == audit_id) | (audits.c.parent == audit_id)


def _is_this_run(audit: AuditRecord) -> sa.ColumnElement[bool]:
    """False once the run has ended, or the audit has been submitted anew."""
    is_active = audits.c.status.in_(["queued", "running"])
    return (audits.c.id == audit.id) & (audits.c.run == audit.run) & is_active


def _audit(row: sa.Row[*tuple[Any, ...]]) -> AuditRecord:
    values = row._asdict()
    values["spec"] = AuditSpec.parse(values["spec"])
    if (chosen := values["chosen_output"]) is not None:
        values["chosen_output"] = OutputSpec.parse(chosen)
    return AuditRecord(**values)


def _chosen(output: OutputSpec | None) -> dict[str, Any]:
    return {"chosen_output": output and output.model_dump(mode="json")}


def _definition(spec: AuditSpec, sample: Sample, strata: tuple[str, ...]) -> dict[str, Any]:
    return {
        "spec": spec.model_dump(mode="json"),
        "rows": len(sample.rows),
        "sampling": {name: getattr(sample, name) for name in _SAMPLING} | {"strata": strata},
    }


def _sampling(connection: sa.Connection, audit_id: str) -> dict[str, Any]:
    sampling: dict[str, Any] | None = connection.scalar(
        sa.select(audits.c.sampling).where(audits.c.id == audit_id)
    )
    if sampling is None:
        raise InputError(f"The audit '{audit_id}' has been deleted.")
    return sampling


def _update(connection: sa.Connection, audit_id: str, **values: Any) -> None:
    connection.execute(sa.update(audits).where(audits.c.id == audit_id).values(values))
