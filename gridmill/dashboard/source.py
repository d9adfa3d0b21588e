"""The dashboard's hold on a database that may not exist yet, and may be replaced."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from gridmill.reader import Reader
from gridmill_models.address import database_url
from gridmill_models.progress import JobStatus
from gridmill_models.queries.stats import Stats, Tally
from gridmill_models.settings import database_setting

_TALLY_SECONDS = 0.3
"""How long one request reads results. A large job's figures fill in over several."""
_TALLIES_KEPT = 16


class Source:
    def __init__(self, db: str | os.PathLike[str] | None) -> None:
        url = database_url(database_setting(db))
        self._path = url.database if url.get_backend_name() == "sqlite" else None
        self._db = db
        self._opening, self._tallying = threading.Lock(), threading.Lock()
        self._reader = Reader(db)
        self._file: tuple[int, int] | None = None
        self._tallies: dict[tuple[int, object], Tally] = {}

    def reader(self) -> Reader:
        with self._opening:
            if (file := self._identify_file()) != self._file:
                self.close()
                self._file = file
            self._reader.database  # noqa: B018 - opened by one thread only
            return self._reader

    def close(self) -> None:
        """The next request opens the database anew."""
        old, self._reader, self._tallies = self._reader, Reader(self._db), {}
        old.close()

    def stats(self, job: JobStatus) -> Stats:
        key, tallies = (job.id, job.created_at), self._tallies
        with self._tallying:
            tallies[key] = tally = tallies.pop(key, None) or Tally(self.reader().database, job)
            if len(tallies) > _TALLIES_KEPT:
                del tallies[next(iter(tallies))]
            return tally.stats(job, _TALLY_SECONDS)

    def _identify_file(self) -> tuple[int, int] | None:
        """Connections that are open would go on reading a SQLite file that was deleted."""
        with suppress(OSError):
            if self._path:
                found = Path(self._path).stat()
                return found.st_dev, found.st_ino
        return None
