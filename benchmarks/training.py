"""How `split` and `score` scale on SQLite, beside a sort of the same puzzles."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import cpu_name, figure, table_row
from benchmarks.processes import GRIDMILL
from benchmarks.queries import cost_of
from gridmill_solver.errors import GridmillError
from gridmill_solver.generate.full_grids import full_grids

BLOCK = 50_000
SORT = "SELECT count(*) FROM (SELECT puzzle FROM results GROUP BY puzzle)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--millions", type=float, nargs="+", default=[1, 10], help="the jobs' sizes, in rows"
    )
    parser.add_argument("--folder", type=Path, help="where to work; 10 million rows need 9 GB")


def run(args: argparse.Namespace) -> None:
    if not shutil.which("sqlite3"):
        raise GridmillError("This benchmark compares with the sqlite3 program; install it.")
    sizes = [max(round(millions * 1e6 / BLOCK), 1) * BLOCK for millions in args.millions]
    columns = []
    for rows in sizes:
        with tempfile.TemporaryDirectory(dir=args.folder) as folder:
            columns.append(_measure(Path(folder), rows))
    widths = [40, *[11] * (len(sizes) + 1)]
    print(f"{cpu_name()}\n")
    print(table_row(["rows", *(f"{rows:,}" for rows in sizes), "growth"], widths))
    print(table_row(["---", *["---:"] * (len(sizes) + 1)], widths))
    for name in columns[0]:
        values = [column[name] for column in columns]
        print(table_row([name, *map(figure, values), f"{values[-1] / values[0]:.2f}×"], widths))


def _measure(folder: Path, rows: int) -> dict[str, float]:
    db, out = folder / "gridmill.db", folder / "out"
    ours = (*GRIDMILL, "--db", db)
    puzzles, predictions = _files(folder, rows)
    cost_of((*ours, "run", puzzles), out)
    parts = ("train=0.8", "val=0.1", "test=0.1", "-o", folder / "parts")
    costs = {"`split`": cost_of((*ours, "split", "1", *parts, "--json"), out)}
    if abs(json.loads(out.read_text())["parts"][2]["rows"] - rows / 10) > rows / 1000:
        raise GridmillError("The split's test part is not of its size.")
    costs["`score`"] = cost_of((*ours, "score", "1", predictions, "--json"), out)
    if json.loads(out.read_text())["solved"] != rows // 2:
        raise GridmillError("The score is not one half.")
    costs["`sqlite3`, sorting the puzzles"] = cost_of(("sqlite3", db, SORT), out)
    found = {}
    for name, cost in costs.items():
        found |= {f"{name}, CPU s": cost.cpu, f"{name}, peak MB": cost.megabytes}
    return found


def _files(folder: Path, rows: int) -> tuple[Path, Path]:
    """Write puzzles, and the same in reverse order with their answers, of which half are wrong.

    Each has a solution of its own, which costs `split` most, and lacks only a row and a column.
    """
    paths = folder / "puzzles.npy", folder / "predictions.npy"
    puzzles = np.lib.format.open_memmap(paths[0], "w+", np.uint8, (rows, 81))
    pairs = np.lib.format.open_memmap(paths[1], "w+", np.uint8, (rows, 2, 81))
    rng = np.random.default_rng(1)
    for start in range(0, rows, BLOCK):
        answers = full_grids(rng.integers(0, 2**63, BLOCK))
        block = answers.copy()
        block[:, :9] = block[:, ::9] = 0
        answers[::2, 0] = answers[::2, 1]
        puzzles[start : start + BLOCK] = block
        pairs[rows - start - BLOCK : rows - start] = np.stack([block, answers], axis=1)[::-1]
    puzzles.flush()
    pairs.flush()
    return paths
