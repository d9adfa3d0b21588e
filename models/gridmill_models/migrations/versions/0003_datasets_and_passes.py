"""Jobs of many files, their names, and passes that follow the solve."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_JOBS = sa.table(
    "submissions",
    *map(sa.column, ("id", "source_column", "analyses", "count_limit")),
    *(sa.column(name, sa.Boolean) for name in ("loaded", "cancelled", "deleting")),
    *(sa.column(name, sa.JSON) for name in ("read_options", "options")),
)


def upgrade() -> None:
    _add("workers", "lease_seconds", sa.Double, "0")
    _add_ratings()
    _add_datasets()
    _add_names()
    _add_passes()
    _separate_analyses_under_way()


def _job_key(table: str) -> sa.Column[Any]:
    key = sa.ForeignKey("submissions.id", name=f"{table}_job_id_fkey")
    return sa.Column("job_id", sa.Integer, key, nullable=False)


def _add(table: str, name: str, kind: Any, default: Any) -> None:
    op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))


def _add_ratings() -> None:
    for name in ("rating", "pearl", "diamond"):
        op.add_column("results", sa.Column(name, sa.Double))
    for name in ("level", "technique"):
        op.add_column("results", sa.Column(name, sa.Text))
    op.add_column("results", sa.Column("rating_capped", sa.Boolean))


def _add_datasets() -> None:
    op.add_column("results", sa.Column("file", sa.Text))
    _add("submissions", "many_files", sa.Boolean, sa.false())
    _add("submissions", "damaged_files", sa.Integer, "0")
    _add("submissions", "missing_answers", sa.BigInteger, "0")
    _add("submissions", "readers_version", sa.Integer, "1")
    _add("submissions", "read_options", sa.JSON, "{}")
    named = sa.select(_JOBS.c.id, _JOBS.c.source_column).where(_JOBS.c.source_column.is_not(None))
    for job_id, column in op.get_bind().execute(named).all():
        op.execute(_JOBS.update().filter_by(id=job_id).values(read_options={"column": column}))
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


def _add_passes() -> None:
    op.add_column("submissions", sa.Column("maker", sa.Text))
    _add("submissions", "options", sa.JSON, "{}")
    limited = sa.select(_JOBS.c.id, _JOBS.c.count_limit).where(_JOBS.c.count_limit.is_not(None))
    for job_id, limit in op.get_bind().execute(limited).all():
        op.execute(_JOBS.update().filter_by(id=job_id).values(options={"count_limit": limit}))
    op.create_table(
        "later_passes",
        sa.Column("id", sa.Integer, primary_key=True),
        _job_key("later_passes"),
        sa.Column("analyses", sa.Text, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("replaced", sa.JSON, nullable=False),
        sa.Column("withdrawn", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    key = sa.ForeignKey("later_passes.id", name="chunks_pass_id_fkey")
    unique = "chunks_pass_id_first_seq_key"
    if op.get_bind().dialect.name == "postgresql":
        op.alter_column("chunks", "job_id", nullable=True)
        op.add_column("chunks", sa.Column("pass_id", sa.Integer, key))
        op.create_unique_constraint(unique, "chunks", ["pass_id", "first_seq"])
        return
    # SQLite must make the table anew. Alembic renames it, which breaks `chunk_inputs` and views.
    bind, metadata = op.get_bind(), sa.MetaData()
    sa.Table("later_passes", metadata, autoload_with=bind)
    chunks = sa.Table("chunks", metadata, autoload_with=bind, sqlite_autoincrement=True)
    chunks.c.job_id.nullable = True
    chunks.append_column(sa.Column("pass_id", sa.Integer, key))
    chunks.append_constraint(sa.UniqueConstraint("pass_id", "first_seq", name=unique))
    last_id = bind.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = 'chunks'").scalar()
    op.execute("PRAGMA defer_foreign_keys = ON")
    op.execute("CREATE TEMPORARY TABLE kept AS SELECT * FROM chunks")
    op.execute("DROP TABLE chunks")
    chunks.create(bind)
    op.execute(f"INSERT INTO sqlite_sequence VALUES ('chunks', {int(last_id or 0)})")
    op.execute("INSERT INTO chunks SELECT *, NULL FROM kept")
    op.execute("DROP TABLE kept")


def _separate_analyses_under_way() -> None:
    """Close the solved chunks that `analyze` had reopened, and give their work to a later pass."""
    bind, metadata = op.get_bind(), sa.MetaData()
    chunks = sa.Table("chunks", metadata, autoload_with=bind)
    passes = sa.Table("later_passes", metadata, autoload_with=bind)
    inputs = sa.table("chunk_inputs", sa.column("chunk_id"))
    unfinished = chunks.c.state != "done"
    reopened = unfinished & ~sa.exists().where(inputs.c.chunk_id == chunks.c.id)
    jobs = sa.select(*_JOBS.c["id", "analyses", "options", "loaded", "cancelled"]).where(
        _JOBS.c.id.in_(sa.select(chunks.c.job_id).where(reopened)), ~_JOBS.c.deleting
    )
    for job in bind.execute(jobs).all():
        its = chunks.c.job_id == job.id
        rows = bind.execute(sa.select(chunks).where(its, reopened)).all()
        began = sa.case((chunks.c.started_at > chunks.c.finished_at, chunks.c.finished_at))
        closed = {
            "token": None,
            "error": None,
            "started_at": sa.func.coalesce(began, chunks.c.started_at),
        }
        op.execute(chunks.update().where(its, reopened).values(state="done", **closed))
        asked = job.analyses.split(",")
        lacking = [name for name in asked if _may_lack(job.id, name)]
        is_solved = job.loaded and not bind.scalar(sa.select(sa.exists().where(its, unfinished)))
        if withdrawn := bool(job.cancelled and is_solved):
            whole = {"analyses": ",".join(name for name in asked if name not in lacking)}
            whole_options: dict[str, Any] = {"options": {}, "count_limit": None}
            op.execute(
                _JOBS.update()
                .filter_by(id=job.id)
                .values(cancelled=False, **whole, **whole_options)
            )
        if lacking:
            new = {"analyses": ",".join(lacking), "options": job.options, "withdrawn": withdrawn}
            added = passes.insert().values(job_id=job.id, replaced={}, **new).returning(passes.c.id)
            pass_id = bind.execute(added).scalar_one()
            bind.execute(chunks.insert(), [_for_pass(row._asdict(), pass_id) for row in rows])


def _may_lack(job_id: int, analysis: str) -> bool:
    """A count that is there may have been made under another limit."""
    if analysis == "count":
        return True
    results = sa.table("results", *map(sa.column, ("job_id", "status", analysis)))
    null = results.c.job_id == job_id, results.c.status == "unique", results.c[analysis].is_(None)
    return bool(op.get_bind().scalar(sa.select(sa.exists().where(*null))))


def _for_pass(chunk: dict[str, Any], pass_id: int) -> dict[str, Any]:
    kept = {name: chunk[name] for name in ("first_seq", "size", "queued_at", "error")}
    counters = (name for name in chunk if name.startswith("n_") or name.endswith("_answers"))
    return (
        kept
        | dict.fromkeys((*counters, "attempts", "failures", "losses"), 0)
        | {"state": "queued" if chunk["state"] == "running" else chunk["state"]}
        | {"pass_id": pass_id, "published": False}
    )
