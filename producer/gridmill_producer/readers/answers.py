"""Answers that stand on their own, each after (or each before) its puzzle."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_solver.terms import CELLS

from . import cells
from .dataset import SAMPLE_ROWS, Mask, faulty, present, scattered, select
from .rows import LONE_ANSWER

_AFTER, _BEFORE, _NOWHERE = 1, -1, 0
"""Where an answer stands, in rows from its puzzle."""
_PROOF = 3
"""So many pairs in a row show that a file has begun to alternate."""


def attach_answers(batches: Iterator[Batch], layout: Layout) -> Iterator[Batch]:
    """Move each answer into the row of its puzzle, if the file alternates between the two.

    In the batches that come in, a damaged grid with hardly a blank has its text as `odd_answer`.
    """
    held: list[Batch] = []
    place = None
    for batch in chain(batches, [None]):
        if place == _NOWHERE and batch and _breaks_pairs(batch):
            yield from map(_unpaired, filter(len, held))  # This spares a copy of the batch.
            held = []
        held += [batch] if batch else []
        if not held or (batch and place is None and sum(map(len, held)) < SAMPLE_ROWS):
            continue
        rows = Batch.concat(held)
        if place is None:
            place = _place_of_answers(rows[:SAMPLE_ROWS])
            layout.kind += ", with answers in between" if place else ""
        if not place and (start := _start_of_pairs(rows)) is not None:
            if start:
                yield _unpaired(rows[:start])
            rows, place = rows[start:], _AFTER
        # The last rows wait for the next batch, which may hold their other halves.
        ready = max(len(rows) - 2 * _PROOF, 0) if batch else len(rows)
        if place:
            answers = _find_answers(rows, place)
            while 0 < ready < len(rows) and answers[ready if place == _AFTER else ready - 1]:
                ready -= 1
        if ready:
            yield (
                _paired(rows[:ready], answers[:ready], place) if place else _unpaired(rows[:ready])
            )
        held = [rows[ready:]]


def _breaks_pairs(rows: Batch) -> bool:
    """Whether no run of pairs can go on into these rows."""
    return len(rows) > 1 and not cells.are_full(rows.puzzles[:2]).any()


def _full(rows: Batch) -> Mask:
    mask: Mask = cells.are_full(rows.puzzles) & ~_answered(rows)
    return mask


def _answered(rows: Batch) -> Mask:
    answered = present(rows.odd_answer, len(rows)) & ~faulty(rows)
    return answered if rows.answers is None else answered | (rows.answers.max(axis=1) > 0)


def _fitting(rows: Batch, full: Mask, place: int) -> Mask:
    """Which rows are full grids that keep the givens of the puzzle next to them."""
    at = np.flatnonzero(full)
    at = at[(at - place >= 0) & (at - place < len(rows))]
    fits = np.zeros(len(rows), bool)
    fits[at] = ~full[at - place] & cells.agree(rows.puzzles[at - place], rows.puzzles[at])
    return fits


def _place_of_answers(rows: Batch) -> int:
    full = _full(rows)
    fits = {place: int(_fitting(rows, full, place).sum()) for place in (_AFTER, _BEFORE)}
    place = max(fits, key=fits.__getitem__)
    if not fits[place]:  # Answers that are all wrong, or all to damaged puzzles, are answers still.
        strict = full[1::2].all() and not full[::2].any()
        return (
            _AFTER if strict and (len(rows) >= 2 * _PROOF or faulty(rows)[::2].all()) else _NOWHERE
        )
    in_pairs = 2 * _find_answers(rows, place).sum()
    return place if in_pairs > 0.7 * len(rows) or fits[place] >= _PROOF else _NOWHERE


def _start_of_pairs(rows: Batch) -> int | None:
    full = _full(rows)
    if not full.any():
        return None
    at = np.flatnonzero(_fitting(rows, full, _AFTER))
    spans = at[_PROOF - 1 :] - at[: max(len(at) - _PROOF + 1, 0)]
    runs = np.flatnonzero(spans == 2 * (_PROOF - 1))
    return int(at[runs[0]]) - 1 if len(runs) else None


def _find_answers(rows: Batch, place: int) -> Mask:
    """Which rows are the answers of their neighbours."""
    order = slice(None, None, place)  # From here on, an answer follows its puzzle.
    grids, damaged, answered = rows.puzzles[order], faulty(rows)[order], _answered(rows)[order]
    givens = np.count_nonzero(grids, axis=1)
    like_answer = (givens == CELLS) | (damaged & present(rows.odd_answer, len(rows))[order])
    # An answer may have lost a digit or two to blanks.
    near = np.flatnonzero((givens[1:] >= CELLS - 2) & (givens[1:] < CELLS)) + 1
    like_answer[near] = (givens[near - 1] < givens[near]) & cells.agree(
        grids[near - 1], grids[near]
    )
    like_answer &= ~answered

    answers = np.zeros(len(rows), bool)
    answers[1:] = like_answer[1:] & ~like_answer[:-1] & ~answered[:-1]
    # A damaged grid without blanks that answers nothing is a puzzle, cut short of its first blank.
    for at in np.flatnonzero(like_answer[1:] & like_answer[:-1] & damaged[:-1]).tolist():
        answers[at + 1] = not answers[at]
    return answers[order]


def _unpaired(rows: Batch) -> Batch:
    if rows.odd_answer is None:
        return rows
    kept = np.flatnonzero(present(rows.odd_answer, len(rows)) & ~faulty(rows)).tolist()
    odd = {at: rows.odd_answer[at].as_py() for at in kept}
    return replace(rows, odd_answer=scattered(odd, len(rows)))


def _paired(rows: Batch, answers: Mask, place: int) -> Batch:
    at = np.flatnonzero(answers)
    stored = np.zeros_like(rows.puzzles) if rows.answers is None else rows.answers.copy()
    stored[at - place] = rows.puzzles[at]

    odd, faults, damaged = {}, {}, faulty(rows)
    for row in np.flatnonzero(present(rows.odd_answer, len(rows)) & (answers | ~damaged)).tolist():
        odd[row - place if answers[row] else row] = rows.odd_answer[row].as_py()  # type: ignore[index]
    for row in np.flatnonzero(damaged).tolist():
        faults[row] = rows.fault[row].as_py()  # type: ignore[index]
    puzzles = rows.puzzles.copy()
    for row in np.flatnonzero(_full(rows) & ~answers).tolist():
        faults[row] = f"{LONE_ANSWER}: {''.join(map(str, puzzles[row]))}"
        puzzles[row] = 0

    count = len(rows)
    whole = Batch(
        rows.line, puzzles, stored, scattered(faults, count), scattered(odd, count), rows.extra
    )
    return select(whole, np.flatnonzero(~answers))
