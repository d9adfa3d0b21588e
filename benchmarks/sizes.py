"""Measure commands on SQLite jobs of several sizes, and show how their costs grow."""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.measure import cpu_name, figure, table_row
from gridmill_solver.errors import GridmillError

BLOCK = 50_000
"""Every size is a multiple of this."""
SORT = "SELECT count(*) FROM (SELECT puzzle FROM results GROUP BY puzzle)"


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def add_size_arguments(parser: argparse.ArgumentParser, gigabytes: int) -> None:
    add = parser.add_argument
    add("--millions", type=float, nargs="+", default=[1, 10], help="the jobs' sizes, in rows")
    add("--folder", type=Path, help=f"where to work; 10 million rows need {gigabytes} GB")


def show_growth(args: argparse.Namespace, measure: Callable[[Path, int], dict[str, float]]) -> None:
    """`measure` gets an empty folder and a number of rows."""
    if not shutil.which("sqlite3"):
        raise GridmillError("This benchmark compares with the sqlite3 program; install it.")
    sizes = [max(round(millions * 1e6 / BLOCK), 1) * BLOCK for millions in args.millions]
    columns = []
    for rows in sizes:
        with tempfile.TemporaryDirectory(dir=args.folder) as folder:
            columns.append(measure(Path(folder), rows))
    widths = [48, *[11] * (len(sizes) + 1)]
    print(f"{cpu_name()}\n")
    print(table_row(["rows", *(f"{rows:,}" for rows in sizes), "growth"], widths))
    print(table_row(["---", *["---:"] * (len(sizes) + 1)], widths))
    for name in columns[0]:
        values = [column[name] for column in columns]
        print(table_row([name, *map(figure, values), f"{values[-1] / values[0]:.2f}×"], widths))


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
