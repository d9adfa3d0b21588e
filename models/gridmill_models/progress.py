"""Where jobs and workers stand. All of it comes from the ledger, and none scans `results`."""

import re
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select

from gridmill_models.clock import Now
from gridmill_models.layout import Layout
from gridmill_models.ledger.claims import storable
from gridmill_models.ledger.recovery import ALIVE
from gridmill_models.tables import Chunk, Job, Submission, Worker
from gridmill_solver.errors import InputError
from gridmill_solver.terms import STATUSES

RATE_WINDOW = timedelta(seconds=30)
_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class JobStatus:
    """A row of `jobs` at one moment."""

    id: int
    name: str
    state: str
    total: int
    done: int
    counts: dict[str, int]
    right_answers: int
    wrong_answers: int
    chunks: int
    running_chunks: int
    failed_chunks: int
    error: str | None
    source: str
    solver: str
    chunk_size: int
    max_guesses: int
    priority: str
    layout: Layout
    loaded: bool
    reloadable: bool
    """Its input is a file, so a load that was cut off can go on."""
    deleting: bool
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    analyses: tuple[str, ...]
    """What was asked for. Every row has them once the state is `done`."""
    count_limit: int | None

    @property
    def ended(self) -> bool:
        """No worker and no loader will take it any further by themselves."""
        return self.state in ("done", "failed", "cancelled")

    @property
    def finished(self) -> bool:
        """Every puzzle has a verdict."""
        return self.state == "done" and not self.counts["gave_up"]

    @property
    def clean(self) -> bool:
        """Every puzzle has exactly one solution, and no stored answer is wrong."""
        return self.finished and self.counts["unique"] == self.total and not self.wrong_answers

    @property
    def next_max_guesses(self) -> int:
        """The limit to suggest for a retry."""
        return max(self.max_guesses * 10, 1000)

    @property
    def seconds(self) -> float | None:
        """From the start of the first chunk to the end of the last."""
        if self.started_at and self.finished_at:
            return max((self.finished_at - self.started_at).total_seconds(), 0.001)
        return None


@dataclass(frozen=True)
class WorkerStatus:
    name: str
    host: str
    pid: int
    concurrency: int
    broker: str
    started_at: datetime
    trouble: str | None
    running_chunks: int
    done: int
    rate: float
    """Puzzles a second, over the last `RATE_WINDOW`."""


def find_job(connection: Connection, job: int | str = "last") -> JobStatus:
    """By id, by name (the newest job with it), or `last` (the one enqueued most recently)."""
    newest = select(func.max(Submission.id))
    job_id = None
    if re.fullmatch("[0-9]{1,10}", str(job)) and int(job) <= _LARGEST_ID:
        job_id = connection.scalar(newest.where(Submission.id == int(job)))
    if job == "last":
        latest_first = Submission.turn.desc(), Submission.id.desc()
        job_id = connection.scalar(select(Submission.id).order_by(*latest_first).limit(1))
    elif job_id is None and isinstance(job, str):
        job_id = connection.scalar(newest.where(Submission.name == storable(job)))
    if row := connection.execute(select(Job.__table__).where(Job.id == job_id)).first():
        return _job_status(row)
    if job == "last":
        raise InputError("There are no jobs yet; start one with `gridmill run FILE`.")
    raise InputError(f"There is no job {job!r}; `gridmill status` lists the jobs.")


def all_jobs(connection: Connection) -> list[JobStatus]:
    return [_job_status(row) for row in connection.execute(select(Job.__table__).order_by(Job.id))]


def _job_status(row: Row[Any]) -> JobStatus:
    values = row._asdict()
    values["counts"] = {status: values[f"n_{status}"] for status in STATUSES}
    values["analyses"] = tuple(filter(None, values["analyses"].split(",")))
    values["layout"] = Layout(**values["layout"])
    return JobStatus(**{field.name: values[field.name] for field in fields(JobStatus)})


def live_workers(connection: Connection) -> list[WorkerStatus]:
    now = connection.execute(select(Now())).scalar_one()
    done = Chunk.state == "done"
    recent = done & (Chunk.finished_at >= now - RATE_WINDOW)
    workers = (
        select(
            Worker.__table__,
            func.count(Chunk.id).filter(Chunk.state == "running").label("running"),
            func.coalesce(func.sum(Chunk.size).filter(done), 0).label("done"),
            func.coalesce(func.sum(Chunk.size).filter(recent), 0).label("recent"),
        )
        .outerjoin(Chunk, Chunk.worker == Worker.name)
        .where(ALIVE)
        .group_by(Worker.name)
        .order_by(Worker.started_at)
    )
    return [
        WorkerStatus(
            *(row.name, row.host, row.pid, row.concurrency, row.broker, row.started_at),
            trouble=row.trouble,
            running_chunks=row.running,
            done=row.done,
            rate=row.recent / max(min(now - row.started_at, RATE_WINDOW).total_seconds(), 1),
        )
        for row in connection.execute(workers)
    ]
