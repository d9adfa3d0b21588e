"""A puzzle as the cells of a drawn grid."""

import re
from typing import NamedTuple

from gridmill_solver.explain import clashing_cells
from gridmill_solver.terms import CELLS
from gridmill_solver.text import from_strings


class Cell(NamedTuple):
    digit: str
    """Empty for a blank."""
    is_given: bool
    is_clash: bool


def board(puzzle: str, filled: str | None = None) -> list[list[Cell]] | None:
    """Nine rows of the puzzle, with the digits of a solution or an answer. None if it is no grid.

    A clash is a digit that a row, column or box has twice, or one that takes a given's place.
    """
    digits = puzzle if filled is None else filled
    if not re.fullmatch(f"[1-9.]{{{CELLS}}}", digits):
        return None
    clashes = clashing_cells(from_strings([digits])[0])
    cells = [
        Cell(digit.strip("."), given == digit != ".", at in clashes or given not in (".", digit))
        for at, (given, digit) in enumerate(zip(puzzle, digits, strict=True))
    ]
    return [cells[start : start + 9] for start in range(0, CELLS, 9)]
