"""Which of the text formats a source has."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from gridmill_solver.terms import CELLS

from . import cells, dialect, json_document, json_lines, limits, refusals, table, text
from .blocks import Block, decode, in_blocks
from .dataset import SAMPLE_ROWS, Dataset, Mask, NoPuzzles, flags, proven
from .grid_rows import SIZE, looks_like_row
from .lines import is_comment
from .source import Source

_OPENING_CHARACTERS = 4096
_OPENING_LINES = 200
_is_web_page = re.compile(r"\s*(<\?xml.*?>\s*)?<(!doctype\s+html|html|head|body)\b", re.I).match
_is_xml = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|opensudoku)").match
_has_grid = re.compile(
    rf"(?<!{cells.CELL}){cells.CELL}(?:{cells.GAP}*+{cells.CELL}){{{CELLS - 1}}}(?!{cells.CELL})"
).search
_PROMISING = "|".join(
    (
        r"[\x1b\x{a0}\x{200b}\x{2026}\x{3000}\x{feff}-\x{ff5e}]",  # What `cells.tidy` changes.
        r"^[^A-DF-WYZa-df-wyz]*(?:$|#|//)",  # A row, with or without a remark.
        r'^[ "]*(?:.?[ "]*[,;\t|][ "]*){8}',  # A row of fields, of which one may be a letter.
        rf"(?:(?:{cells.CELL}|{cells.GAP})){{{CELLS}}}",  # A grid on a line.
        rf"^(?:[^,;\t]*[,;\t]){{{CELLS - 1}}}",  # A field for each cell.
    )
)


class _Head(NamedTuple):
    blocks: list[Block]
    lines: list[str]
    in_lines: int
    """How many of the lines look as if they held a whole puzzle."""
    in_rows: int
    """How many look like one row of a grid."""
    is_whole: bool


def read_text(source: Source, column: str | None) -> Dataset:
    texts = decode(source)
    opening = _read_opening(texts)
    texts = chain([opening], texts)
    refusals.refuse_unreadable(opening[:_OPENING_CHARACTERS])
    if _is_web_page(opening[:_OPENING_CHARACTERS]):
        raise NoPuzzles("it is a web page (HTML)", "download the raw file instead")
    if _is_xml(opening):
        from . import opensudoku

        return proven(opensudoku.read(texts))
    first_lines = re.split(r"\r\n?|\n", opening[: limits.LINE_BYTES], maxsplit=_OPENING_LINES)
    if json_lines.matches(first_lines[:_OPENING_LINES]):
        return proven(json_lines.read(in_blocks(texts), column))
    if json_document.matches(opening):
        return proven(json_document.read(texts, column))

    blocks = in_blocks(texts)
    head = _read_head(blocks)
    if not head.in_lines and not head.in_rows:
        raise refusals.explain_text(head.lines, head.is_whole)
    blocks = chain(iter(head.blocks), blocks)
    try:
        if found := dialect.sniff(head.lines, column):
            return proven(table.read(found, blocks))
        return proven(text.read(head.lines, blocks, SIZE * head.in_lines > head.in_rows))
    except NoPuzzles as error:
        raise refusals.diagnose(head.lines) or error from None


def _read_opening(texts: Iterator[str]) -> str:
    """Enough to tell JSON and XML from the rest, however slowly it comes."""
    pieces, size, lines = [], 0, 0
    for piece in texts:
        pieces.append(piece)
        size, lines = size + len(piece), lines + piece.count("\n")
        if size > limits.LINE_BYTES or (size > _OPENING_CHARACTERS and lines > _OPENING_LINES):
            break
    return "".join(pieces)


def _read_head(blocks: Iterator[Block]) -> _Head:
    """The lines up to the last of the sample, wherever the blocks happen to end."""
    taken: list[Block] = []
    lines: list[str] = []
    in_lines = in_rows = size = 0
    for block in blocks:
        taken.append(block)
        sizes = size + np.cumsum(block.ends - block.starts)
        room = min(limits.HEAD_LINES - len(lines), int(sizes.searchsorted(limits.HEAD_BYTES)) + 1)
        texts, size = block[:room].lines(), int(sizes[-1])
        for at in np.flatnonzero(_worth_a_look(block[:room])).tolist():
            line = cells.tidy(texts[at])
            if len(line) >= SIZE and not is_comment(line):
                if looks_like_row(line):
                    in_rows += 1
                elif len(line) >= CELLS and _may_hold_puzzle(line):
                    in_lines += 1
            if in_lines + in_rows // 3 >= SAMPLE_ROWS:
                return _Head(taken, lines + texts[: at + 1], in_lines, in_rows, is_whole=False)
        lines += texts
        if room <= len(block):
            return _Head(taken, lines, in_lines, in_rows, is_whole=False)
    return _Head(taken, lines, in_lines, in_rows, is_whole=True)


def _worth_a_look(block: Block) -> Mask:
    """Rules out prose, logs and other tables at once, of which an archive may hold hundreds."""
    return flags(pc.match_substring_regex(block.cut(block.starts, block.ends), _PROMISING))


def _may_hold_puzzle(line: str) -> bool:
    has_cell_fields = max(map(line.count, ",;\t")) >= CELLS - 1 and re.search(r"\d", line)
    return bool(has_cell_fields or _has_grid(line))
