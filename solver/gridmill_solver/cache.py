"""Compiled kernels on disk, in a folder whose name says exactly what they were compiled from.

Numba's own cache looks only at the file that defines a function, so it serves stale code after
an edit to a function that it calls. It also lets every process compile at once.
"""

import contextlib
import fcntl
import functools
import hashlib
import os
import pickle
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import config, serialize
from numba.core.compiler import CompileResult

from gridmill_solver.machine import CPU_FEATURES, CPU_NAME, VECTOR_BITS

KEEP_SECONDS = 30 * 24 * 3600
PREFIX = "kernels-"


@functools.cache
def _fingerprint(package: str) -> str:
    """A hash of a package's sources, and of all else that shapes its machine code."""
    tools = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    target = (sys.platform, CPU_NAME, CPU_FEATURES, VECTOR_BITS, config.OPT, config.BOUNDSCHECK)
    digest = hashlib.sha256(repr((tools, target)).encode())
    for name in sorted({package, __name__.partition(".")[0]}):
        module = sys.modules[name]
        folders = getattr(module, "__path__", [])
        sources = [path for folder in folders for path in sorted(Path(folder).rglob("*.py"))]
        for source in sources or [Path(str(module.__file__))]:
            digest.update(hashlib.sha256(source.read_bytes()).digest())
    return digest.hexdigest()[:24]


def _roots() -> Iterator[Path]:
    with contextlib.suppress(RuntimeError):  # A container's user may have no home.
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gridmill"
    with contextlib.suppress(FileNotFoundError):
        yield Path(tempfile.gettempdir()) / f"gridmill-cache-{os.getuid()}"


def _is_private(folder: Path) -> bool:
    """Whoever can write to the cache can run code as its user."""
    status = folder.lstat()
    return status.st_uid == os.getuid() and not status.st_mode & 0o022


class KernelCache:
    """One function's files. Numba's dispatcher calls `load_overload` and `save_overload`."""

    def __init__(self, function: Any) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._folder = PREFIX + _fingerprint(function.__module__.partition(".")[0])
        self.cache_path: Path | None = None

    def _file_name(self, signature: Any) -> str:
        return f"{self._name}-{hashlib.sha256(str(signature).encode()).hexdigest()[:12]}"

    def _files(self, signature: Any) -> Iterator[Path]:
        for root in _roots():
            with contextlib.suppress(OSError):
                if _is_private(root):
                    yield root / self._folder / self._file_name(signature)

    def _read(self, signature: Any) -> bytes | None:
        for file in self._files(signature):
            with contextlib.suppress(OSError):
                content = file.read_bytes()
                checksum, payload = content[:32], content[32:]
                if hashlib.sha256(payload).digest() == checksum:
                    return payload
        return None

    def holds(self, signature: Any) -> bool:
        return self._read(signature) is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        payload = self._read(signature)
        if payload is None:
            return None
        # Numba's cache would first import all that the compiler needs, which takes far longer than
        # the load. Code that makes no arrays needs none of it.
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self.cache_path is None or compiled.library.has_dynamic_globals:
            return
        payload = serialize.dumps(compiled._reduce())
        # A reader takes a file that is still being written, or was cut short, as missing.
        with contextlib.suppress(OSError):
            file = self.cache_path / self._file_name(signature)
            file.write_bytes(hashlib.sha256(payload).digest() + payload)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Wait until no other process is compiling this function. With nowhere to write, go on."""
        with contextlib.ExitStack() as held:
            for root in _roots():
                with contextlib.suppress(OSError):
                    root.mkdir(mode=0o700, parents=True, exist_ok=True)
                    if not _is_private(root):
                        continue
                    folder = root / self._folder
                    _drop_old_folders(root, keep=folder)
                    folder.mkdir(exist_ok=True)
                    lock = held.enter_context((folder / f"{self._name}.lock").open("w"))
                    fcntl.flock(lock, fcntl.LOCK_EX)
                    self.cache_path = folder
                    break
            yield


def _drop_old_folders(root: Path, keep: Path) -> None:
    for folder in root.glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):
            if folder != keep and folder.stat().st_mtime < time.time() - KEEP_SECONDS:
                shutil.rmtree(folder)
