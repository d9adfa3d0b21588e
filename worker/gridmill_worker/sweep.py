"""Publish the chunks that have no task in Redis, whatever became of it."""

import logging
from collections.abc import Callable

from gridmill_models.database import Database
from gridmill_models.ledger import recovery
from gridmill_models.settings import PRIORITIES
from gridmill_worker.queue import TaskQueue

log = logging.getLogger("gridmill")

INTERVAL_SECONDS = 0.5
BATCH = 500


class Sweeper:
    def __init__(
        self, database: Database, queue: TaskQueue, worker: str, is_steady: Callable[[], bool]
    ) -> None:
        self._database = database
        self._queue = queue
        self._worker = worker
        self._is_steady = is_steady
        self._unclaimed_at_last_look: dict[str, set[int]] = {}

    def sweep(self) -> None:
        if not self._queue.take_turn(self._worker):
            self._unclaimed_at_last_look.clear()
            return
        if self._is_steady():
            self._requeue_lost()
        for priority in reversed(PRIORITIES):
            self._publish(priority)

    def _requeue_lost(self) -> None:
        with self._database.read() as connection:
            if not recovery.anything_lost(connection):
                return
            recovery.end_frozen_sessions(connection)
        with self._database.write() as connection:
            if not self._is_steady():  # The wait for the lock may have been the outage.
                return
            lost = recovery.requeue_lost(connection)
            recovery.forget_dead_workers(connection)
        if lost:
            log.warning("A worker's lease ran out; queued %d of its chunks again.", lost)

    def _publish(self, priority: str) -> None:
        """A task is lost if its chunk is unclaimed and its list is empty, on two looks running.

        Age tells nothing: in a long backlog a task is old and still there.
        """
        empty = self._queue.is_empty(priority)
        with self._database.read() as connection:
            due = recovery.waiting(connection, priority, published=False, limit=BATCH)
            unclaimed = set(
                recovery.waiting(connection, priority, published=True, limit=BATCH) if empty else ()
            )
        lost = unclaimed & self._unclaimed_at_last_look.get(priority, set())
        self._unclaimed_at_last_look[priority] = unclaimed - lost
        if due:
            # Marked first. If the publishing then fails, the tasks count as lost.
            with self._database.write() as connection:
                recovery.mark_published(connection, due)
        self._queue.publish(sorted(lost.union(due)), priority)
