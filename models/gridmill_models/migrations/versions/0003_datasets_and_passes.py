"""Jobs of many files, their names, and passes that follow the solve."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_datasets()
    _add_names()


def _job_key(table: str) -> sa.Column[Any]:
    key = sa.ForeignKey("submissions.id", name=f"{table}_job_id_fkey")
    return sa.Column("job_id", sa.Integer, key, nullable=False)


def _add(table: str, name: str, kind: Any, default: Any) -> None:
    op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))


def _add_datasets() -> None:
    op.add_column("results", sa.Column("file", sa.Text))
    _add("submissions", "many_files", sa.Boolean, sa.false())
    _add("submissions", "damaged_files", sa.Integer, "0")
    _add("submissions", "missing_answers", sa.BigInteger, "0")
    _add("submissions", "readers_version", sa.Integer, "1")
    _add("submissions", "read_options", sa.JSON, "{}")
    jobs = sa.table(
        "submissions",
        sa.column("id"),
        sa.column("source_column"),
        sa.column("read_options", sa.JSON),
    )
    named = sa.select(jobs.c.id, jobs.c.source_column).where(jobs.c.source_column.is_not(None))
    for job_id, column in op.get_bind().execute(named).all():
        op.execute(jobs.update().filter_by(id=job_id).values(read_options={"column": column}))
    op.drop_column("submissions", "source_column")
    op.create_table(
        "job_gaps",
        sa.Column("id", sa.Integer, primary_key=True),
        _job_key("job_gaps"),
        sa.Column("file", sa.Text, nullable=False),
    )


def _add_names() -> None:
    names = op.create_table(
        "job_names",
        sa.Column("id", sa.Integer, primary_key=True),
        _job_key("job_names"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("source", sa.Text),
        sa.Column("paths", sa.JSON, nullable=False),
        sa.Column("stamp", sa.Text),
        sqlite_autoincrement=True,
    )
    jobs = "SELECT id, name, source, source_member, source_hash FROM submissions ORDER BY turn, id"
    for job_id, name, source, member, file_hash in op.get_bind().exec_driver_sql(jobs).all():
        op.execute(
            names.insert().values(
                job_id=job_id,
                name=name,
                source="/".join(filter(None, (source, member))) if file_hash else None,
                paths=[source] if file_hash else [],
            )
        )
    op.drop_column("submissions", "turn")
