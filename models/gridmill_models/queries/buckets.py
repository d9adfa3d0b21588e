"""Bring records with equal keys together, in flat memory and linear time.

The records wait in a temporary file, cut into buckets by the top of their key, and come back a
bucket at a time. Keys must be spread evenly, which `scrambled` sees to.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.errors import GridmillError

BUCKET_ROWS = 30_000
Keys = NDArray[np.uint64]
Records = NDArray[Any]


def scrambled(numbers: NDArray[np.integer], seed: int = 0) -> Keys:
    """Give a random key for each number, by SplitMix64, which gives no two numbers the same."""
    start = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    keys: Keys = start + numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    return keys


def hashed(grids: NDArray[np.uint8]) -> Keys:
    """Give a key for each row of 81 cells."""
    keys = scrambled(grids[:, -1])
    for word in np.ascontiguousarray(grids[:, :-1]).view(np.uint64).T:
        keys = (keys ^ word) * np.uint64(0xBF58476D1CE4E5B9)
        keys ^= keys >> np.uint64(29)
    return scrambled(keys)


def run_starts(*columns: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark the rows that differ from the one before in any of the columns."""
    starts = np.ones(len(columns[0]), np.bool_)
    starts[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return starts


class Buckets(AbstractContextManager["Buckets"]):
    """Records of a `key`, a `seq` and any further fields. Two of one size are cut alike."""

    def __init__(self, size: int, **fields: Any) -> None:
        """`size` is about how many records there will be, and `fields` gives NumPy types."""
        self._type = np.dtype([("key", np.uint64), ("seq", np.int64), *fields.items()])
        self._count = size // BUCKET_ROWS + 1
        self._file = TemporaryFile()  # noqa: SIM115
        self._held: list[Records] = []
        self._held_rows = 0
        self._offsets: list[NDArray[np.int64]] = []
        """For each write: where its share of each bucket begins, and where the last one ends."""

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, **columns: NDArray[Any]) -> None:
        records = np.empty(len(columns["key"]), self._type)
        for name, column in columns.items():
            records[name] = column
        self._held.append(records.view(f"V{self._type.itemsize}"))  # Copied whole, which is faster.
        self._held_rows += len(records)
        if self._held_rows >= BUCKET_ROWS:
            self._write()

    def __iter__(self) -> Iterator[Records]:
        """Give each bucket sorted by key. Equal keys stay in the order in which they were added."""
        self._write()
        for bucket in range(self._count):
            pieces = []
            for offsets in self._offsets:
                self._file.seek(offsets[bucket])
                pieces.append(self._file.read(offsets[bucket + 1] - offsets[bucket]))
            records = np.frombuffer(b"".join(pieces), self._type)
            del pieces
            yield records.take(np.argsort(records["key"], kind="stable"))

    def _write(self) -> None:
        if not self._held:
            return
        records, self._held, self._held_rows = np.concatenate(self._held), [], 0
        tops = records.view(self._type)["key"] >> np.uint64(32)
        buckets = (tops * np.uint64(self._count) >> np.uint64(32)).astype(np.uint16)
        ends = np.cumsum(np.bincount(buckets, minlength=self._count))
        self._offsets.append(self._file.tell() + np.append(0, ends) * self._type.itemsize)
        try:
            self._file.write(records.take(np.argsort(buckets, kind="stable")).view(np.uint8).data)
            self._file.flush()
        except OSError as error:
            raise GridmillError(
                f"The rows could not be kept in the temporary folder ({error.strerror}); "
                "set TMPDIR to one with 200 bytes free for each."
            ) from None
