"""The members of zip and tar archives."""

import re
import struct
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import IO, NamedTuple

from gridmill_solver.errors import InputError

from . import limits
from .dataset import NoPuzzles
from .extra import storable
from .source import Source, reading

_ZIP_ERRORS = (zipfile.BadZipFile, struct.error, ValueError)
_DOCUMENTS = {
    "xl/workbook.xml": "an Excel workbook",
    "xl/workbook.bin": "an Excel workbook",
    "word/document.xml": "a Word document",
    "META-INF/manifest.xml": "an OpenDocument file",
    "Index/Document.iwa": "a Numbers or Pages document",
}
_is_litter = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|\.git/)").search


class Member(NamedTuple):
    name: str
    open: Callable[[ExitStack], Source]


def zip_members(file: IO[bytes], resources: ExitStack) -> list[Member]:
    with reading("the zip archive", *_ZIP_ERRORS, NotImplementedError):
        archive = resources.enter_context(zipfile.ZipFile(file))
    for name in archive.namelist():
        if name in _DOCUMENTS:
            raise NoPuzzles(f"it is {_DOCUMENTS[name]}", "export the puzzles as CSV or text")
        if name.endswith("/data.pkl") and name.replace("data.pkl", "version") in archive.NameToInfo:
            raise NoPuzzles("it is a PyTorch file, which is a pickle", "save the puzzles as .npy")

    def open_member(info: zipfile.ZipInfo, resources: ExitStack) -> Source:
        if info.flag_bits & 1:
            raise InputError("it is encrypted; unpack it with its password first")
        with reading("the zip archive", *_ZIP_ERRORS):
            try:
                stream = resources.enter_context(archive.open(info))
            except NotImplementedError as error:
                raise InputError(
                    f"it is packed in a rare way ({error}); unpack it first"
                ) from error
        return Source(stream, "the zip archive", *_ZIP_ERRORS)

    files = [info for info in archive.infolist() if not info.filename.endswith("/")]
    return _listed([Member(info.filename, partial(open_member, info)) for info in files])


def tar_members(file: IO[bytes], resources: ExitStack) -> list[Member]:
    def open_member(info: tarfile.TarInfo, resources: ExitStack) -> Source:
        stream = resources.enter_context(archive.extractfile(info))  # type: ignore[arg-type]
        return Source(stream, "the tar archive", tarfile.TarError)

    members = []
    with reading("the tar archive", tarfile.TarError, ValueError):
        archive = resources.enter_context(tarfile.open(fileobj=file, mode="r:"))  # noqa: SIM115
        for count, info in enumerate(archive):
            if count > 3 * limits.MEMBERS:
                raise _too_many()
            if info.isfile():
                members.append(Member(info.name, partial(open_member, info)))
        file.seek(archive.offset)
        if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile does not check.
            raise EOFError("its end mark is missing")
    return _listed(members)


def _listed(members: list[Member]) -> list[Member]:
    members = [Member(storable(name), open_) for name, open_ in members if not _is_litter(name)]
    if len(members) > limits.MEMBERS:
        raise _too_many()
    return members


def _too_many() -> InputError:
    return InputError(
        f"the archive has more members than the limit of {limits.MEMBERS:,}; "
        "join their puzzles into one file"
    )
