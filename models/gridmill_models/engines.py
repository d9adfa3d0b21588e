"""How each database is connected to, and what its errors mean."""

import errno
import shutil
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from gridmill_models.address import shown
from gridmill_models.errors import DiskFull, Outage, Unusable
from gridmill_solver.errors import GridmillError

MAX_CONNECTIONS = 6

_POSTGRES_DEFAULTS = {
    "connect_timeout": "5",
    # Notice within half a minute that the server's machine is gone.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "client_encoding": "utf8",
}
_SQLITE_OUTAGES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PROTOCOL,
)
_SQLITE_UNUSABLE = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
# Lost connection, read-only standby, idle for too long, deadlock, no resources, lock, shutdown.
_POSTGRES_OUTAGES = ("08", "25006", "25P03", "40", "53", "55P03", "57")
_POSTGRES_DISK_FULL = "53100"
_POSTGRES_REMEDIES = {
    "42501": "use a role with that right",
    "3F000": "create the schema that its search_path names",
    "42P01": "Gridmill's tables are gone, so start again",
    None: "check the options in its URL",
}


def sqlite_engine(url: URL, *, immutable: bool) -> Engine:
    if immutable:
        options = {"uri": "true", "mode": "ro", "immutable": "1"}
        url = url.set(database=Path(str(url.database)).as_uri(), query=options)
    engine = create_engine(
        url,
        connect_args={"isolation_level": None, "timeout": 5},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = OFF;"
            "PRAGMA journal_size_limit = 134217728"
        )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A plain BEGIN that later writes fails at once, without waiting, if another wrote first.
        options = connection.get_execution_options()
        if options.get("writes"):
            sync = "FULL" if options["durable"] else "NORMAL"
            connection.exec_driver_sql(f"PRAGMA synchronous = {sync}")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")

    return engine


def postgres_engine(url: URL, client: str) -> Engine:
    """`client` names this process to the server, so that its frozen sessions can be found."""
    defaults = {key: value for key, value in _POSTGRES_DEFAULTS.items() if key not in url.query}
    return create_engine(
        url,
        connect_args={**defaults, "application_name": client},
        isolation_level="READ COMMITTED",
        pool_size=MAX_CONNECTIONS,
        max_overflow=0,
        pool_pre_ping=True,
        hide_parameters=True,
    )


def explain(error: BaseException, url: URL) -> GridmillError | None:
    """The expected failure that a driver's error stands for, if it is one."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    said = " ".join(str(cause).partition("\n")[0].split()).rstrip(".")
    name = shown(url)
    if isinstance(cause, PoolTimeout):
        return Outage(f"All connections to {name} are busy.")
    if url.get_backend_name() == "sqlite":
        return _explain_sqlite(cause, name, said)

    import psycopg

    if not isinstance(cause, psycopg.Error):
        return None
    if cause.sqlstate == _POSTGRES_DISK_FULL:
        return DiskFull(name)
    bad_option = said.startswith("invalid connection option")
    if (cause.sqlstate or bad_option) and (remedy := _POSTGRES_REMEDIES.get(cause.sqlstate)):
        return Unusable(f"Postgres at {name} refused ({said}); {remedy}.")
    unreachable = isinstance(cause, psycopg.OperationalError | psycopg.InterfaceError)
    if cause.sqlstate.startswith(_POSTGRES_OUTAGES) if cause.sqlstate else unreachable:
        return Outage(f"Postgres at {name} is not available ({said}); check it and its URL.")
    return None


def _explain_sqlite(cause: BaseException | None, name: str, said: str) -> GridmillError | None:
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return DiskFull(name)
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and _is_full(Path(name).parent):
        return DiskFull(name)
    if code in _SQLITE_OUTAGES:
        return Outage(f"SQLite cannot use {name} now ({said}); check the disk and other writers.")
    if code in _SQLITE_UNUSABLE:
        return Unusable(f"SQLite cannot use {name} ({said}); check the file or choose --db.")
    if isinstance(cause, OSError) and cause.filename == f"{name}-lock":
        if cause.errno in (errno.ENOSPC, errno.EDQUOT):
            return DiskFull(name)
        return Unusable(f"Cannot write beside {name} ({cause.strerror}); choose another --db.")
    return None


def _is_full(folder: Path) -> bool:
    return folder.is_dir() and shutil.disk_usage(folder).free < 1 << 20
