"""Where the queue is: a Redis named by URL, or the embedded server of a database."""

import os
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from gridmill_solver.errors import InputError

SOCKET_NAME = "valkey.sock"

# The setting itself is never quoted: if it cannot be parsed, its password cannot be found.
_UNREADABLE = (
    "The broker must be a URL like redis://:password@host:6379/0 (or rediss://, or "
    "unix:///path/redis.sock), with any @, /, ? or # in the password percent-encoded."
)


@dataclass(frozen=True)
class Broker:
    name: str
    """Safe to show: it holds no password."""
    redis_url: str
    celery_url: str
    folder: Path | None = None
    """The embedded server's private folder."""

    def __repr__(self) -> str:
        return f"Broker({self.name!r})"


def locate(setting: str | None, database_identity: str) -> Broker:
    return by_url(setting) if setting else _embedded(database_identity)


def by_url(setting: str) -> Broker:
    try:
        url = urlsplit(setting)
        port = url.port or 6379
    except ValueError:
        raise InputError(_UNREADABLE) from None
    options = dict(parse_qsl(url.query))
    if url.fragment or "@" in url.path + url.query:
        raise InputError(_UNREADABLE)
    if url.scheme in ("unix", "redis+socket"):
        number = options.get("db") or options.get("virtual_host") or "0"
        place = url.netloc + url.path
        return Broker(
            f"unix://{url.path}",
            f"unix://{place}?db={number}",
            f"redis+socket://{place}?virtual_host={number}",
        )
    number = url.path.strip("/") or "0"
    if url.scheme not in ("redis", "rediss") or not url.hostname or not number.isdecimal():
        raise InputError(_UNREADABLE)
    if url.scheme == "rediss":
        options.setdefault("ssl_cert_reqs", "required")  # Celery's default is to trust anyone.
    full = url._replace(query=urlencode(options)).geturl()
    return Broker(f"{url.scheme}://{url.hostname}:{port}/{number}", full, full)


def _embedded(database_identity: str) -> Broker:
    # Not TMPDIR: it differs from one shell to the next, and can be too long for a socket's path.
    folder = Path(f"/tmp/gridmill-{os.getuid()}-{database_identity}")
    path = folder / SOCKET_NAME
    name = f"embedded (user {os.getuid()} on {socket.gethostname()})"
    return Broker(name, f"unix://{path}", f"redis+socket://{path}", folder)
