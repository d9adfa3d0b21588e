"""The formats that hold grids and nothing else: a puzzle a line, and NumPy's arrays."""

import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill.export.text import write_text
from gridmill_models import buffers
from gridmill_models.queries.columns import OWN_WORDS
from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS
from gridmill_solver.text import to_text

_GRID = f"^[0-9.]{{{CELLS}}}$"


def grid_column(grids: Grids) -> pa.Array:
    """Grids as a column of text."""
    bounds = np.arange(0, grids.size + 1, CELLS, dtype=np.int32)
    parts = [None, pa.py_buffer(bounds), pa.py_buffer(to_text(grids))]
    return pa.Array.from_buffers(pa.string(), len(grids), parts)


def only_grids(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Stop at a value that is no grid, such as one that a user's own query gave."""
    for batch in batches:
        for field, column in zip(batch.schema, batch.columns, strict=True):
            if field.metadata == OWN_WORDS:
                continue
            if pc.match_substring_regex(column.cast(pa.string()), _GRID).true_count < len(column):
                raise InputError(
                    f"The column {field.name!r} holds something other than grids of {CELLS} cells; "
                    "leave that out, or write CSV."
                )
        yield batch


def write_lines(file: BinaryIO, batches: Iterable[pa.RecordBatch]) -> None:
    for batch in batches:
        lines = pc.binary_join_element_wise(*batch.columns, ",")
        write_text(file, pc.binary_join_element_wise(lines, "\n", ""))


def write_npy(file: BinaryIO, names: Sequence[str], batches: Iterable[pa.RecordBatch]) -> None:
    """N×9×9 for one column, and N×2×9×9 for two."""
    with TemporaryFile() as cells:
        for batch in batches:
            cells.write(np.hstack([buffers.grids(column) for column in batch.columns]).data)
        _write_array(file, cells, len(names))


def write_npz(file: BinaryIO, names: Sequence[str], batches: Iterable[pa.RecordBatch]) -> None:
    """An N×9×9 array for each column, named in the plural: `puzzles` and `solutions`."""
    with ExitStack() as stack:
        spools = [stack.enter_context(TemporaryFile()) for _ in names]
        for batch in batches:
            for cells, column in zip(spools, batch.columns, strict=True):
                cells.write(buffers.grids(column).data)
        whole = stack.enter_context(TemporaryFile())  # A compressor cannot seek, as ZIP does.
        with zipfile.ZipFile(whole, "w") as archive:
            for name, cells in zip(names, spools, strict=True):
                stem = re.sub(r"\W", "_", name) + "s" * (name in ("puzzle", "solution"))
                with archive.open(zipfile.ZipInfo(f"{stem}.npy"), "w", force_zip64=True) as member:
                    _write_array(member, cells, 1)
        whole.seek(0)
        shutil.copyfileobj(whole, file)


def _write_array(file: IO[bytes], cells: IO[bytes], grids_a_row: int) -> None:
    """The header holds the number of rows, so the cells had to wait in a file."""
    rows = cells.tell() // (CELLS * grids_a_row)
    shape = (rows, 9, 9) if grids_a_row == 1 else (rows, grids_a_row, 9, 9)
    np.lib.format.write_array_header_1_0(
        file, {"descr": "|u1", "fortran_order": False, "shape": shape}
    )
    cells.seek(0)
    shutil.copyfileobj(cells, file)
