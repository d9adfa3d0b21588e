"""Failures of the services that Gridmill stands on, and how they are waited out."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from gridmill_solver.errors import GridmillError, InputError, Stopped

log = logging.getLogger("gridmill")
T = TypeVar("T")

RETRY_SECONDS = 0.25
REPEAT_WARNING_SECONDS = 60


class Outage(GridmillError):
    """The database or the broker is away, busy or full. The same call may work later."""


class Unreachable(Outage):
    """An outage at first contact, when a wrong URL or password is the likelier cause."""

    exit_status = 2


class DiskFull(Outage):
    """The database has no room to write."""

    def __init__(self, database: str) -> None:
        super().__init__(
            f"The disk that holds {database} is full; nothing stored is lost, "
            "so make room and the job can resume."
        )


class Unusable(InputError):
    """The database is missing, damaged, forbidden, foreign or too new. Waiting will not help."""


def quiet_drivers() -> None:
    """For Gridmill's own processes: an outage is told in a sentence, not in their tracebacks."""
    for library in ("psycopg", "sqlalchemy"):
        logging.getLogger(library).setLevel(logging.CRITICAL)


_warned_at: dict[str, float] = {}


def warn_of(outage: Outage) -> None:
    """Log an outage, but not at every try and from every thread."""
    message, now = str(outage), time.monotonic()
    if message not in _warned_at or now - _warned_at[message] > REPEAT_WARNING_SECONDS:
        _warned_at[message] = now
        log.warning("%s Waiting.", message)


def patiently(
    action: Callable[[], T],
    stopped: Callable[[], bool] = lambda: False,
    *,
    wait_for_room: bool = False,
) -> T:
    """Call `action` until no outage prevents it. It must be safe to repeat after a lost reply."""
    while True:
        try:
            return action()
        except Outage as outage:
            if isinstance(outage, DiskFull) and not wait_for_room:
                raise
            if stopped():
                raise Stopped("Stopped during an outage.") from outage
            warn_of(outage)
            time.sleep(RETRY_SECONDS)
