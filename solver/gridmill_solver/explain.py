"""Words for what is wrong with a puzzle or an answer, and where."""

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.grids import UNITS, cell_name
from gridmill_solver.terms import CELLS

_CELL_NAMES = [cell_name(cell) for cell in range(CELLS)]
_UNIT_NAMES = [f"{kind} {number}" for kind in ("row", "column", "box") for number in range(1, 10)]
_FIRST, _SECOND = np.triu_indices(9, 1)  # The 36 pairs of places in a unit.


def clashes(grids: Grids) -> NDArray[np.bool_]:
    """Whether each unit of each grid holds a digit twice: shape (n, 27)."""
    bits = np.left_shift(1, grids.T, dtype=np.uint16, order="C") >> 1  # A blank has no bit.
    seen = np.zeros((len(UNITS), len(grids)), np.uint16)
    twice = np.zeros_like(seen)
    for cells in UNITS.T:
        digit = bits[cells]
        twice |= seen & digit
        seen |= digit
    return twice.T.astype(np.bool_)


def clash_details(puzzles: Grids) -> list[str]:
    """Each puzzle's first clash, as "two 5s in row 3: r3c1 and r3c7", or "" if it has none."""
    units = clashes(puzzles).argmax(axis=1)
    digits = np.take_along_axis(puzzles, UNITS[units], axis=1)
    equal = (digits[:, _FIRST] == digits[:, _SECOND]) & (digits[:, _FIRST] != 0)
    pairs = equal.argmax(axis=1)
    firsts, seconds = UNITS[units, _FIRST[pairs]], UNITS[units, _SECOND[pairs]]
    columns = (equal.any(axis=1), _at(puzzles, firsts), units, firsts, seconds)
    return [
        f"two {digit}s in {_UNIT_NAMES[unit]}: {_CELL_NAMES[first]} and {_CELL_NAMES[second]}"
        if found
        else ""
        for found, digit, unit, first, second in zip(*(c.tolist() for c in columns), strict=True)
    ]


def wrong_answer_details(puzzles: Grids, answers: Grids) -> list[str]:
    """Each answer's first fault: a changed given, else a blank, else a clash. "" if it is right."""
    changed = (puzzles != 0) & (answers != 0) & (answers != puzzles)
    faulty = np.where(changed.any(axis=1, keepdims=True), changed, answers == 0)
    cells = faulty.argmax(axis=1)
    columns = (faulty.any(axis=1), cells, _at(puzzles, cells), _at(answers, cells))
    details = []
    for clash, found, cell, given, digit in zip(
        clash_details(answers), *(c.tolist() for c in columns), strict=True
    ):
        if not found:
            details.append(clash and f"the answer has {clash}")
        elif digit:
            details.append(
                f"the answer changes the given {given} at {_CELL_NAMES[cell]} to {digit}"
            )
        else:
            details.append(f"the answer leaves {_CELL_NAMES[cell]} blank")
    return details


def clashing_cells(puzzle: NDArray[np.uint8]) -> set[int]:
    """The cells (0 to 80) of one puzzle whose digit is repeated in a row, column or box."""
    digits = puzzle.reshape(CELLS)[UNITS]
    repeated = (digits[:, :, None] == digits[:, None, :]).sum(axis=2) > 1
    return set(UNITS[repeated & (digits != 0)].tolist())


def _at(grids: Grids, cells: NDArray[np.intp]) -> NDArray[np.uint8]:
    return grids[np.arange(len(grids)), cells]
