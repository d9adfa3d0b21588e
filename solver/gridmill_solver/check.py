"""The checker that every solution passes through. It shares no logic with the solvers."""

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.grids import require_shape
from gridmill_solver.jit import inline, kernel, read_only
from gridmill_solver.terms import CELLS

ONE_TO_NINE = 0b11_1111_1110


def completes(puzzles: Grids, grids: Grids) -> NDArray[np.bool_]:
    """Whether each grid is a full, valid Sudoku that keeps its puzzle's givens."""
    require_shape(puzzles)
    require_shape(grids)
    if len(puzzles) != len(grids):
        raise InputError(f"There are {len(puzzles)} puzzles but {len(grids)} grids to check.")
    verdicts = np.empty(len(puzzles), np.bool_)
    _check_all(read_only(puzzles), read_only(grids), verdicts)
    return verdicts


def clue_counts(puzzles: Grids) -> NDArray[np.uint8]:
    require_shape(puzzles)
    counts = np.empty(len(puzzles), np.uint8)
    _count_all(read_only(puzzles), counts)
    return counts


@inline
def _keeps_givens(puzzle: Grids, grid: Grids) -> bool:
    """Also refuses a value over 9, which `_digit` would take for another."""
    faults = False
    for cell in range(CELLS):
        faults |= (grid[cell] > 9) | ((puzzle[cell] != 0) & (puzzle[cell] != grid[cell]))
    return not faults


@inline
def _digit(grid: Grids, row: int, column: int) -> int:
    return 1 << (int(grid[9 * row + column]) & 63)


@inline
def _fills_every_unit(grid: Grids) -> bool:
    """Nine cells that show nine different digits between them hold each digit once."""
    in_all = ONE_TO_NINE
    for line in range(9):
        top, left = line // 3 * 3, line % 3 * 3
        in_row = in_column = in_box = 0
        for step in range(9):
            in_row |= _digit(grid, line, step)
            in_column |= _digit(grid, step, line)
            in_box |= _digit(grid, top + step // 3, left + step % 3)
        in_all &= in_row & in_column & in_box
    return in_all == ONE_TO_NINE


@kernel
def _check_all(puzzles: Grids, grids: Grids, verdicts: NDArray[np.bool_]) -> None:
    for index in range(len(puzzles)):
        grid = grids[index]
        verdicts[index] = _keeps_givens(puzzles[index], grid) & _fills_every_unit(grid)


@kernel
def _count_all(puzzles: Grids, counts: NDArray[np.uint8]) -> None:
    for index in range(len(puzzles)):
        count = 0
        for cell in range(CELLS):
            count += puzzles[index, cell] != 0
        counts[index] = count
