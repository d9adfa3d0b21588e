"""Run the optional analyses on solved puzzles. docs/analyses.md defines them."""

import functools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridmill_solver import solve
from gridmill_solver.analyses.canonical import canonical_forms
from gridmill_solver.analyses.count import count_solutions
from gridmill_solver.analyses.grade import grades
from gridmill_solver.analyses.minimal import are_minimal
from gridmill_solver.analyses.terms import ANALYSES, DEFAULT_COUNT_LIMIT, MAX_COUNT_LIMIT
from gridmill_solver.arrays import Grids, Solved, Stop
from gridmill_solver.check import completes
from gridmill_solver.errors import InputError, Stopped
from gridmill_solver.grids import require_grids
from gridmill_solver.jit import Item, announcing
from gridmill_solver.terms import CELLS, DEFAULT_SOLVER, Status

SLICE = 4096
"""Puzzles at a time. It bounds the working memory, and the wait for a Ctrl-C."""

UNKNOWN = -1


@dataclass(frozen=True)
class Findings:
    """One entry a puzzle. A field is None unless its analysis was asked for."""

    canonical: Grids | None = None
    """All zeros, unless the status is `unique`."""
    grade: NDArray[np.int8] | None = None
    """A position in `GRADES`; -1 unless the status is `unique`."""
    minimal: NDArray[np.int8] | None = None
    """1 or 0; -1 unless the status is `unique`."""
    solution_count: NDArray[np.int64] | None = None
    """-1 for `malformed` and `gave_up`."""
    count_capped: NDArray[np.bool_] | None = None
    """Whether there are more solutions than the limit, which `solution_count` then holds."""


def analyze(
    puzzles: Grids,
    solved: Solved,
    analyses: Collection[str],
    *,
    count_limit: int = DEFAULT_COUNT_LIMIT,
    stop: Stop | None = None,
) -> Findings:
    """Take `solved.status` on trust. Threads may call this side by side."""
    _require_options(analyses, count_limit)
    require_grids(puzzles)
    size, stop = len(puzzles), stop or Stop()
    if not size == len(solved.status) == len(solved.solutions):
        raise InputError(f"There are {size} puzzles, so pass as many statuses and solutions.")

    def of_unique(
        analysis: Callable[[Grids, Grids, Stop], NDArray[np.generic]], found: NDArray[Item]
    ) -> NDArray[Item]:
        for chosen in _slices(solved, Status.unique, stop):
            found[chosen] = analysis(*_with_solutions(puzzles, solved, chosen), stop)
        return found

    canonical = grade = minimal = counts = capped = None
    if "canonical" in analyses:
        canonical = of_unique(canonical_forms, np.zeros((size, CELLS), np.uint8))
    if "grade" in analyses:
        grade = of_unique(grades, np.full(size, UNKNOWN, np.int8))
    if "minimal" in analyses:
        minimal = of_unique(are_minimal, np.full(size, UNKNOWN, np.int8))
    if "count" in analyses:
        counts, capped = _count(puzzles, solved, int(count_limit), stop)
    return Findings(canonical, grade, minimal, counts, capped)


def warm_up(analyses: Collection[str], on_compile: Callable[[], None] | None = None) -> None:
    """Load these analyses. If they must first be compiled, call `on_compile` once."""
    once = on_compile and functools.cache(on_compile)
    rows, columns = np.divmod(np.arange(CELLS), 9)
    full = 1 + (3 * rows + rows // 3 + columns) % 9
    puzzles, solutions = np.array([[full, 0 * full], [full, full]], np.uint8)
    status, zeros = np.array([Status.unique, Status.multiple], np.uint8), np.zeros(2, np.int64)
    with announcing(once):
        analyze(puzzles, Solved(status, solutions, zeros, zeros), analyses, count_limit=1)
    if "minimal" in analyses:
        solve.warm_up(DEFAULT_SOLVER, once)


def _require_options(analyses: Collection[str], count_limit: int) -> None:
    if unknown := sorted(set(analyses) - set(ANALYSES)):
        raise InputError(f"There is no analysis {unknown[0]!r}; choose from {', '.join(ANALYSES)}.")
    if not 1 <= count_limit <= MAX_COUNT_LIMIT:
        raise InputError(
            f"The count limit is {count_limit}; it must be from 1 to {MAX_COUNT_LIMIT:,}."
        )


def _slices(solved: Solved, status: Status, stop: Stop) -> Iterator[NDArray[np.intp]]:
    """The positions of the puzzles with this status. Work that was cut short goes no further."""
    positions = np.flatnonzero(solved.status == status.value)
    for start in range(0, len(positions), SLICE):
        yield positions[start : start + SLICE]
        if stop.is_set():
            raise Stopped("The analysis was stopped before it finished.")


def _with_solutions(
    puzzles: Grids, solved: Solved, chosen: NDArray[np.intp]
) -> tuple[Grids, Grids]:
    """The kernels index tables by a solution's digits, unchecked, so a wrong one stops here."""
    pair = puzzles.take(chosen, axis=0), solved.solutions.take(chosen, axis=0)
    if len(wrong := chosen[~completes(*pair)]):
        raise InputError(
            f"The solution given for puzzle {wrong[0] + 1} does not complete it; solve it again."
        )
    return pair


def _count(
    puzzles: Grids, solved: Solved, limit: int, stop: Stop
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    counts = np.full(len(puzzles), UNKNOWN, np.int64)
    counts[np.isin(solved.status, (Status.unsolvable, Status.invalid))] = 0
    counts[solved.status == Status.unique.value] = 1
    for chosen in _slices(solved, Status.multiple, stop):
        counts[chosen] = count_solutions(puzzles[chosen], limit + 1, stop)
    return np.minimum(counts, limit), counts > limit
