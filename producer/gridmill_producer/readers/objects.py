"""Puzzles as Python values, from the caller or from JSON: strings and lists of cells or rows."""

import reprlib
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_producer.read_options import ReadOptions
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

from . import arrays, cells
from .dataset import Dataset, in_groups
from .grid_rows import SIZE, grid_text
from .rows import Row, from_rows

BATCH_ROWS = 2048

_CHARACTERS: dict[object, str] = {
    **{digit: str(digit) for digit in range(10)},
    **{character: character for character in "123456789" + cells.BLANKS},
    **dict.fromkeys([None, "", " "], "."),
}
_repr = reprlib.Repr()
_repr.maxlevel, _repr.maxlist, _repr.maxtuple = 2, 12, 12


def read_objects(puzzles: Any, options: ReadOptions = ReadOptions()) -> Dataset:  # noqa: B008
    """Each item is one puzzle, and its `line` is its position from 1."""
    if isinstance(puzzles, str | bytes):
        raise InputError("the puzzles are one string; pass a list of puzzles")
    if isinstance(puzzles, np.ndarray) and puzzles.dtype.kind in arrays.NUMBERS:
        return Dataset(Layout("an array", blank="0"), arrays.in_memory(puzzles))
    return Dataset(Layout("Python objects"), _batches(iter(puzzles)))


def _batches(puzzles: Iterator[object]) -> Iterator[Batch]:
    # Each item is read as it comes, for a generator may hand out one board again and again.
    rows = (to_row(position, puzzle) for position, puzzle in enumerate(puzzles, 1))
    return map(from_rows, in_groups(rows, BATCH_ROWS))


def to_row(line: int, puzzle: object, answer: object = None, extra: str | None = None) -> Row:
    text, fault = to_text(puzzle)
    answer_text, answer_fault = to_text(answer)
    return Row(line, text, describe(answer) if answer_fault else answer_text or None, extra, fault)


def describe(value: object) -> str:
    return cells.shown(_repr.repr(value))


def to_text(value: object) -> tuple[str, str | None]:
    """A value's cells as text, and its fault if that text cannot show it."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        return (grid_text(value) or value) if "\n" in value else value, None
    if value is None:
        return "", None
    if isinstance(value, list | tuple):
        text, fault = _from_list(value)
        return text, fault and f"{fault}: {describe(value)}"
    if isinstance(value, int) and 10**cells.LONG_RUN < value < 10 ** (2 * CELLS):
        return str(value), None
    return "", f"it is neither text nor a list of cells: {describe(value)}"


def _from_list(items: Sequence[Any]) -> tuple[str, str | None]:
    flat, fault = items, None
    if items and all(map(_is_row, items)):
        rows = [
            row.replace(" ", "") if isinstance(row, str) and row[SIZE:] else row for row in items
        ]
        flat = list(chain.from_iterable(rows))
        if len(rows) != SIZE:
            fault = f"the grid has {len(rows)} rows, not 9"
        elif set(map(len, rows)) != {SIZE}:
            at = next(at for at, row in enumerate(rows) if len(row) != SIZE)
            fault = f"row {at + 1} has {len(rows[at])} cells, not 9"
    elif len(items) != CELLS:
        fault = f"{len(items)} cells, not 81"
    try:
        if bool not in set(map(type, flat)):  # As a key, True would pass for 1.
            return "".join(map(_CHARACTERS.__getitem__, flat)), fault
    except (KeyError, TypeError):
        pass
    characters = [_character(cell) for cell in flat[: 2 * CELLS]]
    if not fault:
        at = characters.index("?")
        fault = f"cell {at + 1} is {describe(flat[at])}, which is neither a digit nor a blank"
    return "".join(characters), fault


def _is_row(item: object) -> bool:
    if isinstance(item, str):
        return 2 < len(item) < cells.LONG_RUN
    return isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim == 1)


def _character(cell: object) -> str:
    try:
        return "?" if isinstance(cell, bool) else _CHARACTERS.get(cell, "?")
    except TypeError:
        return "?"
