"""How reading scales on SQLite: `status`, the front page, CSV export, `stats` and `duplicates`."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

import gridmill
from benchmarks.measure import cpu_name, figure, medians, table_row
from benchmarks.processes import GRIDMILL
from gridmill.dashboard.app import create_app
from gridmill_solver.errors import GridmillError
from gridmill_solver.generate import generate
from gridmill_solver.symmetry import scramble

COLUMNS = "job_id,seq,line,puzzle,solution,status,clues,guesses,solve_ns,answer_ok,detail,extra"
BLOCK, REPEATS_A_BLOCK = 50_000, 500
"""Each block of puzzles ends by repeating its first few, for `duplicates` to find."""
PAGE_REQUESTS = 21
ENOUGH_SECONDS = 30
LONG_QUERY = "SELECT count(*) FROM results AS a, results AS b WHERE a.clues + b.clues = 0"


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--millions", type=float, nargs="+", default=[1, 10], help="the jobs' sizes, in rows"
    )
    parser.add_argument("--repeats", type=int, default=3, help="turns for each measurement")
    parser.add_argument("--folder", type=Path, help="where to work; 10 million rows need 6 GB")


def run(args: argparse.Namespace) -> None:
    if not shutil.which("sqlite3"):
        raise GridmillError("This benchmark compares with the sqlite3 program; install it.")
    sizes = [max(round(millions * 1e6 / BLOCK), 1) * BLOCK for millions in args.millions]
    columns = []
    for rows in sizes:
        with tempfile.TemporaryDirectory(dir=args.folder) as folder:
            columns.append(_measure(Path(folder), rows, args.repeats))
    widths = [48, *[11] * (len(sizes) + 1)]
    print(f"{cpu_name()}\n")
    print(table_row(["rows", *(f"{rows:,}" for rows in sizes), "growth"], widths))
    print(table_row(["---", *["---:"] * (len(sizes) + 1)], widths))
    for name in columns[0]:
        values = [column[name] for column in columns]
        print(table_row([name, *map(figure, values), f"{values[-1] / values[0]:.2f}×"], widths))


def _measure(folder: Path, rows: int, repeats: int) -> dict[str, float]:
    db, out = folder / "gridmill.db", folder / "out"
    ours = (*GRIDMILL, "--db", db)
    cost_of((*ours, "run", _puzzles(folder / "puzzles.npy", rows)), out)
    found = {"front page, CPU ms": 1000 * _front_page(db)}
    sort = "SELECT count(*) FROM (SELECT puzzle FROM results GROUP BY puzzle)"
    commands = {
        "`status`": ((*ours, "status"), 2),
        "`results --format csv`": ((*ours, "results", "--format", "csv"), rows + 1),
        "`sqlite3 -csv`": (("sqlite3", "-csv", db, f"SELECT {COLUMNS} FROM results"), rows),
        "`stats`": ((*ours, "stats", "--json"), 1),
        "`duplicates --exact`": ((*ours, "duplicates", "--exact"), rows // BLOCK * REPEATS_A_BLOCK),
        "`sqlite3`, sorting the puzzles": (("sqlite3", db, sort), 1),
    }
    costs: dict[str, list[Cost]] = {name: [] for name in commands}

    def turn(name: str) -> float:
        command, expected = commands[name]
        costs[name].append(cost_of(command, out))
        if (lines := _count_lines(out)) != expected:
            raise GridmillError(f"{name} gave {lines:,} lines, not {expected:,}.")
        return costs[name][-1].wall

    medians({name: partial(turn, name) for name in commands}, repeats, ENOUGH_SECONDS)
    for name, turns in costs.items():
        wall, cpu, megabytes = map(statistics.median, zip(*turns, strict=True))
        found |= {f"{name}, s": wall, f"{name}, CPU s": cpu, f"{name}, peak MB": megabytes}
    return found | _beside_a_long_query(db, _puzzles(folder / "more.npy", min(rows, 10**6)), out)


def _puzzles(path: Path, rows: int) -> Path:
    """Easy puzzles, each a new symmetry of one of a block's worth."""
    block = np.concatenate(list(generate(BLOCK, clues=34, seed=1)))
    rng = np.random.default_rng(2)
    file = np.lib.format.open_memmap(path, "w+", np.uint8, (rows, 81))
    for start in range(0, rows, BLOCK):
        grids = scramble(block, rng)
        grids[-REPEATS_A_BLOCK:] = grids[:REPEATS_A_BLOCK]
        file[start : start + BLOCK] = grids
    file.flush()
    return path


def _front_page(db: Path) -> float:
    app = create_app(db)
    client = app.test_client()

    def request() -> float:
        began = time.process_time()
        if client.get("/").status_code != 200:
            raise GridmillError("The dashboard's front page failed.")
        return time.process_time() - began

    with closing(app.extensions["gridmill"]):
        return medians({"page": request}, PAGE_REQUESTS)["page"]


def _beside_a_long_query(db: Path, puzzles: Path, out: Path) -> dict[str, float]:
    """One worker thread, so that on two cores the query has a core of its own."""
    ours = (*GRIDMILL, "--db", str(db))

    def job(label: str) -> dict[str, float]:
        cost_of((*ours, "run", puzzles, "--again", "--workers", "1"), out)
        with gridmill.Reader(db) as reader:
            status = reader.status()
            query = f"SELECT max(write_seconds) FROM chunks WHERE job_id = {status.id}"
            slowest = reader.sql(query).column(0)[0].as_py()
        return {
            f"a job {label}, rows a second": status.total / (status.seconds or 1),
            f"a job {label}, slowest write, ms": 1000 * slowest,
        }

    alone = job("alone")
    with subprocess.Popen([*ours, "sql", LONG_QUERY], stdout=subprocess.DEVNULL) as query:
        try:
            beside = job("beside a long `sql`")
            if query.poll() is not None:
                raise GridmillError("The long query ended before the job did.")
        finally:
            query.terminate()
    return alone | beside


def cost_of(command: tuple[str | Path, ...], out: Path) -> Cost:
    """Memory is sampled, as the peak that the system keeps starts from this process's."""
    with out.open("wb") as file, tempfile.TemporaryFile() as errors:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=file, stderr=errors)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            time.sleep(0.005)
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
        wall = time.perf_counter() - began
        if ended[1]:
            errors.seek(0)
            raise GridmillError(f"{command} failed: {errors.read().decode(errors='replace')}")
    return Cost(wall, ended[2].ru_utime + ended[2].ru_stime, peak / 1e6)


def _count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(piece.count(b"\n") for piece in iter(partial(file.read, 1 << 24), b""))
