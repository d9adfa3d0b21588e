"""Write a file whole or not at all, compressed as its name says."""

import bz2
import gzip
import lzma
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from gridmill_solver.errors import GridmillError, InputError

PathLike = str | os.PathLike[str]


def _zstd(file: BinaryIO) -> Any:
    import pyarrow as pa

    return pa.CompressedOutputStream(file, "zstd")


_COMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    # With no name and no time in it, the same rows give the same bytes.
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb"),  # noqa: SIM115
    ".zst": _zstd,
}


def extension(path: PathLike) -> str:
    """The one that names the format: `.csv` for `a.csv.gz`."""
    name = Path(Path(path).name.lower())
    return (Path(name.stem) if name.suffix in _COMPRESSORS else name).suffix


def require_writable(path: PathLike, *, inputs: Iterable[PathLike] = (), db: Path | None) -> None:
    """Refuse a path that cannot be written, or that is an input or a part of the SQLite file."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file.")
    if _is_stream(Path(path)):
        return
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}; make it first.")
    if db and any(_same(target, f"{db}{end}") for end in ("", "-wal", "-shm", "-lock")):
        raise InputError(f"{path} is the database; write to another file.")
    if any(_same(target, source) for source in inputs):
        raise InputError(f"{path} is the input of a job; write to another file.")
    if not all(os.access(p, os.W_OK) for p in (target.parent, target) if p.exists()):
        raise InputError(f"You may not write {path}; choose another place.")


@contextmanager
def output_file(path: PathLike) -> Iterator[BinaryIO]:
    """The file takes its name only when the block ends well. A pipe is written directly."""
    path = Path(path)
    compress = _COMPRESSORS.get(path.suffix.lower(), nullcontext)
    try:
        with path.open("wb") if _is_stream(path) else _staged(path) as raw, compress(raw) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise GridmillError(f"{path} was not written ({cause}); choose another place.") from None


@contextmanager
def _staged(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".gridmill-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as owner:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            # Some writers close what they are given, and the file must still be synced.
            with os.fdopen(owner.fileno(), "wb", closefd=False) as file:
                yield file
            os.fsync(owner.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _same(target: Path, other: PathLike) -> bool:
    try:
        return target.samefile(other)
    except (OSError, ValueError):
        return target == Path(os.path.realpath(other))
