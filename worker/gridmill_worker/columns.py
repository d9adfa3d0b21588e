"""NumPy arrays as Arrow columns, with nulls, and back."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.terms import CELLS
from gridmill_solver.text import to_text

Mask = NDArray[np.bool_]


def where(kept: Mask, values: NDArray[np.generic]) -> pa.Array:
    return pa.array(values, mask=None if kept.all() else ~kept)


def grid_text(grids: Grids, kept: Mask) -> pa.Array:
    bounds = np.arange(len(grids) + 1, dtype=np.int32) * CELLS
    parts = (np.packbits(kept, bitorder="little"), bounds, to_text(grids))
    return pa.Array.from_buffers(pa.string(), len(grids), [pa.py_buffer(part) for part in parts])


def spread(texts: list[str], rows: Mask) -> pa.Array:
    """A column with the texts in the given rows, and null in the others."""
    return pa.array(texts, pa.string()).take(where(rows, np.cumsum(rows) - 1))


def first(count: int, *columns: pa.Array | None) -> pa.Array:
    """For each row, the first of the texts that is not null."""
    given = [column for column in columns if column is not None]
    return pc.coalesce(*given) if given else pa.nulls(count, pa.string())
