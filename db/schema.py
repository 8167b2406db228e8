"""The tables. A change here needs a migration in `migrations/versions/`."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite drops time zones, so none is stored anywhere."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _owner(name: str, **options: Any) -> sa.Column[str]:
    return sa.Column(name, sa.Text, sa.ForeignKey(f"{name}s.id", ondelete="CASCADE"), **options)


metadata = sa.MetaData()

datasets = sa.Table(
    "datasets",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _required("name", sa.Text),
    _required("sha256", sa.Text),
    _required("rows", sa.Integer),
    _required("created", Moment),
    _required("notes", sa.JSON),
    _required("assumed", sa.JSON),
    _required("parquet", sa.LargeBinary),
)

audits = sa.Table(
    "audits",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner("dataset", nullable=False, index=True),
    _required("rows", sa.Integer),
    _required("created", Moment),
    _required("version", sa.Text),
    _required("trial", sa.Boolean),
    sa.Column("origin", sa.Text, nullable=False, server_default="own"),
    _required("status", sa.Text),
    _required("message", sa.Text),
    sa.Column("preparing", sa.Float),
    _required("run", sa.Integer),
    sa.Column("started", Moment),
    _required("sent_before", sa.Integer),
    _required("calls_planned", sa.Integer),
    _required("calls_sent", sa.Integer),
    _required("cost", sa.Float),
    _required("spec", sa.JSON),
    _required("sampling", sa.JSON),
    sa.Column("oldest_reply", Moment),
    sa.Column("reuse", sa.Text, nullable=False, server_default="pinned"),
    sa.Column("chosen_output", sa.JSON(none_as_null=True)),
    sa.Column("parent", sa.Text),  # of a follow-up's run
)

scan_of_audit = audits.c.spec["swap"]["scan"].as_string()

follow_ups = sa.Table(
    "follow_ups",
    metadata,
    _owner("audit", primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    _required("settings", sa.JSON),
    sa.Column("outcome", sa.JSON(none_as_null=True)),
    _required("basis", sa.Text),
)

audit_rows = sa.Table(
    "audit_rows",
    metadata,
    _owner("audit", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    _required("row", sa.Integer),
    _required("label", sa.Text),
    _required("z", sa.Text),
    _required("s", sa.Text),
    _required("pair", sa.Text),
    _required("weight", sa.Float),
    _required("text", sa.Text),
)

predictions = sa.Table(
    "predictions",
    metadata,
    _owner("audit", primary_key=True),
    sa.Column("method", sa.Text, primary_key=True),
    sa.Column("row", sa.Integer, primary_key=True),
    sa.Column("label", sa.Text),
    sa.Column("failure", sa.Text),
    sa.Column("label_mass", sa.Float),
    # These four repeat what `steps` holds, so that findings need not read every step.
    _required("calls", sa.Integer),
    sa.Column("guess", sa.Text),
    _required("checks", sa.JSON),
    sa.Column("truncated", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("probabilities", sa.JSON(none_as_null=True)),
    _required("steps", sa.JSON),
    sa.Column("score", sa.Float),
    sa.Column("unlisted", sa.JSON, nullable=False, server_default="[]"),
)

calls = sa.Table(
    "calls",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    _owner("dataset", primary_key=True, index=True),
    sa.Column("payer", sa.Text, primary_key=True),  # an audit, which may since have been deleted
    _required("scope", sa.Text),  # who else may reuse it
    _required("model", sa.Text),
    _required("created", Moment),
    _required("reply", sa.JSON),
    _required("request", sa.JSON),
)

dialects = sa.Table(
    "dialects",
    metadata,
    sa.Column("model", sa.Text, primary_key=True),
    _required("dialect", sa.JSON),
)

offered_examples = sa.Table(
    "offered_examples", metadata, sa.Column("name", sa.Text, primary_key=True)
)

reviews = sa.Table(
    "reviews",
    metadata,
    _owner("audit", primary_key=True),
    sa.Column("method", sa.Text, primary_key=True),
    sa.Column("row", sa.Integer, primary_key=True),
    sa.Column("mark", sa.Text),
    _required("note", sa.Text),
)

rules = sa.Table(
    "rules",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner("dataset", nullable=False),
    _owner("audit"),
    sa.Column("method", sa.Text),
    _required("document", sa.JSON),
    _required("created", Moment),
)
