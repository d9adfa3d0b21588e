"""New puzzles as rows to write."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from gridmill.export.grids import grid_column
from gridmill.export.writing import Sheet
from gridmill_models.queries.columns import schema_of
from gridmill_solver.check import clue_counts
from gridmill_solver.generate.rows import Rows

_SCHEMA = schema_of(["puzzle", "solution", "clues"])


def generated_sheet(blocks: Iterable[Rows]) -> Sheet:
    return Sheet(_SCHEMA, map(_batch, blocks))


def _batch(rows: Rows) -> pa.RecordBatch:
    clues = clue_counts(rows.puzzles).astype(np.int16)
    columns = [grid_column(rows.puzzles), grid_column(rows.solutions), clues]
    return pa.record_batch(columns, schema=_SCHEMA)
