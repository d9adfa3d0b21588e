"""Put rows together again as their file had them: a table's fields, or a line's words."""

import io
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from gridmill.export.writing import Sheet
from gridmill_models import buffers
from gridmill_models.layout import Layout
from gridmill_models.progress import JobStatus
from gridmill_models.queries.columns import OWN_WORDS
from gridmill_models.queries.loose import column_of
from gridmill_solver.errors import InputError

log = logging.getLogger("gridmill")

COLUMNS = ("line", "status", "puzzle", "solution", "answer_ok", "stored_answer", "extra")
_PARTS_OF_A_LINE = ["before", "puzzle", "between", "answer", "after"]


def require_possible(job: JobStatus, format: str, columns: Sequence[str] | None) -> None:
    if columns:
        raise InputError("--original has the file's own columns; leave out --columns.")
    if format in ("npy", "npz"):
        raise InputError(f"{format} holds only the grids; leave out --original.")
    if format == "lines" and job.layout.columns:
        raise InputError("lines cannot hold a table; write --original as CSV or Parquet.")


def sheet(job: JobStatus, batches: Iterable[pa.RecordBatch], format: str) -> Sheet:
    layout = job.layout
    if not layout.columns:
        schema = pa.schema([pa.field("puzzle", pa.string(), metadata=OWN_WORDS)])
        lines = (
            pa.record_batch([column], schema=schema) for column in _lines(job, batches, format)
        )
        # A CSV of one column is read as lines, and its header is passed over as a title.
        return Sheet(schema, lines, schema.names if layout.passed_over else None)
    schema = pa.schema((name, pa.string()) for name in layout.columns)
    header = layout.header if layout.separator else layout.columns
    return Sheet(schema, _rows(job, layout, batches), header, layout.separator or ",", loose=True)


def _lines(job: JobStatus, batches: Iterable[pa.RecordBatch], format: str) -> Iterator[pa.Array]:
    """Each puzzle among the text and the answer that stood beside it."""
    layout = replace(
        job.layout, columns=_PARTS_OF_A_LINE, puzzle_column="puzzle", answer_column="answer"
    )
    for batch in _rows(job, layout, batches):
        parts = [part.cast(pa.string()) for part in batch.columns if part.null_count < len(part)]
        if len(parts) > 1 and format != "lines":
            raise InputError(
                f"Job {job.id} is no table, and has more than a puzzle on a line; "
                "write --original to a .txt file, or leave it out."
            )
        yield pc.binary_join_element_wise(*parts, " ", null_handling="skip")
    if layout.passed_over:
        log.warning("The file's header, titles and comment lines were not kept.")


def _rows(
    job: JobStatus, layout: Layout, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    rest = [c for c in layout.columns if c not in (layout.puzzle_column, layout.answer_column)]
    unplaced: set[str] = set()
    for batch in filter(len, batches):
        if batch["puzzle"].null_count:
            line = batch["line"].filter(batch["puzzle"].is_null())[0]
            raise InputError(
                f"Line {line} of job {job.id} is malformed, so it cannot be written as it was; "
                "leave such rows out with --clean or --status."
            )
        columns = _fields(batch["extra"], rest)
        unplaced |= columns.keys() - rest
        if layout.answer_column is not None:
            same = pc.if_else(batch["answer_ok"].is_valid(), batch["solution"], None)
            columns[layout.answer_column] = pc.coalesce(_stored(batch, layout.blank), same)
        columns[str(layout.puzzle_column)] = _with_blank(batch["puzzle"], layout.blank)
        schema = pa.schema(
            pa.field(c, columns[c].type, metadata=OWN_WORDS if c == layout.puzzle_column else None)
            for c in layout.columns
        )
        yield pa.record_batch([columns[name] for name in layout.columns], schema=schema)
    if unplaced:
        log.warning(
            "Some rows have fields that the file has no column for (%s); those are left out "
            "here, and kept in `extra`.",
            ", ".join(sorted(unplaced)[:5]),
        )


def _stored(batch: pa.RecordBatch, blank: str) -> pa.Array:
    """An answer with cells left open is kept with dots, as a puzzle is."""
    stored = batch["stored_answer"]
    is_grid = pc.match_substring_regex(stored, "^[1-9.]{81}$")
    return pc.if_else(is_grid, _with_blank(stored, blank), stored)


def _with_blank(grids: pa.Array, blank: str) -> pa.Array:
    return grids if blank == "." else pc.replace_substring(grids, ".", blank)


def _fields(extra: pa.Array, names: list[str]) -> dict[str, pa.Array]:
    """Arrow takes apart the objects of a CSV, which hold only text. Others have any types.

    A key that is not among `names` is there too, but not its values.
    """
    if extra.null_count == len(extra):
        return dict.fromkeys(names, extra)
    objects = extra.fill_null("{}")
    lines, _ = buffers.text(pc.binary_join_element_wise(objects, "\n", ""))
    as_text = pa.schema((name, pa.string()) for name in names)
    try:
        table = pyarrow.json.read_json(
            io.BytesIO(lines.data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1),
            pyarrow.json.ParseOptions(as_text, unexpected_field_behavior="error"),
        )
    except pa.ArrowInvalid:
        rows = [json.loads(text) for text in objects.to_pylist()]
        surplus = {key: extra for row in rows for key in row}
        return surplus | {name: column_of([row.get(name) for row in rows]) for name in names}
    return {name: table[name].combine_chunks() for name in names}
