"""Who did a job's work, when, and where the time went. All of it comes from the ledger."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, func, select

from gridmill_models.clock import Now
from gridmill_models.progress import JobStatus
from gridmill_models.tables import Chunk

Floats = NDArray[np.float64]

RECENT = timedelta(minutes=2)
_DONE = Chunk.state == "done"
_TICK_SECONDS = 0.001
_RATE_STEPS = 60


@dataclass(frozen=True)
class WorkerShare:
    name: str
    chunks: int
    puzzles: int
    share: float
    rate: float
    """Puzzles a second, from the start of its first chunk to the end of its last."""


@dataclass(frozen=True)
class Time:
    """Seconds, summed over the chunks that are done."""

    chunks: int
    waiting: float
    solving: float
    writing: float

    @property
    def mean_wait(self) -> float:
        return self.waiting / max(self.chunks, 1)

    @property
    def advice(self) -> str | None:
        """Whether more workers would help."""
        if not self.chunks:
            return None
        if self.chunks == 1:
            return "It was too little work to share, so more workers would not help."
        if self.writing > self.solving:
            return "Writing took longer than solving, so more workers would help little."
        if self.waiting < self.solving + self.writing:
            return (
                "Chunks were taken soon after they were queued, so more workers would help little."
            )
        return "Chunks waited their turn and solving took longest, so more workers would help."


@dataclass(frozen=True)
class Rates:
    """Puzzles a second, in even steps over a span of time."""

    seconds: float
    steps: list[float]


def worker_shares(connection: Connection, job_id: int) -> list[WorkerShare]:
    span = func.min(Chunk.started_at), func.max(Chunk.finished_at)
    query = select(Chunk.worker, func.count(), func.sum(Chunk.size), *span)
    rows = connection.execute(query.where(_DONE, Chunk.job_id == job_id).group_by(Chunk.worker))
    found: list[Any] = sorted(rows, key=lambda row: (-row[2], row[0]))
    total = sum(row[2] for row in found)
    return [
        WorkerShare(
            *(str(name), chunks, puzzles, puzzles / total),
            rate=puzzles / max((ended - began).total_seconds(), _TICK_SECONDS),
        )
        for name, chunks, puzzles, began, ended in found
    ]


def time_spent(connection: Connection, job_id: int) -> Time:
    parts = Chunk.wait_seconds, Chunk.solve_seconds, Chunk.write_seconds
    query = select(func.count(), *(func.coalesce(func.sum(part), 0.0) for part in parts))
    sums: Any = connection.execute(query.where(_DONE, Chunk.job_id == job_id)).one()
    return Time(*sums)


def job_rates(connection: Connection, job: JobStatus) -> Rates | None:
    """From its first chunk to its last, or to now."""
    began, ended, sizes = _spans(connection, Chunk.job_id == job.id)
    if not len(sizes):
        return None
    until = ended.max() if job.ended else max(ended.max(), _now(connection).timestamp())
    return _rates(began, ended, sizes, began.min(), until)


def recent_rates(connection: Connection) -> Rates:
    """Of all jobs together."""
    now = _now(connection)
    spans = _spans(connection, Chunk.finished_at >= now - RECENT)
    return _rates(*spans, (now - RECENT).timestamp(), now.timestamp())


def _now(connection: Connection) -> datetime:
    return connection.execute(select(Now())).scalar_one()


def _spans(connection: Connection, which: ColumnElement[bool]) -> tuple[Floats, Floats, Floats]:
    query = select(Chunk.started_at, Chunk.finished_at, Chunk.size).where(_DONE, which)
    chunks: list[Any] = list(connection.execute(query))
    began, ended = (np.array([row[i].timestamp() for row in chunks]) for i in (0, 1))
    return began, np.maximum(ended, began + _TICK_SECONDS), np.array([row[2] for row in chunks])


def _rates(began: Floats, ended: Floats, sizes: Floats, start: float, end: float) -> Rates:
    """A chunk's puzzles are spread over the time that it took."""
    edges = np.linspace(start, end, _RATE_STEPS + 1)
    done = [sizes @ np.clip((edge - began) / (ended - began), 0, 1) for edge in edges]
    return Rates(float(end - start), (np.diff(done) / np.diff(edges)).tolist())
