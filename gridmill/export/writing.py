"""The one way out: write a stream of Arrow batches, in any format, to a path or an open file."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from tempfile import TemporaryFile
from typing import BinaryIO, Literal

import pyarrow as pa

from gridmill.export import grids
from gridmill.export.files import output_file
from gridmill.export.formats import GRIDS_ONLY, PathLike, Target, choose_format
from gridmill.export.targets import require_writable
from gridmill.export.text import CsvWriter, write_jsonl
from gridmill_models.queries.loose import settled

_ROW_GROUP_BYTES = 32 << 20


@dataclass
class Sheet:
    """Rows to write."""

    schema: pa.Schema
    batches: Iterable[pa.RecordBatch]
    header: Sequence[str] | Literal[True] | None = True
    """A CSV's first line: by default the columns' names, and None for no such line."""
    separator: str = ","
    loose: bool = False
    """Whether a column's type may differ from `schema`, and from batch to batch."""
    chosen: bool = False
    """Whether the user chose the columns. If not, a format of grids takes only its usual ones."""
    may_refuse: bool = False
    """Whether a late batch may raise `InputError`. An open file then gets all rows or none."""


def write_sheet(
    sheet: Sheet,
    target: Target,
    format: str | None = None,
    *,
    reads: Iterable[PathLike] = (),
    verbatim: bool = False,
) -> int:
    """Write the rows in `format`, or as a path's extension says, and return their number.

    A path is replaced only once all is written, and never if it is a database or among `reads`,
    the files that the rows come from.
    """
    if isinstance(target, str | os.PathLike):
        require_writable(target, reads)
    format = choose_format(target, format)
    if format in GRIDS_ONLY:
        sheet = _grids_of(sheet, format)
    with _opened(target, all_or_none=sheet.may_refuse) as file:
        return _write(file, sheet, format, verbatim)


def _grids_of(sheet: Sheet, format: str) -> Sheet:
    usual = [name for name in GRIDS_ONLY[format] if name in sheet.schema.names]
    names = sheet.schema.names if sheet.chosen or not usual else usual
    batches = grids.only_grids(batch.select(names) for batch in sheet.batches)
    return replace(sheet, schema=pa.schema(map(sheet.schema.field, names)), batches=batches)


@contextmanager
def _opened(target: Target, *, all_or_none: bool) -> Iterator[BinaryIO]:
    if isinstance(target, str | os.PathLike):
        with output_file(target) as file:
            yield file
    elif all_or_none:
        with TemporaryFile() as held:
            yield held
            held.seek(0)
            shutil.copyfileobj(held, target)
    else:
        yield target


def _write(file: BinaryIO, sheet: Sheet, format: str, verbatim: bool) -> int:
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
            header = names if sheet.header is True else sheet.header
            CsvWriter(file, separator, verbatim=verbatim).write(header, counted())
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
