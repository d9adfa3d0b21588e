"""New puzzles as rows to write."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from gridmill.export.grids import grid_column
from gridmill.export.writing import Sheet
from gridmill_models.queries.columns import schema_of
from gridmill_solver.arrays import Grids
from gridmill_solver.solve import solve

_SCHEMA = schema_of(["puzzle", "solution", "clues"])


def generated_sheet(blocks: Iterable[Grids]) -> Sheet:
    return Sheet(_SCHEMA, map(_batch, blocks))


def _batch(puzzles: Grids) -> pa.RecordBatch:
    clues = np.count_nonzero(puzzles, axis=1).astype(np.int16)
    columns = [grid_column(puzzles), grid_column(solve(puzzles).solutions), clues]
    return pa.record_batch(columns, schema=_SCHEMA)
