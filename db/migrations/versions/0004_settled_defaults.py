"""A stored audit names the defaults that it ran with, and says which stored replies it may take."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

from evenhand.core.spec.upgrade import (
    call_key,
    drop_outdated_notes,
    keep_groups,
    rename_calls,
    upgrade_spec,
)

revision = "0004"
down_revision = "0003"


def _table(name: str, plain: str, json: str) -> sa.TableClause:
    columns = [*map(sa.column, plain.split()), *(sa.column(key, sa.JSON()) for key in json.split())]
    return sa.table(name, *columns)


_AUDITS = _table("audits", "id dataset status fresh reuse", "spec sampling")
_ROWS = _table("audit_rows", "audit z", "")
_CALLS = _table("calls", "key dataset payer scope model", "request")
_PREDICTIONS = _table("predictions", "audit method row", "steps")
_DIALECTS = _table("dialects", "model", "dialect")


def upgrade() -> None:
    op.add_column("audits", sa.Column("reuse", sa.Text(), nullable=False, server_default="pinned"))
    op.add_column("audits", sa.Column("chosen_output", sa.JSON()))
    op.add_column(
        "predictions",
        sa.Column("truncated", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    connection = op.get_bind()
    audits = connection.execute(sa.select(_AUDITS)).all()
    _settle_reuse(connection, audits)
    _settle_specs(connection, audits)
    _withdraw_own_messages(connection)
    op.drop_column("audits", "fresh")
    op.drop_column("audits", "fingerprint")


def _settle_reuse(connection: sa.Connection, audits: Any) -> None:
    """An audit that rests on replies which others paid for keeps the right to them."""
    family = {audit.id: (audit.spec.get("swap") or {}).get("scan") or audit.id for audit in audits}
    paid = defaultdict(set)
    for payer, key in connection.execute(sa.select(_CALLS.c.payer, _CALLS.c.key)):
        paid[family.get(payer)].add(key)
    stored = set().union(*paid.values())
    # 0003 could name no payer for the calls of a row that was left half done.
    half_done = set(connection.scalars(sa.select(_CALLS.c.dataset).where(_CALLS.c.payer == "")))
    for audit in audits:
        steps = sa.select(_PREDICTIONS.c.steps).where(_PREDICTIONS.c.audit == audit.id)
        used = {step["call"] for row in connection.scalars(steps) for step in row} & stored
        may_be_half_done = audit.status != "finished" and audit.dataset in half_done
        borrows = may_be_half_done or not used <= paid[family[audit.id]]
        reuse = "none" if audit.fresh else "any" if borrows else "pinned"
        connection.execute(sa.update(_AUDITS).where(_AUDITS.c.id == audit.id).values(reuse=reuse))


def _settle_specs(connection: sa.Connection, audits: Any) -> None:
    dialects = {line.model: line.dialect for line in connection.execute(sa.select(_DIALECTS))}
    reasoning_off = {model for model, dialect in dialects.items() if dialect["reasoning_off"]}
    renamed = {audit.id: upgrade_spec(audit.spec, reasoning_off) for audit in audits}
    identities = {old: new for names in renamed.values() for old, new in names.items()}
    keys = _rekey_calls(connection, identities)
    for audit in audits:
        groups = sa.select(_ROWS.c.z).where(_ROWS.c.audit == audit.id).distinct()
        keep_groups(audit.spec, connection.scalars(groups))
        drop_outdated_notes(audit.sampling)
        change = sa.update(_AUDITS).where(_AUDITS.c.id == audit.id)
        connection.execute(change.values(spec=audit.spec, sampling=audit.sampling))
        if renamed[audit.id]:
            _rekey_steps(connection, audit.id, keys)
    for old, new in identities.items():
        if old in dialects:
            connection.execute(sa.delete(_DIALECTS).where(_DIALECTS.c.model.in_([old, new])))
            connection.execute(sa.insert(_DIALECTS).values(model=new, dialect=dialects[old]))


def _withdraw_own_messages(connection: sa.Connection) -> None:
    """The built-in model read a user's own messages in another template, so none is offered."""
    is_builtin = _CALLS.c.model.startswith('["builtin"')
    has_own_messages = _CALLS.c.request["parameters"].as_string().is_not(None)
    change = sa.update(_CALLS).where(is_builtin, has_own_messages)
    connection.execute(change.values(scope="private"))


def _rekey_calls(connection: sa.Connection, identities: dict[str, str]) -> dict[str, str]:
    """Returns each new key by the old one. A user's own messages never had reasoning turned off."""
    keys: dict[str, str] = {}
    for old, new in identities.items():
        query = sa.select(_CALLS.c.key, _CALLS.c.request).where(_CALLS.c.model == old)
        changes = [
            {"old_key": key, "key": call_key(new, request), "model": new}
            for key, request in connection.execute(query)
            if request.get("parameters") is None or not new.endswith('"reasoning off"]')
        ]
        if changes:
            change = sa.update(_CALLS).where(_CALLS.c.key == sa.bindparam("old_key"))
            connection.execute(change, changes)
        keys |= {change["old_key"]: change["key"] for change in changes}
    return keys


def _rekey_steps(connection: sa.Connection, audit_id: str, keys: dict[str, str]) -> None:
    is_its = _PREDICTIONS.c.audit == audit_id
    for line in connection.execute(sa.select(_PREDICTIONS).where(is_its)).all():
        rename_calls(line.steps, keys)
        which = is_its, _PREDICTIONS.c.method == line.method, _PREDICTIONS.c.row == line.row
        connection.execute(sa.update(_PREDICTIONS).where(*which).values(steps=line.steps))
