"""Turn the database setting into a URL, and into words that hold no password."""

import os
import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from gridmill_solver.errors import InputError

# The setting itself is never quoted: if it cannot be parsed, its password cannot be found.
_UNREADABLE = (
    "The database must be a file's path or a URL like postgresql://user:password@host/name, "
    "with any @, / or : in the password percent-encoded."
)
_MISTYPED_URL = re.compile("password=|^postgres(ql)?:|^[^/]*:.*@")


def database_url(setting: str) -> URL:
    if "://" not in setting:
        if _MISTYPED_URL.search(setting):
            raise InputError(_UNREADABLE)
        return _file_url(setting)
    try:
        url = make_url(setting)
    except (ArgumentError, ValueError):
        raise InputError(_UNREADABLE) from None
    backend = url.get_backend_name()
    if backend == "sqlite":
        return _file_url(url.database or ":memory:")
    if backend not in ("postgres", "postgresql") or re.search(
        "@|password=", f"{url.host}{url.database}"
    ):
        raise InputError(_UNREADABLE)
    return url.set(drivername="postgresql+psycopg")


def _file_url(path: str) -> URL:
    if path == ":memory:":
        raise InputError("Workers cannot share an in-memory database; give a file's path.")
    return URL.create("sqlite", database=str(Path(os.path.expanduser(path)).resolve()))  # noqa: PTH111


def shown(url: URL) -> str:
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    query = {key: value for key, value in url.query.items() if "password" not in key.lower()}
    return str(
        URL.create("postgresql", url.username, None, url.host, url.port, url.database, query)
    )
