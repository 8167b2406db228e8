"""Where each audit came from, and which examples have been offered."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("audits", sa.Column("origin", sa.Text(), nullable=False, server_default="own"))
    op.create_table(
        "offered_examples",
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
