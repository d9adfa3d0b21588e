"""Export a job's results: which columns a format takes, and which rows it must refuse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from gridmill.export import original as originals
from gridmill.export.formats import GRIDS_ONLY, Target
from gridmill.export.writing import Sheet, write_sheet
from gridmill_models.database import Database
from gridmill_models.progress import JobStatus
from gridmill_models.queries.columns import default_columns, schema_of
from gridmill_models.queries.results import Results
from gridmill_models.queries.selection import Selection
from gridmill_solver.errors import InputError

_GRID_COLUMNS = ("puzzle", "solution", "canonical")
_PRINTED = ("csv", "tsv")
_WIDE_COLUMNS = ("puzzle", "solution", "detail", "extra")


@dataclass(frozen=True)
class Exported:
    """What an export wrote, and what it left out."""

    job: JobStatus
    """As it stood when the export began."""
    rows: int
    shared: int
    """Left out by `not_in`."""
    repeated: int
    """Left out by `distinct`."""


def export_job(
    database: Database,
    job: JobStatus,
    selection: Selection,
    target: Target,
    format: str,
    *,
    columns: Sequence[str] | None,
    original: bool,
    verbatim: bool,
) -> Exported:
    if original:
        originals.require_possible(job, format, columns)
        results = Results(database, job, selection, originals.COLUMNS)
        batches = _vetted(results, ["puzzle"], format) if format == "lines" else results
        sheet = originals.sheet(job, batches, format)
    elif format in GRIDS_ONLY:
        names = _grid_columns(format, columns)
        results = Results(database, job, selection, [*names, "line", "status", "answer_ok"])
        grids = (batch.select(names) for batch in _vetted(results, names, format))
        sheet = Sheet(schema_of(names), grids, chosen=True)
    else:
        columns = columns or (_columns_to_read(job) if format == "table" else None)
        results = Results(database, job, selection, columns, to_print=format in _PRINTED)
        sheet = Sheet(results.schema, results)
    may_be_doubtful = (original or format == "lines") and not (job.clean or selection.clean)
    may_not_fit = original and format != "lines" and not job.layout.columns
    sheet = replace(sheet, may_refuse=may_be_doubtful or may_not_fit)
    reads = source_files(filter(None, (job, results.other)))
    rows = write_sheet(sheet, target, format, reads=reads, verbatim=verbatim)
    return Exported(job, rows, results.shared, results.repeated)


def source_files(jobs: Iterable[JobStatus]) -> list[str]:
    """The files that the jobs were read from, which an export of them must not replace."""
    return [job.source for job in jobs if Path(job.source).is_absolute()]


def _columns_to_read(job: JobStatus) -> list[str]:
    """For people: the short columns first, and none that says nothing."""
    hidden = ["job_id", "canonical"] + ["answer_ok"] * (not job.right_answers + job.wrong_answers)
    short = [name for name in default_columns(job) if name not in (*hidden, *_WIDE_COLUMNS)]
    return [*short, *_WIDE_COLUMNS]


def _grid_columns(format: str, columns: Sequence[str] | None) -> list[str]:
    if not columns:
        return list(GRIDS_ONLY[format])
    if not set(columns) <= set(_GRID_COLUMNS):
        raise InputError(f"{format} holds only grids; choose from {', '.join(_GRID_COLUMNS)}.")
    return list(dict.fromkeys(columns))


def _vetted(results: Results, names: list[str], format: str) -> Iterator[pa.RecordBatch]:
    """Doubtful puzzles pass only when they were asked for as such, and without solutions."""
    asked_for = names == ["puzzle"] and (
        results.selection.statuses or results.selection.wrong_answer
    )
    for batch in results:
        if asked_for:
            refused = batch["puzzle"].is_null()
        else:
            wrong = pc.invert(batch["answer_ok"].fill_null(True))
            refused = pc.or_(pc.not_equal(batch["status"], "unique"), wrong)
        if refused.true_count:
            row = batch.filter(refused)[:1].to_pylist()[0]
            fault = "has a wrong answer" if row["status"] == "unique" else f"is {row['status']}"
            raise InputError(
                f"Line {row['line']} of job {results.job.id} {fault}, and {format} has no field to "
                f"say so; leave such rows out with `gridmill results {results.job.id} --clean`, "
                "or write the results as CSV."
            )
        if any(batch[name].null_count for name in names):
            raise InputError(f"Job {results.job.id} is still being analyzed; wait for it to end.")
        yield batch
