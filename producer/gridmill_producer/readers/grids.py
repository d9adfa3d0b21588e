"""Rows gathered into grids, so that a grid that is short of a row leaves its neighbours whole.

Titles and the wider gaps say where a grid ends. Where rows run on without either, the digits say.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from . import cells
from .alignment import find_starts
from .dataset import Bytes
from .grid_rows import EMPTY, SIZE
from .rows import Row

Gap = tuple[int, int]
"""What stands above a row: how many lines, and how many of those are empty. More is wider."""
NO_GAP: Gap = (0, 0)
TITLE: Gap = (1 << 62, 0)

_WINDOW_ROWS = 200 * SIZE
_LOOKAHEAD_ROWS = 30 * SIZE
_MOST_ROWS = 13
"""More rows than this without a gap are more than one grid."""
_COLUMN_LABELS = ("123456789", "012345678")


class GridRow(NamedTuple):
    line: int
    text: str
    cells: str | None
    """None if the row is damaged."""
    gap: Gap


class Gatherer:
    def __init__(self) -> None:
        self.pending: list[GridRow] = []
        self.titles = 0
        """Rows that turned out to be a count or the labels of the columns."""

    def add(self, row: GridRow) -> list[Row]:
        self.pending.append(row)
        return self._gather(final=False) if len(self.pending) >= _WINDOW_ROWS else []

    def flush(self) -> list[Row]:
        return self._gather(final=True) if self.pending else []

    def _gather(self, final: bool) -> list[Row]:
        rows, self.pending = self.pending, []
        final = final or all(map(_is_hollow, rows[-_LOOKAHEAD_ROWS:]))
        grids: list[Row] = []
        pieces = _rejoin(_split_at_gaps(rows))
        for piece in pieces:
            is_open = not final and piece is pieces[-1]
            labelled = _starts_with_label(piece) and not is_open
            for grid, sure in _split_run(_without_spacers(piece[labelled:], is_open), is_open):
                if not final and grids and grid[-1].line > rows[-_LOOKAHEAD_ROWS].line:
                    first = piece[0] if grid[0] is piece[labelled] else grid[0]
                    self.pending = [row for row in rows if row.line >= first.line]
                    return grids
                self.titles += labelled and grid[0] is piece[1]
                grids.append(_as_row(grid, sure))
        return grids


def _split_at_gaps(rows: list[GridRow]) -> list[list[GridRow]]:
    """Cut at the narrowest kind of gap that leaves whole grids rather than bands or rows."""
    for narrowest in sorted({row.gap for row in rows} - {NO_GAP} | {TITLE}):
        cuts = [at for at, row in enumerate(rows) if at and row.gap >= narrowest]
        pieces = [rows[a:b] for a, b in pairwise([0, *cuts, len(rows)])]
        if 2 * sum(len(piece) for piece in pieces if len(piece) >= SIZE - 2) >= len(rows):
            break
    return pieces


def _rejoin(pieces: list[list[GridRow]]) -> list[list[GridRow]]:
    """Mend the cuts that an empty line or a comment made inside a grid."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        both = joined[-1] + piece if len(joined[-1]) + len(piece) <= SIZE else []
        if both and not (len(both) == SIZE and _doubts_rejoining(both, piece[0])):
            joined[-1] = both
        else:
            joined.append(piece)
    return joined


def _doubts_rejoining(rows: Sequence[GridRow], first_below: GridRow) -> bool:
    return first_below.gap == TITLE and bool(cells.clashes(_digits(rows).reshape(1, -1))[0])


def _starts_with_label(piece: Sequence[GridRow]) -> bool:
    first = piece[0]
    is_label = first.cells in _COLUMN_LABELS and not first.text.strip().isdigit()
    is_count = first.cells is None and first.text.strip().isdigit() and first.text[0] != "0"
    return (is_label or is_count) and len(piece) > 1 and len(piece) % SIZE == 1


def _is_hollow(row: GridRow) -> bool:
    return row.cells == EMPTY * SIZE


def _without_spacers(rows: list[GridRow], is_open: bool) -> list[GridRow]:
    """Where blanks are empty fields, a spreadsheet's empty row looks like a row of a grid."""
    hollow = list(map(_is_hollow, rows))
    if all(hollow):
        return []
    if not any(hollow) or len(rows) == SIZE:
        return rows
    lead, end = hollow.index(False), len(rows) - hollow[::-1].index(False)
    readings: dict[tuple[int, ...], list[GridRow]] = {}
    for first in range(max(lead - SIZE + 1, 0), lead + 1):
        for period in (len(rows) + 1, SIZE + 1, 4):  # No spacer, one a grid, one a band.
            spacers = set(range(first + period - 1, len(rows), period))
            kept = [at for at in range(first, len(rows)) if at not in spacers]
            kept = kept if is_open else kept[: -(-sum(at < end for at in kept) // SIZE) * SIZE]
            if all(hollow[at] for at in spacers) and (is_open or len(kept) % SIZE == 0):
                places = tuple(place for place, at in enumerate(kept) if not hollow[at])
                readings.setdefault(places, [rows[at] for at in kept])
    ranked = sorted(readings.values(), key=_trouble)
    if not ranked or (len(rows) <= _MOST_ROWS and _trouble(ranked[0])[0]):
        return rows
    return ranked[0] if len(ranked) == 1 or _trouble(ranked[0]) < _trouble(ranked[1]) else rows


def _trouble(rows: list[GridRow]) -> tuple[int, int]:
    grids = _digits(rows[: len(rows) // SIZE * SIZE]).reshape(-1, SIZE * SIZE)
    return int(cells.clashes(grids).sum()), len(grids)


def _split_run(rows: list[GridRow], is_open: bool) -> Iterator[tuple[list[GridRow], bool]]:
    """Each grid, and whether it is sure that these are its rows."""
    if len(rows) <= _MOST_ROWS:
        yield from [(rows, True)] if rows else []
        return
    damaged = np.array([row.cells is None for row in rows])
    gaps = np.array([row.gap != NO_GAP for row in rows])
    done = 0
    for start in [*find_starts(_digits(rows), damaged, gaps, is_open), len(rows)]:
        if start > done:
            count = max(round((start - done) / SIZE), 1)
            cuts = [done + SIZE * n for n in range(count)] + [start]
            yield from ((rows[a:b], count == 1 and b - a != SIZE) for a, b in pairwise(cuts))
        if start < len(rows):
            yield rows[start : start + SIZE], True
        done = start + SIZE


def _digits(rows: Sequence[GridRow]) -> Bytes:
    text = "".join(row.cells or EMPTY * SIZE for row in rows)
    digits = np.frombuffer(text.encode(), np.uint8) - np.uint8(ord("0"))
    return np.where(digits > 9, 0, digits).reshape(-1, SIZE)


def _as_row(rows: Sequence[GridRow], sure: bool) -> Row:
    text = "".join(row.cells or cells.only_cells(row.text) for row in rows).replace(EMPTY, ".")
    damaged = next((row for row in rows if row.cells is None), None)
    if not sure:
        fault = "the grids here run on without a break, and one has too few or too many rows"
    elif len(rows) == 1:
        return Row(rows[0].line, text, fault=cells.why_not(rows[0].text))
    elif damaged:
        fault = f"the row at line {damaged.line} is not 9 cells: {cells.shown(damaged.text)}"
        return Row(rows[0].line, text, fault=fault)
    elif len(rows) != SIZE:
        fault = f"the grid has {len(rows)} rows, not 9"
    else:
        return Row(rows[0].line, text)
    return Row(rows[0].line, text, fault=f"{fault}: {cells.shown(text)}")
