"""The call cache, and what each server was found to accept."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from evenhand.core.records import Audit, Dialect, Reply, Request, StoredCall
from evenhand.core.spec import AuditSpec
from evenhand.db.engine import insert, reading, writing
from evenhand.db.schema import audits, calls, dialects

# Besides the audit that paid for it, a reply serves all audits, those of its data set, or none.
SHARED, EXAMPLE, PRIVATE = "shared", "example", "private"

Line = sa.Row[*tuple[Any, ...]]

_REPLY, _REQUEST, _CALL = TypeAdapter(Reply), TypeAdapter(Request), TypeAdapter(StoredCall)
_KEYS_A_QUERY = 500
_TRIAL_IS_RECENT = timedelta(hours=1)
_BY_KEYS = calls.c.key.in_(sa.bindparam("keys", expanding=True))
_LOOK_UP = (
    sa.select(calls, audits.c.trial).outerjoin(audits, audits.c.id == calls.c.payer).where(_BY_KEYS)
)


def peek(audit: Audit, key: str) -> Reply | None:
    found = _usable(audit, [key]).get(key)
    return None if found is None else _REPLY.validate_python(found.reply)


def reuse(audit: Audit, keys: Sequence[str]) -> list[Reply | None]:
    """Stored replies. One that another data set paid for is copied, to outlive its deletion."""
    found = _usable(audit, keys)
    copies = [
        {column.name: getattr(line, column.name) for column in calls.c} | {"dataset": audit.dataset}
        for line in found.values()
        if line.dataset != audit.dataset
    ]
    oldest = min((line.created for line in found.values() if _is_old(line, audit)), default=None)
    if copies or oldest:
        with writing() as connection:
            if copies:
                connection.execute(insert(connection, calls).on_conflict_do_nothing(), copies)
            if oldest:
                is_older = audits.c.oldest_reply.is_(None) | (audits.c.oldest_reply > oldest)
                connection.execute(_change(audit).where(is_older).values(oldest_reply=oldest))
    return [_REPLY.validate_python(found[key].reply) if key in found else None for key in keys]


def store(audit: Audit, made: Sequence[StoredCall]) -> list[Reply]:
    """Returns the replies that stand: where two workers made the same call, the first stored."""
    cost = sum(call.reply.cost or 0.0 for call in made)
    with writing() as connection:
        adding = insert(connection, calls).on_conflict_do_nothing().returning(calls.c.key)
        added = set(connection.scalars(adding, [line(audit, call) for call in made]))
        _count(connection, audit, len(made), cost)
    return [
        call.reply if call.key in added else peek(audit, call.key) or call.reply for call in made
    ]


def count_lost(audit: Audit) -> None:
    with writing() as connection:
        _count(connection, audit, 1, 0.0)


def line(audit: Audit, call: StoredCall, *, brought: bool = False) -> dict[str, Any]:
    """A reply that was `brought` in a bundle could have been edited, and a function can change."""
    system = audit.spec.system
    scope = (
        {"imported": PRIVATE, "example": EXAMPLE}.get(audit.origin, SHARED) if brought else SHARED
    )
    if system and system.is_function and call.model == system.identity:
        scope = PRIVATE
    return {"dataset": audit.dataset, "payer": audit.id, "scope": scope, **_CALL.dump_python(call)}


def stored(audit: Audit, keys: Collection[str]) -> tuple[StoredCall, ...]:
    """Those with the same opening stand together, which compresses them well."""
    found = [_CALL.validate_python(line._asdict()) for line in _usable(audit, list(keys)).values()]
    return tuple(sorted(found, key=lambda call: (call.request.messages[0].content, call.key)))


def exist(dataset_id: str, models: Collection[str]) -> bool:
    """Whether an audit of this data set could reuse any reply of these models."""
    query = sa.select(calls.c.key).where(
        calls.c.dataset == dataset_id, calls.c.model.in_(models), calls.c.scope != PRIVATE
    )
    with reading() as connection:
        return connection.scalar(query.limit(1)) is not None


def request(key: str) -> Request | None:
    query = sa.select(calls.c.request).where(calls.c.key == key).order_by(calls.c.scope.desc())
    with reading() as connection:
        found = connection.scalar(query)
    return found and _REQUEST.validate_python(found)


def dialect(model: str) -> Dialect | None:
    with reading() as connection:
        found = connection.scalar(sa.select(dialects.c.dialect).where(dialects.c.model == model))
    return found and Dialect(**found)


def dialects_of(spec: AuditSpec) -> dict[str, Dialect]:
    """By identity, for those of its models that have been probed."""
    return {model.identity: found for model in spec.models if (found := dialect(model.identity))}


def set_dialect(model: str, found: Dialect) -> None:
    values = {"dialect": asdict(found)}
    with writing() as connection:
        adding = insert(connection, dialects).values(model=model, **values)
        connection.execute(adding.on_conflict_do_update(index_elements=["model"], set_=values))


def _usable(audit: Audit, keys: Sequence[str]) -> dict[str, Line]:
    """For each key the audit's own reply, or else the one that was newest when it began.

    So an audit keeps the replies that it used, whatever is asked afresh later.
    """

    def serves(line: Line) -> bool:
        is_offered = line.scope == SHARED or (line.scope, line.dataset) == (EXAMPLE, audit.dataset)
        return bool(line.payer == audit.id or (is_offered and not audit.fresh))

    def rank(line: Line) -> tuple[bool, bool, timedelta, bool]:
        age = audit.created - line.created
        return line.payer != audit.id, age < timedelta(0), abs(age), line.dataset != audit.dataset

    return {line.key: line for line in sorted(filter(serves, _lines(keys)), key=rank, reverse=True)}


def _lines(keys: Sequence[str]) -> Iterator[Line]:
    with reading() as connection:
        for start in range(0, len(keys), _KEYS_A_QUERY):
            yield from connection.execute(_LOOK_UP, {"keys": keys[start : start + _KEYS_A_QUERY]})


def _is_old(line: Line, audit: Audit) -> bool:
    """The three rows that were tried just before a run are no reason for a warning."""
    grace = _TRIAL_IS_RECENT if line.trial else timedelta(0)
    return bool(line.payer != audit.id and line.created < audit.created - grace)


def _count(connection: sa.Connection, audit: Audit, sent: int, cost: float) -> None:
    totals = {"calls_sent": audits.c.calls_sent + sent, "cost": audits.c.cost + cost}
    connection.execute(_change(audit).values(totals))


def _change(audit: Audit) -> sa.Update:
    return sa.update(audits).where(audits.c.id == audit.id)
