"""A small real file system, to run out of room on."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.datasets import missing


@contextmanager
def small_disk(size):
    folder = Path(tempfile.mkdtemp(prefix="disk-", dir="/tmp"))
    try:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder]
        if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
            missing("the right to mount a small file system")
        try:
            yield folder
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
    finally:
        folder.rmdir()


def fill(disk, leave):
    with (disk / "ballast").open("wb") as ballast:
        # A writer may take some of the room first, and a reservation is all or nothing.
        while (room := shutil.disk_usage(disk).free - leave) > 0:
            with suppress(OSError):
                os.posix_fallocate(ballast.fileno(), ballast.seek(0, os.SEEK_END), room)
