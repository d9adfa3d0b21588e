"""CSV, TSV and their kin."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill_models.batch import Batch
from gridmill_solver.terms import CELLS

from . import cells, extra
from .blocks import Block
from .dataset import Dataset, faulty, merged, select
from .dialect import Dialect
from .grid_rows import is_figure
from .lines import is_comment
from .records import Records, split_block
from .rows import from_texts

_SURPLUS = "more fields"
"""The key in `extra` of whatever a row has beyond the table's last column."""
_BLOCK_FIELDS = 1 << 21
_is_total = re.compile(r"(?:grand |sub)?totals?\b|sum\b", re.IGNORECASE).match
_is_word = re.compile(r"[^\W\d_]{2}").search


def read(dialect: Dialect, blocks: Iterable[Block]) -> Dataset:
    return Dataset(dialect.layout, _batches(dialect, blocks))


def _batches(dialect: Dialect, blocks: Iterable[Block]) -> Iterator[Batch]:
    waiting: Block | None = None
    most = _BLOCK_FIELDS // dialect.width  # Short lines must not make a wide table huge.
    pieces = (block[at : at + most] for block in blocks for at in range(0, len(block), most))
    for following in chain(pieces, [None]):
        block = waiting.followed_by(following) if waiting and following else following or waiting
        if block and block.numbers[0] < dialect.first_line:
            block = block[block.numbers >= dialect.first_line]
        if block:
            final = following is None
            parts, waiting = split_block(block, dialect.separator, dialect.width, final)
            yield from merged([_batch(dialect, records) for records in parts])


def _batch(dialect: Dialect, records: Records) -> Batch:
    texts = {
        name: _column(dialect, records, group)
        for name, group in zip(dialect.layout.columns, dialect.groups, strict=True)
    }
    if (most := int(records.counts.max())) > dialect.width:
        texts[_SURPLUS] = pc.ascii_rtrim(
            records.fields(range(dialect.width, most)), dialect.separator
        )
    puzzles = texts.pop(dialect.layout.columns[dialect.roles.puzzle])
    answers = texts.pop(dialect.layout.answer_column) if dialect.layout.answer_column else None
    faults = _shifted(dialect, records, puzzles, answers)
    batch = from_texts(records.lines.numbers, puzzles, answers, extra.from_columns(texts), faults)

    doubtful = faulty(batch)
    if dialect.groups[dialect.roles.puzzle][1:]:  # A line of bare separators is 81 blanks.
        doubtful |= batch.puzzles.max(axis=1) == 0
    if not doubtful.any():
        return batch
    kept = np.ones(len(batch), bool)
    rows = np.flatnonzero(doubtful)
    lines = map(cells.tidy, records.fields(range(most)).take(rows).to_pylist())
    for at, line in zip(rows.tolist(), lines, strict=True):
        fields = [field.strip() for field in line.split(dialect.separator)]
        if not any(fields):
            kept[at] = False
        elif _is_no_row(dialect, line, fields):
            kept[at] = False
            dialect.layout.passed_over += 1
    return select(batch, np.flatnonzero(kept))


def _column(dialect: Dialect, records: Records, group: range) -> pa.Array:
    texts = records.fields(group)
    if len(group) > 1:
        return _with_blanks(texts, dialect.separator)
    return pc.ascii_ltrim(texts, " ") if dialect.padded else texts


def _with_blanks(texts: pa.Array, separator: str) -> pa.Array:
    """Cells that stand in a field each, with a blank in every empty one."""
    if (np.diff(cells.buffers(texts)[0]) == 2 * CELLS - 1).all():
        return texts
    if separator != " ":
        texts = pc.replace_substring(texts, " ", "")
    texts = pc.binary_join_element_wise("", pc.replace_substring(texts, ".0", ""), "", separator)
    for _ in range(2):  # Matches do not overlap, so one pass fills every second gap.
        texts = pc.replace_substring(texts, 2 * separator, f"{separator}.{separator}")
    return pc.binary_slice(texts.cast(pa.binary()), 1, -1).cast(pa.string())


def _shifted(
    dialect: Dialect, records: Records, puzzles: pa.Array, answers: pa.Array | None
) -> dict[int, str]:
    """The faults of rows with too few or too many fields, where these may have moved."""
    ragged = np.flatnonzero(records.counts != dialect.width)
    if not len(ragged):
        return {}
    group = dialect.groups[dialect.roles.puzzle]
    if len(group) == 1:
        grids, sound = cells.to_grids(puzzles.take(ragged))
        moved = ~sound & (group[0] > 0)
        if answers is not None:
            full = np.flatnonzero(cells.are_full(grids))
            _, has_answer = cells.to_grids(answers.take(ragged[full]))
            moved[full] = cells.is_solved(grids[full]) & ~has_answer
        ragged = ragged[moved]
    return {
        at: f"the row has {records.counts[at]} fields, not {dialect.width}: "
        + cells.shown(records.lines.line(at))
        for at in ragged.tolist()
    }


def _is_no_row(dialect: Dialect, line: str, fields: list[str]) -> bool:
    """Whether a line without a puzzle is a comment, a title, a total or the header again."""
    filled = [field for field in fields if field]
    if [f.lower() for f in filled] == [t.strip().lower() for t in dialect.header if t.strip()]:
        return True
    place = dialect.groups[dialect.roles.puzzle].start
    puzzle = fields[place] if place and len(fields) == dialect.width else ""
    if len(puzzle) >= cells.LONG_RUN and cells.is_attempt(puzzle):
        return False  # Whatever the name in front of it looks like.
    if is_comment(line) and not re.match(r"#[A-Z/0]+[!?]|#N/A|#\d", line):
        return True
    if re.match(rf"#{cells.CELL}{{81}}", line) or not re.search(r"[^\W_]|\.\.", line):
        return True
    if _is_total(fields[0]) and not any(map(cells.is_grid, fields)):
        return True
    if any(map(cells.is_attempt, fields)) or any(f.lower() in cells.NOTHING for f in filled):
        return False
    if len(filled) == 1 and filled[0] == fields[0]:
        is_count = len(fields) == 1 and not dialect.header and is_figure(line)
        return is_count or (bool(_is_word(line)) and len(cells.only_cells(line)) < cells.LONG_RUN)
    return bool(_is_total(filled[0]))
