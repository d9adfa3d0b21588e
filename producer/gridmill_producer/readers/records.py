"""Lines of delimited text cut into fields, so that a stray quote spoils one row at most.

Lines whose quotes hide nothing are cut in place, and other well-quoted ones go to Arrow's CSV
parser. Only the few that are neither, or span lines, go to Python's one at a time.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import limits
from .blocks import Block
from .cells import CELL, buffers
from .dataset import FEW_ROWS, Indices, Mask, flags

_MOST_OF_A_GRID = rf"(?:{CELL}[ ,;|\t]?){{60}}"
_holds_grid = re.compile(_MOST_OF_A_GRID).search
_QUOTE, _LF = ord('"'), ord("\n")
_MANY_FIELDS = 70
"""A line with so many is a row of its own, with a field for each cell."""


@dataclass(frozen=True)
class Records:
    lines: Block
    """The first line of each record."""
    counts: Indices
    """How many fields each has."""
    fields: Callable[[range], pa.Array]
    """The text of some adjacent fields, with the separators between them; empty if missing."""


class _Separators(NamedTuple):
    places: Indices
    before: Indices
    """How many stand before each line, and before the block's end."""


def split_record(
    line: Callable[[int], str], at: int, lines: int, separator: str, width: int = limits.COLUMNS
) -> tuple[list[str], int, bool]:
    """The fields of the record that starts at a line, the lines it spans, and whether it is sure.

    It is not sure if a quote is still open after the last line. A quote that does not close as it
    should, or that would swallow a grid, is a character like any other.
    """
    text = line(at)
    if '"' not in text:
        return text.split(separator, limits.COLUMNS), 1, True
    ran_out = False

    def following() -> Iterator[str]:
        nonlocal ran_out
        yield text.rstrip(" ") + "\n" if text.rstrip(" ").endswith('"') else text + "\n"
        last, further_fields = text, 0
        for number in range(at + 1, at + limits.QUOTED_LINES):
            if further_fields >= width or _holds_grid(last.rpartition('"')[2]):
                return
            if re.sub('"[^"]*"', "", last).count(separator) >= _MANY_FIELDS:
                return
            if ran_out := number == lines:
                return
            last = line(number)
            if _holds_grid(last.partition('"')[0]):
                return
            further_fields += "".join(last.split('"')[1::2]).count(separator)
            yield last + "\n"

    padded = separator != " " and f'{separator} "' in text
    reader = csv.reader(following(), delimiter=separator, strict=True, skipinitialspace=padded)
    try:
        fields = next(reader)
        if reader.line_num == 1 or not any(fields[width:]):
            return fields, reader.line_num, True
    except csv.Error:
        pass
    return text.split(separator, limits.COLUMNS), 1, not ran_out


def split_block(
    block: Block, separator: str, width: int, final: bool
) -> tuple[list[Records], Block]:
    """The block's records, and the lines at its end whose record may go on in the next block."""
    left = block.ends > block.starts
    parts, done = [], len(block)
    separators = _find_separators(block, separator)
    has_wrapped = False
    if b'"' in block.text:
        quoted, has_wrapped = _find_quoted(block, separators.places)
        regular, unclosed = _sort_quoted(block, quoted, separator, width)
        firsts, rows = [], []
        for at in np.flatnonzero(quoted & ~regular & ~unclosed).tolist():
            if not left[at]:
                continue
            fields, span, sure = split_record(block.line, at, len(block), separator, width)
            if not sure and not final:
                left[at:], done = False, at
                break
            left[at : at + span] = False
            firsts.append(at)
            rows.append(fields)
        if rows:
            parts.append(_from_lists(block[np.array(firsts)], rows, separator))
        if (regular := regular & left).any():
            parts.append(_from_quoted(block[regular], separator, width))
        if (unclosed := unclosed & left).any():
            parts.append(_from_plain(block, separators, unclosed, unwrap=False))
        left &= ~quoted
    if left.any():
        parts.append(_from_plain(block, separators, left, unwrap=has_wrapped))
    return parts, block[done:]


def _find_separators(block: Block, separator: str) -> _Separators:
    places = block.find(separator)
    places = places[slice(*np.searchsorted(places, [block.starts[0], block.ends[-1]]))]
    each, uneven = divmod(len(places), len(block))
    if each and not uneven:  # Checking that every line has its share is cheaper than searching.
        inside = (places[::each] >= block.starts) & (places[each - 1 :: each] < block.ends)
        if inside.all():
            return _Separators(places, np.arange(0, len(places) + 1, each))
    return _Separators(places, np.append(0, np.searchsorted(places, block.ends)))


def _find_quoted(block: Block, separators: Indices) -> tuple[Mask, bool]:
    """Which lines have quotes that do more than wrap a plain field, and whether any may wrap."""
    quoted = np.zeros(len(block), bool)
    at = block.starts[0] - 1
    for _ in range(FEW_ROWS):  # A stray quote or two are found sooner one by one.
        if (at := block.text.find(b'"', at + 1, block.ends[-1])) < 0:
            return quoted, False
        quoted[np.searchsorted(block.ends, at)] = True

    data = block.data[: block.ends[-1] + 1]
    is_quote = data == _QUOTE
    is_quote[: block.starts[0]] = False
    ends = np.sort(np.append(separators, block.ends), kind="stable")
    starts = np.append(block.starts[0], ends[:-1] + 1)
    starts += data[starts] == _LF  # The second half of a CRLF.
    lasts = ends - 1
    wrapped = (starts < lasts) & is_quote.take(starts, mode="clip") & is_quote[lasts]
    quoted[:] = False
    if np.count_nonzero(is_quote) > 2 * np.count_nonzero(wrapped):
        is_quote[starts[wrapped]] = is_quote[lasts[wrapped]] = False
        quoted[np.searchsorted(block.ends, np.flatnonzero(is_quote))] = True
    return quoted, True


def _sort_quoted(block: Block, quoted: Mask, separator: str, width: int) -> tuple[Mask, Mask]:
    """The lines that are whole records of the usual width, and those with a quote left open.

    The second are only those that `split_record` would cut at once, as the next line has a grid.
    """
    regular, unclosed = np.zeros_like(quoted), np.zeros_like(quoted)
    if quoted.sum() <= FEW_ROWS:
        return regular, unclosed

    def matching(lines: Mask, pattern: str) -> Mask:
        some = block[lines]
        return flags(pc.match_substring_regex(some.cut(some.starts, some.ends), pattern))

    between = re.escape(separator)
    field = f'(?:"(?:[^"]|"")*"|[^"{between}]*)'
    regular[quoted] = matching(quoted, f"^{field}(?:{between}{field}){{{width - 1}}}$")
    others = quoted & ~regular
    unclosed[others] = matching(others, f'^(?:{field}{between})*"[^"]*$')
    unclosed[-1] = False
    next_lines = np.roll(unclosed, 1)
    unclosed[unclosed] = matching(next_lines, f'^[^"]*{_MOST_OF_A_GRID}')
    return regular, unclosed


def _from_plain(block: Block, separators: _Separators, kept: Mask, unwrap: bool) -> Records:
    lines, first, counts = block, separators.before[:-1], np.diff(separators.before) + 1
    if not kept.all():
        lines, first, counts = block[kept], first[kept], counts[kept]
    cuts = np.append(separators.places, len(lines.text))

    def end_of(field: int) -> Indices:
        ends: Indices = np.minimum(cuts.take(first + field, mode="clip"), lines.ends)
        return ends

    def fields(which: range) -> pa.Array:
        ends = end_of(which[-1])
        starts = np.minimum(end_of(which[0] - 1) + 1, ends) if which[0] else lines.starts
        if not unwrap:
            return lines.cut(starts, ends)
        if which[1:]:
            return pc.replace_substring(lines.cut(starts, ends), '"', "")
        wrapped = lines.data[starts] == _QUOTE
        return lines.cut(starts + wrapped, ends - wrapped)

    return Records(lines, counts, fields)


def _from_quoted(lines: Block, separator: str, width: int) -> Records:
    import pyarrow.csv as arrow_csv

    _, data = buffers(lines.cut(lines.starts, lines.ends + 1))
    names = list(map(str, range(width)))
    table = arrow_csv.read_csv(
        pa.py_buffer(data),
        arrow_csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        arrow_csv.ParseOptions(delimiter=separator),
        arrow_csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )

    def fields(which: range) -> pa.Array:
        columns = [table.column(at).combine_chunks() for at in which]
        return pc.binary_join_element_wise(*columns, separator) if columns[1:] else columns[0]

    return Records(lines, np.full(len(lines), width), fields)


def _from_lists(lines: Block, rows: Sequence[list[str]], separator: str) -> Records:
    def fields(which: range) -> pa.Array:
        return pa.array(
            [separator.join(row[which.start : which.stop]) for row in rows], pa.string()
        )

    return Records(lines, np.array([len(row) for row in rows]), fields)
