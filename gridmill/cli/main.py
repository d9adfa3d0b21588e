"""The `gridmill` command. Commands import what they need when they run, so that help is instant."""

import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import click

from gridmill.cli import (
    control,
    dashboard,
    duplicates,
    explain,
    generate,
    inspect,
    loading,
    puzzles,
    results,
    score,
    split,
    sql,
    stats,
    watching,
    worker,
)
from gridmill.cli.options import next_steps_to_paste, settings
from gridmill.cli.repeated import require_one_value_each
from gridmill.cli.terminal import INTERRUPTED, LogHandler, say
from gridmill_models.errors import quiet_drivers
from gridmill_models.settings import keep_pandas_out, library_settings
from gridmill_solver.errors import GridmillError


class _Commands(click.Group):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        require_one_value_each(self, context, args)
        return super().parse_args(context, args)

    def resolve_command(
        self, context: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(context, args)
        if command:
            require_one_value_each(command, context, rest)
        return name, command, rest

    def invoke(self, context: click.Context) -> Any:
        with next_steps_to_paste():
            return super().invoke(context)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="gridmill")
@settings(broker=True)
def gridmill() -> None:
    """Solve and vet Sudoku datasets of any size. Start with `gridmill run FILE`."""


for _command in (
    loading.run,
    loading.enqueue,
    inspect.inspect,
    loading.analyze,
    worker.worker,
    watching.workers,
    watching.status,
    watching.wait,
    control.cancel,
    control.resume,
    control.retry,
    control.delete,
    results.results,
    stats.stats,
    duplicates.duplicates,
    split.split,
    score.score,
    sql.sql,
    dashboard.dashboard,
    puzzles.solve,
    explain.explain,
    generate.generate,
):
    gridmill.add_command(_command)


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
        with gridmill.make_context("gridmill", sys.argv[1:]) as context:
            status = gridmill.invoke(context) or 0
        with suppress(BrokenPipeError):
            sys.stdout.flush()
        return int(status)
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except GridmillError as error:
        say(f"gridmill: {error}")
        return error.exit_status
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except BrokenPipeError:  # Rows were streaming, and `head` has what it wanted.
        return 0
    except OSError as error:
        say(f"gridmill: {error.filename or 'The system says'}: {error.strerror or error}.")
        return 1
