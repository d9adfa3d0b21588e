"""What every benchmark needs: fair turns, medians, and the name of the machine."""

import os
import platform
import statistics
import subprocess
from collections.abc import Callable, Mapping, Sequence


def cpu_name() -> str:
    if platform.system() == "Darwin":
        name = subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True)
    else:
        report = subprocess.check_output(["lscpu"], text=True, env={**os.environ, "LC_ALL": "C"})
        name = report.partition("Model name:")[2].partition("\n")[0]
    return f"{name.strip()} ({platform.machine()}, {os.cpu_count()} cores)"


def medians(
    contenders: Mapping[str, Callable[[], float]], repeats: int, enough: float = float("inf")
) -> dict[str, float]:
    """Each contender's median seconds, as it reports them itself.

    They take turns, so that a change in the machine's pace falls on all alike. One that has used
    `enough` seconds in all sits out the remaining turns.
    """
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, contender in contenders.items():
            if sum(seconds[name]) < enough:
                seconds[name].append(contender())
    return {name: statistics.median(times) for name, times in seconds.items()}


def figure(value: float) -> str:
    """Three significant digits, and never an exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def table_row(cells: Sequence[str], widths: Sequence[int]) -> str:
    """A row of a Markdown table, padded so that it can also be read as it is printed."""
    first, *others = zip(cells, widths, strict=True)
    padded = [first[0].ljust(first[1]), *(cell.rjust(width) for cell, width in others)]
    return f"| {' | '.join(padded)} |"
