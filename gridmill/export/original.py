"""Put a table's rows together again as its file had them."""

import io
import json
import logging
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from gridmill.export.formats import GRIDS_ONLY
from gridmill.export.writing import Sheet
from gridmill_models.bulk import buffers
from gridmill_models.progress import JobStatus
from gridmill_models.queries.columns import OWN_WORDS
from gridmill_models.queries.loose import column_of
from gridmill_models.queries.results import Results
from gridmill_solver.errors import InputError

log = logging.getLogger("gridmill")

COLUMNS = ("line", "puzzle", "solution", "answer_ok", "stored_answer", "extra")


def require_possible(job: JobStatus, format: str, columns: Sequence[str] | None) -> None:
    if not job.layout.columns:
        raise InputError(
            f"Job {job.id} was read as {job.layout.kind}, not as a table, so it has no columns "
            "for --original; use --format lines, or CSV without --original."
        )
    if columns:
        raise InputError("--original has the file's own columns; leave out --columns.")
    if format in GRIDS_ONLY:
        raise InputError(f"{format} cannot hold a table; write --original as CSV or Parquet.")


def sheet(results: Results) -> Sheet:
    layout = results.job.layout
    schema = pa.schema((name, pa.string()) for name in layout.columns)
    header = layout.header if layout.separator else layout.columns
    return Sheet(schema, _rows(results), header, layout.separator or ",", loose=True)


def _rows(results: Results) -> Iterator[pa.RecordBatch]:
    job, layout = results.job, results.job.layout
    rest = [c for c in layout.columns if c not in (layout.puzzle_column, layout.answer_column)]
    unplaced: set[str] = set()
    for batch in filter(len, results):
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
            "Some rows have fields that the table has no column for (%s); those are left out "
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
