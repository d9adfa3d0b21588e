"""Arrow arrays as NumPy sees them, and batches as bytes."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.terms import CELLS


def nulls(column: pa.Array) -> NDArray[np.bool_] | None:
    return column.is_null().to_numpy(zero_copy_only=False) if column.null_count else None


def present(column: pa.Array | None, count: int) -> NDArray[np.bool_]:
    """Mark the rows that are not null. A column that is None has none."""
    if column is None:
        return np.zeros(count, np.bool_)
    mask: NDArray[np.bool_] = column.is_valid().to_numpy(zero_copy_only=False)
    return mask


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


def grids(column: pa.Array) -> Grids:
    """The cells of a column of grids as text: all zeros where it is null."""
    codes, _ = text(column.fill_null("." * CELLS) if column.null_count else column)
    digits = np.maximum(codes, ord("0")) - np.uint8(ord("0"))  # "." is below "0".
    return digits.reshape(len(column), CELLS)


def to_bytes(batch: pa.RecordBatch) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue()


def from_bytes(data: bytes) -> pa.RecordBatch:
    return pa.ipc.open_stream(data).read_next_batch()
