"""The search for one puzzle at a time, which takes over the puzzles that stall the lanes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.grids import UNITS
from gridmill_solver.jit import kernel, routine
from gridmill_solver.native import count_bits, end_of_turn, must_pause
from gridmill_solver.tally import PAUSED, Tally, verdict
from gridmill_solver.terms import CELLS, Status

ANY_DIGIT = 0b1_1111_1111


class Stack(NamedTuple):
    candidates: NDArray[np.int64]
    place: NDArray[np.int64]


DEPTH, FOUND = range(2)


def new_stack() -> Stack:
    return Stack(np.zeros((CELLS + 1, CELLS), np.int64), np.zeros(2, np.int64))


@routine
def _settle(cells: NDArray[np.int64]) -> bool:
    changed = True
    while changed:
        changed = False
        for unit in range(27):
            once = twice = fixed = 0
            for step in range(9):
                digits = cells[UNITS[unit, step]]
                twice |= once & digits
                once |= digits
                if digits & (digits - 1) == 0:
                    if digits == 0 or fixed & digits:
                        return False
                    fixed |= digits
            if once != ANY_DIGIT:
                return False
            for step in range(9):
                digits = cells[UNITS[unit, step]]
                if digits & (digits - 1):
                    left = digits & ~fixed
                    if left & ~twice:
                        left &= ~twice
                    changed |= left != digits
                    cells[UNITS[unit, step]] = left
    return True


@routine
def _choose(cells: NDArray[np.int64]) -> tuple[int, int]:
    best, fewest = -1, 10
    for cell in range(CELLS):
        if 1 < count_bits(cells[cell]) < fewest:
            best, fewest = cell, count_bits(cells[cell])
    for unit in range(27 if 2 < fewest < 10 else 0):
        once = twice = thrice = 0
        for step in range(9):
            digits = cells[UNITS[unit, step]]
            once, twice, thrice = once | digits, twice | once & digits, thrice | twice & digits
        for step in range(9):
            rare = cells[UNITS[unit, step]] & twice & ~thrice
            if rare:
                return UNITS[unit, step], rare & -rare
    return best, cells[best] & -cells[best]


@kernel
def advance(
    stack: Stack, puzzles: Grids, tally: Tally, index: int, limit: int, flag: NDArray[np.uint8]
) -> bool:
    turn_ends, place = end_of_turn(), stack.place
    if tally.status[index] != PAUSED:
        tally.status[index], place[DEPTH], place[FOUND] = PAUSED, 0, 0
        for cell in range(CELLS):
            given = puzzles[index, cell]
            stack.candidates[0, cell] = 1 << (given - 1) if given else ANY_DIGIT
    while place[DEPTH] >= 0 and place[FOUND] < 2:
        if must_pause(flag, turn_ends):
            return False
        cells = stack.candidates[place[DEPTH]]
        if not _settle(cells):
            place[DEPTH] -= 1
            continue
        chosen, digit = _choose(cells)
        if chosen < 0:
            for cell in range(CELLS):
                tally.solutions[index, cell] = count_bits(cells[cell] - 1) + 1
            place[FOUND] += 1
            place[DEPTH] -= 1
            continue
        if tally.guesses[index] == limit:
            tally.status[index] = Status.gave_up.value
            return True
        tally.guesses[index] += 1
        place[DEPTH] += 1
        for cell in range(CELLS):
            stack.candidates[place[DEPTH], cell] = cells[cell]
        stack.candidates[place[DEPTH], chosen] = digit
        cells[chosen] ^= digit
    tally.status[index] = verdict(place[FOUND])
    return True
