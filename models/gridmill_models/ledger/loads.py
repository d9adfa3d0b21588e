"""A loader's steps: take a job, store its chunks under a lease, and end the load."""

import secrets
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from gridmill_models.clock import Epoch
from gridmill_models.layout import Layout
from gridmill_models.ledger import control
from gridmill_models.settings import lease_seconds
from gridmill_models.tables import Chunk, ChunkInput, Ledger, Submission
from gridmill_solver.errors import GridmillError


class LoadLost(GridmillError):
    """The job was cancelled or deleted, or another loader has taken it over."""


@dataclass(frozen=True)
class Load:
    job_id: int
    token: str | None
    """None if there is nothing to load, or if another process is at it."""
    loaded: bool = False
    is_new: bool = False
    stored: int = 0
    """The puzzles that an earlier load left in the ledger."""


def begin(connection: Connection, job: dict[str, Any], *, again: bool, name_given: bool) -> Load:
    """Make a job, or resume the one that has the same fingerprint."""
    # The ledger's one row is the lock that keeps two loaders of a file from both making a job.
    connection.execute(select(Ledger.id).with_for_update())
    token = secrets.token_hex(16)
    lease = {"load_token": token, "load_lease_until": Epoch() + lease_seconds()}
    if job["fingerprint"]:
        same = Submission.fingerprint == job["fingerprint"]
        alive = Submission.load_token.is_not(None) & (Submission.load_lease_until >= Epoch())
        found = select(Submission.id, Submission.loaded, alive.label("alive")).where(same)
        if again:
            connection.execute(update(Submission).where(same).values(fingerprint=None))
        elif old := connection.execute(found.with_for_update(key_share=True)).first():
            control.resume(connection, old.id)
            change = update(Submission).where(same)
            connection.execute(change.values(name=job["name"] if name_given else Submission.name))
            if old.loaded or old.alive:
                return Load(old.id, None, old.loaded)
            connection.execute(change.values(**lease, load_error=None))
            stored = connection.scalar(select(func.sum(Chunk.size)).where(Chunk.job_id == old.id))
            return Load(old.id, token, stored=stored or 0)
    new = connection.execute(insert(Submission).values(**job, **lease).returning(Submission.id))
    return Load(new.scalar_one(), token, is_new=True)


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
