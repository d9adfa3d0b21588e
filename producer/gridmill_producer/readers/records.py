"""Lines of delimited text cut into fields, so that a stray quote spoils one row at most.

Lines whose fields hide no separator or quote are cut in place, and other well-quoted ones go to
Arrow's CSV parser. Only the few that are neither, or span lines, go to Python's one at a time.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import limits
from .blocks import Block
from .cells import CELL, buffers
from .dataset import FEW_ROWS, Indices, Mask, flags

_holds_grid = re.compile(rf"(?:{CELL}[ ,;|\t]?){{60}}").search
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
        last = text
        for number in range(at + 1, at + limits.QUOTED_LINES):
            if _holds_grid(last.rpartition('"')[2]):
                return
            if re.sub('"[^"]*"', "", last).count(separator) >= _MANY_FIELDS:
                return
            if ran_out := number == lines:
                return
            last = line(number)
            if _holds_grid(last.partition('"')[0]):
                return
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
    if b'"' in block.text:
        quoted = _find_quoted(block, separator)
        regular = _find_regular(block, quoted, separator, width)
        firsts, rows = [], []
        for at in np.flatnonzero(quoted & ~regular).tolist():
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
        left &= ~quoted
    if left.any():
        parts.append(_from_plain(block if left.all() else block[left], separator))
    return parts, block[done:]


def _find_quoted(block: Block, separator: str) -> Mask:
    """Which lines have quotes that do more than wrap a plain field."""
    data = block.data[: block.ends[-1] + 1]
    quotes = np.flatnonzero(data == ord('"'))
    if len(quotes) > FEW_ROWS:
        is_edge = np.isin(np.arange(256), list(f"{separator}\r\n".encode()))
        opens, closes = is_edge[data[quotes - 1]], is_edge[data[quotes + 1]]
        at = np.flatnonzero((opens & ~closes)[:-1] & (closes & ~opens)[1:])
        breaks = np.flatnonzero((data == ord(separator)) | (data <= ord("\r")))
        at = at[breaks[np.searchsorted(breaks, quotes[at])] > quotes[at + 1]]
        quotes = np.delete(quotes, np.append(at, at + 1))
    quotes = quotes[quotes >= block.starts[0]]
    quoted = np.zeros(len(block), bool)
    quoted[np.searchsorted(block.ends, quotes)] = True
    return quoted


def _find_regular(block: Block, quoted: Mask, separator: str, width: int) -> Mask:
    """Which of the quoted lines are each a whole record of the usual width."""
    if quoted.sum() <= FEW_ROWS:
        return np.zeros_like(quoted)
    some, between = block[quoted], re.escape(separator)
    field = f'(?:"(?:[^"]|"")*"|[^"{between}]*)'
    pattern = f"^{field}(?:{between}{field}){{{width - 1}}}$"
    regular = quoted.copy()
    regular[quoted] = flags(pc.match_substring_regex(some.cut(some.starts, some.ends), pattern))
    return regular


def _from_plain(lines: Block, separator: str) -> Records:
    cuts = lines.find(separator)
    first, counts = _count_fields(lines, cuts)
    cuts = np.append(cuts, len(lines.text))
    has_quotes = b'"' in lines.text

    def end_of(field: int) -> Indices:
        return np.minimum(cuts.take(first + field, mode="clip"), lines.ends)

    def fields(which: range) -> pa.Array:
        ends = end_of(which[-1])
        starts = np.minimum(end_of(which[0] - 1) + 1, ends) if which[0] else lines.starts
        if not has_quotes:
            return lines.cut(starts, ends)
        if which[1:]:
            return pc.replace_substring(lines.cut(starts, ends), '"', "")
        wrapped = lines.data[starts] == ord('"')
        return lines.cut(starts + wrapped, ends - wrapped)

    return Records(lines, counts, fields)


def _count_fields(lines: Block, cuts: Indices) -> tuple[Indices, Indices]:
    """For each line, the index of its first separator in `cuts` and its count of fields."""
    cuts = cuts[: np.searchsorted(cuts, lines.ends[-1])]
    each, uneven = divmod(len(cuts), len(lines))
    if each and not uneven:  # Checking that every line has its share is cheaper than searching.
        inside = (cuts[::each] >= lines.starts) & (cuts[each - 1 :: each] < lines.ends)
        if inside.all():
            return np.arange(0, len(cuts), each), np.full(len(lines), each + 1)
    first = np.searchsorted(cuts, lines.starts)
    return first, np.searchsorted(cuts, lines.ends) - first + 1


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
