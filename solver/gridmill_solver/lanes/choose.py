"""Where to guess, in the lanes whose last sweep placed nothing.

The best spot has two candidates, or failing that three. Among those it has the most open spots in
its row, column and box, because that is where a guess has the most consequences.

A sparse puzzle often has no spot with two candidates. A wider guess there can bury a contradiction
under thousands of harmless choices. So it guesses instead between the two spots of a digit, in the
emptiest box that has such a digit.

Lanes cannot each follow their own index. So the choice is made by marking: a box or spot is marked
in the lanes where it beats all before it, and a lane's last mark is its best.
"""

from gridmill_solver.jit import inline, routine
from gridmill_solver.lanes.guess import pack
from gridmill_solver.lanes.state import (
    BOXES,
    DIGITS,
    LINES,
    SPOTS,
    State,
    band_mates,
    by_column,
    by_row,
    crossings,
    row_and_column,
    stack_mates,
    triads,
)
from gridmill_solver.vector.lanes import any_lane
from gridmill_solver.vector.logic import (
    add,
    any_of,
    count,
    greater,
    last_only,
    odd,
    several,
)
from gridmill_solver.vector.planes import Plane, Planes, circuit, nowhere, select, zeros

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


@circuit
def _has_two_spots(rows: Planes, columns: Planes) -> Plane:
    """Whether a digit has one row and two columns, or two rows and one column."""
    return odd(Planes((*rows, *columns))) & ~(several(rows) & several(columns))


@inline
def _mark_spots(state: State) -> Plane:
    """Returns the lanes whose best spot has two candidates."""
    in_row, in_column = state.open_in_row, state.open_in_column
    for box in range(BOXES):
        in_row[box], in_column[box] = _count_triads(~state.filled[box])
    best = zeros(state.busy, SCORE_BITS)
    for box in range(BOXES):
        beside, further_beside = band_mates(box)
        below, further_below = stack_mates(box)
        in_box = add(add(in_row[box, 0], in_row[box, 1], 3), in_row[box, 2], 4)
        for line in range(LINES):
            along_row = add(in_row[beside, line], in_row[further_beside, line], 3)
            along_column = add(in_column[below, line], in_column[further_below, line], 3)
            state.open_in_box_or_row[line] = add(in_box, along_row, 4)
            state.open_along_column[line] = along_column
        for spot in range(SPOTS):
            row, column = row_and_column(spot)
            candidates = state.rows[box, :, row] & state.columns[box, :, column]
            open_peers = add(state.open_in_box_or_row[row], state.open_along_column[column], 5)
            score = _score(candidates, open_peers)
            leads = greater(score, best) & ~state.filled[box, spot]
            best = select(leads, score, best)
            state.spot_marks[box, spot] = leads
        state.box_marks[box] = any_of(state.spot_marks[box])
    return best[SCORE_BITS - 1]


@inline
def _mark_boxes_for_a_digit(state: State, lanes: Plane) -> Plane:
    """Mark the boxes afresh, in those of these lanes that have a digit with two spots."""
    most_open = zeros(lanes, 4)
    for box in range(BOXES):
        has_one = nowhere(lanes)
        for digit in range(DIGITS):
            has_one |= _has_two_spots(state.rows[box, digit], state.columns[box, digit])
        how_open = count(~state.filled[box])
        leads = lanes & has_one & greater(how_open, most_open)
        most_open = select(leads, how_open, most_open)
        # A mark from `_mark_spots` that comes before the first of these does no harm.
        state.box_marks[box] = select(any_of(most_open), leads, state.box_marks[box])
    return any_of(most_open)


@inline
def _fetch_chosen_box(state: State) -> None:
    """Copy each lane's own box to the same place."""
    state.chosen_box[:] = last_only(state.box_marks[:])
    for digit in range(DIGITS):
        rows = columns = zeros(state.busy, LINES)
        for box in range(BOXES):
            rows = select(state.chosen_box[box], state.rows[box, digit], rows)
            columns = select(state.chosen_box[box], state.columns[box, digit], columns)
        state.chosen_rows[digit], state.chosen_columns[digit] = rows, columns


@inline
def _digits_for_a_spot(state: State) -> Planes:
    marks = zeros(state.busy, SPOTS)
    for box in range(BOXES):
        marks = select(state.chosen_box[box], state.spot_marks[box], marks)
    spot = last_only(marks)
    row, column = triads(spot)
    for digit in range(DIGITS):
        in_row = any_of(state.chosen_rows[digit] & row)
        state.chosen_digit[digit] = in_row & any_of(state.chosen_columns[digit] & column)
    return pack(state.chosen_box[:], state.chosen_digit[:], spot)


@inline
def _spots_for_a_digit(state: State) -> Planes:
    rows = columns = zeros(state.busy, LINES)
    found = nowhere(state.busy)
    for digit in range(DIGITS):
        first = _has_two_spots(state.chosen_rows[digit], state.chosen_columns[digit]) & ~found
        rows = select(first, state.chosen_rows[digit], rows)
        columns = select(first, state.chosen_columns[digit], columns)
        state.chosen_digit[digit] = first
        found |= first
    return pack(state.chosen_box[:], state.chosen_digit[:], crossings(rows, columns))


@routine
def choose(state: State, stuck: Plane) -> None:
    """Set `state.choice`."""
    by_digit = stuck & state.sparse & ~_mark_spots(state)
    if any_lane(by_digit):
        by_digit = _mark_boxes_for_a_digit(state, by_digit)
    _fetch_chosen_box(state)
    state.choice[:] = _digits_for_a_spot(state)
    if any_lane(by_digit):
        state.choice[:] = select(by_digit, _spots_for_a_digit(state), state.choice[:])
