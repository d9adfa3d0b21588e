"""What becomes of a claimed chunk: it is solved and stored, or its failure is recorded."""

import functools
import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import Connection

from gridmill_models import bulk
from gridmill_models.batch import Batch
from gridmill_models.bulk.reread import stored_rows
from gridmill_models.database import Database
from gridmill_models.engines import MAX_CONNECTIONS
from gridmill_models.errors import DiskFull, Unusable, patiently
from gridmill_models.ledger import claims
from gridmill_models.ledger.claims import Claim
from gridmill_solver.arrays import Stop
from gridmill_solver.errors import Stopped
from gridmill_solver.solve import warm_up
from gridmill_solver.terms import COMPILING
from gridmill_worker.rows import result_rows

log = logging.getLogger("gridmill")
T = TypeVar("T")

# However many threads solve, they leave one connection to the heartbeat and one to the sweep.
_connections = threading.BoundedSemaphore(MAX_CONNECTIONS - 2)


class Task:
    """One turn at one chunk. Outages are waited out, until `stop` is set."""

    def __init__(self, database: Database, stop: Stop, *, wait_for_room: bool) -> None:
        self._database = database
        self._stop = stop
        self._wait_for_room = wait_for_room

    def claim(self, chunk_id: int, worker: str, token: str) -> Claim | None:
        return self._step(
            lambda connection: claims.claim(connection, chunk_id, worker, token),
            self._database.change_unsynced,
        )

    def solve(self, claim: Claim, on_solved: Callable[[], object] = lambda: None) -> None:
        """`on_solved` is called when only the writing is left."""
        try:
            self._solve_and_store(claim, on_solved)
        except (Stopped, DiskFull, Unusable):
            raise
        except Exception as error:  # noqa: BLE001 - whatever it is, the ledger keeps it
            self.fail(claim, f"{type(error).__name__}: {error}")

    def fail(self, claim: Claim, error: str) -> None:
        if self._step(lambda connection: claims.fail(connection, claim, error)):
            log.warning("Chunk %d of job %d failed: %s", claim.chunk_id, claim.job_id, error)

    def _solve_and_store(self, claim: Claim, on_solved: Callable[[], object]) -> None:
        _load_kernels(claim.solver, claim.analyses)
        began = time.monotonic()
        packed = self._step(
            lambda connection: claims.packed_input(connection, claim), self._database.ask
        )
        if packed is not None:
            rows, counts = result_rows(Batch.unpack(packed), claim, self._stop)
        else:  # It was solved before, and is back for analyses.
            chunk = claim.job_id, claim.first_seq, claim.size
            rows = self._step(
                lambda connection: stored_rows(connection, *chunk), self._database.ask
            )
            counts = {}
        if claim.analyses:
            from gridmill_worker.findings import with_findings

            rows = with_findings(rows, claim, self._stop)
        on_solved()
        write_rows = bulk.prepare(rows, self._database.engine.dialect.name)
        solved_at = time.monotonic()
        self._step(
            lambda connection: claims.finish(
                connection, claim, write_rows, counts, solved_at - began, solved_at
            )
        )

    def _step(
        self,
        step: Callable[[Connection], T],
        access: Callable[[Callable[[Connection], T]], T] | None = None,
    ) -> T:
        def attempt() -> T:
            with _connections:
                return (access or self._database.change)(step)

        return patiently(attempt, self._stop.is_set, wait_for_room=self._wait_for_room)


@functools.cache
def _announce_compilation() -> None:
    log.warning(COMPILING)


@functools.cache
def _load_kernels(solver: str, analyses: str) -> None:
    warm_up(solver, _announce_compilation)
    if analyses:
        from gridmill_solver.analyses import analyze

        analyze.warm_up(analyses.split(","), _announce_compilation)
