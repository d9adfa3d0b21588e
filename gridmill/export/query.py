"""Export the answer to a user's query."""

import pyarrow as pa

from gridmill.export.formats import GRIDS_ONLY
from gridmill.export.grids import only_grids
from gridmill.export.writing import Sheet, Target, opened, write
from gridmill_models.database import Database
from gridmill_models.queries.sql import Answer


def export_query(
    database: Database, query: str, target: Target, format: str, limit: int | None, verbatim: bool
) -> int:
    with Answer(database, query, limit) as answer, opened(target) as file:
        schema = pa.schema((name, pa.string()) for name in answer.names)
        batches = only_grids(answer) if format in GRIDS_ONLY else answer
        sheet = Sheet(schema, batches, answer.names, loose=True)
        return write(file, sheet, format, verbatim=verbatim)
