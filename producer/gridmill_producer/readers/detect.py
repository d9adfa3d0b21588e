"""From a file or a stream to its datasets. The format is told by content, never by name."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from gridmill_solver.errors import InputError

from . import arrays, limits, refusals
from .dataset import Dataset, NoPuzzles, proven
from .detect_text import read_text
from .source import Source, decompressed

if TYPE_CHECKING:
    from .archives import Member

_MAGIC_BYTES = 265
_is_zip = re.compile(rb"PK(\x03\x04|\x05\x06)").match
_is_tar = re.compile(rb".{257}ustar(\x0000|  \0)", re.DOTALL).match
_CAUSES_SHOWN = 3


def read_datasets(source: Path | BinaryIO, *, column: str | None = None) -> Iterator[Dataset]:
    """The dataset in a file or a stream, or one for each member of an archive that holds puzzles.

    A dataset can be read until the next is asked for. Whatever can be refused at once is refused
    before the first; damage further on raises InputError from `batches`.
    """
    with ExitStack() as resources:
        if isinstance(source, Path):
            try:
                source = resources.enter_context(source.open("rb"))
            except IsADirectoryError:
                raise InputError("it is a folder; name the files in it") from None
            except FileNotFoundError:
                raise InputError("there is no such file; check the path") from None
            except OSError as error:
                raise InputError(
                    f"it cannot be opened ({error.strerror}); check the path"
                ) from None
        yield from _read(Source(source, raw=True), column, resources, in_archive=False)


def _read(
    source: Source, column: str | None, resources: ExitStack, in_archive: bool
) -> Iterator[Dataset]:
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


def _read_members(members: list["Member"], column: str | None, nested: bool) -> Iterator[Dataset]:
    from . import npz

    answers = npz.find_answers([member for member in members if member.name.endswith(".npy")])

    def datasets(member: "Member") -> Iterator[Dataset]:
        with ExitStack() as resources:
            source = member.open(resources)
            if nested:
                found = iter([proven(arrays.read(source, resources)[0])])
            else:
                found = _read(source, column, resources, in_archive=True)
            for dataset in found:
                if member in answers:
                    dataset = npz.with_answers(dataset, answers[member], resources)
                inner = [dataset.member] if dataset.member else []
                yield replace(dataset, member="/".join(chain([member.name], inner)))

    # Every member is looked into first, so that a refusal comes before any job.
    holders, left_out = [], []
    for member in members:
        try:
            if member not in answers.values() and list(datasets(member)):
                holders.append(member)
        except NoPuzzles as error:
            left_out.append(f"{member.name!r} ({error.cause})")
        except InputError as error:
            raise InputError(f"in {member.name!r}, {error}") from error
    if not holders:
        causes = ", ".join(left_out[:_CAUSES_SHOWN]) + (", …" if left_out[_CAUSES_SHOWN:] else "")
        cause = f"the archive has only {causes}" if left_out else "the archive is empty"
        raise NoPuzzles(cause)
    for member in holders:
        for dataset in datasets(member):
            dataset.layout.left_out += left_out if member is holders[0] else []
            yield dataset
