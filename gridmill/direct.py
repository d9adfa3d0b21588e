"""Solve puzzles in this process, with no queue and no database."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridmill_solver import check, explain
from gridmill_solver import solve as solvers
from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.symmetry import with_symmetries
from gridmill_solver.terms import CELLS, DEFAULT_SOLVER, STATUSES, Status
from gridmill_solver.text import from_strings, to_strings

_BOARD_CELLS = tuple("123456789.")


@dataclass(frozen=True)
class Solutions:
    """One entry a puzzle, in the order of the puzzles."""

    status: NDArray[np.str_]
    grids: NDArray[np.uint8]
    """Shape (n, 9, 9). All zeros, unless the status is `unique` or `multiple`."""
    guesses: NDArray[np.int64]
    solve_ns: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.status)

    def strings(self) -> list[str | None]:
        """Each solution as 81 digits, or None."""
        texts = to_strings(self.grids.reshape(-1, CELLS))
        return [None if text[0] == "." else text for text in texts]


def solve(
    puzzles: Iterable[object], *, solver: str = DEFAULT_SOLVER, max_guesses: int | None = None
) -> Solutions:
    """Solve strings, nested lists, or an array of shape (n, 81) or (n, 9, 9)."""
    grids = as_grids(puzzles)
    solved = solvers.solve(grids, solver=solver, max_guesses=max_guesses)
    if (check.completes(grids, solved.solutions) != (solved.status <= Status.multiple.value)).any():
        raise RuntimeError("a solution failed its check")
    status = np.array(STATUSES)[solved.status]
    return Solutions(status, solved.solutions.reshape(-1, 9, 9), solved.guesses, solved.solve_ns)


def augment(
    puzzles: Iterable[object],
    copies: int,
    *,
    solutions: Iterable[object] | None = None,
    seed: int = 0,
) -> NDArray[np.uint8]:
    """Follow each puzzle with random symmetries of it, as `--augment` does in an npy file.

    The shape is (rows, 9, 9), or with `solutions` (rows, 2, 9, 9). Row r comes from puzzle
    r // (1 + copies).
    """
    grids = as_grids(puzzles)
    moved = with_symmetries(grids, grids, copies, seed).reshape(-1, 9, 9)
    if solutions is None:
        return moved
    answers = with_symmetries(as_grids(solutions), grids, copies, seed).reshape(-1, 9, 9)
    return np.stack([moved, answers], axis=1)


def solve_sudoku(board: list[list[str]]) -> None:
    """Fill in a 9×9 board of "1" to "9" and ".", in place, as in LeetCode 37.

    Unless it has exactly one solution, raise `InputError` and leave it untouched.
    """
    rows = board if isinstance(board, list) and len(board) == 9 else [None]
    if not all(isinstance(row, list) and len(row) == 9 for row in rows) or not all(
        cell in _BOARD_CELLS for row in board for cell in row
    ):
        raise InputError('The board must be 9 lists of 9 strings, each "1" to "9" or ".".')
    grid = from_strings(["".join(cell for row in board for cell in row)])
    solved = solve(grid)
    if (status := solved.status[0]) != "unique":
        raise InputError(f"The board {describe(status, grid)}.")
    for row, digits in zip(board, solved.grids[0].tolist(), strict=True):
        row[:] = map(str, digits)


def describe(status: str, puzzle: Grids) -> str:
    """A verdict on one puzzle, as the rest of a sentence about it."""
    if status == "invalid":
        return f"has {explain.clash_details(puzzle)[0]}"
    return {
        "unique": "has exactly one solution",
        "multiple": "has more than one solution",
        "unsolvable": "has no solution",
        "gave_up": "needs more guesses than were allowed",
    }[status]


def as_grids(puzzles: Iterable[object]) -> Grids:
    if isinstance(puzzles, str | bytes):
        raise InputError("This takes many puzzles; put a single one in a list.")
    ready = isinstance(puzzles, np.ndarray) and puzzles.dtype == np.uint8
    if ready and (array := np.asarray(puzzles)).shape[1:] in ((CELLS,), (9, 9)):
        return array.reshape(-1, CELLS)

    from gridmill_producer.readers import read_objects

    parts = [np.empty((0, CELLS), np.uint8)]
    for batch in read_objects(puzzles).batches:
        if batch.fault is not None:
            for line, fault in zip(batch.line, batch.fault.to_pylist(), strict=True):
                if fault:
                    raise InputError(f"Item {line} is not a puzzle: {fault}.")
        parts.append(batch.puzzles)
    return np.concatenate(parts)
