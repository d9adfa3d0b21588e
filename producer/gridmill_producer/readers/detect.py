"""From a file or a stream to its datasets. The format is told by content, never by name."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from gridmill_producer.read_options import ReadOptions
from gridmill_solver.errors import InputError

from . import arrays, limits, refusals
from .dataset import Dataset, LeftOut, NoPuzzles, proven
from .detect_text import read_text
from .source import Source, decompressed

if TYPE_CHECKING:
    from .archives import Member

_MAGIC_BYTES = 265
_is_zip = re.compile(rb"PK(\x03\x04|\x05\x06)").match
_is_tar = re.compile(rb".{257}ustar(\x0000|  \0)", re.DOTALL).match
_CAUSES_SHOWN = 3


def read_file(file: Path | BinaryIO, options: ReadOptions) -> Iterator[Dataset | LeftOut]:
    """One item for a plain file, and one for each member of an archive, in its order.

    A dataset can be read until the next item is asked for. InputError is raised if the file cannot
    be opened or unpacked, and from `batches` for a fault in mid-file.
    """
    if options.input_format or options.answer_column or options.digits:
        raise InputError("only --column can be given so far")
    with ExitStack() as resources:
        stream = _opened(file, resources)
        try:
            yield from _read(Source(stream, raw=True), options.column, resources, in_archive=False)
        except NoPuzzles as error:
            yield _left_out(None, error)


def _left_out(member: str | None, error: NoPuzzles) -> LeftOut:
    return LeftOut(member, error.cause, error.remedy, error.cause.startswith("at line"))


def read_datasets(source: Path | BinaryIO, *, column: str | None = None) -> Iterator[Dataset]:
    """The datasets of `read_file`, or a refusal if there is none."""
    first = None
    left_out: list[str] = []
    for item in read_file(source, ReadOptions(column=column)):
        if isinstance(item, Dataset):
            if first is None:
                first, item.layout.left_out = item, left_out
            yield item
        elif item.member is None:
            raise NoPuzzles(item.cause, item.remedy)
        else:
            left_out.append(f"{item.member!r} ({item.cause})")
    if first is None:
        causes = ", ".join(left_out[:_CAUSES_SHOWN]) + (", …" if left_out[_CAUSES_SHOWN:] else "")
        raise NoPuzzles(f"the archive has only {causes}")


def _opened(file: Path | BinaryIO, resources: ExitStack) -> BinaryIO:
    if not isinstance(file, Path):
        return file
    try:
        return resources.enter_context(file.open("rb"))
    except IsADirectoryError:
        raise InputError("it is a folder; name the files in it") from None
    except FileNotFoundError:
        raise InputError("there is no such file; check the path") from None
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}); check the path") from None


def _read(
    source: Source, column: str | None, resources: ExitStack, in_archive: bool
) -> Iterator[Dataset | LeftOut]:
    for _ in range(limits.WRAPPERS + 1):
        if (inner := decompressed(source)) is None:
            break
        source = inner
    else:
        raise InputError(f"it is compressed more than {limits.WRAPPERS} times; unpack it first")

    magic = source.peek(_MAGIC_BYTES)
    if _is_zip(magic) or _is_tar(magic):
        from . import archives

        list_members = archives.zip_members if _is_zip(magic) else archives.tar_members
        members = list_members(resources.enter_context(source.as_file()), resources)
        if in_archive and not all(member.name.endswith(".npy") for member in members):
            raise NoPuzzles("it is an archive inside an archive", "unpack the outer one first")
        yield from _read_members(members, column, in_archive)
    elif magic.startswith(b"PAR1\x15"):
        from . import parquet

        yield proven(parquet.read(resources.enter_context(source.as_file()), column))
    elif magic.startswith(arrays.MAGIC):
        yield proven(arrays.read(source, resources)[0])
    else:
        refusals.refuse_binary(magic)
        yield read_text(source, column)


def _read_members(
    members: list["Member"], column: str | None, nested: bool
) -> Iterator[Dataset | LeftOut]:
    from . import npz

    answers = npz.find_answers([member for member in members if member.name.endswith(".npy")])

    def datasets(member: "Member") -> Iterator[Dataset | LeftOut]:
        with ExitStack() as resources:
            source = member.open(resources)
            found: Iterator[Dataset | LeftOut]
            if nested:
                found = iter([proven(arrays.read(source, resources)[0])])
            else:
                found = _read(source, column, resources, in_archive=True)
            for dataset in found:
                if member in answers and isinstance(dataset, Dataset):
                    dataset = npz.with_answers(dataset, answers[member], resources)
                inner = [dataset.member] if dataset.member else []
                yield replace(dataset, member="/".join(chain([member.name], inner)))

    # Every member is looked into first, so that a refusal comes before any job.
    left_out = {}
    for member in members:
        try:
            if member not in answers.values():
                list(datasets(member))
        except NoPuzzles as error:
            left_out[member] = _left_out(member.name, error)
        except InputError as error:
            raise InputError(f"in {member.name!r}, {error}") from error
    if not members:
        raise NoPuzzles("the archive is empty")
    for member in members:
        if member in left_out:
            yield left_out[member]
        elif member not in answers.values():
            yield from datasets(member)
