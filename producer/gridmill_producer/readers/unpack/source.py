"""A stream of bytes that can be looked into, whether it is a file, a pipe or a decompressor."""

import gzip
import io
import lzma
import re
import select
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

import pyarrow as pa

from gridmill_solver.errors import InputError

from .. import limits

BLOCK_BYTES = 2 * limits.MB
_FIRST_BYTES = 1 << 15
_HEADER_BYTES = 16
_PAUSE_SECONDS = 0.05
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, pa.ArrowException)
_is_archive = re.compile(rb"(?s)PK(\x03\x04|\x05\x06)|.{257}ustar(\x0000|  \0)").match


@contextmanager
def reading(what: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn what a library raises on damaged input into the one error that users see."""
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"{what} needs more memory than there is; split it up") from error
    except (*_DAMAGE, *errors) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"reading failed ({error.strerror}); check the disk") from error
        detail = ascii(str(error).partition("\n")[0][:120])[1:-1]
        raise InputError(f"{what} is cut off or damaged ({detail}); copy it again") from error


class Source(io.RawIOBase):
    def __init__(
        self,
        stream: IO[bytes],
        what: str = "the file",
        *errors: type[Exception],
        raw: bool = False,
        path: Path | None = None,
    ) -> None:
        """`raw` says that the stream is no decompressor, so it may be a pipe or cheap to seek."""
        self._stream = stream
        self._what = what
        self._errors = errors
        self._ahead = b""
        self._at_start_of_file = raw and stream.seekable() and stream.tell() == 0
        self.path = path if self._at_start_of_file else None
        self._is_pipe = self._has_ended = False
        if raw and not stream.seekable():
            with suppress(OSError, ValueError):
                select.select([stream], [], [], 0)
                self._is_pipe = True

    def readable(self) -> bool:
        return True

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or all that are left."""
        while len(self._ahead) < size and (
            more := self._fetch(max(size - len(self._ahead), min(_FIRST_BYTES, BLOCK_BYTES)))
        ):
            self._ahead += more
        return self._ahead[:size]

    def read(self, size: int = -1, /) -> bytes:
        """Up to `size` bytes, or by default a block, and none only at the end."""
        size = BLOCK_BYTES if size < 0 else size
        if size <= _HEADER_BYTES:
            self.peek(size)  # gzip takes a short read of its magic number for damage.
        if not self._ahead:
            return self._fetch(size)
        data, self._ahead = self._ahead[:size], self._ahead[size:]
        return data

    def take(self, size: int) -> bytes:
        """Exactly `size` bytes, or all that are left."""
        self.peek(size)
        return self.read(size)

    def _fetch(self, size: int) -> bytes:
        if self._has_ended:
            return b""
        with reading(self._what, *self._errors):
            if not self._is_pipe:
                data = self._stream.read(size)
                self._has_ended = self.path is not None and len(data) < size
                return data
            # A fast pipe should give large blocks, and a slow one whatever it has.
            read = getattr(self._stream, "read1", self._stream.read)
            pieces = [read(size)]
            while (size := size - len(pieces[-1])) and pieces[-1] and self._has_more():
                pieces.append(read(size))
            return b"".join(pieces)

    def _has_more(self) -> bool:
        return bool(select.select([self._stream], [], [], _PAUSE_SECONDS)[0])

    @contextmanager
    def as_file(self, *, named: bool = False) -> Iterator[IO[bytes]]:
        """All the bytes in a file that can seek, for a source that has only been peeked into."""
        if self._at_start_of_file and not named:
            self._stream.seek(0)
            yield self._stream
            return
        with tempfile.NamedTemporaryFile() if named else tempfile.TemporaryFile() as copy:
            while block := self.read():
                try:
                    copy.write(block)
                    copy.flush()
                except OSError as error:
                    raise InputError(
                        f"its temporary copy cannot be written ({error.strerror}); "
                        "give the unpacked file by name, or point TMPDIR at a larger disk"
                    ) from error
                if copy.tell() > limits.SPOOL_BYTES:
                    raise InputError(
                        f"its temporary copy passes the limit of {limits.SPOOL_BYTES >> 30} GB; "
                        "give the unpacked file by name"
                    )
            copy.seek(0)
            yield copy


def is_archive(source: Source) -> bool:
    return _is_archive(source.peek(265)) is not None


def unpacked(source: Source) -> Source:
    """What the source holds, with any compression undone."""
    for _ in range(limits.WRAPPERS + 1):
        if (inner := _decompressed(source)) is None:
            return source
        source = inner
    raise InputError(f"it is compressed more than {limits.WRAPPERS} times; unpack it first")


def _decompressed(source: Source) -> Source | None:
    magic, stream = source.peek(10), cast("IO[bytes]", source)
    if magic.startswith(b"\x1f\x8b"):
        return Source(cast(IO[bytes], gzip.open(stream)), "the gzip data")
    if magic.startswith(b"\xfd7zXZ\0"):
        return Source(cast(IO[bytes], _Xz(source)), "the xz data")
    # Python's bz2 and lzma files take damage at the start of a later stream for the end.
    if magic.startswith(b"BZh") and magic[4:] in (b"1AY&SY", b"\x17rE8P\x90"):
        return Source(pa.CompressedInputStream(source, "bz2"), "the bzip2 data")
    if magic.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return Source(pa.CompressedInputStream(source, "zstd"), "the zstd data")
    return None


class _Xz:
    """The xz streams of a source, one after another."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._stream = self._new_stream()

    @staticmethod
    def _new_stream() -> lzma.LZMADecompressor:
        return lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=limits.XZ_WINDOW_BYTES)

    def read(self, size: int) -> bytes:
        while True:
            packed = b""
            if self._stream.eof:
                packed = self._stream.unused_data
                while not (packed := packed.lstrip(b"\0")):  # Zeros may pad a stream.
                    if not (packed := self._source.read()):
                        return b""
                self._stream = self._new_stream()
            elif self._stream.needs_input and not (packed := self._source.read()):
                raise EOFError("its end mark is missing")
            if data := self._decompress(packed, size):
                return data

    def _decompress(self, packed: bytes, size: int) -> bytes:
        try:
            return self._stream.decompress(packed, size)
        except lzma.LZMAError as error:
            if "usage limit" not in str(error):
                raise
            raise InputError(
                f"its xz window is larger than the limit of {limits.XZ_WINDOW_BYTES >> 20} MB; "
                "unpack it first"
            ) from error
