"""The rules. A sweep applies them to each box in turn, in every lane at once.

Each box sees what the boxes before it have just learned, and each digit what the digits before
it have just filled, so one sweep follows a chain of many steps.
"""

import numpy as np

from gridmill_solver.jit import inline, routine
from gridmill_solver.lanes.state import (
    BOXES,
    DIGITS,
    State,
    band_mates,
    crossings,
    stack_mates,
    triads,
)
from gridmill_solver.vector.logic import all_of, any_of, odd, several
from gridmill_solver.vector.planes import Plane, Planes, circuit, nowhere, select

BOX_ORDER = np.array([0, 4, 8, 1, 5, 6, 2, 3, 7])
"""By diagonals, which takes sparse puzzles a few sweeps less than reading order does."""


@circuit
def lines_left(one_mate: Planes, other_mate: Planes) -> Planes:
    """The lines that a digit may take in a box, given those it may take in the two other boxes.

    In a band, a digit takes each of the three rows in a different box. So a row is left for this
    box only if the other two boxes can share the other two rows, one way round or the other.
    The same goes for the columns of a stack. This one rule keeps a digit from repeating in a
    line, and finds locked candidates and the only place for a digit in a line.
    """
    return Planes(
        (one_mate[this] & other_mate[that]) | (one_mate[that] & other_mate[this])
        for this, that in ((1, 2), (0, 2), (0, 1))
    )


@circuit
def naked_single(allowed: Planes, not_single: Planes, filled: Planes) -> Planes:
    """A digit's open spots; but if it is some spot's only candidate, then that spot alone.

    `odd` is cheaper than `any_of`. They differ only if two spots need the digit, and then both
    stay open, which `starved` takes for the dead end that it is.
    """
    needed = odd(allowed & ~not_single)
    return allowed & ~select(needed, not_single, filled)


@circuit
def hidden_single(rows: Planes, columns: Planes) -> Plane:
    """Whether a digit has no more than one row and one column left, and so no choice of spot."""
    return ~(several(rows) | several(columns))


@circuit
def starved(not_single: Planes, filled: Planes) -> Plane:
    """Whether a spot is still open that had one candidate or none."""
    return ~all_of(not_single | filled)


@inline
def _find_candidates(state: State, box: int) -> None:
    """Record where each digit is allowed, and which spots that leaves a choice."""
    beside, further_beside = band_mates(box)
    below, further_below = stack_mates(box)
    once = twice = state.filled[box]  # The spots with a candidate so far, and those with two.
    for digit in range(DIGITS):
        rows = lines_left(state.rows[beside, digit], state.rows[further_beside, digit])
        columns = lines_left(state.columns[below, digit], state.columns[further_below, digit])
        allowed = crossings(rows & state.unplaced[box, digit], columns)
        state.allowed[digit] = allowed
        once, twice = once | allowed, select(allowed, once, twice)
    state.not_single[:] = twice


@inline
def place_singles(state: State, box: int, dead: Plane, moved: Plane) -> tuple[Plane, Plane]:
    """Act on a box's candidates. Adds to the lanes that met a dead end, and that placed a digit."""
    filled = state.filled[box]
    for digit in range(DIGITS):
        unplaced = state.unplaced[box, digit]
        spots = naked_single(state.allowed[digit], state.not_single[:], filled)
        rows, columns = triads(spots)
        placed = hidden_single(rows, columns)
        filled ^= spots & placed
        # A digit that was placed before is allowed nowhere, and keeps its row and column.
        state.rows[box, digit] = select(unplaced, rows, state.rows[box, digit])
        state.columns[box, digit] = select(unplaced, columns, state.columns[box, digit])
        state.unplaced[box, digit] = ~placed
        moved |= unplaced & placed
        dead |= unplaced & ~any_of(rows)
    state.filled[box] = filled
    return dead | starved(state.not_single[:], filled), moved


@routine
def sweep(state: State) -> tuple[Plane, Plane]:
    """Returns the lanes that met a dead end, and those in which a digit was placed."""
    dead = moved = nowhere(state.busy)
    for turn in range(BOXES):
        box = BOX_ORDER[turn]
        _find_candidates(state, box)
        dead, moved = place_singles(state, box, dead, moved)
    return dead, moved
