"""Makes a real worker process meet a fault at an exact place in a job.

Python runs this at start when its folder is on PYTHONPATH. Each file in the folder that
SABOTAGE names is a fault, and holds the `seq` at which it strikes:

    gate     chunks from there on are slow: they last until the file is removed
    kill     that chunk kills its process
    raise    that chunk raises
    corrupt  the solver returns a wrong solution in that chunk
    freeze   that chunk stops its process in the middle of its write, once
"""

import os
import signal
import sys
import time
from pathlib import Path


def _seq(fault):
    try:
        return int(Path(os.environ["SABOTAGE"], fault).read_text())
    except FileNotFoundError:
        return None


def _strikes(fault, claim):
    return _seq(fault) in range(claim.first_seq, claim.first_seq + claim.size)


def _install():
    from gridmill_models.ledger import claims
    from gridmill_solver.errors import Stopped
    from gridmill_worker import rows, task

    real_rows, real_solve, real_finish = task.result_rows, rows._solve_readable, claims.finish

    def result_rows(batch, claim, stop):
        while claim.first_seq >= (_seq("gate") or sys.maxsize):
            if stop.is_set():
                raise Stopped("stopped at the gate")
            time.sleep(0.01)
        if _strikes("kill", claim):
            os.kill(os.getpid(), signal.SIGKILL)
        if _strikes("raise", claim):
            raise ZeroDivisionError("sabotage")
        return real_rows(batch, claim, stop)

    def solve_readable(puzzles, readable, claim, stop):
        solved = real_solve(puzzles, readable, claim, stop)
        if _strikes("corrupt", claim):
            solved.solutions[:, 0] = solved.solutions[:, 1]
        return solved

    def finish(connection, claim, write_rows, *rest):
        def write_and_freeze(connection):
            write_rows(connection)
            Path(os.environ["SABOTAGE"], "freeze").unlink()
            if connection.dialect.name == "sqlite":
                return os.kill(os.getpid(), signal.SIGSTOP)
            with connection.connection.driver_connection.cursor().copy("COPY results FROM STDIN"):
                return os.kill(os.getpid(), signal.SIGSTOP)

        write = write_and_freeze if _strikes("freeze", claim) else write_rows
        return real_finish(connection, claim, write, *rest)

    task.result_rows, rows._solve_readable, claims.finish = result_rows, solve_readable, finish


if {"worker", "gridmill_worker"} & set(sys.orig_argv):
    _install()
