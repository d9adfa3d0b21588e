"""The rows of an order. A row is its first attempt that fits, and so a function of its number.

An attempt is a full grid and a puzzle dug from it, both drawn from the key of the order, the
row's number and the attempt's. How many attempts are made at once changes only the speed.
"""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.analyses.grade import grades
from gridmill_solver.analyses.terms import GRADES
from gridmill_solver.arrays import Grids, Stop
from gridmill_solver.check import clue_counts
from gridmill_solver.errors import GridmillError, Stopped
from gridmill_solver.generate.dig import dig
from gridmill_solver.generate.fingerprints import Fingerprints, Taken, fingerprints
from gridmill_solver.generate.full_grids import full_grids
from gridmill_solver.generate.order import Order
from gridmill_solver.generate.stream import attempt_keys
from gridmill_solver.generate.terms import MAX_ATTEMPTS
from gridmill_solver.jit import announcing
from gridmill_solver.rating import rate as rater
from gridmill_solver.rating.terms import BEYOND, TECHNIQUES
from gridmill_solver.terms import CELLS

Numbers = NDArray[np.int64]

FEWEST_AT_ONCE, MOST_AT_ONCE = 256, 16_384
"""Attempts. Fewer would leave lanes idle, and more would keep a `Stop` waiting."""
GAMBLE = 0.15
"""A row gets as many attempts at once as have this chance of a fit. Those after it are wasted."""


class Rows(NamedTuple):
    numbers: Numbers
    """A row's number counts from 1, as `seq` does."""
    attempts: Numbers
    """How many of the row's attempts came before this one."""
    puzzles: Grids
    solutions: Grids
    prints: Fingerprints
    ratings: NDArray[np.int16]
    """In tenths. Like `techniques`, which are positions in `TECHNIQUES`, 0 unless rated."""
    techniques: NDArray[np.int16]

    @classmethod
    def blank(cls, numbers: Numbers) -> "Rows":
        attempts, prints = np.zeros((2, len(numbers)), np.int64)
        puzzles, solutions = np.zeros((2, len(numbers), CELLS), np.uint8)
        ratings, techniques = np.zeros((2, len(numbers)), np.int16)
        return cls(numbers.copy(), attempts, puzzles, solutions, prints, ratings, techniques)

    def only(self, chosen: NDArray[Any]) -> "Rows":
        return Rows(*(field[chosen] for field in self))

    def put(self, places: NDArray[np.intp], rows: "Rows") -> None:
        field: Any
        for field, values in zip(self, rows, strict=True):
            field[places] = values


class Maker:
    """Makes any rows of one order, with no solution that `bank` holds. Threads may share it."""

    def __init__(self, order: Order, bank: Taken | None = None, *, rated: bool = False) -> None:
        """With `rated`, the rows get their ratings even if the order does not need them."""
        self.order, self._bank = order, bank or Taken()
        self._rated = rated or order.ratings is not None
        self.tried = self.found = 0
        """The attempts that have been judged so far, and those of them that fitted."""
        self._counting = threading.Lock()
        self._clues_fit = np.isin(np.arange(CELLS + 1), order.clue_counts)

    def warm_up(self, on_compile: Callable[[], None] | None = None) -> None:
        """Load the kernels. If they must first be compiled, call `on_compile` once."""
        one = np.ones(1, np.int64)
        with announcing(on_compile):
            attempt = self._attempt(one, one)
            self._fitting(attempt, np.zeros(1, np.intp), Stop())
            fingerprints(attempt.solutions)

    def make(self, numbers: Numbers, stop: Stop, passed_over: Numbers | None = None) -> Rows:
        """The rows with these numbers, each without its first `passed_over` attempts."""
        rows, waiting = Rows.blank(numbers), np.arange(len(numbers))
        if passed_over is not None:
            rows.attempts[:] = passed_over
        while len(waiting):
            tries = max(self._worth_trying(), FEWEST_AT_ONCE // len(waiting))
            # The lowest rows go first, so that an order that is too rare is soon found out.
            places, waiting = np.split(waiting, [MOST_AT_ONCE // tries])
            attempts = rows.attempts[places, None] + np.arange(tries)
            made = self._attempt(numbers[places].repeat(tries), attempts.ravel())
            firsts = self._first_fits(made, tries, stop)
            rows.attempts[places] += tries
            rows.put(places[firsts >= 0], made.only(firsts[firsts >= 0]))
            waiting = np.concatenate([places[firsts < 0], waiting])
            if rows.attempts[places].max() >= MAX_ATTEMPTS:
                raise GridmillError(
                    f"None of {MAX_ATTEMPTS:,} attempts at one puzzle fitted the order, so it is "
                    "too rare to fill; widen a range, or leave out an option."
                )
        return rows

    def _worth_trying(self) -> int:
        return int(np.clip(GAMBLE * self.tried / (self.found + 1), 1, MOST_AT_ONCE))

    def _attempt(self, numbers: Numbers, attempts: Numbers) -> Rows:
        order = self.order
        keys = attempt_keys(order.key, numbers, attempts)
        solutions = full_grids(keys)
        puzzles = dig(keys, solutions, order.symmetry, order.targets, order.clue_counts[-1])
        return Rows.blank(numbers)._replace(attempts=attempts, puzzles=puzzles, solutions=solutions)

    def _first_fits(self, made: Rows, tries: int, stop: Stop) -> NDArray[np.intp]:
        """For each run of `tries` attempts, the place in `made` of the first that fits, or -1."""
        table = np.arange(len(made.numbers)).reshape(-1, tries)
        right_clues = self._clues_fit[clue_counts(made.puzzles)]
        firsts, start = np.full(len(table), -1), 0
        while start < tries and (firsts < 0).any():
            end = start + self._worth_trying()
            judged = table[firsts < 0, start:end].ravel()
            fits = self._fitting(made, judged[right_clues[judged]], stop)
            if stop.is_set():
                raise Stopped("The order was stopped before it was filled.")
            runs, earliest = np.unique(fits // tries, return_index=True)
            firsts[runs], start = fits[earliest], end
            with self._counting:
                self.tried += len(judged) - int(np.sum(min(end, tries) - 1 - firsts[runs] % tries))
                self.found += len(runs)
        return firsts

    def _fitting(self, made: Rows, places: NDArray[np.intp], stop: Stop) -> NDArray[np.intp]:
        """Those of these attempts that fit, given that their givens do. The cheap tests lead."""
        if self.order.grade:
            found = grades(made.puzzles[places], made.solutions[places], stop)
            places = places[found == GRADES.index(self.order.grade)]
        if self._rated:
            places = self._rate(made, places, stop)
        made.prints[places] = fingerprints(made.solutions[places])
        return places[~self._bank.holds(made.prints[places])]

    def _rate(self, made: Rows, places: NDArray[np.intp], stop: Stop) -> NDArray[np.intp]:
        """Those whose rating fits. The rater leaves a puzzle at its first step that is too hard."""
        order = self.order
        lowest, highest = (order.ratings[0], order.ratings[-1]) if order.ratings else (0, BEYOND)
        found = rater.rate(made.puzzles[places], scale=order.scale, limit=highest, stop=stop)
        made.ratings[places], made.techniques[places] = found.rating, found.technique
        fit = (found.rating >= lowest) & (found.rating <= highest)
        if order.technique:
            fit &= found.technique == TECHNIQUES.index(order.technique)
        return places[fit]
