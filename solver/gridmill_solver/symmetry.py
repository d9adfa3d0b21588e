"""Random symmetries: changes to a puzzle that keep its verdict."""

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.terms import CELLS


def scramble(grids: Grids, rng: np.random.Generator) -> Grids:
    """Relabel each grid's digits, reorder its lines, and transpose it half of the time."""
    count = len(grids)
    rows, columns = _line_orders(count, rng), _line_orders(count, rng)
    cells = 9 * rows[:, :, None] + columns[:, None, :]
    transposed = rng.random(count) < 0.5
    cells[transposed] = cells[transposed].swapaxes(1, 2)
    moved = np.take_along_axis(grids, cells.reshape(count, CELLS), axis=1)
    labels = np.zeros((count, 10), np.uint8)
    labels[:, 1:] = 1 + random_orders((count, 9), rng)
    return np.take_along_axis(labels, moved, axis=1)


def _line_orders(count: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Orders of nine lines that keep each band of three together."""
    bands, within = random_orders((count, 3), rng), random_orders((count, 3, 3), rng)
    return (3 * bands[:, :, None] + within).reshape(count, 9)


def random_orders(shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.uint8]:
    """A random permutation along the last axis."""
    # Keys that end in their own position never tie, and sort much faster than `argsort` would.
    keys = rng.integers(1 << 32, size=shape, dtype=np.uint32) << 8
    keys |= np.arange(shape[-1], dtype=np.uint32)
    keys.sort(axis=-1)
    return keys.astype(np.uint8)
