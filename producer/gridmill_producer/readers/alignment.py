"""Where the grids begin in rows that run on, when some grid may have too few or too many.

Nine rows from two grids nearly always hold a digit twice in a column or a box. So every way to
cut the rows gets a price, and a grid is sure if all the cheapest ways have it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import cells
from .dataset import Bytes, Mask
from .grid_rows import SIZE

_CLASH = 2
_GAP_INSIDE_BAND = 2
_WRONG_SIZE = 5
"""Dearer than two clashes, so that invalid puzzles are not taken for a slip."""
_SIZES = range(1, SIZE + 2)
_OFF_BAND = [row for row in range(SIZE) if row % 3]


def find_starts(digits: Bytes, damaged: Mask, gaps: Mask, is_open: bool) -> list[int]:
    """The first row of each sure grid. `is_open` says that more rows will follow."""
    rows = len(digits)
    price = _grid_prices(digits, damaged, gaps)
    if (is_open or rows % SIZE == 0) and not any(price[::SIZE]):
        return list(range(0, rows - SIZE + 1, SIZE))

    pieces = [
        (start, start + size, price[start] if size == SIZE else _WRONG_SIZE)
        for start in range(rows)
        for size in _SIZES
        if start + size <= rows
    ]
    unreached = _WRONG_SIZE * (rows + 1)
    up_to = [0] + [unreached] * rows
    for start, end, cost in pieces:
        up_to[end] = min(up_to[end], up_to[start] + cost)
    free_ends = SIZE if is_open else 1
    onward = [unreached] * (rows + 1 - free_ends) + [0] * free_ends
    for start, end, cost in reversed(pieces):
        onward[start] = min(onward[start], cost + onward[end])

    cheapest = [(a, b) for a, b, cost in pieces if up_to[a] + cost + onward[b] == onward[0]]
    claims = np.zeros(rows, int)
    for start, end in cheapest:
        claims[start:end] += 1
    return [a for a, b in cheapest if b - a == SIZE and claims[a:b].max() == 1]


def _grid_prices(digits: Bytes, damaged: Mask, gaps: Mask) -> list[int]:
    """The price of a grid that starts at each row."""
    grids = sliding_window_view(digits.reshape(-1), SIZE * SIZE)[::SIZE]
    price = _CLASH * (cells.clashes(grids) | sliding_window_view(damaged, SIZE).any(axis=1))
    if 2 * gaps.sum() < len(gaps):  # In double-spaced text, gaps say nothing.
        price += _GAP_INSIDE_BAND * sliding_window_view(gaps, SIZE)[:, _OFF_BAND].any(axis=1)
    prices: list[int] = price.tolist()
    return prices
