"""Make puzzles to order in this process, with no queue and no database."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridmill import direct
from gridmill_producer.options import require_within
from gridmill_solver.generate.fill import Headway, fill
from gridmill_solver.generate.fingerprints import Taken, fingerprints
from gridmill_solver.generate.order import Order
from gridmill_solver.generate.rows import Rows
from gridmill_solver.terms import CELLS
from gridmill_solver.text import to_strings
from gridmill_worker.child import MAX_CONCURRENCY, usable_cores


@dataclass(frozen=True)
class Generated:
    """The puzzles of an order, in their order."""

    order: Order
    """It has the seed, if that was drawn."""
    puzzles: NDArray[np.uint8]
    """Shape (n, 9, 9), with 0 for a blank."""
    solutions: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.puzzles)

    def strings(self) -> list[str]:
        """Each puzzle as 81 cells."""
        return to_strings(self.puzzles.reshape(-1, CELLS))


def generate(
    count: int,
    *,
    not_in: Iterable[object] | None = None,
    workers: int | None = None,
    on_progress: Callable[[Headway], None] | None = None,
    **options: Any,
) -> Generated:
    """Make `count` puzzles. `options` are those of `Order`, and `not_in` holds puzzles."""
    order, bank = Order(count, **options), Taken()
    if not_in is not None:
        solutions = direct.solve(not_in).grids.reshape(-1, CELLS)
        bank.add(fingerprints(solutions[solutions[:, 0] != 0]))
    puzzles, solutions = np.empty((2, order.count, CELLS), np.uint8)
    for rows in made_here(order, bank, workers, on_progress):
        puzzles[rows.numbers - 1], solutions[rows.numbers - 1] = rows.puzzles, rows.solutions
    return Generated(order, puzzles.reshape(-1, 9, 9), solutions.reshape(-1, 9, 9))


def made_here(
    order: Order,
    bank: Taken,
    workers: int | None,
    on_progress: Callable[[Headway], None] | None,
    on_compile: Callable[[], None] | None = None,
) -> Generator[Rows, None, None]:
    """Blocks of an order's rows, by default made on every usable core."""
    require_within("The number of workers", workers, 1, MAX_CONCURRENCY)
    threads = workers or usable_cores()
    return fill(order, bank, threads=threads, on_progress=on_progress, on_compile=on_compile)
