"""New puzzles with exactly one solution each.

Each starts as a new full grid. Its cells are blanked in a random order, and a cell is put back
whenever the solver finds a second solution. A whole block of puzzles takes each step together.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.grids import UNITS
from gridmill_solver.solve import solve
from gridmill_solver.symmetry import random_orders, scramble
from gridmill_solver.terms import CELLS, DEFAULT_CLUES, FEWEST_CLUES, Status

FIRST_BLOCK, LARGEST_BLOCK = 512, 16_384

_DIAGONAL_BOXES = UNITS[[18, 22, 26]]

# The turns at which cells are blanked, as ranges of the random order. The first cells seldom
# matter, so they go many at a time. Then every cell that is left gets a turn by itself.
_BITES = list(itertools.pairwise((0, 18, 27, 33, 38, 42, 45, 47)))
_TURNS = _BITES + [(rank % CELLS, rank % CELLS + 1) for rank in range(47, 47 + CELLS)]


def generate(count: int, *, clues: int | None = None, seed: int | None = None) -> Iterator[Grids]:
    """Blocks of puzzles with `clues` givens, `count` in all. A seed fixes the whole sequence."""
    clues = DEFAULT_CLUES if clues is None else clues
    if count < 0:
        raise InputError(f"The count of puzzles is {count}; it must be 0 or more.")
    if not FEWEST_CLUES <= clues <= CELLS:
        why = "are too rare to find by chance" if clues < FEWEST_CLUES else "do not exist"
        raise InputError(f"Puzzles with {clues} clues {why}; ask for {FEWEST_CLUES} to {CELLS}.")
    if seed is not None and seed < 0:
        raise InputError(f"The seed is {seed}; it must be 0 or more.")
    return _blocks(count, clues, np.random.default_rng(seed))


def _blocks(count: int, clues: int, rng: np.random.Generator) -> Iterator[Grids]:
    size = FIRST_BLOCK
    while count:
        block = _dig(_full_grids(size, rng), clues, rng)[:count]
        if len(block):
            yield block
        count -= len(block)
        size = min(2 * size, LARGEST_BLOCK)


def _full_grids(count: int, rng: np.random.Generator) -> Grids:
    """The boxes of the diagonal share no line, so any digits in them can be completed."""
    seeds = np.zeros((count, CELLS), np.uint8)
    seeds[:, _DIAGONAL_BOXES] = 1 + random_orders((count, 3, 9), rng)
    # The solver tries low digits first, which a symmetry hides.
    return scramble(solve(seeds).solutions, rng)


def _dig(puzzles: Grids, clues: int, rng: np.random.Generator) -> Grids:
    """Blank cells, in place. Returns the puzzles that came down to `clues` givens."""
    ranks = random_orders(puzzles.shape, rng)
    cells_by_rank = np.empty_like(ranks)
    np.put_along_axis(cells_by_rank, ranks, np.arange(CELLS, dtype=np.uint8), axis=1)
    surplus = np.full(len(puzzles), CELLS - clues, np.uint8)
    for first, last in _TURNS:
        rows = np.flatnonzero(surplus)
        rows = rows[puzzles[rows, cells_by_rank[rows, first]] != 0]
        bite = np.minimum(surplus[rows], last - first)
        # Ranks below `first` wrap round to large numbers, and so are kept.
        trials = puzzles[rows] * (ranks[rows] - np.uint8(first) >= bite[:, None])
        unique = solve(trials).status == Status.unique.value
        puzzles[rows[unique]] = trials[unique]
        surplus[rows[unique]] -= bite[unique]
    return puzzles.compress(surplus == 0, axis=0)
