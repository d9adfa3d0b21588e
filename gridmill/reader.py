"""The half of the Python API that only reads a database."""

import os
from typing import Self

from gridmill_models import progress
from gridmill_models.database import Database
from gridmill_models.progress import JobStatus, WorkerStatus
from gridmill_models.settings import database_setting

JobRef = int | str
"""A job's id, its name (the newest job with it), or "last"."""


class Reader:
    """The database is opened on first use, and never created."""

    def __init__(self, db: str | os.PathLike[str] | None = None) -> None:
        self._setting = database_setting(db)
        self._database: Database | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._database:
            self._database.close()

    @property
    def database(self) -> Database:
        return self._open(create=False)

    def status(self, job: JobRef = "last") -> JobStatus:
        return self.database.ask(progress.find_job, job)

    def jobs(self) -> list[JobStatus]:
        return self.database.ask(progress.all_jobs)

    def workers(self) -> list[WorkerStatus]:
        """The workers that are alive."""
        return self.database.ask(progress.live_workers)

    def _open(self, *, create: bool) -> Database:
        if self._database is None:
            self._database = Database(self._setting, create=create)
        return self._database
