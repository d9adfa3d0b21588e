"""Write a chunk's rows with no Python object a row. Each database has its own way."""

from collections.abc import Callable

import pyarrow as pa
from sqlalchemy import Connection

from gridmill_models.bulk import postgres, sqlite


def prepare(rows: pa.RecordBatch, dialect: str) -> Callable[[Connection], None]:
    """Encode rows of `results` now, and return what writes them, so that locks are held briefly.

    The columns are integers as wide as the table's, booleans, strings or dictionaries of strings.
    """
    filled = [name for name in rows.schema.names if rows[name].null_count < len(rows)]
    return (sqlite.prepare if dialect == "sqlite" else postgres.prepare)(rows.select(filled))
