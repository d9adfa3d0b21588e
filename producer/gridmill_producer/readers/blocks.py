"""Text, and text cut into blocks of whole lines that NumPy and Arrow can work on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import webencodings

from gridmill_solver.errors import InputError

from . import limits
from .cells import spans_at
from .dataset import Bytes, Indices, Mask
from .source import Source

_BLOCK_LINES = 1 << 15
_HEAP_BYTES = 24 * limits.MB
_PROBE_BYTES = 1024
_LF, _CR = ord("\n"), ord("\r")
_CTRL_Z = re.compile(rb"(?<![^\r\n])\x1a+|\x1a(?![^\r\n])")
"""DOS marks the end of a file with it."""


def decode(source: Source) -> Iterator[str]:
    """UTF-8, or what a byte-order mark names, with U+FFFD for bytes that are neither."""
    decoder = webencodings.IncrementalDecoder("utf-8")
    while data := source.read():
        yield decoder.decode(data)
    yield decoder.decode(b"", final=True)


@dataclass(frozen=True)
class Block:
    """Some lines of `text`, in order. A line's end is not part of it, but always follows it."""

    text: bytes
    starts: Indices
    ends: Indices
    numbers: Indices

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, lines: slice | Indices | Mask) -> Self:
        return type(self)(self.text, self.starts[lines], self.ends[lines], self.numbers[lines])

    @property
    def data(self) -> Bytes:
        return np.frombuffer(self.text, np.uint8)

    def line(self, at: int) -> str:
        return self.text[self.starts[at] : self.ends[at]].decode()

    def lines(self) -> list[str]:
        texts: list[str] = self.cut(self.starts, self.ends).to_pylist()
        return texts

    def find(self, character: str) -> Indices:
        return _places(self.data == ord(character))

    def cut(self, starts: Indices, ends: Indices) -> pa.Array:
        """The text of each span. The spans are in order and do not overlap."""
        sizes = ends - starts
        if len(sizes) and sizes.min() == sizes.max():
            bounds = np.arange(len(sizes) + 1, dtype=np.int32) * np.int32(sizes[0])
            text = spans_at(self.data, starts, sizes[0])
            return pa.StringArray.from_buffers(len(sizes), pa.py_buffer(bounds), pa.py_buffer(text))
        bounds = np.zeros(2 * len(starts) + 1, np.int32)
        bounds[1::2], bounds[2::2] = starts, ends
        pieces = pa.StringArray.from_buffers(
            2 * len(starts), pa.py_buffer(bounds), pa.py_buffer(self.text)
        )
        return pieces.take(np.arange(1, len(bounds), 2))

    def followed_by(self, other: Self) -> Self:
        """Both blocks as one, for blocks that have not been thinned out."""
        first, next_first = self.starts[0], other.starts[0]
        head = self.text[first : self.ends[-1]] + b"\n"
        shift = len(head) - next_first
        return type(self)(
            head + other.text[next_first : other.ends[-1] + 1],
            np.concatenate([self.starts - first, other.starts + shift]),
            np.concatenate([self.ends - first, other.ends + shift]),
            np.concatenate([self.numbers, other.numbers]),
        )


def in_blocks(texts: Iterable[str]) -> Iterator[Block]:
    """Lines end in LF, CRLF or CR."""
    # Once it has freed this much at a time, glibc stops handing the memory of every block back
    # to the system, which would cost a page fault for every 4 KB that is read.
    np.empty(_HEAP_BYTES, np.uint8)
    number, unfinished = 1, b""
    for text in _ended(texts):
        data = unfinished + text.encode()
        # A CR at the very end may be the first half of a CRLF.
        size = max(data.rfind(b"\n"), data.rfind(b"\r", max(data.rfind(b"\n"), 0), -1)) + 1
        unfinished = data[size:]
        if b"\0" in data or b"\x1a" in data:
            data = _CTRL_Z.sub(b"", data[:size]).replace(b"\0", "\ufffd".encode())
            size = len(data)
        starts, ends = _line_spans(np.frombuffer(data, np.uint8, size), b"\r" in data)
        too_long = np.flatnonzero(np.append(ends - starts, len(unfinished)) > limits.LINE_BYTES)
        if len(too_long):
            raise InputError(
                f"line {number + too_long[0]:,} is longer than the limit of "
                f"{limits.LINE_BYTES >> 20} MB; put each puzzle on a line of its own"
            )
        for first in range(0, len(starts), _BLOCK_LINES):
            some = slice(first, first + _BLOCK_LINES)
            low, high = starts[first], ends[some][-1] + 1
            numbers = np.arange(number, number + len(starts[some]))
            number += len(numbers)
            if len(starts) <= _BLOCK_LINES:
                yield Block(data, starts, ends, numbers)
            else:
                yield Block(data[low:high], starts[some] - low, ends[some] - low, numbers)


def _ended(texts: Iterable[str]) -> Iterator[str]:
    last = "\n"
    for text in filter(None, texts):
        yield text
        last = text[-1]
    if last != "\n":
        yield "\n"


def _places(mask: Mask) -> Indices:
    """Where the mask is set. In most files that is at even steps, which is quick to check."""
    first = np.flatnonzero(mask[:_PROBE_BYTES])[:2]
    if len(first) == 2:
        start, step = first[0], first[1] - first[0]
        if mask[start::step].all():
            places = np.arange(start, len(mask), step)
            if np.count_nonzero(mask) == len(places):
                return places
    return np.flatnonzero(mask)


def _line_spans(data: Bytes, has_cr: bool) -> tuple[Indices, Indices]:
    ends = breaks = _places(data == _LF)
    if has_cr:
        is_cr = data == _CR
        ends = breaks - (is_cr[breaks - 1] & (breaks > 0))
        if np.count_nonzero(is_cr) > np.count_nonzero(ends < breaks):  # Some CRs stand alone.
            alone = np.setdiff1d(np.flatnonzero(is_cr), ends, assume_unique=True)
            ends, breaks = np.sort(np.append(ends, alone)), np.sort(np.append(breaks, alone))
    return np.append(0, breaks + 1)[:-1], ends
