"""The analyses. Columns without a value are added without rewriting `results`."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("submissions", sa.Column("analyses", sa.Text, nullable=False, server_default=""))
    op.add_column("submissions", sa.Column("count_limit", sa.Integer))
    op.add_column("submissions", sa.Column("turn", sa.Integer, nullable=False, server_default="0"))
    op.add_column("results", sa.Column("canonical", sa.Text))
    op.add_column("results", sa.Column("grade", sa.Text))
    op.add_column("results", sa.Column("minimal", sa.Boolean))
    op.add_column("results", sa.Column("solution_count", sa.BigInteger))
    op.add_column("results", sa.Column("count_capped", sa.Boolean))
