"""The grid's geometry, and the check that an array holds grids at all."""

import numpy as np

from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

_BOARD = np.arange(CELLS).reshape(9, 9)

UNITS = np.concatenate([_BOARD, _BOARD.T, _BOARD.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)])
"""The cells of each unit: nine rows, then nine columns, then nine boxes."""


def require_shape(grids: Grids) -> None:
    if not isinstance(grids, np.ndarray):
        raise InputError(f"Grids must be a NumPy array, not a {type(grids).__name__}.")
    if grids.dtype != np.uint8 or grids.shape[1:] != (CELLS,):
        raise InputError(
            f"Grids must be a uint8 array of shape (n, 81), not {grids.dtype} of {grids.shape}."
        )


def require_grids(grids: Grids) -> None:
    require_shape(grids)
    if grids.max(initial=0) > 9:
        index, cell = np.argwhere(grids > 9)[0]
        raise InputError(
            f"Grid {index + 1} holds {grids[index, cell]} at {cell_name(cell)}; "
            "use 1 to 9, and 0 for a blank."
        )


def cell_name(cell: int) -> str:
    return f"r{cell // 9 + 1}c{cell % 9 + 1}"
