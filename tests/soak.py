"""Random faults during a long job, then a row-by-row comparison with an undisturbed run.

Usage: python -m tests.soak [--puzzles N] [--faults N] [--seed S] [--database sqlite|postgres]

The seed fixes the puzzles and the order of the faults. Where each lands is up to the scheduler.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np
import psutil
import redis

from gridmill_solver.errors import GridmillError
from gridmill_solver.generate import generate
from gridmill_solver.symmetry import scramble
from gridmill_solver.text import to_text
from gridmill_worker.broker import locate
from tests.support.disks import fill, small_disk
from tests.support.servers import Postgres, Redis
from tests.support.site import UNTIMED, Site
from tests.support.waiting import until

LEASE_SECONDS = 2
WORKERS = 2
WINDOW = 100_000


def write_dataset(path, count, seed):
    """Mostly unique puzzles. In one of fifty, a cell is overwritten, which gives every verdict."""
    rng = np.random.default_rng(seed)
    seeds = np.concatenate(list(generate(min(count, 20_000), seed=seed)))
    with path.open("wb") as file:
        for start in range(0, count, len(seeds)):
            grids = scramble(seeds[: count - start], rng)
            rows = rng.integers(0, len(grids), len(grids) // 50)
            grids[rows, rng.integers(0, 81, len(rows))] = rng.integers(0, 10, len(rows))
            text = np.hstack([to_text(grids), np.full((len(grids), 1), 10, np.uint8)])
            text[rng.integers(1, len(grids), 3), 40] = ord("?")
            file.write(text.tobytes())


class Storm:
    """Each public method but `rage` is a fault, which is over by the time it returns."""

    def __init__(self, site, load, rng, postgres, redis_server, disk):
        self._site, self._rng, self._load = site, rng, load
        self._postgres, self._redis, self._disk = postgres, redis_server, disk
        self._workers = []
        self._run = None

    def _tend(self):
        """Be the service manager that starts again whatever has ended."""
        for process in (self._run, *self._workers):
            assert not process or "Traceback" not in process.said, process.said
        self._workers = [worker for worker in self._workers if worker.poll() is None]
        while len(self._workers) < WORKERS:
            self._workers.append(self._site.start_worker())
        if self._run is None or self._run.poll() is not None:
            self._run = self._site.start("run", *self._load, "--workers", 1)

    def _client(self):
        return redis.Redis.from_url(self._broker().redis_url, protocol=2)

    def _broker(self):
        return locate(self._site.broker, self._site.mill.database.identity)

    def _server(self):
        return psutil.Process(self._client().info("server")["process_id"])

    def _last(self):
        """A fault lasts for up to twice a lease."""
        self._site.sabotage("gate", 1)
        time.sleep(self._rng.uniform(0.1, 2 * LEASE_SECONDS))

    def _freeze(self, process):
        process.suspend()
        self._last()
        process.resume()

    def kill_worker(self):
        self._rng.choice(self._workers).kill()

    def stop_worker(self):
        self._rng.choice(self._workers).terminate()

    def freeze_worker(self):
        self._freeze(self._rng.choice(self._workers))

    def kill_run(self):
        self._rng.choice((os.kill, os.killpg))(self._run.pid, signal.SIGKILL)

    def freeze_run(self):
        self._freeze(self._run)

    def kill_redis(self):
        if self._redis:
            self._redis.close()
            self._last()
            self._redis.start()
        else:
            server = self._server()
            self._rng.choice((server, server.parent())).kill()

    def freeze_redis(self):
        self._freeze(self._server())

    def flush_redis(self):
        self._client().flushall()

    def fill_redis(self):
        self._client().config_set("maxmemory", 1)
        self._last()
        self._client().config_set("maxmemory", 0)

    def repeat_tasks_and_add_junk(self):
        with self._site.queue() as queue:
            key = queue.list_key("normal")
        self._client().rpush(key, "junk", *self._client().lrange(key, -50, -1))

    def cancel_and_resume(self):
        self._site.mill.cancel(1)
        self._run.terminate()  # The same command, started again, resumes the job.

    def crash_postgres_or_fill_disk(self):
        if self._postgres:
            self._postgres.stop()
            self._last()
            self._postgres.start()
        else:
            fill(self._disk, leave=0)
            self._last()
            (self._disk / "ballast").unlink()

    def rage(self, faults, puzzles):
        """Each fault strikes while the workers are busy. The gate then holds them until it is
        over, or the job would be done after a few dozen."""
        kinds = sorted(name for name in vars(Storm) if name[0] != "_" and name != "rage")
        struck = Counter()

        def done():
            self._tend()
            return self._site.value("SELECT done FROM jobs") or 0

        self._site.sabotage("gate", 1)
        while struck.total() < faults:
            self._site.mend("gate")
            due = min(max(done() + 1, struck.total() * puzzles // (faults * 1.1)), puzzles)
            if (so_far := until(lambda due=due: (n := done()) >= due and n)) == puzzles:
                return struck
            kind = self._rng.choice(kinds)
            # A fault that finds its target already down does not count.
            with suppress(redis.RedisError, psutil.Error, ProcessLookupError, GridmillError):
                getattr(self, kind)()
                struck[kind] += 1
                print(f"{struck.total():4} {kind:28} at {so_far:,}", file=sys.stderr)
            self._site.sabotage("gate", 1)
        self._site.mend("gate")
        until(lambda: done() == puzzles, timeout=600)
        return struck


def differences(site, reference, puzzles):
    lost = doubled = wrong = 0
    for start in range(0, puzzles + 1, WINDOW):
        window = f"SELECT {UNTIMED} FROM results WHERE job_id = 1 AND seq > {start}"
        window += f" AND seq <= {start + WINDOW}" if start + WINDOW <= puzzles else ""
        rows, wanted = site.query(window), {row[0]: row for row in reference.query(window)}
        assert len(wanted) == min(WINDOW, puzzles - start)
        seen = {row[0] for row in rows}
        lost += len(wanted.keys() - seen)
        doubled += len(rows) - len(seen & wanted.keys())
        wrong += sum(row != wanted.get(row[0], row) for row in rows)
    return lost, doubled, wrong


def soak(database, puzzles, faults, seed):
    """SQLite runs with the embedded broker, and Postgres with a Redis by URL."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_dataset(path := folder / "soak.txt", puzzles, seed)
        reference = stack.enter_context(closing(Site(folder, str(folder / "reference.db"))))
        reference.cli("run", path)
        postgres = redis_server = disk = None
        if database == "postgres":
            postgres = stack.enter_context(closing(Postgres()))
            redis_server = stack.enter_context(closing(Redis()))
            site = Site(folder, postgres.new_database(), redis_server.url)
        else:
            disk = stack.enter_context(small_disk(puzzles * 300 + 200_000_000))
            site = Site(folder, str(disk / "soak.db"))
        stack.enter_context(closing(site))
        site.shorten_leases(LEASE_SECONDS)
        load = (path, "--chunk-size", max(puzzles // (faults * 15), 1))
        began = time.monotonic()
        storm = Storm(site, load, random.Random(seed), postgres, redis_server, disk)
        struck = storm.rage(faults, puzzles)
        site.await_state("done")
        seconds = time.monotonic() - began
        lost, doubled, wrong = differences(site, reference, puzzles)
        [(losses, failures)] = site.query("SELECT sum(losses), sum(failures) FROM chunks")
        print(f"{database}: {struck.total()} faults over {puzzles:,} puzzles in {seconds:.0f} s")
        print(f"  {dict(sorted(struck.items()))}")
        print(f"  chunks: {losses} lost with a worker, {failures} failures")
        print(f"  rows: {lost} lost, {doubled} doubled, {wrong} wrong", flush=True)
        return struck.total() >= faults and not (lost or doubled or wrong)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--puzzles", type=int, default=5_000_000)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", choices=("sqlite", "postgres"), action="append")
    args = parser.parse_args()
    databases = args.database or ("sqlite", "postgres")
    passed = [soak(database, args.puzzles, args.faults, args.seed) for database in databases]
    sys.exit(0 if all(passed) else "The soak failed: too few faults landed, or rows differ.")


if __name__ == "__main__":
    main()
