"""Add the columns of a job's analyses to a chunk's rows. Imported only for jobs that have any."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill_models import buffers
from gridmill_models.ledger.claims import Claim
from gridmill_solver.analyses.analyze import analyze
from gridmill_solver.analyses.terms import DEFAULT_COUNT_LIMIT, GRADES
from gridmill_solver.arrays import Solved, Stop
from gridmill_solver.terms import STATUSES, Status
from gridmill_worker.columns import grid_text, where


def with_findings(rows: pa.RecordBatch, claim: Claim, stop: Stop) -> pa.RecordBatch:
    """The rows may be new, or come from `results` when a finished job is analysed."""
    status = pc.index_in(rows["status"], pa.array(STATUSES)).to_numpy().astype(np.uint8)
    no_effort = np.zeros(len(rows), np.int64)
    found = analyze(
        buffers.grids(rows["puzzle"]),
        Solved(status, buffers.grids(rows["solution"]), no_effort, no_effort),
        claim.analyses.split(","),
        count_limit=claim.count_limit or DEFAULT_COUNT_LIMIT,
        stop=stop,
    )
    unique = status == Status.unique.value
    columns = dict(zip(rows.schema.names, rows.columns, strict=True))
    if found.canonical is not None:
        columns["canonical"] = grid_text(found.canonical, unique)
    if found.grade is not None:
        columns["grade"] = pa.DictionaryArray.from_arrays(where(unique, found.grade), GRADES)
    if found.minimal is not None:
        columns["minimal"] = where(unique, found.minimal == 1)
    if found.solution_count is not None and found.count_capped is not None:
        counted = found.solution_count >= 0
        columns["solution_count"] = where(counted, found.solution_count)
        columns["count_capped"] = where(counted, found.count_capped)
    return pa.record_batch(columns)
