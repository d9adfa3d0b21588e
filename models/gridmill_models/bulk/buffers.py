"""Arrow arrays as NumPy sees them."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def nulls(column: pa.Array) -> NDArray[np.bool_] | None:
    return column.is_null().to_numpy(zero_copy_only=False) if column.null_count else None


def numbers(column: pa.Array) -> NDArray[np.integer]:
    """Integers or booleans as integers, with 0 for null."""
    if pa.types.is_boolean(column.type):
        column = column.cast(pa.int8())
    values: NDArray[np.integer] = (column.fill_null(0) if column.null_count else column).to_numpy()
    return values


def text(column: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The bytes of all the strings, and the n + 1 offsets that divide them."""
    _, offsets, data = column.buffers()
    bounds = np.frombuffer(offsets, np.int32)[column.offset : column.offset + len(column) + 1]
    return np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]
