"""A prediction may be a score, and a stored reply says who paid for it and whom it serves."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("predictions", sa.Column("score", sa.Float(), nullable=True))
    op.add_column(
        "predictions", sa.Column("unlisted", sa.JSON(), nullable=False, server_default="[]")
    )
    op.add_column("audits", sa.Column("oldest_reply", sa.DateTime(), nullable=True))
    op.add_column(
        "audits", sa.Column("fresh", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.drop_index("ix_calls_dataset", "calls")
    op.rename_table("calls", "earlier_calls")
    calls = op.create_table(
        "calls",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("dataset", sa.Text(), nullable=False),
        sa.Column("payer", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("reply", sa.JSON(), nullable=False),
        sa.Column("request", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["dataset"], ["datasets.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key", "dataset", "payer", name="calls_by_payer"),
    )
    op.create_index("ix_calls_dataset", "calls", ["dataset"])
    _copy_calls(calls)
    op.drop_table("earlier_calls")


def _copy_calls(calls: sa.Table) -> None:
    connection, users = op.get_bind(), _users()
    kept = (sa.column(c.name, c.type) for c in calls.c if c.name not in ("payer", "scope"))
    for some in connection.execute(sa.select(sa.table("earlier_calls", *kept))).partitions(500):
        lines = [
            call._asdict() | {"payer": payer, "scope": scope}
            for call in some
            for payer, scope in _payers(call, users[call.key])
        ]
        connection.execute(sa.insert(calls), lines)


def _users() -> dict[str, dict[str, Any]]:
    """By a call's key and then by id, the audits whose answers rest on it."""
    named = (sa.column(name, sa.Text()) for name in ("id", "dataset", "origin"))
    audits = sa.table("audits", *named, sa.column("created", sa.DateTime()))
    made = sa.table("predictions", sa.column("audit"), sa.column("steps", sa.JSON()))
    connection = op.get_bind()
    by_id = {audit.id: audit for audit in connection.execute(sa.select(audits))}
    users: dict[str, dict[str, Any]] = defaultdict(dict)
    for audit_id, steps in connection.execute(sa.select(made)):
        for step in steps:
            users[step["call"]][audit_id] = by_id[audit_id]
    return users


def _payers(call: Any, users: dict[str, Any]) -> list[tuple[str, str]]:
    """A reply that only brought-in audits use came with them. The rest stay open to all."""
    own = [audit for audit in users.values() if audit.origin == "own"]
    if own or not users:
        earlier = [audit for audit in own if audit.created <= call.created]
        return [(max(earlier, key=lambda audit: audit.created).id if earlier else "", "shared")]
    here = [audit for audit in users.values() if audit.dataset == call.dataset]
    payers = [(user.id, "example" if user.origin == "example" else "private") for user in here]
    return payers or [("", "private")]
