"""`results`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from gridmill.cli.options import Command, open_reader, settings
from gridmill.cli.output import SCREEN_ROWS, Output, output_options
from gridmill.cli.terminal import counted, say
from gridmill_models.queries.selection import SORTS, Selection
from gridmill_solver.analyses.terms import GRADES
from gridmill_solver.terms import STATUSES

if TYPE_CHECKING:
    from gridmill.export.job import Exported
    from gridmill_models.progress import JobStatus


def _listed(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """An option that may be repeated, or hold several names between commas."""
    return [name.strip() for names in given for name in names.split(",")]


def _names(flag: str, help: str) -> Callable[[Command], Command]:
    return click.option(flag, multiple=True, callback=_listed, metavar="A,B", help=help)


def _number(flag: str, help: str, **more: Any) -> Callable[[Command], Command]:
    return click.option(flag, type=click.IntRange(0), metavar="N", help=help, **more)


@click.command()
@click.argument("job", default="last")
@_names("--status", f"Any of {', '.join(STATUSES)}.")
@click.option("--wrong-answer", is_flag=True, help="Only those whose stored answer is wrong.")
@click.option(
    "--missing-answer", flag_value=True, default=None, help="Only those that lack theirs."
)
@click.option("--clean", is_flag=True, help="Only unique puzzles with no wrong stored answer.")
@_number("--min-clues", "At least so many givens.")
@_number("--max-clues", "At most so many givens.")
@_number("--min-guesses", "At least so many guesses.")
@_number("--max-guesses", "At most so many guesses.")
@_names("--grade", f"Any of {', '.join(GRADES)}.")
@click.option("--minimal/--not-minimal", default=None, help="Whether every given is needed.")
@_number("--min-solutions", "At least so many solutions.")
@_number("--max-solutions", "At most so many solutions.")
@_number("--from-seq", "Start at the job's Nth puzzle.")
@click.option(
    "--not-in", multiple=True, metavar="OTHER", help="Leave out what job OTHER has. Repeatable."
)
@click.option("--distinct", is_flag=True, help="Keep only the first occurrence of a puzzle.")
@click.option("--exact", is_flag=True, help="Compare the text alone, not up to symmetry.")
@_number("--sample", "So many rows at random.")
@_number("--seed", "The same seed, the same sample and copies.", default=0, show_default=True)
@click.option("--sort", type=click.Choice(tuple(SORTS)), help="By guesses, or by solve time.")
@_number("--limit", "At most so many rows.")
@_names("--columns", "Which columns, in order.")
@click.option("--original", is_flag=True, help="Write the rows as their file had them.")
@click.option("--extra-columns", is_flag=True, help="Make a typed column of each field of `extra`.")
@_number("--augment", "Follow each row with so many random symmetries of it.", default=0)
@output_options
@settings()
def results(
    job: str,
    columns: list[str],
    original: bool,
    extra_columns: bool,
    augment: int,
    output: Output,
    **chosen: Any,
) -> None:
    """Print or export a job's results, in input order.

    JOB is an id, a name, a path or `last`, the default.
    """
    selection = Selection(**chosen)
    reader = open_reader()
    status = reader.status(job)
    if original:
        output = output.or_else("csv" if status.layout.columns else "lines")
    is_cut = output.is_glance and selection.limit is None and selection.sample is None
    shown = max(1, SCREEN_ROWS // (1 + augment))
    exported = reader.export(
        job,
        output.target,
        replace(selection, limit=shown) if is_cut else selection,
        format=output.format,
        columns=columns,
        original=original,
        verbatim=output.verbatim,
        augment=augment,
        digits=output.digits,
        extra_columns=extra_columns,
    )
    output.confirm(exported.rows)
    if is_cut and exported.rows // (1 + augment) == shown < exported.job.total:
        say(f"The table stops at {exported.rows} rows; for more, give --limit or -o FILE.")
    _say_what_was_removed(exported, selection)
    if selection.compares:
        others = map(reader.status, selection.others)
        say_what_could_hide([status, *others], exact=selection.exact)
    warn_if_unfinished(exported.job)


def _say_what_was_removed(exported: "Exported", selection: Selection) -> None:
    how = "letter for letter" if selection.exact else "up to symmetry"
    if selection.others:
        shared, others = counted(exported.shared, "puzzle"), " or ".join(map(str, selection.others))
        say(f"Removed {shared} that job {others} also has, {how}.")
    if selection.distinct:
        say(f"Removed {counted(exported.repeated, 'repeat')} of an earlier puzzle, {how}.")


def say_what_could_hide(jobs: Sequence["JobStatus"], *, exact: bool) -> None:
    """A count of repeats must not pass for complete when some rows could not be compared."""
    for job in jobs:
        malformed = job.counts["malformed"]
        if job.damaged_files:
            say(f"Not compared: {counted(job.damaged_files, 'damaged file')} of job {job.id}.")
        if malformed:
            say(f"Not compared: {counted(malformed, 'malformed row')} of job {job.id}.")
        if not exact and (rest := job.total - job.counts["unique"] - malformed):
            which = f"{counted(rest, 'puzzle')} of job {job.id} without exactly one solution"
            say(f"Compared only letter for letter: {which}.")


def warn_if_unfinished(job: "JobStatus") -> None:
    if job.state != "done":
        so_far = f"{job.done:,} of {counted(job.total, 'puzzle')}"
        say(f"Job {job.id} is unfinished ({job.state}, with {so_far} done), so this is not all.")
