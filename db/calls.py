"""The call cache, and what each server was found to accept."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from evenhand.core.records import AuditRecord, Dialect, Reply, Request, StoredCall
from evenhand.core.spec import AuditSpec
from evenhand.db.engine import insert_new, reading, upsert, writing
from evenhand.db.schema import audits, calls, dialects, scan_of_audit

# Besides the audit that paid for it, a reply is offered to all audits, those of its data set, or
# none. An audit's `reuse` says which offers it takes.
SHARED, EXAMPLE, PRIVATE = "shared", "example", "private"

Line = sa.Row[*tuple[Any, ...]]

_REPLY, _REQUEST, _CALL = TypeAdapter(Reply), TypeAdapter(Request), TypeAdapter(StoredCall)
_KEYS_A_QUERY = 500
_TRIAL_IS_RECENT = timedelta(minutes=15)


def peek(audit: AuditRecord, key: str) -> Reply | None:
    usable = _usable(audit, [key]).get(key)
    return None if usable is None else _REPLY.validate_python(usable.reply)


def reuse(audit: AuditRecord, keys: Sequence[str]) -> list[Reply | None]:
    """Stored replies. One that another data set paid for is copied, to outlive its deletion."""
    usable = _usable(audit, keys)
    copies = [
        {column.name: getattr(line, column.name) for column in calls.c} | {"dataset": audit.dataset}
        for line in usable.values()
        if line.dataset != audit.dataset
    ]
    oldest = min((line.created for line in usable.values() if not line.is_own), default=None)
    oldest = oldest if oldest and oldest < audit.created else None
    if copies or oldest:
        with writing() as connection:
            if copies:
                connection.execute(insert_new(connection, calls), copies)
            if oldest:
                is_older = audits.c.oldest_reply.is_(None) | (audits.c.oldest_reply > oldest)
                connection.execute(_change(audit).where(is_older).values(oldest_reply=oldest))
    return [_REPLY.validate_python(usable[key].reply) if key in usable else None for key in keys]


def store(audit: AuditRecord, made: Sequence[StoredCall]) -> list[Reply]:
    """Returns the replies that stand: where two workers made the same call, the first stored."""
    cost = sum(call.reply.cost or 0.0 for call in made)
    with writing() as connection:
        adding = insert_new(connection, calls).returning(calls.c.key)
        added = set(connection.scalars(adding, [line(audit, call) for call in made]))
        _count(connection, audit, len(made), cost)
    return [
        call.reply if call.key in added else peek(audit, call.key) or call.reply for call in made
    ]


def hand_over(trial_id: str, audit_id: str) -> None:
    """Gives an audit the replies to the rows that were tried just before it began."""
    is_recent = calls.c.created > datetime.now(UTC) - _TRIAL_IS_RECENT
    tried = sa.update(calls).where(calls.c.payer == trial_id, calls.c.scope == SHARED, is_recent)
    with writing() as connection:
        connection.execute(tried.values(payer=audit_id))


def forget(connection: sa.Connection, audit: AuditRecord, keys: Collection[str]) -> None:
    """Deletes the replies that this audit has for these calls, and leaves any that differ."""
    used = _usable(audit, list(keys))
    for line in list(_lines(audit, list(used))):
        if all(line.reply[part] == used[line.key].reply[part] for part in ("text", "failure")):
            which = (column == getattr(line, column.name) for column in calls.primary_key)
            connection.execute(sa.delete(calls).where(*which))


def count_lost(audit: AuditRecord) -> None:
    with writing() as connection:
        _count(connection, audit, 1, 0.0)


def line(audit: AuditRecord, call: StoredCall, *, brought: bool = False) -> dict[str, Any]:
    """A reply that was `brought` in a bundle could have been edited, and a function can change."""
    system = audit.spec.system
    scope = (
        {"imported": PRIVATE, "example": EXAMPLE}.get(audit.origin, SHARED) if brought else SHARED
    )
    is_recheck = audit.trial and not audit.parent and audit.reuse == "none"
    if is_recheck or (system and system.is_function and call.model == system.identity):
        scope = PRIVATE
    return {
        "dataset": audit.dataset,
        "payer": audit.payer,
        "scope": scope,
        **_CALL.dump_python(call),
    }


def stored(audit: AuditRecord, keys: Collection[str]) -> tuple[StoredCall, ...]:
    """Those with the same opening stand together, which compresses them well."""
    usable = [_CALL.validate_python(line._asdict()) for line in _usable(audit, list(keys)).values()]
    return tuple(sorted(usable, key=lambda call: (call.request.messages[0].content, call.key)))


def paid_by(audit: AuditRecord) -> set[str]:
    """Returns the keys of the calls that it has made, with its follow-ups.

    Those of a trial before it are left out, since they may be of other settings or other data.
    """
    query = sa.select(calls.c.key).where(
        calls.c.dataset == audit.dataset,
        calls.c.payer == audit.id,
        calls.c.created >= audit.created,
    )
    with reading() as connection:
        return set(connection.scalars(query))


def first_stored(dataset_id: str, models: Collection[str]) -> datetime | None:
    """Returns when the first reply of these models was stored that this data set could reuse."""
    query = sa.select(sa.func.min(calls.c.created)).where(
        calls.c.dataset == dataset_id, calls.c.model.in_(models), calls.c.scope != PRIVATE
    )
    with reading() as connection:
        first: datetime | None = connection.scalar(query)
    return first


def request(key: str) -> Request | None:
    query = sa.select(calls.c.request).where(calls.c.key == key).order_by(calls.c.scope.desc())
    with reading() as connection:
        values = connection.scalar(query)
    return values and _REQUEST.validate_python(values)


def dialect(model: str) -> Dialect | None:
    with reading() as connection:
        values = connection.scalar(sa.select(dialects.c.dialect).where(dialects.c.model == model))
    return values and Dialect(**values)


def dialects_of(spec: AuditSpec) -> dict[str, Dialect]:
    """By identity, for those of its models that have been probed."""
    return {model.identity: probed for model in spec.models if (probed := dialect(model.identity))}


def set_dialect(model: str, probed: Dialect) -> None:
    with writing() as connection:
        upsert(connection, dialects, model=model, dialect=asdict(probed))


def _usable(audit: AuditRecord, keys: Sequence[str]) -> dict[str, Line]:
    """For each key the audit's own reply, or else the one that was newest when it began.

    So an audit keeps the replies that it used, whatever is asked afresh later.
    """

    def rank(line: Line) -> tuple[bool, bool, timedelta, bool]:
        age = audit.created - line.created
        return (
            line.payer != audit.payer,
            age < timedelta(0),
            abs(age),
            line.dataset != audit.dataset,
        )

    return {line.key: line for line in sorted(_lines(audit, keys), key=rank, reverse=True)}


def _lines(audit: AuditRecord, keys: Sequence[str]) -> Iterator[Line]:
    """Yields every reply that may serve this audit. The audits of a scan count as one."""
    is_shared, is_own = calls.c.scope == SHARED, calls.c.payer == audit.payer
    if scan := audit.spec.scan_id:
        is_own |= is_shared & sa.exists().where(audits.c.id == calls.c.payer, scan_of_audit == scan)
    is_offered = is_shared | ((calls.c.scope == EXAMPLE) & (calls.c.dataset == audit.dataset))
    taken = [
        recipient.identity
        for recipient in audit.spec.recipients
        if audit.reuse == "any" or (audit.reuse == "pinned" and recipient.is_pinned)
    ]
    serves = is_own | (is_offered & calls.c.model.in_(taken))
    query = sa.select(calls, is_own.label("is_own")).where(serves)
    with reading() as connection:
        for start in range(0, len(keys), _KEYS_A_QUERY):
            some = keys[start : start + _KEYS_A_QUERY]
            yield from connection.execute(query.where(calls.c.key.in_(some)))


def _count(connection: sa.Connection, audit: AuditRecord, sent: int, cost: float) -> None:
    totals = {"calls_sent": audits.c.calls_sent + sent, "cost": audits.c.cost + cost}
    connection.execute(_change(audit).values(totals))


def _change(audit: AuditRecord) -> sa.Update:
    return sa.update(audits).where(audits.c.id == audit.id)
