"""The textbook solver, and the reference that `fast` is tested against.

Tables record which digits each row, column and box holds. Walk the blanks in reading order. At
each, place the next digit that none of its three tables holds and go on; when there is none, go
back to the blank before. Every placement counts as a guess.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.jit import inline, kernel
from gridmill_solver.native import THREAD_CLOCK, clock_ns, end_of_turn, must_pause
from gridmill_solver.tally import PAUSED, Tally, verdict
from gridmill_solver.terms import CELLS, Status

GUESSES_BETWEEN_POLLS = 1 << 14


class Board(NamedTuple):
    """The search so far, kept between calls so that it can pause inside a puzzle."""

    grid: NDArray[np.uint8]
    row_holds: NDArray[np.bool_]
    column_holds: NDArray[np.bool_]
    box_holds: NDArray[np.bool_]
    blanks: NDArray[np.int64]
    place: NDArray[np.int64]


# The items of `Board.place`.
PUZZLE, BLANK_COUNT, FILLED, FOUND = range(4)


def new_board() -> Board:
    rows, columns, boxes = np.zeros((3, 9, 10), np.bool_)
    grid, blanks = np.zeros(CELLS, np.uint8), np.zeros(CELLS, np.int64)
    return Board(grid, rows, columns, boxes, blanks, np.zeros(4, np.int64))


@inline
def _units(cell: int) -> tuple[int, int, int]:
    row, column = cell // 9, cell % 9
    return row, column, row // 3 * 3 + column // 3


@inline
def _fits(board: Board, cell: int, digit: int) -> bool:
    row, column, box = _units(cell)
    return not (
        board.row_holds[row, digit]
        | board.column_holds[column, digit]
        | board.box_holds[box, digit]
    )


@inline
def _mark(board: Board, cell: int, digit: int, held: bool) -> None:
    row, column, box = _units(cell)
    board.row_holds[row, digit] = held
    board.column_holds[column, digit] = held
    board.box_holds[box, digit] = held
    board.grid[cell] = digit if held else 0


@inline
def _enter_givens(board: Board, puzzle: Grids) -> bool:
    """Start on a puzzle. False if its givens clash."""
    for unit in range(9):
        for digit in range(10):
            board.row_holds[unit, digit] = False
            board.column_holds[unit, digit] = False
            board.box_holds[unit, digit] = False
    blank_count = 0
    for cell in range(CELLS):
        if puzzle[cell] == 0:
            board.grid[cell] = 0
            board.blanks[blank_count] = cell
            blank_count += 1
        elif _fits(board, cell, puzzle[cell]):
            _mark(board, cell, puzzle[cell], True)
        else:
            return False
    board.place[BLANK_COUNT], board.place[FILLED], board.place[FOUND] = blank_count, 0, 0
    return True


@inline
def _place_next_digit(board: Board, cell: int) -> bool:
    """Replace the cell's digit by the next that fits. False, and a blank, if there is none."""
    previous = board.grid[cell]
    _mark(board, cell, previous, False)
    for digit in range(previous + 1, 10):
        if _fits(board, cell, digit):
            _mark(board, cell, digit, True)
            return True
    return False


@inline
def _search(board: Board, tally: Tally, index: int, max_guesses: int) -> int:
    """Go on to the puzzle's status, or for a while and return `PAUSED`."""
    place = board.place
    while place[FILLED] >= 0 and place[FOUND] < 2:
        if place[FILLED] == place[BLANK_COUNT]:
            for cell in range(CELLS):
                tally.solutions[index, cell] = board.grid[cell]
            place[FOUND] += 1
            place[FILLED] -= 1
        elif not _place_next_digit(board, board.blanks[place[FILLED]]):
            place[FILLED] -= 1
        elif tally.guesses[index] == max_guesses:
            return Status.gave_up.value
        else:
            place[FILLED] += 1
            tally.guesses[index] += 1
            if tally.guesses[index] % GUESSES_BETWEEN_POLLS == 0:
                return PAUSED
    return verdict(place[FOUND])


@kernel
def advance(
    board: Board, puzzles: Grids, tally: Tally, max_guesses: int, flag: NDArray[np.uint8]
) -> bool:
    """Work for one turn. True once every puzzle has its status."""
    turn_ends = end_of_turn()
    before = clock_ns(THREAD_CLOCK)
    while board.place[PUZZLE] < len(puzzles):
        if must_pause(flag, turn_ends):
            return False
        index = board.place[PUZZLE]
        if tally.status[index] == PAUSED or _enter_givens(board, puzzles[index]):
            tally.status[index] = _search(board, tally, index, max_guesses)
        else:
            tally.status[index] = Status.invalid.value
        board.place[PUZZLE] += tally.status[index] != PAUSED
        now = clock_ns(THREAD_CLOCK)
        tally.effort[index] += now - before
        before = now
    return True
