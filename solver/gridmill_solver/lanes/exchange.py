"""Puzzles into the idle lanes, and solutions out of them.

Moving a grid bit by bit would take longer than solving an easy one. So each grid is packed into
five 64-bit words of sixteen 4-bit cells, and the words of 64 lanes are transposed as a square:

    before  plane i of a block holds the word of lane i (and of lane 64 + i, and so on)
    after   plane i holds bit i of every lane's word, so four planes hold one cell

The 81st cell is left over, and does go bit by bit. An exchange costs the same for one lane as
for all, so search.py lets idle lanes gather first.
"""

from gridmill_solver.arrays import Grids
from gridmill_solver.jit import inline, routine
from gridmill_solver.lanes.state import (
    BOXES,
    DIGITS,
    LINES,
    State,
    band_mates,
    stack_mates,
    triads,
)
from gridmill_solver.lanes.sweep import lines_left
from gridmill_solver.native import read_word, write_word
from gridmill_solver.terms import CELLS
from gridmill_solver.vector.lanes import lanes_in
from gridmill_solver.vector.logic import (
    add,
    any_of,
    below,
    count,
    number_of,
    one_of_nine,
    several,
    transpose_eight,
)
from gridmill_solver.vector.memory import Table, in_lane, words_of
from gridmill_solver.vector.planes import Plane, nowhere, select, zeros

BLOCKS = 5
LAST_CELL = CELLS - 1
LOW_HALVES = 0x0F0F_0F0F_0F0F_0F0F
SPARSE_BELOW = 20
"""A puzzle with fewer givens than this is sparse."""


@inline
def _berth(cell: int) -> tuple[int, int, int]:
    """A cell's place in the dock: its block, its byte in the word, and its half of that byte."""
    return cell >> 4, cell & 7, cell >> 3 & 1


@inline
def _word(block: int, lane: int) -> tuple[int, int, int, int, int]:
    """The place of a lane's word among the dock's words."""
    return block, lane >> 3 & 7, lane >> 2 & 1, lane & 3, lane >> 6


@inline
def _cell(box: int, row: int, column: int) -> int:
    """From a place in a box to a cell's number in the grid's reading order."""
    return (0, 3, 6, 27, 30, 33, 54, 57, 60)[box] + 9 * row + column


@routine
def _transpose(state: State) -> None:
    """First the bytes of each square, then the bits within each byte."""
    for block in range(BLOCKS):
        for half in range(2):
            for bit in range(4):
                eight = state.dock[block, :, half, bit]
                state.dock[block, :, half, bit] = transpose_eight(eight, 8)
        for byte in range(8):
            state.dock[block, byte] = transpose_eight(state.dock[block, byte], 1)


@routine
def send_solutions(state: State, lanes: Plane, solutions: Grids) -> None:
    for box in range(BOXES):
        for row in range(LINES):
            for column in range(LINES):
                here = state.solution_rows[box, :, row] & state.solution_columns[box, :, column]
                state.dock[_berth(_cell(box, row, column))] = number_of(here)
    _transpose(state)
    words = words_of(state.dock)
    for lane in lanes_in(lanes):
        start = CELLS * state.puzzle[lane]
        for block in range(BLOCKS):
            word = words[_word(block, lane)]
            write_word(solutions, start + 16 * block, word & LOW_HALVES)
            write_word(solutions, start + 16 * block + 8, word >> 4 & LOW_HALVES)
        solutions[state.puzzle[lane], LAST_CELL] = in_lane(state, lane).dock[_berth(LAST_CELL)]


@inline
def _dock_puzzles(state: State, lanes: Plane, puzzles: Grids) -> Plane:
    """Give each of these lanes the next puzzle, while any is left. Returns those that got one."""
    words = words_of(state.dock)
    state.arriving = lanes
    for lane in lanes_in(lanes):
        index = state.next_puzzle
        if index == len(puzzles):
            in_lane(state, lane).arriving = 0
            continue
        for block in range(BLOCKS):
            start = CELLS * index + 16 * block
            low_halves, high_halves = read_word(puzzles, start), read_word(puzzles, start + 8)
            words[_word(block, lane)] = low_halves | high_halves << 4
        in_lane(state, lane).dock[_berth(LAST_CELL)] = puzzles[index, LAST_CELL]
        state.puzzle[lane], state.first_round[lane] = index, state.round
        state.next_puzzle = index + 1
    _transpose(state)
    return state.arriving


@inline
def _enter_givens(state: State, box: int, arriving: Plane) -> Plane:
    """Place a box's givens. Returns the lanes that give a digit twice in it."""
    for row in range(LINES):
        for column in range(LINES):
            spot, value = LINES * row + column, state.dock[_berth(_cell(box, row, column))]
            state.allowed[:, spot] = one_of_nine(value)
            state.filled[box, spot] = select(arriving, any_of(value), state.filled[box, spot])
            state.dated[box, spot] &= ~arriving
    twice = nowhere(arriving)
    for digit in range(DIGITS):
        rows, columns = triads(state.allowed[digit])
        unplaced = ~any_of(rows)
        state.rows[box, digit] = select(arriving, rows | unplaced, state.rows[box, digit])
        state.columns[box, digit] = select(arriving, columns | unplaced, state.columns[box, digit])
        state.unplaced[box, digit] = select(arriving, unplaced, state.unplaced[box, digit])
        twice |= several(rows) | several(columns)
    return twice


@inline
def _repeats(lines: Table, digit: int, box: int, mates: tuple[int, int]) -> Plane:
    """Whether two of three boxes give the digit in the same line, and so cannot share the three."""
    left = lines_left(lines[mates[0], digit], lines[mates[1], digit])
    return ~any_of(left & lines[box, digit])


@routine
def receive_puzzles(state: State, puzzles: Grids) -> Plane:
    """Start the idle lanes on the next puzzles. Returns the lanes whose givens clash."""
    arriving = _dock_puzzles(state, ~state.busy, puzzles)
    clash, givens = nowhere(arriving), zeros(arriving, 7)
    for box in range(BOXES):
        clash |= _enter_givens(state, box, arriving)
        givens = add(givens, count(state.filled[box]), 7)
    for box in range(0, BOXES, 4):  # The diagonal meets each band and each stack once.
        for digit in range(DIGITS):
            clash |= _repeats(state.rows, digit, box, band_mates(box))
            clash |= _repeats(state.columns, digit, box, stack_mates(box))
    state.depth[:] &= ~arriving
    state.guesses[:] &= ~arriving
    state.sparse = select(arriving, below(givens, SPARSE_BELOW), state.sparse)
    state.busy |= arriving
    return clash & arriving
