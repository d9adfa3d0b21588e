"""What goes into a solver and what comes out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Grids = NDArray[np.uint8]
"""Shape (n, 81), C-contiguous: a grid a row, its cells in reading order, 0 for a blank."""


@dataclass(frozen=True)
class Solved:
    """One entry a puzzle, in the order of the puzzles."""

    status: NDArray[np.uint8]
    """Values of `Status`."""
    solutions: Grids
    """All zeros, unless the status is `unique` or `multiple`."""
    guesses: NDArray[np.int64]
    solve_ns: NDArray[np.int64]


class Stop:
    """A flag by which one thread makes a kernel in another raise `Stopped`."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.uint8)

    def set(self) -> None:
        self.flag[0] = 1

    def is_set(self) -> bool:
        return bool(self.flag[0])
