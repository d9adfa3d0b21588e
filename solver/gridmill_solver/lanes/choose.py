"""Where to guess, in the lanes whose last sweep placed nothing.

The best spot has two candidates, or failing that three. Among those it has the most open spots in
its row, column and box, because that is where a guess has the most consequences.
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
    stack_mates,
)
from gridmill_solver.vector.lanes import any_lane
from gridmill_solver.vector.logic import (
    add,
    any_of,
    count,
    first_only,
    greater,
    last_only,
    odd,
    several,
)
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
def _rank_spots(state: State) -> Plane:
    """Mark each spot that beats all before it. Returns the lanes whose best has two candidates."""
    in_row, in_column = state.open_in_row, state.open_in_column
    for box in range(BOXES):
        in_row[box], in_column[box] = _count_triads(~state.filled[box])
    best = zeros(state.busy, SCORE_BITS)
    for box in range(BOXES):
        beside, further_beside = band_mates(box)
        below, further_below = stack_mates(box)
        in_box = add(add(in_row[box, 0], in_row[box, 1], 3), in_row[box, 2], 4)
        for line in range(LINES):
            along_column = add(in_column[below, line], in_column[further_below, line], 3)
            state.open_along_column[line] = along_column
        for row in range(LINES):
            along_row = add(in_row[beside, row], in_row[further_beside, row], 3)
            in_box_or_row = add(in_box, along_row, 4)
            for column in range(LINES):
                spot = LINES * row + column
                open_peers = add(in_box_or_row, state.open_along_column[column], 5)
                score = _score(state.allowed[box, :, spot], open_peers)
                leads = greater(score, best) & ~state.filled[box, spot]
                best = select(leads, score, best)
                state.leading_spot[box, spot] = leads
        state.chosen_box[box] = any_of(state.leading_spot[box])
    return best[SCORE_BITS - 1]


@inline
def _choose_spot(state: State) -> Plane:
    """Choose among the digits of the best spot. Returns the lanes in which there are just two."""
    two_way = _rank_spots(state)
    state.chosen_box[:] = last_only(state.chosen_box[:])
    spots = zeros(two_way, SPOTS)
    for box in range(BOXES):
        spots = select(state.chosen_box[box], state.leading_spot[box], spots)
    state.chosen_spot[:] = last_only(spots)
    digits = zeros(two_way, DIGITS)
    for box in range(BOXES):
        for spot in range(SPOTS):
            here = state.chosen_box[box] & state.chosen_spot[spot]
            digits = select(here, state.allowed[box, :, spot], digits)
    state.choice[:] = pack(state.chosen_box[:], digits, state.chosen_spot[:])
    return two_way


@circuit
def _two_in_a_line(rows: Planes, columns: Planes) -> Plane:
    """Whether a digit has one row and two columns, or two rows and one column."""
    return odd(Planes((*rows, *columns))) & ~(several(rows) & several(columns))


@inline
def _choose_digit(state: State, lanes: Plane) -> None:
    """Choose instead between a digit's two spots, in the emptiest box that has such a digit.

    A sparse puzzle often has no spot with two candidates. A wider guess there can bury a
    contradiction under thousands of harmless choices, where this one goes straight to it.
    """
    most_open = zeros(lanes, 4)
    for box in range(BOXES):
        for digit in range(DIGITS):
            rows, columns = state.rows[box, digit], state.columns[box, digit]
            state.two_spots[box, digit] = _two_in_a_line(rows, columns)
        how_open = count(~state.filled[box])
        leads = lanes & any_of(state.two_spots[box]) & greater(how_open, most_open)
        most_open = select(leads, how_open, most_open)
        state.chosen_box[box] = leads
    state.chosen_box[:] = last_only(state.chosen_box[:])
    digits = zeros(lanes, DIGITS)
    for box in range(BOXES):
        digits = select(state.chosen_box[box], state.two_spots[box], digits)
    state.chosen_digit[:] = first_only(digits)
    rows = columns = zeros(lanes, LINES)
    for box in range(BOXES):
        for digit in range(DIGITS):
            here = state.chosen_box[box] & state.chosen_digit[digit]
            rows = select(here, state.rows[box, digit], rows)
            columns = select(here, state.columns[box, digit], columns)
    choice = pack(state.chosen_box[:], state.chosen_digit[:], crossings(rows, columns))
    state.choice[:] = select(any_of(most_open), choice, state.choice[:])


@routine
def choose(state: State, stuck: Plane) -> None:
    """Set `state.choice`."""
    lacking = stuck & state.sparse & ~_choose_spot(state)
    if any_lane(lacking):
        _choose_digit(state, lacking)
