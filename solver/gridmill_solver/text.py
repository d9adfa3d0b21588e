"""Grids as text: 81 characters in reading order, with `.` for a blank."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

_NOT_A_CELL = re.compile(r"[^0-9.]")


def to_text(grids: Grids) -> NDArray[np.uint8]:
    """The ASCII codes of each grid, in an array of the same shape."""
    # "." comes two before "0". NumPy vectorises arithmetic, but not a look-up in a table.
    text: NDArray[np.uint8] = np.not_equal(grids, 0, order="C").view(np.uint8)
    text += text
    text += grids
    text += ord(".")
    return text


def to_strings(grids: Grids) -> list[str]:
    text = to_text(grids).tobytes().decode("ascii")
    return [text[start : start + CELLS] for start in range(0, len(text), CELLS)]


def from_strings(puzzles: Iterable[str]) -> Grids:
    """Read puzzles of 81 cells each: 1 to 9, and `.` or 0 for a blank."""
    items = list(puzzles)
    for number, item in enumerate(items, 1):
        if not isinstance(item, str):
            raise InputError(f"Puzzle {number} is of type {type(item).__name__}; pass a string.")
        if stray := _NOT_A_CELL.search(item):
            raise InputError(
                f"Puzzle {number} has {stray[0]!r} at position {stray.start() + 1}; "
                "use 1 to 9, and . or 0 for a blank."
            )
        if len(item) != CELLS:
            raise InputError(f"Puzzle {number} has {len(item)} cells; a puzzle needs {CELLS}.")
    codes = np.frombuffer("".join(items).replace(".", "0").encode("ascii"), np.uint8)
    return (codes - np.uint8(ord("0"))).reshape(-1, CELLS)
