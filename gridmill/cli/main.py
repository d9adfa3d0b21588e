"""The `gridmill` process: its set-up, and how a failure becomes a message and an exit status."""

import gc
import logging
import os
import signal
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NoReturn

from gridmill.cli.terminal import INTERRUPTED, LogHandler, say
from gridmill_models.errors import quiet_drivers
from gridmill_models.settings import keep_pandas_out, library_settings
from gridmill_solver.errors import GridmillError
from gridmill_worker.supervisor import Supervisor


def main() -> NoReturn:
    os.environ.update(library_settings())
    keep_pandas_out()
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the shell. A database must not get its number.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    logger = logging.getLogger("gridmill")
    logger.addHandler(LogHandler())
    logger.setLevel(logging.INFO)
    quiet_drivers()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    status = _run()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Every command has closed what it opened. A normal exit would wait for threads that are stuck
    # on a frozen server, and spend 0.2 s unloading modules.
    os._exit(status)


def _run() -> int:
    try:
        # A short run lasts as long as its worker takes to load, so that starts before all else.
        with Supervisor() if sys.argv[1:2] == ["run"] else nullcontext() as supervisor:
            from gridmill.cli.commands import dispatch

            return dispatch(sys.argv[1:], supervisor)
    except GridmillError as error:
        say(f"gridmill: {error}")
        return error.exit_status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # Rows were streaming, and `head` has what it wanted.
        return 0
    except OSError as error:
        say(f"gridmill: {error.filename or 'The system says'}: {error.strerror or error}.")
        return 1
