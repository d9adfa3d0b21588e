"""Who did a job's work, when, and where the time went. All of it comes from the ledger."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection, func, select

from gridmill_models.clock import Now
from gridmill_models.progress import JobStatus
from gridmill_models.tables import Chunk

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
            return "It is one chunk, so more workers would need a smaller --chunk-size."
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
    chunks, waiting, solving, writing = connection.execute(
        query.where(_DONE, Chunk.job_id == job_id)
    ).one()
    return Time(chunks, waiting, solving, writing)


def job_rates(connection: Connection, job: JobStatus) -> Rates | None:
    """From its first chunk to its last, or to now. A chunk's puzzles are spread over its time."""
    query = select(Chunk.started_at, Chunk.finished_at, Chunk.size)
    chunks: list[Any] = list(connection.execute(query.where(_DONE, Chunk.job_id == job.id)))
    if not chunks:
        return None
    began, ended = (np.array([row[i].timestamp() for row in chunks]) for i in (0, 1))
    ended = np.maximum(ended, began + _TICK_SECONDS)
    now = connection.execute(select(Now())).scalar_one().timestamp()
    edges = np.linspace(began.min(), max(ended.max(), 0 if job.ended else now), _RATE_STEPS + 1)
    sizes = np.array([row.size for row in chunks])
    done = [sizes @ np.clip((edge - began) / (ended - began), 0, 1) for edge in edges]
    return Rates(edges[-1] - edges[0], (np.diff(done) / np.diff(edges)).tolist())
