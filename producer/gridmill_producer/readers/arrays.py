"""NumPy arrays of puzzles, in memory or in an .npy file."""

import io
import math
import tokenize
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy
from numpy.typing import NDArray

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

from . import cells, refusals
from .dataset import Dataset, NoPuzzles, scattered
from .extra import storable
from .rows import from_texts, put_in_order
from .source import Source, reading

MAGIC = b"\x93NUMPY"
NUMBERS = "iuf"
BATCH_ROWS = 4096

_GRID_SHAPES = ((CELLS,), (9, 9))
_PAIR_SHAPES = ((2, CELLS), (2, 9, 9), (2 * CELLS,))
_LONGEST_TEXT = 2048
_HEADER_BYTES = 10_000

Array = NDArray[Any]


@dataclass(frozen=True)
class Shape:
    rows: int
    grids: int
    """How many grids a row has: the puzzle, and maybe its answer."""


def _understand(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Shape:
    if dtype.hasobject:
        cause = "the array holds pickled objects, which could run code if they were read"
        raise NoPuzzles(cause, "save it as an array of integers or strings")
    if dtype.kind not in NUMBERS + "SU" or not 0 < dtype.itemsize <= _LONGEST_TEXT:
        raise NoPuzzles(f"the array holds {dtype.name}", "save it as an array of integers")
    each = tuple(size for size in shape[1:] if size != 1)
    if min(shape, default=0) >= 0:
        if dtype.kind in "SU" and dtype.itemsize >= CELLS:
            if each in ((), (2,)):
                return Shape(math.prod(shape[:1]), len(each) + 1)
        elif shape in _GRID_SHAPES:
            return Shape(1, 1)
        elif each in _GRID_SHAPES + _PAIR_SHAPES:
            return Shape(shape[0], 1 + (each in _PAIR_SHAPES))
    if each[-2:] in [(side, side) for side in refusals.OTHER_SIDES]:
        raise refusals.other_size(each[-1])
    raise NoPuzzles(f"the array has the shape {shape}", "give N×81, N×9×9 or N×2×9×9")


def in_memory(array: Array) -> Iterator[Batch]:
    shape = _understand(array.shape, array.dtype)
    rows = array[None] if array.shape in _GRID_SHAPES else array
    firsts = range(0, shape.rows, BATCH_ROWS)
    return (_batch(rows[first : first + BATCH_ROWS], first, shape) for first in firsts)


def read(source: Source, resources: ExitStack) -> tuple[Dataset, Shape]:
    header = io.BytesIO(source.peek(_HEADER_BYTES))
    with reading("the .npy header", ValueError, TypeError, SyntaxError, tokenize.TokenError):
        old = npy.read_magic(header) == (1, 0)
        sizes, by_column, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(
            header
        )
    shape = _understand(sizes, dtype)
    each = sizes if sizes in _GRID_SHAPES and shape.rows == 1 else sizes[1:]
    if by_column:
        file = resources.enter_context(source.as_file())
        parts = _parts_by_column(file, header.tell(), shape.rows, each, dtype)
    else:
        source.take(header.tell())
        parts = _parts_by_row(source, shape.rows, each, dtype)
    batches = (_batch(part, n * BATCH_ROWS, shape) for n, part in enumerate(parts))
    return Dataset(Layout("a NumPy array", blank="0"), batches), shape


def _parts_by_row(
    source: Source, rows: int, each: tuple[int, ...], dtype: np.dtype[Any]
) -> Iterator[Array]:
    for first in range(0, rows, BATCH_ROWS):
        size = min(BATCH_ROWS, rows - first) * math.prod(each) * dtype.itemsize
        yield np.frombuffer(_whole(source.take(size), size), dtype).reshape(-1, *each)
    if source.read():  # It also makes a decompressor check its sum.
        raise InputError("more data follows its array; save each array in a file of its own")


def _parts_by_column(
    file: IO[bytes], offset: int, rows: int, each: tuple[int, ...], dtype: np.dtype[Any]
) -> Iterator[Array]:
    """An array in Fortran order, as pandas gives it, has each cell of all the grids in one run."""
    for first in range(0, rows, BATCH_ROWS):
        count = min(BATCH_ROWS, rows - first)
        runs = []
        with reading("the .npy file", ValueError, OverflowError):
            for cell in range(math.prod(each)):
                file.seek(offset + (cell * rows + first) * dtype.itemsize)
                runs.append(_whole(file.read(count * dtype.itemsize), count * dtype.itemsize))
        yield np.frombuffer(b"".join(runs), dtype).reshape((count, *each), order="F")


def _whole(data: bytes, size: int) -> bytes:
    if len(data) < size:
        raise InputError("the .npy file is cut off before its last row; copy it again")
    return data


def _batch(part: Array, first: int, shape: Shape) -> Batch:
    lines = np.arange(first + 1, first + 1 + len(part))
    part = part.reshape(len(part), shape.grids, -1)
    if part.dtype.kind not in NUMBERS:
        return from_texts(lines, *(_texts(part[:, at]) for at in range(shape.grids)))
    puzzles, faults = _to_grids(part[:, 0])
    answers, odd = _to_grids(part[:, 1]) if shape.grids == 2 else (None, {})
    if answers is not None:
        put_in_order(puzzles, answers)
    return Batch(lines, puzzles, answers, scattered(faults, len(part)), scattered(odd, len(part)))


def _texts(strings: Array) -> pa.Array:
    rows = strings.tolist()
    if strings.dtype.kind == "S":
        rows = [[cell.decode(errors="replace") for cell in row] for row in rows]
    return pa.array([storable(" ".join(c or "." for c in row)) for row in rows], pa.string())


def _to_grids(numbers: Array) -> tuple[Grids, dict[int, str]]:
    with np.errstate(invalid="ignore"):
        grids = numbers.astype(np.uint8, order="C")
    wrong = (grids != numbers) | (grids > 9)
    faults = {}
    for row in np.flatnonzero(wrong.any(axis=1)).tolist():
        at, values = int(wrong[row].argmax()), numbers[row].tolist()
        text = cells.shown(" ".join(f"{value:g}" for value in values))
        faults[row] = f"cell {at + 1} is {values[at]:g}, which is not from 0 to 9: {text}"
        grids[row] = 0
    return grids, faults
