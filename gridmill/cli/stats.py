"""`stats`: one job, or two side by side."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from gridmill.cli.options import as_json, open_reader, settings
from gridmill.cli.results import warn_if_unfinished
from gridmill.cli.terminal import duration, show, show_json, show_table
from gridmill.figures import TITLES, figure, nanoseconds, span
from gridmill.wording import place, plain

if TYPE_CHECKING:
    from gridmill_models.queries.spread import Spread
    from gridmill_models.queries.stats import Stats

Row = tuple[str, Sequence[str]]
"""A label, and a cell for each job."""
_BAR_WIDTH = 24
_LABEL_WIDTH = 21


@click.command()
@click.argument("job", default="last")
@click.argument("other", required=False)
@as_json
@settings()
def stats(job: str, other: str | None, as_json: bool) -> None:
    """Show a job's counts, spreads, hardest puzzles and workers, or two jobs' side by side."""
    reader = open_reader()
    ids = [reader.status(name).id for name in (job, other) if name is not None]
    jobs = [reader.stats(job_id) for job_id in ids]
    if as_json:
        for one in jobs:
            figures = asdict(one)
            extras = {"seconds": one.job.seconds, "advice": one.time.advice}
            show_json(figures.pop("job") | figures | extras)
    else:
        # A terminal that has no µ or █ gets a stand-in, not an error.
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
        _show_columns([*_counts(jobs), *_spreads(jobs), *_analyses(jobs), *_time(jobs)])
        for one in jobs:
            _show_lists(one, f" of job {one.job.id}" if other else "")
    for one in jobs:
        warn_if_unfinished(one.job)


def _show_columns(rows: list[Row]) -> None:
    width = max(len(plain(cells[0])) for _, cells in rows if cells)
    for label, cells in rows:
        line = "   ".join(plain(cell).ljust(width) for cell in cells)
        show(f"{label:<{_LABEL_WIDTH}}  {line}".rstrip())


def _counts(jobs: list["Stats"]) -> Iterator[Row]:
    statuses = [one.job for one in jobs]
    yield "Job", [f"{job.id} ({job.name})" for job in statuses]
    yield "  state", [job.state for job in statuses]
    yield "  solver", [job.solver for job in statuses]
    yield "  puzzles", [f"{job.total:,}" for job in statuses]
    if any(job.right_answers + job.wrong_answers for job in statuses):
        yield "  right answers", [f"{job.right_answers:,}" for job in statuses]
        yield "  wrong answers", [f"{job.wrong_answers:,}" for job in statuses]
    yield from _section("Status")
    yield from _bars([job.counts for job in statuses], list(statuses[0].counts))


def _spreads(jobs: list["Stats"]) -> Iterator[Row]:
    for column, title in TITLES.items():
        spreads: list[Spread | None] = [getattr(one, column) for one in jobs]
        if not any(spreads):
            continue
        yield from _section(title)
        for label, name in (("median", "median"), ("99th percentile", "p99"), ("maximum", "max")):
            yield f"  {label}", [figure(column, getattr(s, name)) if s else "" for s in spreads]
        histograms = [spread.histogram if spread else [] for spread in spreads]
        bars = sorted((bar for bars in histograms for bar in bars), key=lambda bar: bar.low)
        yield from _bars(
            [{span(column, bar): bar.count for bar in bars} for bars in histograms],
            list(dict.fromkeys(span(column, bar) for bar in bars)),
        )


def _analyses(jobs: list["Stats"]) -> Iterator[Row]:
    if any(one.count_capped for one in jobs):
        yield "  stopped at the limit", [_known(one.count_capped) for one in jobs]
    if grades := next((one.grades for one in jobs if one.grades), None):
        yield from _section("Grade")
        yield from _bars([one.grades or {} for one in jobs], list(grades))
    if any(one.minimal is not None for one in jobs):
        yield "", ()
        yield "Minimal", [_known(one.minimal) for one in jobs]


def _time(jobs: list["Stats"]) -> Iterator[Row]:
    seconds = [(one.job.seconds, one.job.done) for one in jobs]
    yield from _section("Time")
    yield "  start to finish", [duration(took) if took else "" for took, _ in seconds]
    yield "  puzzles a second", [f"{done / took:,.0f}" if took else "" for took, done in seconds]
    yield "  waiting, a chunk", [duration(one.time.mean_wait) for one in jobs]
    yield "  solving, in all", [duration(one.time.solving) for one in jobs]
    yield "  writing, in all", [duration(one.time.writing) for one in jobs]


def _show_lists(stats: "Stats", whose: str) -> None:
    if stats.hardest:
        show()
        show(f"Hardest puzzles{whose}")
        show_table(
            ("", "where", "guesses", "time", "puzzle"),
            (
                (
                    "",
                    place(row["file"], row["line"]),
                    row["guesses"],
                    nanoseconds(row["solve_ns"]),
                    row["puzzle"],
                )
                for row in stats.hardest
            ),
        )
    if stats.workers:
        show()
        show(f"Workers{whose}")
        show_table(
            ("", "name", "puzzles", "share", "puzzles/s"),
            (("", w.name, w.puzzles, f"{w.share:.0%}", round(w.rate)) for w in stats.workers),
        )
        show(f"  {stats.time.advice}")


def _section(title: str) -> Iterator[Row]:
    yield "", ()
    yield title, ()


def _bars(jobs: list[dict[str, int]], labels: list[str]) -> Iterator[Row]:
    """Each job has its own scale. Any count above zero shows, and a row of zeros is left out."""
    digits = max(len(f"{count:,}") for job in jobs for count in job.values())

    def cell(job: dict[str, int], label: str) -> str:
        count = job.get(label, 0)
        return f"{count:>{digits},} {_bar(count / (max(job.values()) or 1))}" if job else ""

    for label in labels:
        if any(job.get(label) for job in jobs):
            yield f"  {label}", [cell(job, label) for job in jobs]


def _bar(share: float) -> str:
    whole, eighths = divmod(math.ceil(share * _BAR_WIDTH * 8), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def _known(count: int | None) -> str:
    return "" if count is None else f"{count:,}"
