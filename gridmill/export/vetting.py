"""Stop an export at a doubtful row that would pass in it for a clean one."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from gridmill.export.grids import GRID_COLUMNS
from gridmill_models.queries.results import Results
from gridmill_solver.errors import InputError
from gridmill_solver.terms import STATUSES

VETTED_BY = ["line", "status", "answer_ok"]
"""The columns that the results must have."""


def vetted_for(format: str, results: Results, names: list[str]) -> Iterator[pa.RecordBatch]:
    """Let doubtful rows pass only where a column says so, or where they were asked for as such."""
    chosen, reason = results.selection, f"{format} has no field to say so"
    if names == ["puzzle"] and (chosen.statuses or chosen.wrong_answer):
        batches = vetted(results, reason, statuses=set(STATUSES) - {"malformed"}, wrong=True)
    else:
        statuses = STATUSES if "status" in names else ["unique"]
        batches = vetted(results, reason, statuses=statuses, wrong="answer_ok" in names)
    for batch in batches:
        if "status" not in names and any(batch[n].null_count for n in names if n in GRID_COLUMNS):
            raise InputError(f"Job {results.job.id} is still being analyzed; wait for it to end.")
        yield batch


def vetted(
    results: Results, reason: str, *, statuses: Iterable[str] = ("unique",), wrong: bool = False
) -> Iterator[pa.RecordBatch]:
    """Stop at a row of another status or, unless `wrong` allows it, with a wrong answer."""
    allowed = list(statuses)
    for batch in results:
        passes = pc.is_in(batch["status"], pa.array(allowed))
        if not wrong:
            passes = pc.and_(passes, batch["answer_ok"].fill_null(True))
        if passes.false_count:
            row = batch.filter(pc.invert(passes))[:1].to_pylist()[0]
            fault = "has a wrong answer" if row["status"] in allowed else f"is {row['status']}"
            raise InputError(
                f"Line {row['line']} of job {results.job.id} {fault}, and {reason}; leave such "
                f"rows out with `gridmill results {results.job.id} --clean`, or write the results "
                "as plain CSV."
            )
        yield batch
