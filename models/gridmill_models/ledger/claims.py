"""A worker's steps on one chunk. After the claim, each does nothing unless the token holds."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, Update, bindparam, case, delete, or_, select, update

from gridmill_models.clock import Now
from gridmill_models.tables import Chunk, ChunkInput, Result, Submission
from gridmill_models.text import storable

MAX_FAILURES = 3
MAX_ERROR_LENGTH = 2000

REQUEUED = {"state": "queued", "token": None, "published": False, "queued_at": Now()}


@dataclass(frozen=True)
class Claim:
    chunk_id: int
    token: str
    job_id: int
    first_seq: int
    size: int
    alone: bool
    """It lost a worker before, and may have been the cause."""
    wait_seconds: float
    solver: str
    max_guesses: int
    analyses: str
    count_limit: int | None


# Built once: these run for every chunk, and building a statement costs more than running it.
_CHUNK = Chunk.id == bindparam("chunk")
_CLAIM = (
    update(Chunk)
    .where(_CHUNK, or_(Chunk.state == "queued", Chunk.token == bindparam("mine")))
    .values(
        state="running",
        token=bindparam("mine"),
        worker=bindparam("by"),
        attempts=Chunk.attempts + 1,
        started_at=Now(),
    )
    .returning(
        Chunk.job_id, Chunk.first_seq, Chunk.size, Chunk.losses, Chunk.queued_at, Chunk.started_at
    )
)
_OPTIONS = select(
    Submission.solver, Submission.max_guesses, Submission.analyses, Submission.count_limit
).where(Submission.id == bindparam("job"))
_INPUT = select(ChunkInput.packed).where(ChunkInput.chunk_id == bindparam("chunk"))
_DROP_INPUT = delete(ChunkInput).where(ChunkInput.chunk_id == bindparam("chunk"))
_MARK_DONE = (
    update(Chunk)
    .where(_CHUNK, Chunk.token == bindparam("mine"))
    .values(state="done", token=None, error=None)
)
_NOW = select(Now())
_STAMP = update(Chunk).where(_CHUNK)
_DROP_ROWS = delete(Result).where(
    Result.job_id == bindparam("job"), Result.seq.between(bindparam("first"), bindparam("last"))
)


def claim(connection: Connection, chunk_id: int, worker: str, token: str) -> Claim | None:
    """Take a queued chunk. None means that the task is a repeat, or its job is gone."""
    row = connection.execute(_CLAIM, {"chunk": chunk_id, "mine": token, "by": worker}).first()
    if row is None:
        return None
    options = connection.execute(_OPTIONS, {"job": row.job_id}).one()
    waited = (row.started_at - row.queued_at).total_seconds()
    return Claim(
        chunk_id, token, row.job_id, row.first_seq, row.size, row.losses > 0, waited, *options
    )


def packed_input(connection: Connection, claim: Claim) -> bytes | None:
    driver = connection.connection.driver_connection
    if connection.dialect.name == "postgresql" and driver:
        # SQLAlchemy would fetch it as hexadecimal text, of twice the size.
        query = "SELECT packed FROM chunk_inputs WHERE chunk_id = %s"
        row = driver.execute(query, [claim.chunk_id], binary=True).fetchone()
    else:
        row = connection.execute(_INPUT, {"chunk": claim.chunk_id}).first()
    return row[0] if row else None


def finish(
    connection: Connection,
    claim: Claim,
    write_rows: Callable[[Connection], None],
    counts: Mapping[str, int],
    solve_seconds: float,
    solved_at: float,
) -> bool:
    """Mark the chunk done and put its rows in place of any that it had, or do neither."""
    chunk = {"chunk": claim.chunk_id}
    if not connection.execute(_MARK_DONE, {**chunk, "mine": claim.token, **counts}).rowcount:
        return False
    drop_rows(connection, claim.job_id, claim.first_seq, claim.size)
    if not counts.get("n_gave_up"):
        connection.execute(_DROP_INPUT, chunk)  # First, so that the rows can reuse its pages.
    write_rows(connection)
    now, write_seconds = connection.execute(_NOW).scalar_one(), time.monotonic() - solved_at
    times = {
        # Not the claim's time, or a first job's rate would count the solver's compilation.
        "started_at": now - timedelta(seconds=solve_seconds + write_seconds),
        "finished_at": now,
        "wait_seconds": claim.wait_seconds,
        "solve_seconds": solve_seconds,
        "write_seconds": write_seconds,
    }
    connection.execute(_STAMP, {**chunk, **times})
    return True


def drop_rows(connection: Connection, job_id: int, first_seq: int, size: int) -> None:
    connection.execute(
        _DROP_ROWS, {"job": job_id, "first": first_seq, "last": first_seq + size - 1}
    )


def release(connection: Connection, chunk_id: int, token: str) -> None:
    """Hand the chunk back, with nothing held against it."""
    connection.execute(_held(chunk_id, token).values(REQUEUED))


def fail(connection: Connection, claim: Claim, error: str) -> bool:
    """Count a failure of the chunk's own. It is queued again until it has had too many."""
    last = Chunk.failures + 1 >= MAX_FAILURES
    outcome = {
        "state": case((last, "failed"), else_="queued"),
        "finished_at": case((last, Now()), else_=Chunk.finished_at),
        "failures": Chunk.failures + 1,
        "error": storable(error)[:MAX_ERROR_LENGTH],
    }
    failed = connection.execute(_held(claim.chunk_id, claim.token).values(REQUEUED | outcome))
    return bool(failed.rowcount)


def _held(chunk_id: int, token: str) -> Update:
    return update(Chunk).filter_by(id=chunk_id, token=token)
