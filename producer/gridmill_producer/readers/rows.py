"""From the texts of puzzles and answers to a batch, with a fault for each damaged puzzle."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill_models.batch import Batch
from gridmill_solver.arrays import Grids

from . import cells
from .dataset import Indices, flags, scattered, unless_empty
from .extra import storable

LONE_ANSWER = "an answer stands here without its puzzle"


class Row(NamedTuple):
    """A row of a format that is read one row at a time."""

    line: int
    puzzle: str
    answer: str | None = None
    extra: str | None = None
    fault: str | None = None
    """A fault that the puzzle's text does not show."""


def from_rows(rows: Sequence[Row]) -> Batch:
    answers = [row.answer and storable(row.answer) for row in rows]
    return from_texts(
        np.array([row.line for row in rows], np.int64),
        pa.array([storable(row.puzzle) for row in rows], pa.string()),
        unless_empty(pa.array(answers, pa.string())),
        unless_empty(pa.array([row.extra for row in rows], pa.string())),
        {at: row.fault for at, row in enumerate(rows) if row.fault},
    )


def from_texts(
    lines: Indices,
    puzzles: pa.Array,
    answers: pa.Array | None = None,
    extra: pa.Array | None = None,
    known_faults: dict[int, str] | None = None,
) -> Batch:
    grids, sound = cells.to_grids(puzzles)
    faults = dict(known_faults or {})
    if not sound.all():
        damaged = np.flatnonzero(~sound)
        for at, text in zip(damaged.tolist(), puzzles.take(damaged).to_pylist(), strict=True):
            faults[at] = faults.get(at) or cells.why_not(text or "")
    grids[list(faults)] = 0
    stored, odd = (None, None) if answers is None else _read_answers(answers)
    if stored is not None:
        put_in_order(grids, stored)
    return Batch(lines, grids, stored, scattered(faults, len(lines)), odd, extra)


def _read_answers(texts: pa.Array) -> tuple[Grids, pa.Array | None]:
    grids, sound = cells.to_grids(texts)
    if sound.all():
        return grids, None
    left = np.flatnonzero(~sound)
    words = pc.ascii_lower(pc.ascii_trim_whitespace(texts.take(left).fill_null("")))
    odd = left[~flags(pc.is_in(words, pa.array(list(cells.NOTHING))))]
    odd_texts = map(storable, texts.take(odd).to_pylist())
    return grids, scattered(dict(zip(odd.tolist(), odd_texts, strict=True)), len(texts))


def put_in_order(puzzles: Grids, answers: Grids) -> None:
    """Swap the two in each row whose answer stands in its puzzle's place."""
    if answers.min(initial=1):
        return
    rows = np.flatnonzero(cells.are_full(puzzles))
    rows = rows[~cells.are_full(answers[rows]) & cells.agree(answers[rows], puzzles[rows])]
    puzzles[rows], answers[rows] = answers[rows], puzzles[rows]
