"""A job's statistics, gathered chunk by chunk so that they can keep up with one that runs."""

import math
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import select

from gridmill_models.database import Database
from gridmill_models.progress import JobStatus
from gridmill_models.queries import effort
from gridmill_models.queries.columns import has_column, schema_of
from gridmill_models.queries.scan import Scan, windows
from gridmill_models.queries.selection import EVERYTHING
from gridmill_models.queries.sorting import first_rows
from gridmill_models.queries.spread import EVERY_CLUE_COUNT, ONE_TWO_FIVE, Frequencies, Spread
from gridmill_models.tables import Chunk
from gridmill_solver.analyses.terms import GRADES

HARDEST = 5
_EDGES = {
    "clues": EVERY_CLUE_COUNT,
    "guesses": ONE_TWO_FIVE,
    "solve_ns": ONE_TWO_FIVE,
    "solution_count": ONE_TWO_FIVE,
}
_COUNTED = ("grade", "minimal", "count_capped")
_HARDEST_FIRST = [("guesses", "descending"), ("seq", "ascending")]
_RANKED = schema_of(["seq", "guesses"])
_HARDEST_COLUMNS = ["seq", "file", "line", "puzzle", "status", "clues", "guesses", "solve_ns"]
_CHUNKS_A_STEP = 16


@dataclass(frozen=True)
class Stats:
    """Figures for the chunks that are done. One that needs an analysis is None without it."""

    job: JobStatus
    rows: int
    clues: Spread | None
    guesses: Spread | None
    solve_ns: Spread | None
    solution_count: Spread | None
    count_capped: int | None
    grades: dict[str, int] | None
    minimal: int | None
    hardest: list[dict[str, Any]]
    workers: list[effort.WorkerShare]
    time: effort.Time


class Tally:
    """Remembers which of a job's chunks it has read, and starts over if one is written anew."""

    def __init__(self, database: Database, job: JobStatus) -> None:
        self._scan = Scan(database, job, EVERYTHING)
        self._begin(job)

    def _begin(self, job: JobStatus) -> None:
        self._job = job
        self._read: dict[int, datetime | None] = {}
        self._rows = 0
        self._spreads = {n: Frequencies(edges) for n, edges in _EDGES.items() if has_column(job, n)}
        self._counts = {name: Counter[object]() for name in _COUNTED if has_column(job, name)}
        self._hardest = _RANKED.empty_table()

    def stats(self, job: JobStatus, seconds: float = math.inf) -> Stats:
        """Read the chunks that are new, for about `seconds` at most, and sum up."""
        self._catch_up(job, time.monotonic() + seconds)
        database, counts = self._scan.database, self._counts
        hardest = self._hardest.drop_null()["seq"].to_pylist()
        picked = self._scan.pick(hardest, _HARDEST_COLUMNS)
        spreads = {name: found.spread() for name, found in self._spreads.items()}
        return Stats(
            job=job,
            rows=self._rows,
            **{name: spreads.get(name) for name in _EDGES},
            count_capped=counts["count_capped"][True] if "count_capped" in counts else None,
            grades={name: counts["grade"][name] for name in GRADES} if "grade" in counts else None,
            minimal=counts["minimal"][True] if "minimal" in counts else None,
            hardest=[row for batch in picked for row in batch.to_pylist()],
            workers=database.ask(effort.worker_shares, job.id),
            time=database.ask(effort.time_spent, job.id),
        )

    def _catch_up(self, job: JobStatus, deadline: float) -> None:
        query = select(Chunk.first_seq, Chunk.size, Chunk.finished_at).order_by(Chunk.first_seq)
        with self._scan.database.read() as connection:
            done = connection.execute(query.filter_by(job_id=job.id, state="done")).all()
            self._scan.require_whole(connection)
        stamps = {chunk.first_seq: chunk.finished_at for chunk in done}
        if job.analyses != self._job.analyses or not self._read.items() <= stamps.items():
            self._begin(job)
        new = [chunk for chunk in done if chunk.first_seq not in self._read]
        for start in range(0, len(new), _CHUNKS_A_STEP):
            step = new[start : start + _CHUNKS_A_STEP]
            try:
                spans = windows((chunk.first_seq, chunk.size) for chunk in step)
                for batch in self._scan.read(spans, [*self._spreads, *self._counts]):
                    self._add(batch)
            except BaseException:
                self._begin(job)  # A part of the step would be counted twice.
                raise
            self._read.update((chunk.first_seq, chunk.finished_at) for chunk in step)
            if time.monotonic() > deadline:
                break

    def _add(self, batch: pa.RecordBatch) -> None:
        self._rows += len(batch)
        for name, frequencies in self._spreads.items():
            frequencies.add(batch[name].drop_null().to_numpy().astype(np.int64))
        for name, counts in self._counts.items():
            for entry in pc.value_counts(batch[name]).to_pylist():
                counts[entry["values"]] += entry["counts"]
        candidates = [*self._hardest.to_batches(), batch.select(_RANKED.names)]
        self._hardest = first_rows(candidates, _RANKED, _HARDEST_FIRST, HARDEST)
