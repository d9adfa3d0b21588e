"""Parquet, with grids as text, as lists, or in a column for each cell."""

import json
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_solver.terms import CELLS

from . import cells, columns, extra, limits, refusals
from .dataset import SAMPLE_ROWS, Dataset, NoPuzzles
from .rows import from_texts
from .source import reading

_BATCH_ROWS = 6000
_BATCH_BYTES = 4 * limits.MB
_WHAT = "the Parquet file"


def read(file: IO[bytes], wanted: str | None) -> Dataset:
    with reading(_WHAT, ValueError):
        parquet = pq.ParquetFile(
            file, buffer_size=1 << 16, pre_buffer=False, page_checksum_verification=True
        )
        header = parquet.schema_arrow.names
        if len(header) > limits.COLUMNS:
            raise limits.too_wide()
        values, row_bytes = _read_sample(parquet, len(header))
    names = columns.distinct_names(header, len(header))
    groups = columns.group_cells(names, values)
    names = [columns.group_name(names, group) for group in groups]
    sample = columns.gather(values, groups)
    try:
        puzzle, answer = columns.choose(names, sample, wanted)
    except NoPuzzles as error:
        raise next(filter(None, map(refusals.diagnose, sample)), error) from None
    layout = Layout(
        "Parquet",
        columns=names,
        header=names,
        puzzle_column=names[puzzle],
        answer_column=None if answer is None else names[answer],
        blank=cells.usual_blank(sample[puzzle]),
    )
    rows = min(_BATCH_BYTES // row_bytes + 1, _BATCH_ROWS)
    return Dataset(layout, _batches(parquet, layout, groups, rows))


def _read_sample(parquet: pq.ParquetFile, width: int) -> tuple[list[list[str]], int]:
    """The first values of each column, and the size of a row."""
    values: list[list[str]] = [[] for _ in range(width)]
    rows = size = with_grids = 0
    for part in parquet.iter_batches(SAMPLE_ROWS // 4, use_threads=False):
        texts = [_plain_text(_cell_text(column)).fill_null("") for column in part.columns]
        rows, size = rows + len(part), size + sum(column.nbytes for column in texts)
        has_grids = width >= CELLS or any(cells.to_grids(column)[1].any() for column in texts)
        if rows <= SAMPLE_ROWS or has_grids:
            for column, more in zip(values, texts, strict=True):
                column += more.to_pylist()
        with_grids += len(part) * has_grids
        if with_grids >= SAMPLE_ROWS or rows >= limits.HEAD_LINES or size > limits.HEAD_BYTES:
            break
    return values, size // max(rows, 1) + 1


def _batches(
    parquet: pq.ParquetFile, layout: Layout, groups: Sequence[range], rows: int
) -> Iterator[Batch]:
    first = 1
    with reading(_WHAT, ValueError):
        for part in parquet.iter_batches(rows, use_threads=False):
            texts = {}
            for name, group in zip(layout.columns, groups, strict=True):
                if len(group) > 1:
                    pieces = [_plain_text(part.column(at)).fill_null(".") for at in group]
                    text = pc.binary_join_element_wise(*pieces, " ")
                elif name in (layout.puzzle_column, layout.answer_column):
                    text = _cell_text(part.column(group[0]))
                else:
                    text = _plain_text(part.column(group[0]))
                texts[name] = text
            puzzles = texts.pop(layout.puzzle_column or "")
            answers = texts.pop(layout.answer_column or "", None)
            lines = np.arange(first, first + len(part))
            yield from_texts(lines, puzzles, answers, extra.from_columns(texts))
            first += len(part)


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _cell_text(column: pa.Array) -> pa.Array:
    """A column as text in which a list of cells, or of rows, reads as a grid."""
    if pa.types.is_string(column.type):
        return column  # A sound grid is ASCII, so checking the text first would be a wasted pass.
    column = column.storage if isinstance(column, pa.ExtensionArray) else column
    if not _is_list(column.type):
        return _plain_text(column)
    items = column.flatten()
    sizes = pc.list_value_length(column).fill_null(0).to_numpy()
    bounds = np.append(0, np.cumsum(sizes)).astype(np.int32)
    if pa.types.is_integer(items.type) and not items.null_count:
        digits = items.to_numpy()
        if not len(digits) or 0 <= digits.min() <= digits.max() <= 9:
            text = digits.astype(np.uint8) + np.uint8(ord("0"))
            return pa.StringArray.from_buffers(len(sizes), pa.py_buffer(bounds), pa.py_buffer(text))
    texts = _cell_text(items).fill_null(".")
    if _is_list(items.type):  # Rows of digits may be spaced, if another row has an odd value.
        closed_up = pc.replace_substring(texts, " ", "")
        is_plain = pc.equal(pc.binary_length(closed_up), pc.list_value_length(items).fill_null(0))
        texts = pc.if_else(is_plain, closed_up, texts)
    return pc.binary_join(pa.ListArray.from_arrays(bounds, texts), " ")


def _plain_text(column: pa.Array) -> pa.Array:
    try:
        texts = column.cast(pa.string())
        if cells.buffers(texts)[1].max(initial=0) > 127:
            texts.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            column = column.cast(pa.large_binary())
        texts = pa.array(map(_value_text, column.to_pylist()), pa.string())
    return texts


def _value_text(value: object) -> str | None:
    """What Arrow cannot cast: lists, structs, and bytes that are not UTF-8."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value is None else json.dumps(value, ensure_ascii=False, default=str)
