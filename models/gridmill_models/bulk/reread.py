"""Read a chunk's rows back as they were written, to write them again with analyses."""

import pyarrow as pa
from sqlalchemy import JSON, Connection, Text, cast, select

from gridmill_models.queries.columns import ANALYSIS_OF, schema_of
from gridmill_models.tables import Result

_COLUMNS = [
    cast(column, Text).label(column.name) if isinstance(column.type, JSON) else column
    for column in Result.__table__.columns
    if column.name not in ANALYSIS_OF
]
_SCHEMA = schema_of(column.name for column in _COLUMNS)


def stored_rows(connection: Connection, job_id: int, first_seq: int, size: int) -> pa.RecordBatch:
    chunk = Result.job_id == job_id, Result.seq.between(first_seq, first_seq + size - 1)
    rows = connection.execute(select(*_COLUMNS).where(*chunk).order_by(Result.seq)).all()
    if len(rows) != size:
        raise LookupError(f"its input is gone, and `results` has {len(rows)} of its {size} rows")
    return pa.record_batch(list(zip(*rows, strict=True)), _SCHEMA)
