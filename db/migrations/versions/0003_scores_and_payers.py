"""A prediction may be a score."""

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
