"""Notice answers that stand apart from their puzzles, in a second list or a second file.

Each would be solved as a puzzle of its own, and a wrong one would pass for clean.
"""

import numpy as np

from gridmill_models.batch import Batch
from gridmill_producer.read_options import NO_ANSWERS, ReadOptions
from gridmill_producer.readers.cells.bulk import agree, are_full
from gridmill_producer.readers.cells.faults import FEWEST_GIVENS
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

_COMPARED = 64


class LooseAnswers:
    """Compares a dataset's first puzzles with the first full grids that were read as puzzles."""

    def __init__(self, options: ReadOptions, *, many_files: bool = False) -> None:
        self._is_wanted = options.answer_column != NO_ANSWERS
        # One list of test cases may well hold a puzzle and, once, its solved form.
        self._enough = 1 if many_files else 2
        self._puzzles = self._grids = np.empty((0, CELLS), np.uint8)

    def check(self, batch: Batch) -> None:
        """Take the next rows, and refuse once full grids have turned out to be answers."""
        known = len(self._puzzles) + len(self._grids)
        if not self._is_wanted or min(len(self._puzzles), len(self._grids)) >= _COMPARED:
            return
        full = are_full(batch.puzzles)
        if len(self._puzzles) < _COMPARED and not full.all():
            first = batch.puzzles[np.flatnonzero(~full & batch.readable())[:_COMPARED]]
            self._puzzles = np.concatenate([self._puzzles, first])
        if len(self._grids) < _COMPARED and full.any():
            first = batch.puzzles[np.flatnonzero(full & ~batch.answered())[:_COMPARED]]
            self._grids = np.concatenate([self._grids, first])
        if len(self._grids) and len(self._puzzles) + len(self._grids) > known:
            telling = self._puzzles[np.count_nonzero(self._puzzles, axis=1) >= FEWEST_GIVENS]
            if agree(telling[:, None], self._grids).any(axis=0).sum() >= self._enough:
                raise InputError(
                    "the dataset has puzzles and, apart from them, full grids that are their "
                    "answers; put each answer beside its puzzle, give the puzzles alone, or give "
                    "--answer-column none to vet the full grids as puzzles too"
                )
