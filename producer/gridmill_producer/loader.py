"""Load one input as a job: find or make the job, then store and publish its chunks."""

import hashlib
import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from gridmill_models.database import Database
from gridmill_models.errors import RETRY_SECONDS, patiently
from gridmill_models.ledger import control, loads
from gridmill_models.ledger.claims import storable
from gridmill_models.ledger.loads import Load
from gridmill_models.progress import find_job
from gridmill_models.settings import DEFAULT_CHUNK_SIZE, RENEWALS_A_LEASE, lease_seconds
from gridmill_producer.chunks import cut
from gridmill_producer.options import JobOptions, analysis_names
from gridmill_producer.publisher import Publisher
from gridmill_producer.sources import Input, open_inputs
from gridmill_solver.errors import GridmillError, InputError
from gridmill_solver.terms import DEFAULT_MAX_GUESSES

log = logging.getLogger("gridmill")
T = TypeVar("T")


class Loader:
    def __init__(
        self, database: Database, publisher: Publisher, on_step: Callable[[int], None]
    ) -> None:
        """`on_step` gets the job's id at the start, and again after each chunk."""
        self._database = database
        self._publisher = publisher
        self._on_step = on_step

    def load(self, found: Input, options: JobOptions) -> tuple[int, bool]:
        """The job's id, and whether the job is new."""
        changes = {
            "name": options.name and storable(options.name),
            "priority": options.priority,
            "chunk_size": options.chunk_size,
        }
        changes = {key: value for key, value in changes.items() if value}

        def begin(connection: Connection) -> tuple[int, bool, Load | None]:
            job = new_job(found, options) | changes
            job_id, new = loads.find_or_create(
                connection, job, again=options.again, changes=changes
            )
            if analyses := analysis_names(options.analyze, options.count_limit):
                control.add_analyses(connection, job_id, analyses, options.count_limit)
            return job_id, new, loads.take(connection, job_id)

        job_id, is_new, load = self._write(begin)
        self._on_step(job_id)
        self._complete(job_id, load, found)
        return job_id, is_new

    def reload(self, job_id: int) -> None:
        """Go on with a load that was cut off, from the file that the job names."""
        source, file_hash, member, column = self._database.ask(loads.source_of, job_id)
        if file_hash is None:
            raise InputError(
                f"Job {job_id} came from {source}, which cannot be read again; enqueue it anew."
            )
        if Path(source).is_file():
            for found in open_inputs(source, column):
                if (found.file_hash, _member(found)) == (file_hash, member):
                    return self._complete(job_id, self._take(job_id), found)
        raise InputError(
            f"{source} is gone or has changed; run the same file, wherever it is, to go on."
        )

    def _take(self, job_id: int) -> Load | None:
        return self._write(lambda connection: loads.take(connection, job_id))

    def _complete(self, job_id: int, load: Load | None, found: Input) -> None:
        """Another loader may be at work, or may have died just now. Its lease will tell."""
        told = False
        while load is None:
            job = patiently(partial(self._database.ask, find_job, job_id))
            if job.loaded or job.state == "cancelled":
                return
            if not told:
                log.warning("Another process was loading job %d; waiting for it.", job_id)
                told = True
            time.sleep(RETRY_SECONDS)
            self._on_step(job_id)
            load = self._take(job_id)
        with self._leased(load):
            self._store_chunks(load, found)

    def _store_chunks(self, load: Load, found: Input) -> None:
        stored = load.stored
        for chunk in cut(found.dataset.batches, load.chunk_size, skip=stored):
            publish = self._publisher.is_ready()
            store = partial(
                loads.store,
                load=load,
                first_seq=stored + 1,
                size=len(chunk),
                packed=chunk.pack(),
                published=publish,
            )
            chunk_id = patiently(partial(self._database.change_unsynced, store))
            if publish:
                self._publisher.publish(chunk_id, load.priority)
            stored += len(chunk)
            self._on_step(load.job_id)
        self._write(lambda connection: loads.finish(connection, load, found.dataset.layout))

    @contextmanager
    def _leased(self, load: Load) -> Iterator[None]:
        """Renew the lease even while the input stalls, and give it up at once on a failure."""
        ended = threading.Event()

        def renew() -> None:
            pause = interval = lease_seconds() / RENEWALS_A_LEASE
            while not ended.wait(pause):
                pause = min(RETRY_SECONDS, interval)
                with suppress(GridmillError):
                    self._database.change(loads.renew, load)
                    pause = interval

        def abandon(error: str | None) -> None:
            with suppress(GridmillError):
                self._database.change(loads.abandon, load, error)

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        except BaseException as error:
            # In a thread, as Ctrl-C must not wait for the database. The lease then runs out.
            reason = storable(str(error)) if isinstance(error, InputError) else None
            farewell = threading.Thread(target=abandon, args=(reason,), daemon=True)
            farewell.start()
            farewell.join(1 if isinstance(error, KeyboardInterrupt) else None)
            raise
        finally:
            ended.set()

    def _write(self, step: Callable[[Connection], T]) -> T:
        return patiently(partial(self._database.change, step))


def _member(found: Input) -> str | None:
    return found.dataset.member and storable(found.dataset.member)


def new_job(found: Input, options: JobOptions) -> dict[str, object]:
    default_guesses = DEFAULT_MAX_GUESSES[options.solver]
    decisive = {
        "source_hash": found.file_hash,
        "source_member": _member(found),
        "source_column": options.column,
        "solver": options.solver,
        "max_guesses": default_guesses if options.max_guesses is None else options.max_guesses,
    }
    return {
        **decisive,
        "fingerprint": found.file_hash
        and hashlib.sha256(json.dumps(decisive).encode()).hexdigest(),
        "name": storable(found.name),
        "source": storable(found.source),
        "chunk_size": DEFAULT_CHUNK_SIZE[options.solver],
        "priority": "normal",
        "layout": asdict(found.dataset.layout),
    }
