"""What the lanes know of their puzzles.

Boxes are numbered in reading order, and so are the nine **spots** (cells) of a box. Three boxes
side by side are a **band**, and three above each other a **stack**. A box's three rows and three
columns are its **triads**. Digits count from 0 here.

No candidate is stored for good. For each box and digit, six planes say in which triads the digit
may still lie. A placed digit has one row and one column left, and they cross at its spot:

        columns  1 0 1                  columns  0 0 1
        rows  0  . . .                  rows  0  . . .
              1  ? . ?                        0  . . .
              1  ? . ?                        1  . . x
              unplaced                        placed
"""

from gridmill_solver.jit import inline
from gridmill_solver.vector.logic import any_of
from gridmill_solver.vector.memory import Integers, Layout, Table, integers, planes
from gridmill_solver.vector.planes import LANES, Plane, Planes, circuit

BOXES = DIGITS = SPOTS = 9
LINES = 3
DEPTH_BITS = 6
MAX_DEPTH = 2**DEPTH_BITS - 1


class State(Layout):
    # The puzzle so far.
    rows: Table = planes(BOXES, DIGITS, LINES)
    columns: Table = planes(BOXES, DIGITS, LINES)
    unplaced: Table = planes(BOXES, DIGITS)
    filled: Table = planes(BOXES, SPOTS)
    allowed: Table = planes(BOXES, DIGITS, SPOTS)
    """Where the last sweep found room for each unplaced digit. Filled spots are not left out."""

    # The way back.
    depth: Table = planes(DEPTH_BITS)
    """How many guesses have an option left to try."""
    levels: Integers = integers(LANES)
    """The same number, for the code that handles one lane at a time."""
    filled_at: Table = planes(BOXES, SPOTS, DEPTH_BITS)
    """The depth at which each spot was filled..."""
    dated: Table = planes(BOXES, SPOTS)
    """...and whether that has been written down yet."""
    options: Integers = integers(LANES, MAX_DEPTH + 1)
    """What each of those guesses has left to try."""

    # Where to guess: of the boxes, and of that box's spots, the last that is marked.
    leading_box: Table = planes(BOXES)
    leading_spot: Table = planes(BOXES, SPOTS)
    guess_a_digit: Plane = planes()
    """The guess is between two spots for a digit, not between digits for a spot."""
    two_spots: Table = planes(BOXES, DIGITS)
    open_in_row: Table = planes(BOXES, LINES, 2)
    open_in_column: Table = planes(BOXES, LINES, 2)

    # The first solution.
    has_solution: Plane = planes()
    solution_rows: Table = planes(BOXES, DIGITS, LINES)
    solution_columns: Table = planes(BOXES, DIGITS, LINES)

    # Whose puzzle is where.
    busy: Plane = planes()
    arriving: Plane = planes()
    over_budget: Plane = planes()
    sparse: Plane = planes()
    dock: Table = planes(6, 8, 2, 4)
    """Grids on their way in or out, laid out as exchange.py describes."""
    puzzle: Integers = integers(LANES)
    first_round: Integers = integers(LANES)
    guesses: Integers = integers(LANES)
    next_puzzle: int = integers()
    round: int = integers()
    idle_rounds: int = integers()
    """The rounds that lanes have spent without a puzzle, in all, since the last exchange."""


view_state = State.viewer()


@inline
def band_mates(box: int) -> tuple[int, int]:
    return (1, 2, 0, 4, 5, 3, 7, 8, 6)[box], (2, 0, 1, 5, 3, 4, 8, 6, 7)[box]


@inline
def stack_mates(box: int) -> tuple[int, int]:
    return (3, 4, 5, 6, 7, 8, 0, 1, 2)[box], (6, 7, 8, 0, 1, 2, 3, 4, 5)[box]


@circuit
def crossings(rows: Planes, columns: Planes) -> Planes:
    """The spots that lie in one of these rows and in one of these columns."""
    return Planes(row & column for row in rows for column in columns)


def by_row(spots: Planes) -> list[Planes]:
    return [Planes(spots[start : start + LINES]) for start in range(0, SPOTS, LINES)]


def by_column(spots: Planes) -> list[Planes]:
    return [Planes(spots[start::LINES]) for start in range(LINES)]


@circuit
def triads(spots: Planes) -> tuple[Planes, Planes]:
    """The rows, and the columns, that hold any of these spots."""
    return Planes(map(any_of, by_row(spots))), Planes(map(any_of, by_column(spots)))
