"""Time a whole command, and find the peak memory of its largest process."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

GRIDMILL = (sys.executable, "-m", "gridmill")

# A child starts with its parent's peak, so a small process stands between this one and it.
_METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def metered(command: Sequence[object]) -> Usage:
    os.sync()  # The last contender's writes are not this one's to pay for.
    env = {key: value for key, value in os.environ.items() if not key.startswith("GRIDMILL_")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    meter = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    done = subprocess.run(meter, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    seconds, cpu, peak = done.stdout.splitlines()[-1].split()
    return Usage(float(seconds), float(cpu), int(peak) / (1e6 if sys.platform == "darwin" else 1e3))
