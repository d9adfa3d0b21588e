"""Where jobs and workers stand. All of it comes from the ledger, and none scans `results`."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select

from gridmill_models import names
from gridmill_models.clock import Now
from gridmill_models.layout import Layout
from gridmill_models.ledger.recovery import ALIVE
from gridmill_models.references import JobRef
from gridmill_models.tables import Chunk, Job, Worker
from gridmill_solver.terms import STATUSES

RATE_WINDOW = timedelta(seconds=30)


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
    many_files: bool
    """It is a folder, a glob, an archive or a list of files, so its rows have `file`."""
    damaged_files: int
    """Files that gave no row, though they look like puzzles."""
    missing_answers: int
    """Puzzles without an answer, in files that have answers."""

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
        """Every puzzle has one solution, no answer is wrong or missing, and no file is damaged."""
        doubts = self.wrong_answers + self.missing_answers + self.damaged_files
        return self.finished and self.counts["unique"] == self.total and not doubts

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


def find_job(connection: Connection, job: JobRef = names.LAST) -> JobStatus:
    while True:  # Only a job that is deleted between the two steps takes a second turn.
        job = names.find(connection, job)
        if row := connection.execute(select(Job.__table__).where(Job.id == job)).first():
            return _job_status(row)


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
