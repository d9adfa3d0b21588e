"""The solutions of the jobs that an order must keep clear of."""

from collections.abc import Iterable

from gridmill_models import buffers
from gridmill_models.database import Database
from gridmill_models.progress import JobStatus
from gridmill_models.queries.repeats import require_comparable
from gridmill_models.queries.results import Results
from gridmill_solver.check import completes
from gridmill_solver.errors import GridmillError, NextStep
from gridmill_solver.generate.fingerprints import Taken, fingerprints


def read_bank(database: Database, jobs: Iterable[JobStatus]) -> Taken:
    """Gather the solutions of these jobs.

    A puzzle with several solutions adds the one that is stored.
    """
    bank = Taken()
    for job in jobs:
        require_comparable(job, exact=True)
        for batch in Results(database, job, columns=["solution"]):
            solutions = buffers.grids(batch["solution"].drop_null())
            if solutions.max(initial=0) > 9 or not completes(solutions, solutions).all():
                again = NextStep.of("run", "FILE", "--again", purpose="to solve its file anew")
                raise GridmillError(f"Job {job.id} holds a damaged solution", again)
            bank.add(fingerprints(solutions))
    return bank
