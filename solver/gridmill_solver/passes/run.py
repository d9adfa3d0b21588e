"""Run passes on arrays. Workers and `gridmill.analyze` both come through here."""

import pkgutil
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Columns, PassInput, Stop
from gridmill_solver.check import completes
from gridmill_solver.errors import InputError, Stopped
from gridmill_solver.kernels import announcing
from gridmill_solver.passes.declare import Column, Kind, Needs, Options, Pass
from gridmill_solver.passes.lookup import PASSES
from gridmill_solver.terms import CELLS, Status

SLICE = 65_536
"""Rows at a time. It bounds the working memory, and the wait for a Ctrl-C."""


def run_passes(
    names: Iterable[str], rows: Columns, options: Options, stop: Stop | None = None
) -> Columns:
    """Give the rows with the passes' columns added. Threads may call this side by side.

    The rows have `seq` and `status`, and whichever of `puzzle` and `solution` the first pass needs.
    Before the solve, any status but `malformed` stands for a puzzle.
    """
    rows, stop = dict(rows), stop or Stop()
    for name in names:
        rows |= _run(PASSES[name], rows, options, stop)
    return rows


def unsolved(seqs: NDArray[np.int64], readable: NDArray[np.bool_] | bool = True) -> Columns:
    """Begin rows that have yet to be solved."""
    status = np.full(len(seqs), Status.malformed.value, np.uint8)
    status[readable] = Status.gave_up
    return {"seq": seqs, "status": status}


def warm_up(
    names: Iterable[str], options: Options, on_compile: Callable[[], None] | None = None
) -> None:
    """Load these passes' kernels. If any must first be compiled, call `on_compile` once."""
    with announcing(on_compile):
        for one in map(PASSES.__getitem__, names):
            if one.warm_up:
                pkgutil.resolve_name(one.warm_up)(options)
            else:
                _run(one, sample_rows(), options, Stop())


def sample_rows() -> Columns:
    """Make one solved row that every kernel is quick with: a full grid."""
    rows, columns = np.divmod(np.arange(CELLS), 9)
    grid = (1 + (3 * rows + rows // 3 + columns) % 9).astype(np.uint8)[None]
    status = np.array([Status.unique], np.uint8)
    return {"seq": np.ones(1, np.int64), "status": status, "puzzle": grid, "solution": grid}


def needed(needs: Needs, status: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark the rows on which a kernel runs."""
    marks: NDArray[np.bool_]
    if needs is Needs.one_solution:
        marks = status == Status.unique.value
    elif needs is Needs.verdict:
        marks = status <= Status.invalid.value
    else:
        marks = (status != Status.malformed.value) | (needs is Needs.nothing)
    return marks


def _run(one: Pass, rows: Columns, options: Options, stop: Stop) -> Columns:
    kernel = pkgutil.resolve_name(one.kernel)
    chosen, count = np.flatnonzero(needed(one.needs, rows["status"])), len(rows["seq"])

    def call(part: Columns) -> Columns:
        given = PassInput(part, options, stop)
        if one.needs is Needs.one_solution:
            _require_solutions(given)
        found: Columns = kernel(given)
        if stop.is_set():  # A kernel may return what it has.
            raise Stopped(f"The pass `{one.name}` was stopped before it finished.")
        return found

    if 0 < len(chosen) == count <= SLICE:
        return call(rows)
    whole = {
        c.name: rows[c.name].copy() if c.name in rows else _nulls(c, count) for c in one.columns
    }
    inputs = {name: rows[name] for name in PassInput.NAMES if name in rows}
    for start in range(0, len(chosen), SLICE):
        some = chosen[start : start + SLICE]
        part = {name: values.take(some, axis=0) for name, values in inputs.items()}
        for name, values in call(part).items():
            whole[name][some] = values
    return whole


def _nulls(column: Column, count: int) -> NDArray[Any]:
    if column.kind is Kind.grid:
        return np.zeros((count, CELLS), np.uint8)
    return np.full(count, None if column.kind is Kind.text else -1)


def _require_solutions(given: PassInput) -> None:
    """Refuse a wrong solution, as the kernels index tables by its digits, unchecked."""
    if len(wrong := given.seqs[~completes(given.puzzles, given.solutions)]):
        raise InputError(
            f"The solution given for puzzle {wrong[0]} does not complete it; solve it again."
        )
