"""Sort rows of whole numbers in flat memory. Nulls go last."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import pyarrow as pa

from gridmill_models.queries.interrupts import let_signals_in
from gridmill_models.queries.scan import WINDOW_ROWS
from gridmill_solver.errors import GridmillError

Order = Sequence[tuple[str, str]]
"""Columns, each with "ascending" or "descending"."""

MOST_IN_MEMORY = 100_000


def sorted_rows(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, order: Order, count: int | None
) -> Iterable[pa.RecordBatch]:
    """The first `count` rows, or all."""
    if count is None or count > MOST_IN_MEMORY:
        return _sorted_on_disk(batches, schema, order, count)
    found: list[pa.RecordBatch] = first_rows(batches, schema, order, count).to_batches()
    return found


def first_rows(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, order: Order, count: int
) -> pa.Table:
    """Give the first rows of an order, in memory that grows only with `count`."""
    held: list[pa.RecordBatch] = []
    rows = 0
    for batch in batches:
        held.append(batch)
        rows += len(batch)
        if rows > 2 * count + WINDOW_ROWS:
            held, rows = pa.Table.from_batches(held).sort_by(order)[:count].to_batches(), count
    return pa.Table.from_batches(held, schema).sort_by(order)[:count]


def _sorted_on_disk(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, order: Order, count: int | None
) -> Iterator[pa.RecordBatch]:
    """Sort rows in a temporary file.

    SQLite is the sorter whichever database the rows are from. With no name, it is temporary.
    """
    terms = ", ".join(f"{name} {way.removesuffix('ending')} NULLS LAST" for name, way in order)
    insert = f"INSERT INTO keys VALUES ({', '.join('?' * len(schema))})"
    try:
        # A library that takes an Arrow stream may ask for each batch from another thread.
        with closing(sqlite3.connect("", check_same_thread=False)) as scratch:
            let_signals_in(scratch)
            scratch.execute(f"CREATE TABLE keys ({', '.join(schema.names)})")
            for batch in batches:
                scratch.executemany(insert, zip(*batch.to_pydict().values(), strict=True))
            limit = "" if count is None else f"LIMIT {int(count)}"
            cursor = scratch.execute(f"SELECT * FROM keys ORDER BY {terms} {limit}")
            while rows := cursor.fetchmany(WINDOW_ROWS):
                yield pa.record_batch(list(zip(*rows, strict=True)), schema=schema)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        raise GridmillError(
            f"The rows could not be sorted in the temporary folder ({error}); "
            "set TMPDIR to one with 50 bytes free for each."
        ) from None
