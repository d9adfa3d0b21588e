"""Rows gathered into grids. Titles and the wider gaps say where a grid ends, never the digits."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from . import faults
from .marks import SIDE
from .rows import EMPTY

NO_GAP = (0, 0)
HOLLOW = EMPTY * SIDE
RUN_ON = "the grids here run on without a break, and one has too few or too many rows"
_MOST_ROWS = 13
"""More rows than this without a gap are more than one grid."""
_COMMON_CAUSES = {
    r"[1-9|!:\u2500-\u257f]* (?: |.*  )[1-9 |!:\u2500-\u257f]*": faults.SPACES,
    r"[1-9]?(?:[,;\t][1-9]?){1,7}": faults.SHORT_ROWS,
    r"[\WA-I0_]*[A-I][\WA-I0_]*": faults.OTHER_DIGITS["A-I"],
}


class Row(NamedTuple):
    line: int
    text: str
    marks: str | None
    """None if the row is damaged."""
    gap: tuple[int, int]
    """What stands above it: how many lines, and how many of those are empty. More is wider."""


class Found(NamedTuple):
    """A grid in a text, or something in the place of one."""

    line: int
    text: str
    fault: str | None = None
    spans: Sequence[tuple[int, int]] = ()
    """Where in the text its grids are, if it is a line with more than one grid's cells."""


def pieces_of(rows: list[Row]) -> list[list[Row]]:
    """Cut at the narrowest kind of gap that leaves whole grids rather than bands or rows."""
    for narrowest in sorted({row.gap for row in rows} - {NO_GAP}) if rows[SIDE:] else ():
        cuts = [at for at, row in enumerate(rows) if at and row.gap >= narrowest]
        pieces = [rows[a:b] for a, b in pairwise([0, *cuts, len(rows)])]
        if 2 * sum(len(piece) for piece in pieces if len(piece) >= SIDE - 2) >= len(rows):
            joined = pieces[:1]  # An empty line or a comment may stand inside a grid.
            for piece in pieces[1:]:
                joined.append(joined.pop() + piece if len(joined[-1] + piece) <= SIDE else piece)
            return joined
    return [rows]


def is_label(text: str) -> bool:
    """Tell whether a row numbers the columns, or is a title such as `seed: 123456789`."""
    signs = "".join(filter(str.isalnum, text)).upper()
    numbers = signs in ("123456789", "012345678", "ABCDEFGHI", "ABCDEFGHJ")
    return bool((numbers and signs != text.strip()) or re.search(r"[a-z]{2}.*\b\d{9}$", text))


def grids_of(rows: list[Row]) -> Iterator[Found]:
    """Give the grids of rows that have no wide gap between them."""
    if len(rows) != SIDE or rows[0].marks == HOLLOW:
        rows = _without_spacers(rows)
    if len(rows) <= _MOST_ROWS:
        yield from [_as_found(rows)] if rows else []
    else:
        for at in range(0, round(len(rows) / SIDE) * SIDE, SIDE):
            grid = rows[at : at + SIDE]
            yield Found(grid[0].line, "", RUN_ON) if len(rows) % SIDE else _as_found(grid)


def _without_spacers(rows: list[Row]) -> list[Row]:
    """Leave out a sheet's empty rows, if only one way to do so gives the fewest whole grids."""
    hollow = [row.marks == HOLLOW for row in rows]
    if all(hollow) or not any(hollow) or len(rows) == SIDE:
        return [] if all(hollow) else rows
    lead, end = hollow.index(False), len(rows) - hollow[::-1].index(False)
    readings: dict[tuple[int, ...], list[Row]] = {}
    for first in range(max(lead - SIDE + 1, 0), lead + 1):
        for period in (len(rows) + 1, SIDE + 1, 4):  # No spacer, one a grid, one a band.
            spacers = set(range(first + period - 1, len(rows), period))
            kept = [at for at in range(first, len(rows)) if at not in spacers]
            kept = kept[: -(-sum(at < end for at in kept) // SIDE) * SIDE]
            if all(hollow[at] for at in spacers) and len(kept) % SIDE == 0:
                places = tuple(place for place, at in enumerate(kept) if not hollow[at])
                readings.setdefault(places, [rows[at] for at in kept])
    best, *others = sorted(readings.values(), key=len) or [rows]
    is_unsure = others and len(others[0]) == len(best)
    return [row._replace(marks=None) for row in best] if is_unsure else best


def _as_found(rows: Sequence[Row]) -> Found:
    text = "".join([row.marks.replace(EMPTY, ".") if row.marks else row.text for row in rows])
    line, damaged = rows[0].line, [row for row in rows if row.marks is None]
    if not damaged:
        fault = None if len(rows) in (1, SIDE) else f"the grid has {len(rows)} rows, not 9"
        return Found(line, text, fault and f"{fault}: {faults.shown(text)}")
    for pattern, cause in _COMMON_CAUSES.items() if damaged[2:] else ():
        if 3 * sum(bool(re.fullmatch(pattern, row.text)) for row in damaged) > 2 * len(damaged):
            return Found(line, "", f"{cause}: {faults.shown(damaged[0].text)}")
    fault = f"the row at line {damaged[0].line} is not 9 cells: {faults.shown(damaged[0].text)}"
    return Found(line, text, fault if rows[1:] else None)
