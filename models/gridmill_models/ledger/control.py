"""What a user does to a job: cancel, resume, retry, analyze, delete.

Each locks the job's row before any chunk's, as the loader does, so they cannot deadlock.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Row, delete, or_, select, update

from gridmill_models.ledger.claims import REQUEUED, drop_rows
from gridmill_models.tables import Chunk, ChunkInput, JobGap, JobName, Submission
from gridmill_solver.analyses.terms import ANALYSES, DEFAULT_COUNT_LIMIT
from gridmill_solver.errors import InputError


def cancel(connection: Connection, job_id: int) -> None:
    """Stop the load and void all claims. Rows that are written stay; so does a finished job."""
    job = _lock(connection, job_id)
    unfinished = update(Chunk).where(Chunk.job_id == job_id, Chunk.state.in_(("queued", "running")))
    voided = connection.execute(unfinished.values(state="cancelled", token=None)).rowcount
    if voided or not job.loaded:
        _change(connection, job_id, cancelled=True, load_token=None)


def resume(connection: Connection, job_id: int) -> None:
    if _lock(connection, job_id).deleting:
        raise InputError(f"Job {job_id} is partly deleted; finish with `gridmill delete {job_id}`.")
    _change(connection, job_id, cancelled=False)
    connection.execute(update(Chunk).filter_by(job_id=job_id, state="cancelled").values(REQUEUED))


def retry(connection: Connection, job_id: int, max_guesses: int | None) -> int:
    """Queue the chunks that failed or hold a puzzle that gave up, and return their number."""
    job = _lock(connection, job_id)
    if job.cancelled:
        raise InputError(f"Job {job_id} is cancelled; `gridmill resume {job_id}` comes first.")
    if max_guesses is not None:
        if max_guesses < job.max_guesses:
            raise InputError(
                f"Job {job_id} already allows {job.max_guesses} guesses; "
                "give a larger --max-guesses."
            )
        _change(connection, job_id, max_guesses=max_guesses)
        _start_over(connection, job_id)
    gave_up = (Chunk.state == "done") & (Chunk.n_gave_up > 0)
    redo = update(Chunk).where(Chunk.job_id == job_id, or_(Chunk.state == "failed", gave_up))
    # A chunk that has killed a worker must still run alone.
    afresh = {"failures": 0, "losses": (Chunk.losses > 0).cast(Chunk.losses.type)}
    return connection.execute(redo.values(REQUEUED | afresh)).rowcount


def add_analyses(
    connection: Connection, job_id: int, names: Collection[str], count_limit: int | None
) -> None:
    """Queue every chunk again, unless the job has these analyses already."""
    job = _lock(connection, job_id)
    wanted = {*job.analyses.split(","), *names}
    analyses = ",".join(name for name in ANALYSES if name in wanted)
    limit = (count_limit or job.count_limit or DEFAULT_COUNT_LIMIT) if "count" in wanted else None
    resume(connection, job_id)
    if (analyses, limit) != (job.analyses, job.count_limit):
        _change(connection, job_id, analyses=analyses, count_limit=limit)
        _start_over(connection, job_id, "done")


def begin_delete(connection: Connection, job_id: int) -> None:
    cancel(connection, job_id)
    _change(connection, job_id, cancelled=True, deleting=True, fingerprint=None)


def delete_some(connection: Connection, job_id: int) -> bool:
    """Delete one chunk, so that other writers get their turn. False once the job is gone."""
    if delete_chunk(connection, job_id):
        return True
    for table in (JobName, JobGap):
        connection.execute(delete(table).filter_by(job_id=job_id))
    connection.execute(delete(Submission).filter_by(id=job_id))
    return False


def delete_chunk(connection: Connection, job_id: int) -> bool:
    """Delete a job's first chunk with its input and rows. False if it has none."""
    chunks = select(Chunk.id, Chunk.first_seq, Chunk.size).filter_by(job_id=job_id)
    chunk = connection.execute(chunks.order_by(Chunk.first_seq).limit(1).with_for_update()).first()
    if chunk is None:
        return False
    drop_rows(connection, job_id, chunk.first_seq, chunk.size)
    connection.execute(delete(ChunkInput).filter_by(chunk_id=chunk.id))
    connection.execute(delete(Chunk).filter_by(id=chunk.id))
    return True


def _start_over(connection: Connection, job_id: int, *states: str) -> None:
    """Void the claims made under a job's old options, and queue the chunks in `states` too.

    Queued chunks are included because that waits for a claim which has yet to commit.
    """
    chunks = Chunk.job_id == job_id, Chunk.state.in_(("queued", "running", *states))
    still_published = {"published": Chunk.published & (Chunk.state == "queued")}
    connection.execute(update(Chunk).where(*chunks).values(REQUEUED | still_published))


def _lock(connection: Connection, job_id: int) -> Row[Any]:
    job = select(Submission.__table__).filter_by(id=job_id).with_for_update(key_share=True)
    if row := connection.execute(job).first():
        return row
    raise InputError(f"Job {job_id} has been deleted; `gridmill status` lists the others.")


def _change(connection: Connection, job_id: int, **values: object) -> None:
    connection.execute(update(Submission).filter_by(id=job_id).values(**values))
