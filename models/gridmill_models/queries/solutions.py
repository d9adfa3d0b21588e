"""Compare rows by their solutions, up to symmetry.

A solution's fingerprint is computed as it is read, so no job needs an analysis for it. Two
different ones are equal by chance once in 2**64 times, which can only report a leak too many.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gridmill_models import buffers
from gridmill_models.queries.buckets import Buckets, Keys, run_starts
from gridmill_models.queries.scan import Scan
from gridmill_solver.arrays import Grids
from gridmill_solver.errors import GridmillError

FEW, PUZZLES_EACH = 1_000, 10
"""A job is made from few full grids if it has at most so many, with so many puzzles for each."""


@dataclass(frozen=True)
class SolutionCounts:
    """How many different solutions a job has, up to symmetry."""

    puzzles: int
    """The rows that have a solution."""
    solutions: int
    sharing: int
    """The rows whose solution another row has too."""

    @property
    def are_few(self) -> bool:
        return are_few(self.solutions, self.puzzles)


def are_few(solutions: int, puzzles: int) -> bool:
    return 0 < solutions <= min(FEW, puzzles // PUZZLES_EACH)


def made_from(job_id: int, solutions: int) -> str:
    """Say, without a full stop, that a job has few solutions."""
    grids = "one full grid" if solutions == 1 else f"only {solutions:,} full grids"
    return f"Job {job_id} is made from {grids}, so a model can learn its answers by heart"


def checked_grids(solutions: pa.Array, job_id: int) -> Grids:
    """Give solutions as the kernels may take them, which trust that each is a valid grid."""
    from gridmill_solver.check import completes  # It loads Numba.

    grids = buffers.grids(solutions)
    if not completes(grids, grids).all():
        raise GridmillError(f"Job {job_id} holds a damaged solution; run its file --again.")
    return grids


def solution_keys(grids: Grids) -> Keys:
    from gridmill_solver.generate.fingerprints import fingerprints

    return fingerprints(grids).view(np.uint64)


def count_solutions(scan: Scan) -> SolutionCounts:
    puzzles = solutions = alone = 0
    with Buckets(scan.job.total) as buckets:
        for seqs, keys in _keyed(scan):
            buckets.add(key=keys, seq=seqs)
        for rows in buckets:
            sizes = np.diff(np.flatnonzero(run_starts(rows["key"])), append=len(rows))
            puzzles, solutions = puzzles + len(rows), solutions + len(sizes)
            alone += int(np.count_nonzero(sizes == 1))
    return SolutionCounts(puzzles, solutions, puzzles - alone)


def few_solutions(scan: Scan) -> int | None:
    """Give the number of a job's solutions if they are few. It reads no further than it must."""
    most = min(FEW, scan.job.done // PUZZLES_EACH)
    seen, puzzles = np.empty(0, np.uint64), 0
    for seqs, keys in _keyed(scan) if most else ():
        seen, puzzles = np.union1d(seen, keys), puzzles + len(seqs)
        if len(seen) > most:
            return None
    return len(seen) if are_few(len(seen), puzzles) else None


def shared_solutions(scan: Scan, others: Sequence[Scan]) -> tuple[NDArray[np.uint32], int]:
    """Give, by `seq`, the first row of another job with a row's solution, or else 0.

    With it comes the number of rows whose solution is in no other job.
    """
    found, unshared = np.zeros(scan.job.total + 1, np.uint32), 0
    size = max(scan.job.total, sum(other.job.total for other in others))
    with Buckets(size) as ours, Buckets(size) as theirs:
        for buckets, one in ((ours, scan), *((theirs, other) for other in others)):
            for seqs, keys in _keyed(one):
                buckets.add(key=keys, seq=seqs)
        for rows, known in zip(ours, theirs, strict=True):
            if len(known):
                nearest = known.take(known["key"].searchsorted(rows["key"]), mode="clip")
                found[rows["seq"]] = nearest["seq"] * (nearest["key"] == rows["key"])
            unshared += int(np.count_nonzero(found[rows["seq"]] == 0))
    return found, unshared


def _keyed(scan: Scan) -> Iterator[tuple[NDArray[np.int64], Keys]]:
    """Of a puzzle's several solutions, take its file's answer, or else the one that is stored."""
    may_differ = bool(scan.job.counts["multiple"] and scan.job.right_answers)
    names = ["solution"] + ["answer_ok", "stored_answer"] * may_differ
    for batch in scan.read(scan.windows(), names):
        if not (rows := batch.filter(batch["solution"].is_valid())):
            continue
        solutions = rows["solution"]
        if may_differ:
            solutions = pc.coalesce(
                pc.if_else(rows["answer_ok"], rows["stored_answer"], None), solutions
            )
        yield rows["seq"].to_numpy(), solution_keys(checked_grids(solutions, scan.job_id))
