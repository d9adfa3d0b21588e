"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections import deque
from contextlib import ExitStack
from typing import TYPE_CHECKING

from gridmill.cli.terminal import duration, say
from gridmill.wording import plain

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from gridmill_models.progress import JobStatus

RATE_SECONDS = 20
LOG_SECONDS = 5


class Display(ExitStack):
    """Shows how far any work has come. With `bar=False` it writes lines on a terminal too."""

    def __init__(self, first_line_after: float = LOG_SECONDS, *, bar: bool = True) -> None:
        super().__init__()
        self._draws = bar and sys.__stderr__ and sys.__stderr__.isatty()
        self._bar: tuple[Progress, TaskID] | None = None
        self._next_line = time.monotonic() + first_line_after

    def show(self, name: str, done: int, total: int, figures: str) -> None:
        if self._draws:
            self._draw(name, done, total, figures)
        elif time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + LOG_SECONDS
            say(f"{name}: {figures}")

    def _draw(self, name: str, done: int, total: int, figures: str) -> None:
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn

            bar = Progress(
                TextColumn("{task.description:.24}", markup=False),
                BarColumn(30),
                TextColumn("{task.fields[figures]}", markup=False),
                console=Console(stderr=True, markup=False, emoji=False, highlight=False),
                transient=True,
                redirect_stdout=False,
            )
            self._bar = bar, bar.add_task("", figures="")
            self.enter_context(bar)
        bar, task = self._bar
        bar.update(task, description=plain(name), completed=done, total=total or 1, figures=figures)


class ProgressDisplay(Display):
    """Call it with a job's status, as often as there is one."""

    def __init__(self) -> None:
        super().__init__()
        self.job: JobStatus | None = None
        self._samples: deque[tuple[float, int]] = deque()

    def __call__(self, job: "JobStatus") -> None:
        now = time.monotonic()
        # The rate counts from the first chunk that ends, not from the wait for a worker.
        if self.job is None or self.job.id != job.id or self._samples[0][1] == job.done:
            self._samples.clear()
        self.job = job
        self._samples.append((now, job.done))
        while now - self._samples[0][0] > RATE_SECONDS and self._samples[1][1] < job.done:
            self._samples.popleft()
        self.show(job.name, job.done, job.total, self._figures(job))

    def _figures(self, job: "JobStatus") -> str:
        (first_time, first_done), (last_time, last_done) = self._samples[0], self._samples[-1]
        parts = [f"{job.done:,} of {job.total:,}"]
        if last_done > first_done:
            rate = (last_done - first_done) / (last_time - first_time)
            parts.append(f"{rate:,.0f}/s")
            if job.loaded:
                parts.append(f"{duration((job.total - job.done) / rate)} left")
        return ", ".join(parts if job.loaded else [*parts, "loading"])
