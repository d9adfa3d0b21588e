"""What goes into a solver or a pass, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

Grids = NDArray[np.uint8]
"""Shape (n, 81), C-contiguous: a grid a row, its cells in reading order, 0 for a blank."""

Columns = dict[str, NDArray[Any]]
"""Arrays by the name of their column in `results`, each with one entry a row."""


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


@dataclass(frozen=True)
class PassInput:
    """The rows that a pass's kernel is to work on. It may return early once `stop` is set."""

    NAMES: ClassVar = ("seq", "redraws", "puzzle", "solution", "status")

    rows: Columns
    options: Mapping[str, Any]
    stop: Stop

    @property
    def seqs(self) -> NDArray[np.int64]:
        return self.rows["seq"]

    @property
    def puzzles(self) -> Grids:
        return self.rows["puzzle"]

    @property
    def solutions(self) -> Grids:
        return self.rows["solution"]

    @property
    def status(self) -> NDArray[np.uint8]:
        return self.rows["status"]
