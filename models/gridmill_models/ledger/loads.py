"""A loader's steps: take a job, store its chunks under a lease, and end the load."""

import secrets
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from gridmill_models.clock import Epoch
from gridmill_models.layout import Layout
from gridmill_models.ledger import control
from gridmill_models.settings import lease_seconds
from gridmill_models.tables import NO_LOADER, Chunk, ChunkInput, Ledger, Submission
from gridmill_solver.errors import GridmillError


class LoadLost(GridmillError):
    """The job was cancelled or deleted, or another loader has taken it over."""


@dataclass(frozen=True)
class Load:
    job_id: int
    token: str
    stored: int
    """The puzzles that an earlier load left in the ledger."""
    priority: str
    chunk_size: int


def find_or_create(
    connection: Connection, job: dict[str, Any], *, again: bool, changes: dict[str, Any]
) -> tuple[int, bool]:
    """The id of the job with this fingerprint, and whether it is new.

    A job that is found is resumed, and takes on the `changes`.
    """
    # The ledger's one row is the lock that keeps two loaders of a file from both making a job.
    connection.execute(select(Ledger.id).with_for_update())
    turn = {"turn": (connection.scalar(select(func.max(Submission.turn))) or 0) + 1}
    if job["fingerprint"]:
        same = Submission.fingerprint == job["fingerprint"]
        if again:
            connection.execute(update(Submission).where(same).values(fingerprint=None))
        elif job_id := connection.scalar(select(Submission.id).where(same)):
            control.resume(connection, job_id)
            connection.execute(update(Submission).where(same).values(changes | turn))
            if "priority" in changes:
                queued = update(Chunk).filter_by(job_id=job_id, state="queued")
                connection.execute(queued.values(published=False))
            return job_id, False
    new = connection.execute(insert(Submission).values(job | turn).returning(Submission.id))
    return new.scalar_one(), True


def take(connection: Connection, job_id: int) -> Load | None:
    """Become the job's loader, unless it is loaded or cancelled, or its loader is alive."""
    token = secrets.token_hex(16)
    taken = connection.execute(
        update(Submission)
        .where(Submission.id == job_id, ~Submission.loaded, ~Submission.cancelled, NO_LOADER)
        .values(load_token=token, load_lease_until=Epoch() + lease_seconds(), load_error=None)
        .returning(Submission.priority, Submission.chunk_size)
    ).first()
    if taken is None:
        return None
    stored = connection.scalar(select(func.sum(Chunk.size)).where(Chunk.job_id == job_id))
    return Load(job_id, token, stored or 0, *taken)


def source_of(
    connection: Connection, job_id: int
) -> tuple[str, str | None, str | None, str | None]:
    """The file's path and hash, the member of a zip, and the column that was named."""
    job = Submission
    source = select(job.source, job.source_hash, job.source_member, job.source_column)
    path, file_hash, member, column = connection.execute(source.filter_by(id=job_id)).one()
    return path, file_hash, member, column


def renew(connection: Connection, load: Load) -> None:
    _change(connection, load, load_lease_until=Epoch() + lease_seconds())


def store(
    connection: Connection, load: Load, first_seq: int, size: int, packed: bytes, *, published: bool
) -> int:
    """Add a chunk and return its id. Storing the same chunk again changes nothing."""
    renew(connection, load)
    key = {"job_id": load.job_id, "first_seq": first_seq}
    if known := connection.scalar(select(Chunk.id).filter_by(**key)):
        return known
    row = {**key, "size": size, "published": published}
    chunk_id: int = connection.execute(insert(Chunk).returning(Chunk.id), row).scalar_one()
    connection.execute(insert(ChunkInput), {"chunk_id": chunk_id, "packed": packed})
    return chunk_id


def finish(connection: Connection, load: Load, layout: Layout) -> None:
    """The token stays, so that this too can be repeated."""
    _change(connection, load, loaded=True, layout=asdict(layout))


def abandon(connection: Connection, load: Load, error: str | None) -> None:
    _change(connection, load, load_token=None, load_error=error)


def _change(connection: Connection, load: Load, **values: object) -> None:
    mine = update(Submission).filter_by(id=load.job_id, load_token=load.token)
    if not connection.execute(mine.values(**values)).rowcount:
        raise LoadLost(
            f"Job {load.job_id} was cancelled, deleted or taken over while it loaded; "
            "run the same command to go on."
        )
