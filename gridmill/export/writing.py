"""Hand a stream of batches to the writer of a format."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import pyarrow as pa

from gridmill.export import grids
from gridmill.export.files import PathLike, output_file
from gridmill.export.text import CsvWriter, write_jsonl
from gridmill_models.queries.loose import settled

Target = PathLike | BinaryIO
_ROW_GROUP_BYTES = 32 << 20


@dataclass
class Sheet:
    """Rows to write."""

    schema: pa.Schema
    batches: Iterable[pa.RecordBatch]
    header: list[str] | None
    """A CSV's first line, if it is to have one."""
    separator: str = ","
    loose: bool = False
    """Whether a column's type may differ from `schema`, and from batch to batch."""


@contextmanager
def opened(target: Target) -> Iterator[BinaryIO]:
    if hasattr(target, "write"):
        yield target  # type: ignore[misc]
    else:
        with output_file(target) as file:
            yield file


def write(file: BinaryIO, sheet: Sheet, format: str, *, verbatim: bool = False) -> int:
    """Return the number of rows."""
    count = 0

    def counted() -> Iterator[pa.RecordBatch]:
        nonlocal count
        for batch in filter(len, sheet.batches):
            count += len(batch)
            yield batch

    names = sheet.schema.names
    match format:
        case "csv" | "tsv":
            separator = "\t" if format == "tsv" else sheet.separator
            CsvWriter(file, separator, verbatim=verbatim).write(sheet.header, counted())
        case "jsonl":
            write_jsonl(file, counted())
        case "parquet" if sheet.loose:
            with settled(names, counted()) as (schema, batches):
                _write_parquet(file, schema, batches)
        case "parquet":
            _write_parquet(file, sheet.schema, counted())
        case "lines":
            grids.write_lines(file, counted())
        case "npy":
            grids.write_npy(file, names, counted())
        case "npz":
            grids.write_npz(file, names, counted())
        case _:
            from gridmill.export.table import write_table

            write_table(file, names, counted())
    return count


def _write_parquet(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    from pyarrow.parquet import ParquetWriter

    schema = pa.schema(field.remove_metadata() for field in schema)
    few_values = [name for name in schema.names if name in ("job_id", "status", "clues", "grade")]
    with ParquetWriter(file, schema, compression="zstd", use_dictionary=few_values) as writer:
        group: list[pa.RecordBatch] = []
        size = 0
        for batch in batches:
            group.append(batch.cast(schema))
            size += batch.nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))
