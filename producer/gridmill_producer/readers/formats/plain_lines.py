"""The lines of a block that leave no doubt, all at once: one or two grids, and little else."""

import re

import numpy as np
import pyarrow.compute as pc

from gridmill_models.layout import ALONE, AS_WRITTEN, Layout
from gridmill_solver.terms import CELLS

from .. import arrays
from ..arrays import FEW_ROWS, Bytes, Indices, Mask
from ..cells import bulk
from ..cells.marks import CELL
from ..cells.spans import ANSWER_BLANKS, SEPARATORS
from ..records import FIRST, SECOND, Fields, Records
from . import line_parts
from .text import Block

_runs = re.compile(f"(?<!{CELL}){CELL}{{{CELLS}}}(?!{CELL})".encode()).finditer
_SHAPES, _OTHER_BYTES = 40, 70
"""With more text than this beside its grids, a line may hide another."""
_SIGNS = (SEPARATORS, "'\"", "#/ \t\xa0\ufeff")
_IS_SEPARATOR, _IS_QUOTE, _OPENS_COMMENT = (np.isin(range(256), [*s.encode()]) for s in _SIGNS)


def scan(block: Block, layout: Layout) -> Records:
    """Give the records of the plain lines. Each pass takes those with grids where one has them."""
    data, sizes = block.data, block.ends - block.starts
    first, last = np.full((2, len(block)), -1)
    left = np.flatnonzero((sizes >= CELLS) & ~_commented(block))
    for _ in range(_SHAPES * (b"+" not in block.text or b"E+" not in block.text)):
        if len(left) <= FEW_ROWS:
            break
        at = [run.start() for run in _runs(block.line(left[len(left) // 2]).encode())]
        has_room = (sizes >= max([0, *at]) + CELLS) & (sizes < CELLS * len(at) + _OTHER_BYTES)
        rows = left[has_room[left] & (len(at) in (1, 2))]
        for offset in at[:2]:
            starts = block.starts[rows] + offset
            before, after = data[starts - 1], data[starts + CELLS]  # Index -1 is a byte as well.
            is_apart = (_IS_SEPARATOR[before] | (offset == 0)) & _IS_SEPARATOR[after]
            rows = rows[is_apart | (_IS_QUOTE[after] & (before == after) & (offset > 0))]
        grids = [arrays.spans_at(data, block.starts[rows] + offset, CELLS) for offset in at[:2]]
        fits = np.logical_and.reduce([*map(_are_cells, grids), np.ones(len(rows), bool)])
        if grids[1:]:  # Of two puzzles, the second is text like any other.
            fits &= np.minimum(*map(_count_blanks, grids)) <= ANSWER_BLANKS
        if len(rows := rows[fits]):
            first[rows], last[rows] = block.starts[rows] + at[0], block.starts[rows] + at[-1]
        left = left[(first[left] < 0) & (left != left[len(left) // 2])]
    if not (plain := first >= 0).any():
        marks, is_spread = bulk.closed_up((some := block[left]).cut(some.starts, some.ends))
        fits = _are_cells(marks)
        return Records(some.numbers[is_spread][fits], {FIRST: arrays.from_rows(marks[fits])})
    block, first, last = block[plain], first[plain], last[plain]
    is_one_pass = len(rows) == len(block) == len(fits)
    fields = {FIRST: arrays.from_rows(grids[0]) if is_one_pass else block.cut(first, first + CELLS)}
    fields |= _part(block, layout, "before", block.starts, first)
    if (two := last > first).any():
        fields[SECOND] = block.cut(last, last + CELLS * two)
        fields |= _part(block, layout, "between", first + CELLS, np.maximum(last, first + CELLS))
    return Records(block.numbers, fields | _part(block, layout, "after", last + CELLS, block.ends))


def _are_cells(marks: Bytes) -> Mask:
    """Mark the rows that are all cells, and no rule."""
    if marks.min(initial=255) >= ord(".") and marks.max(initial=0) <= ord("9"):
        return np.ones(len(marks), bool)
    has_digit = (marks - np.uint8(ord("."))).min(axis=1) <= ord("9") - ord(".")
    return np.asarray(has_digit & bulk.is_cell(marks).all(axis=1))


def _count_blanks(marks: Bytes) -> Bytes:
    return np.asarray((marks - np.uint8(ord("1")) > 8).sum(axis=1, dtype=np.uint8))


def _commented(block: Block) -> Mask:
    if (doubtful := _OPENS_COMMENT[block.data[block.starts]]).any():
        texts = (some := block[doubtful]).cut(some.starts, some.ends)
        comment = r"^[\s\pZ\pC]*(//|#($|\D|\d{10}|\d{1,9}([^ \t,;:\d]|$)))"
        doubtful[doubtful] = pc.match_substring_regex(texts, comment)
    return doubtful


def _part(block: Block, layout: Layout, name: str, starts: Indices, ends: Indices) -> Fields:
    """Give the text before, between or after the grids, as `line_parts.add` does for one line."""
    if not (sizes := ends - starts).any():
        return {}
    data, differs = block.data, np.zeros(len(block), bool)
    opens = (sizes > 0) & _IS_QUOTE[data[starts]] & (name != "before")
    closes = (sizes > opens) & _IS_QUOTE[data[ends - 1]] & (name != "after")
    texts = pc.ascii_trim(block.cut(starts + opens, ends - closes), line_parts.AROUND)
    lengths = arrays.lengths(texts)
    for key, rows in ((name, lengths > 0), (name + ALONE, (lengths == 0) & (sizes > 0))):
        if rows.any():
            row = rows.argmax()
            line_parts.add({}, layout, name, block.text[starts[row] : ends[row]].decode())
            lead, trail = (separator.encode() for separator in layout.separators[key])
            same = sizes - lengths == len(lead + trail)
            for at, byte in [*enumerate(lead), *enumerate(trail, -len(trail))]:
                same &= data.take((starts if at >= 0 else ends) + at, mode="clip") == byte
            differs |= rows & ~same & (key == name or name == "between")
    own = {name + AS_WRITTEN: block.cut(starts, starts + sizes * differs)} if differs.any() else {}
    return {name: texts, **own}
