"""Keep the dashboard's `Reader`, of a database that may not exist yet and may be replaced."""

import os
import threading
from contextlib import suppress

from gridmill.reader import Reader
from gridmill_models.progress import JobStatus
from gridmill_models.queries.stats import Stats, StatsCollector

_READING_SECONDS = 0.3
"""How long one request reads results. A large job's figures fill in over several."""
_COLLECTORS_KEPT = 16


class SharedReader:
    """One `Reader` for all requests, with the statistics that it has gathered so far."""

    def __init__(self, db: str | os.PathLike[str] | None) -> None:
        self._db = db
        self._opening, self._collecting = threading.Lock(), threading.Lock()
        self._reader = Reader(db)
        self._path = self._reader.file
        self._file: tuple[int, int] | None = None
        self._collectors: dict[tuple[int, object], StatsCollector] = {}

    def reader(self) -> Reader:
        with self._opening:
            if (file := self._identify_file()) != self._file:
                self.close()
                self._file = file
            self._reader.database  # noqa: B018 - opened by one thread only
            return self._reader

    def close(self) -> None:
        """Have the next request open the database anew."""
        old, self._reader, self._collectors = self._reader, Reader(self._db), {}
        old.close()

    def stats(self, job: JobStatus) -> Stats:
        key, kept = (job.id, job.created_at), self._collectors
        with self._collecting:
            kept[key] = collector = kept.pop(key, None) or self.reader().stats_collector(job)
            if len(kept) > _COLLECTORS_KEPT:
                del kept[next(iter(kept))]
            return collector.stats(job, _READING_SECONDS)

    def _identify_file(self) -> tuple[int, int] | None:
        """Tell a replaced SQLite file by its inode. Open connections would read on in the old."""
        with suppress(OSError):
            if self._path:
                found = self._path.stat()
                return found.st_dev, found.st_ino
        return None
