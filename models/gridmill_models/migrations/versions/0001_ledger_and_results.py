"""The ledger and the results."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_WIDE_KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_MOMENT = sa.DateTime(timezone=True)


def _required(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _optional(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names.split()]


def upgrade() -> None:
    ledger = op.create_table("ledger", sa.Column("id", sa.Text, primary_key=True))
    op.bulk_insert(ledger, [{"id": secrets.token_hex(16)}])
    op.create_table(
        "submissions",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "name source solver priority"),
        *_required(sa.Integer, "chunk_size"),
        *_required(sa.BigInteger, "max_guesses"),
        *_required(sa.JSON, "layout"),
        *_required(_MOMENT, "created_at"),
        *_required(sa.Boolean, "loaded cancelled deleting"),
        *_optional(sa.Text, "source_hash source_member source_column"),
        *_optional(sa.Text, "fingerprint load_token load_error"),
        *_optional(sa.Double, "load_lease_until"),
        sa.UniqueConstraint("fingerprint", name="submissions_fingerprint_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "chunks",
        sa.Column("id", _WIDE_KEY, primary_key=True),
        *_required(sa.Integer, "job_id size attempts failures losses"),
        *_required(sa.BigInteger, "first_seq"),
        *_required(sa.Text, "state"),
        *_required(sa.Boolean, "published"),
        *_optional(sa.Text, "token worker error"),
        *_required(_MOMENT, "queued_at"),
        *_optional(_MOMENT, "started_at finished_at"),
        *_optional(sa.Double, "wait_seconds solve_seconds write_seconds"),
        *_required(sa.Integer, "n_unique n_multiple n_unsolvable n_invalid n_malformed n_gave_up"),
        *_required(sa.Integer, "right_answers wrong_answers"),
        sa.ForeignKeyConstraint(["job_id"], ["submissions.id"], name="chunks_job_id_fkey"),
        sa.UniqueConstraint("job_id", "first_seq", name="chunks_job_id_first_seq_key"),
        sa.Index("chunks_by_state", "state", "published"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "chunk_inputs",
        sa.Column("chunk_id", _WIDE_KEY, primary_key=True, autoincrement=False),
        *_required(sa.LargeBinary, "packed"),
        sa.ForeignKeyConstraint(["chunk_id"], ["chunks.id"], name="chunk_inputs_chunk_id_fkey"),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE chunk_inputs ALTER packed SET STORAGE EXTERNAL")
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, primary_key=True),
        *_required(sa.Text, "host broker"),
        *_required(sa.Integer, "pid concurrency"),
        *_required(_MOMENT, "started_at"),
        *_required(sa.Double, "lease_until"),
        *_optional(sa.Text, "trouble"),
    )
    op.create_table(
        "results",
        *_required(sa.Integer, "job_id"),
        *_required(sa.BigInteger, "seq line"),
        *_optional(sa.Text, "puzzle solution"),
        *_required(sa.Text, "status"),
        *_optional(sa.SmallInteger, "clues"),
        *_optional(sa.BigInteger, "guesses solve_ns"),
        *_optional(sa.Boolean, "answer_ok"),
        *_optional(sa.Text, "detail"),
        *_optional(sa.JSON, "extra"),
        *_optional(sa.Text, "stored_answer"),
        sa.PrimaryKeyConstraint("job_id", "seq"),
        sqlite_with_rowid=False,
    )
