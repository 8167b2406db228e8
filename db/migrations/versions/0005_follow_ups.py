"""An audit can have follow-ups, each with a run of its own that is not listed."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("audits", sa.Column("parent", sa.Text()))
    op.create_table(
        "follow_ups",
        sa.Column(
            "audit", sa.Text(), sa.ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("outcome", sa.JSON(none_as_null=True)),
        sa.Column("basis", sa.Text(), nullable=False),
    )
