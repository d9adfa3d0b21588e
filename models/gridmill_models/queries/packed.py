"""Fetch many rows as one, so that Python makes no object a row.

The database joins all of a column's values into one string of bytes, and NumPy finds where they
part. The separator and the mark for null are bytes that UTF-8 never uses.
"""

from typing import Any

import numpy as np
import pyarrow as pa
from sqlalchemy import (
    ColumnElement,
    Connection,
    LargeBinary,
    Select,
    Text,
    cast,
    func,
    literal_column,
)

_SEPARATOR, _NULL = 0xFF, 0xFE


def fetch(connection: Connection, query: Select[Any], schema: pa.Schema) -> pa.RecordBatch:
    """The rows of `query`, whose columns are those of `schema`, in no promised order."""
    on_sqlite = connection.dialect.name == "sqlite"
    join = _join_on_sqlite if on_sqlite else _join_on_postgres
    packed = query.with_only_columns(
        func.count(), *map(join, query.selected_columns), maintain_column_froms=True
    )
    if on_sqlite:
        count, *columns = connection.execute(packed).one()
    else:  # Only the driver's own cursor takes bytes as they are, and not as hexadecimal.
        statement = packed.compile(connection, compile_kwargs={"literal_binds": True})
        driver: Any = connection.connection.dbapi_connection
        count, *columns = driver.execute(str(statement), binary=True).fetchone()
    if not count:
        return pa.RecordBatch.from_pylist([], schema)
    arrays = [_split(data, count).cast(f.type) for data, f in zip(columns, schema, strict=True)]
    return pa.record_batch(arrays, schema=schema)


def _join_on_sqlite(column: ColumnElement[Any]) -> ColumnElement[Any]:
    value = func.ifnull(column, literal_column(f"x'{_NULL:x}'"))
    return cast(func.group_concat(value, literal_column(f"x'{_SEPARATOR:x}'")), LargeBinary)


def _join_on_postgres(column: ColumnElement[Any]) -> ColumnElement[Any]:
    value = func.coalesce(func.textsend(cast(column, Text)), func.decode(f"{_NULL:x}", "hex"))
    return func.string_agg(value, func.decode(f"{_SEPARATOR:x}", "hex"))


def _split(joined: bytes | None, count: int) -> pa.Array:
    if not joined:  # SQLite gives null for a lone empty string.
        return pa.array([""])
    data = np.frombuffer(joined, np.uint8)
    # Values and separators take turns, and every second one is taken.
    bounds = np.empty(2 * count, np.int32)
    bounds[0], bounds[-1] = 0, len(data)
    bounds[1:-1:2] = np.flatnonzero(data == _SEPARATOR)
    bounds[2::2] = bounds[1:-1:2] + 1
    pieces = pa.Array.from_buffers(
        pa.string(), 2 * count - 1, [None, pa.py_buffer(bounds), pa.py_buffer(data)]
    )
    is_null = data.take(bounds[::2], mode="clip") == _NULL
    return pieces.take(pa.array(np.arange(0, 2 * count, 2), mask=is_null))
