"""A run of input rows, as readers make it and as the ledger stores it for a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gridmill_models.arrays import has_digits
from gridmill_models.buffers import from_bytes, present, to_bytes
from gridmill_solver.arrays import Grids
from gridmill_solver.terms import CELLS

_TEXT_FIELDS = ("fault", "odd_answer", "extra", "file")
# Two cells go into a byte. Each half of a byte comes from one unbroken run of the grids' bytes,
# because NumPy is several times faster on those than on every second byte.
_GRID_FIELDS = ("puzzles", "answers")


@dataclass(frozen=True)
class Batch:
    """One entry a row in each field. A field that is None is empty in every row.

    The text fields are Arrow string arrays of valid UTF-8 without NUL, which Postgres refuses.
    """

    line: NDArray[np.int64]
    """Where in the file the row starts, from 1."""
    puzzles: Grids
    """All zeros in a row that has a `fault`."""
    answers: Grids | None = None
    """The answers stored in the file; all zeros in a row that has none, or an `odd_answer`."""
    fault: pa.Array | None = None
    """Why the row is not a puzzle, with the offending text."""
    odd_answer: pa.Array | None = None
    """The text of a stored answer that is not 81 cells."""
    extra: pa.Array | None = None
    """The rest of the row, as a JSON object."""
    file: pa.Array | None = None
    """The path within a dataset of many files."""

    def __len__(self) -> int:
        return len(self.line)

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(**{k: v[rows] for k, v in vars(self).items() if v is not None})

    def readable(self) -> NDArray[np.bool_]:
        return ~present(self.fault, len(self))

    def answered(self) -> NDArray[np.bool_]:
        """Mark the rows that have a stored answer, be it right, wrong or no grid."""
        found = present(self.odd_answer, len(self))
        if self.answers is not None:
            found |= has_digits(self.answers)
        return found

    @property
    def text_bytes(self) -> int:
        """The size of the fields that have no fixed width."""
        texts = (getattr(self, name) for name in _TEXT_FIELDS)
        return sum(text.nbytes for text in texts if text is not None)

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        fields = {"line": np.concatenate([part.line for part in parts])}
        for name in _GRID_FIELDS + _TEXT_FIELDS:
            if any(getattr(part, name) is not None for part in parts):
                join = np.concatenate if name in _GRID_FIELDS else pa.concat_arrays
                fields[name] = join([part._filled(name) for part in parts])
        return cls(**fields)

    def _filled(self, name: str) -> Grids | pa.Array:
        if (field := getattr(self, name)) is not None:
            return field
        if name in _GRID_FIELDS:
            return np.zeros_like(self.puzzles)
        return pa.nulls(len(self), pa.string())

    def pack(self) -> bytes:
        """An Arrow stream of one row, whose columns are lists: the format of `chunk_inputs`.

        It is written under SQLite's one write lock, so what can be derived is left out: lines
        that follow each other, a file's name after its first row, and the digits of givens that the
        answers repeat.
        """
        columns = {name: field for name, field in vars(self).items() if field is not None}
        if len(self) and (np.diff(self.line) == 1).all():
            columns["line_span"] = columns.pop("line")[[0, -1]]
        if self.answers is not None:
            givens = self.puzzles != 0
            if np.array_equal(self.answers * givens.view(np.uint8), self.puzzles):
                del columns["puzzles"]
                columns["givens"] = np.packbits(givens)
        if self.file is not None:
            runs = pc.run_end_encode(self.file)
            columns |= {"file": runs.values, "file_ends": runs.run_ends}
        for name in columns.keys() & _GRID_FIELDS:
            columns[name] = _halve(columns[name])
        row = pa.record_batch(
            {name: pa.ListArray.from_arrays([0, len(v)], v) for name, v in columns.items()}
        )
        packed: bytes = to_bytes(row).to_pybytes()
        return packed

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        row = from_bytes(packed)
        fields = {name: row.column(name).values for name in row.schema.names}
        for name in fields.keys() - _TEXT_FIELDS:
            fields[name] = fields[name].to_numpy()
        if "line_span" in fields:
            first, last = fields.pop("line_span")
            fields["line"] = np.arange(first, last + 1)
        if "file_ends" in fields:
            lengths = np.diff(fields.pop("file_ends"), prepend=0)
            fields["file"] = fields["file"].take(np.repeat(np.arange(len(lengths)), lengths))
        rows = len(fields["line"])
        for name in fields.keys() & _GRID_FIELDS:
            fields[name] = _double(fields[name], rows)
        if "givens" in fields:
            givens = np.unpackbits(fields.pop("givens"), count=rows * CELLS)
            fields["puzzles"] = fields["answers"] * givens.reshape(rows, CELLS)
        return cls(**fields)


def _halve(grids: Grids) -> NDArray[np.uint8]:
    cells = grids.reshape(-1)
    low, high = np.split(cells, [(len(cells) + 1) // 2])
    packed = low.copy()
    packed[: len(high)] |= high * np.uint8(16)
    return packed


def _double(packed: NDArray[np.uint8], rows: int) -> Grids:
    cells = np.empty(2 * len(packed), np.uint8)
    np.bitwise_and(packed, 15, out=cells[: len(packed)])
    np.right_shift(packed, 4, out=cells[len(packed) :])
    return cells[: rows * CELLS].reshape(rows, CELLS)
