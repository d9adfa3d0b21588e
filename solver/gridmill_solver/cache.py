"""Compiled kernels on disk, in a folder whose name says exactly what they were compiled from.

Numba's own cache looks only at the file that defines a function, so it serves stale code after
an edit to a function that it calls. It also lets every process compile at once.
"""

import contextlib
import fcntl
import functools
import hashlib
import importlib.util
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import llvmlite
import numpy as np
from llvmlite import binding as llvm

KEEP_SECONDS = 30 * 24 * 3600
PREFIX = "kernels-"
_SETTINGS = ("NUMBA_", "GRIDMILL_VECTOR_BITS")
"""How the variables begin that shape the code."""


class Code(NamedTuple):
    symbol: str
    object_file: bytes


@functools.cache
def _fingerprint(package: str) -> str:
    """A hash of a package's sources, and of all else that shapes its machine code."""
    tools = (sys.version, llvmlite.__version__, np.__version__)
    target = (sys.platform, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())
    settings = sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS))
    digest = hashlib.sha256(repr((tools, target, settings)).encode())
    sources = [_origin("numba").with_name("_version.py")]
    for origin in map(_origin, sorted({package, __name__.partition(".")[0]})):
        sources += sorted(origin.parent.rglob("*.py")) if origin.stem == "__init__" else [origin]
    for source in sources:
        digest.update(hashlib.sha256(source.read_bytes()).digest())
    return digest.hexdigest()[:24]


def _origin(module: str) -> Path:
    """Find a module's file without importing it."""
    found = importlib.util.find_spec(module)
    if found is None or found.origin is None:
        raise ModuleNotFoundError(f"No module named {module!r}", name=module)
    return Path(found.origin)


def _roots() -> Iterator[Path]:
    with contextlib.suppress(RuntimeError):  # A container's user may have no home.
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gridmill"
    with contextlib.suppress(FileNotFoundError):
        yield Path(tempfile.gettempdir()) / f"gridmill-cache-{os.getuid()}"


def _is_private(folder: Path) -> bool:
    """Whoever can write to the cache can run code as its user."""
    status = folder.lstat()
    return status.st_uid == os.getuid() and not status.st_mode & 0o022


class CachedCode:
    """The file of one kernel, named as `module:function`, for one set of argument types."""

    def __init__(self, kernel: str, signature: str) -> None:
        self._kernel = kernel.replace(":", ".")
        self._folder = PREFIX + _fingerprint(self._kernel.partition(".")[0])
        self._name = f"{self._kernel}-{hashlib.sha256(signature.encode()).hexdigest()[:12]}"

    def read(self) -> Code | None:
        """A file that is still being written, or was cut short, counts as missing."""
        for root in _roots():
            with contextlib.suppress(OSError):
                if not _is_private(root):
                    continue
                content = (root / self._folder / self._name).read_bytes()
                checksum, payload = content[:32], content[32:]
                if hashlib.sha256(payload).digest() == checksum:
                    symbol, _, object_file = payload.partition(b"\n")
                    return Code(symbol.decode(), object_file)
        return None

    def read_or_make(self, make: Callable[[], Code]) -> Code:
        """Wait for any process that is compiling the kernel. If none has, make and keep it."""
        with self._alone() as folder:
            if code := self.read():
                return code
            code = make()
            payload = code.symbol.encode() + b"\n" + code.object_file
            if folder:
                with contextlib.suppress(OSError):
                    (folder / self._name).write_bytes(hashlib.sha256(payload).digest() + payload)
            return code

    @contextlib.contextmanager
    def _alone(self) -> Iterator[Path | None]:
        """Hold the kernel's lock, in the folder that is given. With nowhere to write, go on."""
        with contextlib.ExitStack() as held:
            locked = None
            for root in _roots():
                with contextlib.suppress(OSError):
                    root.mkdir(mode=0o700, parents=True, exist_ok=True)
                    if not _is_private(root):
                        continue
                    folder = root / self._folder
                    _drop_old_folders(root, keep=folder)
                    folder.mkdir(exist_ok=True)
                    lock = held.enter_context((folder / f"{self._kernel}.lock").open("w"))
                    fcntl.flock(lock, fcntl.LOCK_EX)
                    locked = folder
                    break
            yield locked


def _drop_old_folders(root: Path, keep: Path) -> None:
    for folder in root.glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):
            if folder != keep and folder.stat().st_mtime < time.time() - KEEP_SECONDS:
                shutil.rmtree(folder)
