"""The checker that every solution passes through. It shares no logic with the solvers."""

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.grids import require_shape
from gridmill_solver.kernels import Kernel, read_only

_check_all = Kernel("gridmill_solver.check_kernels:check_all")
_count_all = Kernel("gridmill_solver.check_kernels:count_all")


def completes(puzzles: Grids, grids: Grids) -> NDArray[np.bool_]:
    """Whether each grid is a full, valid Sudoku that keeps its puzzle's givens."""
    require_shape(puzzles)
    require_shape(grids)
    if len(puzzles) != len(grids):
        raise InputError(f"There are {len(puzzles)} puzzles but {len(grids)} grids to check.")
    verdicts = np.empty(len(puzzles), np.bool_)
    _check_all(read_only(puzzles), read_only(grids), verdicts)
    return verdicts


def clue_counts(puzzles: Grids) -> NDArray[np.uint8]:
    require_shape(puzzles)
    counts = np.empty(len(puzzles), np.uint8)
    _count_all(read_only(puzzles), counts)
    return counts
