"""Where to guess, in the lanes whose last sweep placed nothing.

The best spot has two candidates, or failing that three. Among those it has the most open spots in
its row, column and box, because that is where a guess has the most consequences.
"""

from typing import Any

from gridmill_solver.jit import inline, routine
from gridmill_solver.lanes.state import (
    BOXES,
    DIGITS,
    LINES,
    State,
    band_mates,
    by_column,
    by_row,
    stack_mates,
)
from gridmill_solver.native import highest_bit, lowest_bit
from gridmill_solver.vector.lanes import any_lane
from gridmill_solver.vector.logic import add, any_of, count, equals, greater
from gridmill_solver.vector.planes import Plane, Planes, circuit, select, zeros

SCORE_BITS = 7


@circuit
def _score(candidates: Planes, open_peers: Planes) -> Planes:
    """A number that is higher for a better guess. An open spot has two candidates or more."""
    ones, _twos, fours, eights = count(candidates)
    two_or_three = ~(fours | eights)
    return Planes((*open_peers, two_or_three, two_or_three & ~ones))


@circuit
def _count_triads(spots: Planes) -> tuple[Planes, Planes]:
    """How many of the spots lie in each row, and in each column."""
    return (
        Planes(bit for row in by_row(spots) for bit in count(row)),
        Planes(bit for column in by_column(spots) for bit in count(column)),
    )


@inline
def _choose_spot(state: State) -> Plane:
    """Mark each spot that beats all before it. Returns the lanes whose best has two candidates."""
    for box in range(BOXES):
        state.open_in_row[box], state.open_in_column[box] = _count_triads(~state.filled[box])
    best = zeros(state.busy, SCORE_BITS)
    in_row, in_column = state.open_in_row, state.open_in_column
    for box in range(BOXES):
        beside, further_beside = band_mates(box)
        below, further_below = stack_mates(box)
        in_box = add(add(in_row[box, 0], in_row[box, 1], 3), in_row[box, 2], 4)
        for row in range(LINES):
            along_row = add(in_row[beside, row], in_row[further_beside, row], 3)
            in_box_or_row = add(in_box, along_row, 4)
            for column in range(LINES):
                along_column = add(in_column[below, column], in_column[further_below, column], 3)
                spot = LINES * row + column
                score = _score(state.allowed[box, :, spot], add(in_box_or_row, along_column, 5))
                leads = greater(score, best) & ~state.filled[box, spot]
                best = select(leads, score, best)
                state.leading_spot[box, spot] = leads
        state.leading_box[box] = any_of(state.leading_spot[box])
    return best[SCORE_BITS - 1]


@inline
def _choose_digit(state: State, lanes: Plane) -> Plane:
    """Mark instead the emptiest box in which a digit has two spots. Returns where there is one.

    A sparse puzzle often has no spot with two candidates. A wider guess there can bury a
    contradiction under thousands of harmless choices, where this one goes straight to it.
    """
    most_open = zeros(lanes, 4)
    for box in range(BOXES):
        open_spots = ~state.filled[box]
        for digit in range(DIGITS):
            state.two_spots[box, digit] = equals(count(state.allowed[box, digit] & open_spots), 2)
        how_open = count(open_spots)
        leads = lanes & any_of(state.two_spots[box]) & greater(how_open, most_open)
        most_open = select(leads, how_open, most_open)
        # Once a lane has such a box, the later marks of `_choose_spot` no longer count.
        state.leading_box[box] = select(any_of(most_open), leads, state.leading_box[box])
    return any_of(most_open)


@routine
def choose(state: State, stuck: Plane) -> None:
    lacking = stuck & state.sparse & ~_choose_spot(state)
    state.guess_a_digit = _choose_digit(state, lacking) if any_lane(lacking) else lacking


@inline
def read_choice(lane: Any) -> tuple[int, int, int]:
    """One lane's box, and its digits and spots as sets of bits, of which one has a single bit."""
    box = highest_bit(lane.leading_box[:])
    if lane.guess_a_digit:
        digit = lowest_bit(lane.two_spots[box])
        return box, 1 << digit, lane.allowed[box, digit] & ~lane.filled[box]
    spot = highest_bit(lane.leading_spot[box])
    return box, lane.allowed[box, :, spot], 1 << spot
