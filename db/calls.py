"""The call cache, and what each server was found to accept."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from evenhand.core.records import Audit, Dialect, Reply, Request, StoredCall
from evenhand.db.engine import insert, reading, writing
from evenhand.db.schema import audits, calls, dialects

_REPLY, _REQUEST, _CALL = TypeAdapter(Reply), TypeAdapter(Request), TypeAdapter(StoredCall)
_BY_KEY = calls.c.key == sa.bindparam("wanted")
_LOOK_UP = sa.select(calls.c.dataset, calls.c.reply).where(_BY_KEY)


def peek(key: str) -> Reply | None:
    with reading() as connection:
        found = connection.execute(_LOOK_UP, {"wanted": key}).first()
    return found and _REPLY.validate_python(found.reply)


def reuse(key: str, dataset_id: str) -> Reply | None:
    """A stored reply. One that another data set paid for is copied, to outlive its deletion."""
    with reading() as connection:
        replies = {row.dataset: row.reply for row in connection.execute(_LOOK_UP, {"wanted": key})}
    if not replies:
        return None
    if dataset_id not in replies:
        with writing() as connection:
            other = connection.execute(sa.select(calls).where(_BY_KEY), {"wanted": key}).first()
            if other is None:
                return None
            copy = other._asdict() | {"dataset": dataset_id}
            connection.execute(insert(connection, calls).on_conflict_do_nothing(), copy)
            replies[dataset_id] = other.reply
    return _REPLY.validate_python(replies[dataset_id])


def store(
    key: str, audit: Audit, model: str, request: Request, reply: Reply
) -> tuple[Reply, float]:
    """Returns the reply that stands, which is the first one stored, and the audit's cost so far."""
    values = line(audit.dataset, StoredCall(key, model, datetime.now(UTC), request, reply))
    with writing() as connection:
        adding = insert(connection, calls).on_conflict_do_nothing().returning(calls.c.key)
        if connection.execute(adding, values).first() is None:
            first = connection.execute(
                _LOOK_UP.where(calls.c.dataset == audit.dataset), {"wanted": key}
            )
            reply = _REPLY.validate_python(first.one().reply)
        spent = connection.scalar(
            sa.update(audits)
            .where(audits.c.id == audit.id)
            .values(calls_sent=audits.c.calls_sent + 1, cost=audits.c.cost + (reply.cost or 0.0))
            .returning(audits.c.cost)
        )
    return reply, spent or 0.0


def line(dataset_id: str, call: StoredCall) -> dict[str, Any]:
    return {"dataset": dataset_id, **_CALL.dump_python(call)}


def stored(dataset_id: str, keys: Collection[str]) -> tuple[StoredCall, ...]:
    """Those with the same opening stand together, which compresses them well."""
    with reading() as connection:
        found = connection.execute(sa.select(calls).where(calls.c.dataset == dataset_id))
        wanted = [_CALL.validate_python(row._asdict()) for row in found if row.key in keys]
    return tuple(sorted(wanted, key=lambda call: (call.request.messages[0].content, call.key)))


def request(key: str) -> Request | None:
    with reading() as connection:
        found = connection.scalar(sa.select(calls.c.request).where(_BY_KEY), {"wanted": key})
    return found and _REQUEST.validate_python(found)


def dialect(model: str) -> Dialect | None:
    with reading() as connection:
        found = connection.scalar(sa.select(dialects.c.dialect).where(dialects.c.model == model))
    return found and Dialect(**found)


def set_dialect(model: str, found: Dialect) -> None:
    values = {"dialect": asdict(found)}
    with writing() as connection:
        adding = insert(connection, dialects).values(model=model, **values)
        connection.execute(adding.on_conflict_do_update(index_elements=["model"], set_=values))
