"""Let Ctrl-C end a long statement."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

_STEPS_BETWEEN_LOOKS = 100_000


def let_signals_in(connection: sqlite3.Connection) -> None:
    """Calling any Python function runs the signal's handler, whose exception ends the statement."""
    connection.set_progress_handler(lambda: None, _STEPS_BETWEEN_LOOKS)


@contextmanager
def interruptible(connection: Connection) -> Iterator[None]:
    """psycopg cancels by itself, but Python sees no signal while it is inside SQLite."""
    driver = connection.connection.dbapi_connection
    if not isinstance(driver, sqlite3.Connection):
        yield
        return
    let_signals_in(driver)
    try:
        yield
    except OperationalError as error:
        if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        raise
    finally:
        if not connection.invalidated:
            driver.set_progress_handler(None, 0)
