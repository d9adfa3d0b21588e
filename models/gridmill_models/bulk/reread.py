"""Read a chunk's rows back as they were written, to write them again with analyses."""

import pyarrow as pa
from sqlalchemy import JSON, Connection, Text, cast, select

from gridmill_models.tables import ANALYSIS_COLUMNS, Result

_ARROW_TYPES = {
    "BigInteger": pa.int64(),
    "Integer": pa.int32(),
    "SmallInteger": pa.int16(),
    "Boolean": pa.bool_(),
    "Text": pa.string(),
}
_COLUMNS = [
    cast(column, Text).label(column.name) if isinstance(column.type, JSON) else column
    for column in Result.__table__.columns
    if column.name not in ANALYSIS_COLUMNS
]
_SCHEMA = pa.schema((column.name, _ARROW_TYPES[type(column.type).__name__]) for column in _COLUMNS)


def stored_rows(connection: Connection, job_id: int, first_seq: int, size: int) -> pa.RecordBatch:
    chunk = Result.job_id == job_id, Result.seq.between(first_seq, first_seq + size - 1)
    rows = connection.execute(select(*_COLUMNS).where(*chunk).order_by(Result.seq)).all()
    if len(rows) != size:
        raise LookupError(f"its input is gone, and `results` has {len(rows)} of its {size} rows")
    return pa.record_batch(list(zip(*rows, strict=True)), _SCHEMA)
