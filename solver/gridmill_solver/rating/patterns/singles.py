"""Singles: the last place for a digit in a house, or the last candidate of a cell."""

from gridmill_solver.rating.compiler.parts import inline_part, part
from gridmill_solver.rating.compiler.vectors import Cells, first, size
from gridmill_solver.rating.findings import Report, add_placement
from gridmill_solver.rating.geometry import (
    HOUSE,
    NOWHERE,
    SCAN_ORDER,
    box_mates,
    column_mates,
    row_mates,
    seeing_any,
)
from gridmill_solver.rating.grid import Grid, with_more_than
from gridmill_solver.rating.rules import BOX_SINGLE, FULL_HOUSE, LINE_SINGLE, NAKED_SINGLE


@inline_part
def _alone_in_a_house(cells: Cells) -> Cells:
    return cells & ~(box_mates(cells) & row_mates(cells) & column_mates(cells))


@part
def place_singles(grid: Grid, hardest: int) -> bool:
    """Place singles, up to the rule `hardest`, until none is left. Say whether there was one."""
    empty = at_first = grid.empty
    while empty:
        before = empty
        settled = NOWHERE  # Cells that take whichever candidate they have.
        if hardest == NAKED_SINGLE:
            settled = ~with_more_than(grid, 1)
        elif hardest != LINE_SINGLE:
            settled = _alone_in_a_house(empty)
            if hardest == FULL_HOUSE and not settled | empty ^ at_first:
                break
        for digit in range(9):
            places = grid.places[digit] & empty
            singles = places & settled
            if hardest == BOX_SINGLE:
                singles |= places & ~box_mates(places)
            elif hardest != FULL_HOUSE:
                singles |= _alone_in_a_house(places)
            grid.places[digit] = places & ~(singles | seeing_any(singles))
            empty &= ~singles
        if not empty ^ before:
            break
    grid.empty = empty
    return bool(empty ^ at_first)


@part
def find_single(grid: Grid, report: Report, rule: int) -> None:
    """Find the first single of one kind, for a solve that goes a step at a time."""
    if rule == NAKED_SINGLE:
        for cell in grid.empty & ~with_more_than(grid, 1):
            for digit in range(9):
                if grid.groups[cell] >> digit & 1:
                    add_placement(report, 16 * cell + digit)
                    return
        return
    for turn in range(9 if rule == BOX_SINGLE else 27):
        house = SCAN_ORDER[turn]
        if rule != FULL_HOUSE or size(grid.empty & HOUSE[house]) == 1:
            for digit in range(9):
                places = grid.places[digit] & HOUSE[house]
                if size(places) == 1:
                    add_placement(report, 16 * first(places) + digit).bases = 1 << house
                    return
