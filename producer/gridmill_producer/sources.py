"""What can be enqueued (a file, a stream, Python objects), opened as datasets with an identity."""

import hashlib
import io
import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, cast

from gridmill_models.batch import Batch
from gridmill_producer.readers import Dataset, read_datasets, read_objects
from gridmill_solver.errors import InputError

Source = str | os.PathLike[str] | BinaryIO | Iterable[object]
"""A file's path, `-` for standard input, an open binary file, or the puzzles themselves."""


@dataclass(frozen=True)
class Input:
    """One job's worth of a source. Errors in reading it name the source."""

    name: str
    source: str
    dataset: Dataset
    file_hash: str | None = None
    """None where the input cannot be read a second time."""


def count_jobs(sources: Sequence[Source], column: str | None) -> int:
    """Refuse now any file that would be refused later. What can be read only once counts as one."""
    if sum(map(_is_stdin, sources)) > 1:
        raise InputError("Standard input can be read only once; give - once.")
    count = 0
    for source in sources:
        if (path := _path(source)) and not _is_pipe(path):
            with _naming(str(path)):
                count += sum(1 for _ in read_datasets(path, column=column))
        else:
            count += 1
    return count


def open_inputs(source: Source, column: str | None) -> Iterator[Input]:
    if path := _path(source):
        if _is_pipe(path):
            return _inputs(path, str(path), path.name, column)
        return _file_inputs(path, column)
    if _is_stdin(source):
        return _inputs(sys.stdin.buffer, "standard input", "stdin", column)
    if isinstance(source, io.TextIOBase):
        raise InputError('A file must be open in binary mode; open it with "rb", or pass its path.')
    if hasattr(source, "read"):
        return _inputs(cast(BinaryIO, source), "a stream", "stream", column)
    return iter([Input("puzzles", "Python objects", read_objects(cast(Iterable[object], source)))])


def _is_stdin(source: Source) -> bool:
    return isinstance(source, str) and source == "-"


def _path(source: Source) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) and source != "-" else None


def _is_pipe(path: Path) -> bool:
    with suppress(OSError):
        return not stat.S_ISREG(mode := path.stat().st_mode) and not stat.S_ISDIR(mode)
    return False


def _inputs(file: Path | BinaryIO, source: str, name: str, column: str | None) -> Iterator[Input]:
    def named(batches: Iterator[Batch]) -> Iterator[Batch]:
        with _naming(source):
            yield from batches

    members: Counter[str | None] = Counter()
    with _naming(source):
        for dataset in read_datasets(file, column=column):
            members[dataset.member] += 1
            if (nth := members[dataset.member]) > 1:  # Or it would pass for the first one's job.
                dataset.member = f"{dataset.member} ({nth})"
            full_name = f"{name}/{dataset.member}" if dataset.member else name
            yield Input(full_name, source, replace(dataset, batches=named(dataset.batches)))


def _file_inputs(path: Path, column: str | None) -> Iterator[Input]:
    stamp, digest = _stamp(path), None

    def unchanged(batches: Iterator[Batch]) -> Iterator[Batch]:
        """The hash says which job this is, so every row must come from the bytes it covers."""
        for batch in batches:
            if _stamp(path) not in (stamp, None):
                raise InputError(f"{path} changed while it was read; load it once it is complete.")
            yield batch

    for found in _inputs(path, str(path), path.name, column):
        if digest is None:
            with _naming(str(path)), path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        dataset = replace(found.dataset, batches=unchanged(found.dataset.batches))
        yield Input(found.name, str(path.resolve()), dataset, digest)


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {str(error).rstrip('.')}.") from None
    except OSError as error:
        raise InputError(f"{source}: it cannot be read ({error.strerror}); check it.") from None
