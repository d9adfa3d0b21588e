"""What the solvers' kernels write for each puzzle."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.terms import CELLS, Status

# Besides the values of `Status`, and never seen outside the solvers:
PAUSED = 254
"""The search has begun, and goes on in the kernel's next turn."""
STRAGGLER = 255
"""The puzzle left the lanes without a verdict, and waits for the scalar search."""


class Tally(NamedTuple):
    status: NDArray[np.uint8]
    solutions: Grids
    """Arbitrary where no solution was found."""
    guesses: NDArray[np.int64]
    effort: NDArray[np.int64]
    """Nanoseconds, or for the lanes a count of sweeps that is later turned into them."""


def new_tally(count: int) -> Tally:
    guesses, effort = np.zeros(count, np.int64), np.zeros(count, np.int64)
    return Tally(np.zeros(count, np.uint8), np.empty((count, CELLS), np.uint8), guesses, effort)


def verdict(solutions_found: int) -> int:
    if solutions_found == 0:
        return Status.unsolvable.value
    return Status.unique.value if solutions_found == 1 else Status.multiple.value
