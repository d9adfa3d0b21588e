"""Write a file whole or not at all, compressed as its name says."""

import io
import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

from gridmill.export.formats import COMPRESSORS, PathLike
from gridmill.export.targets import is_stream
from gridmill_solver.errors import GridmillError

_SLICE_BYTES = 128 << 10
_drafts: set[Path] = set()


@contextmanager
def output_file(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that takes its name only when the block ends well. A pipe is written directly."""
    path = Path(path)
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("wb") if is_stream(path) else _staged(path))
            if compress := COMPRESSORS.get(path.suffix.lower()):
                file = cast(BinaryIO, _Sliced(stack.enter_context(compress(file))))
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise GridmillError(f"{path} was not written ({cause}); choose another place.") from None


class _Sliced(io.RawIOBase):
    """Feeds a compressor a little at a time, as Ctrl-C is heard only between two calls."""

    def __init__(self, compressor: BinaryIO) -> None:
        self._compressor = compressor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        whole = memoryview(data).cast("B")
        for start in range(0, len(whole), _SLICE_BYTES):
            self._compressor.write(whole[start : start + _SLICE_BYTES])
        return len(whole)


@contextmanager
def _staged(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    with _draft_beside(target) as draft:
        with draft.open("xb") as owner:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            # Some writers close what they are given, and the file must still be synced.
            with os.fdopen(owner.fileno(), "wb", closefd=False) as file:
                yield file
            os.fsync(owner.fileno())
        draft.replace(target)


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """Name a file that is removed when the block ends, or a hang-up or SIGTERM ends the process.

    A signal that the program handles or ignores, as under `nohup`, is left as it is.
    """
    draft = target.with_name(f".gridmill-{secrets.token_hex(6)}.part")
    with ExitStack() as stack:
        _drafts.add(draft)
        stack.callback(_drafts.discard, draft)
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGHUP, signal.SIGTERM):
                if signal.getsignal(number) is signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.signal(number, _clean_up_and_die))
        stack.callback(draft.unlink, missing_ok=True)
        yield draft


def _clean_up_and_die(number: int, _frame: object) -> None:
    for draft in list(_drafts):
        draft.unlink(missing_ok=True)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
