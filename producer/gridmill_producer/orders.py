"""Place an order as a job: settle its rows' solutions, and queue the chunks that dig them."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection

from gridmill_models import names
from gridmill_models.database import Database
from gridmill_models.layout import Layout
from gridmill_models.ledger import loads
from gridmill_models.progress import JobStatus
from gridmill_models.queries.banks import read_bank
from gridmill_models.redraws import Redraws
from gridmill_models.settings import DEFAULT_CHUNK_SIZE
from gridmill_models.text import storable
from gridmill_producer.options import JobOptions
from gridmill_producer.read_options import READERS_VERSION
from gridmill_producer.submitting import submit
from gridmill_solver.errors import GridmillError
from gridmill_solver.generate.draws import distinct_grids
from gridmill_solver.generate.fill import Headway, sample
from gridmill_solver.generate.order import Order
from gridmill_solver.passes.catalog import GENERATE
from gridmill_solver.terms import DEFAULT_MAX_GUESSES, DEFAULT_SOLVER

log = logging.getLogger("gridmill")

MANY_ROWS = 2_000_000
"""Enough to keep the user waiting for seconds."""
CHUNK_SECONDS = 1
FEW_CHUNKS = 1000
"""Up to so many, chunks are sized by time from the start. Workers cut those that are too long."""


@dataclass(frozen=True)
class Plan:
    """What is worked out for an order before its job is made."""

    redraws: Redraws
    sample: Headway
    """What a brief try at it found."""

    @property
    def seconds_each(self) -> float:
        """A puzzle's time on one core. If the sample found nothing, it is a lower bound."""
        return self.sample.seconds / max(self.sample.done, 1)


class Placing:
    """An order on its way to becoming a job."""

    def __init__(
        self, order: Order, banks: Sequence[JobStatus], options: JobOptions, *, seeded: bool
    ) -> None:
        """`seeded` says that the user gave the seed. If not, the name identifies the job."""
        self._order, self._banks, self._options = order, banks, options
        self._bank_ids = sorted({bank.id for bank in banks})
        decisive = order.options | {"count": order.count, "not_in": self._bank_ids}
        if not seeded and options.name:
            decisive |= {"seed": None, "name": options.name}
        # Fingerprints are stored, so these keys are part of the schema.
        self._fingerprint = hashlib.sha256(
            json.dumps(decisive, sort_keys=True).encode()
        ).hexdigest()

    def plan(self, database: Database, threads: int) -> Plan | None:
        """Work out what a new job needs. None if the order has a job already."""
        if not self._options.again and database.ask(loads.with_fingerprint, self._fingerprint):
            return None
        if (rows := self._order.count + sum(job.total for job in self._banks)) >= MANY_ROWS:
            log.warning("Comparing %s solutions before the job is queued.", f"{rows:,}")
        tried, bank = sample(self._order), read_bank(database, self._banks)
        with closing(distinct_grids(self._order, bank, threads)) as blocks:
            seqs = np.concatenate([block.numbers.repeat(block.redraws) for block in blocks])
        return Plan(Redraws(seqs), tried)

    def store(self, database: Database, plan: Plan | None) -> tuple[int, bool]:
        """Make or resume the job, in one transaction. Give its id, and whether it is new."""
        options, count = self._options, self._order.count
        changes = {"name": options.name and storable(options.name), "priority": options.priority}
        changes, job = {key: value for key, value in changes.items() if value}, self._new_job()

        def naming(connection: Connection, job_id: int) -> names.Naming:
            source = loads.submission(connection, job_id).source
            return names.Naming(str((job | changes)["name"]), source, [], None)

        def fill(connection: Connection, job_id: int) -> None:
            if plan is None:
                raise GridmillError("The order's job was deleted just now; give the order again.")
            by_time = max(CHUNK_SECONDS / plan.seconds_each, count / FEW_CHUNKS, 1)
            size = min(int(by_time), job["chunk_size"])
            loads.plan(connection, job_id, count, size, plan.redraws.pack)

        return submit(database, job, changes, options, naming, fill)[:2]

    def _new_job(self) -> dict[str, Any]:
        order = self._order
        return {
            "name": "generated",
            "source": " ".join([order.command, *(f"--not-in {at}" for at in self._bank_ids)]),
            "fingerprint": self._fingerprint,
            "maker": GENERATE.name,
            "options": {"order": {"count": order.count, **order.options}},
            "solver": DEFAULT_SOLVER,
            "max_guesses": DEFAULT_MAX_GUESSES[DEFAULT_SOLVER],
            "chunk_size": DEFAULT_CHUNK_SIZE[DEFAULT_SOLVER],
            "priority": "normal",
            "readers_version": READERS_VERSION,
            "layout": asdict(Layout("generated puzzles")),
        }
