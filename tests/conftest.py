from contextlib import closing

import pytest

from tests.support.servers import Postgres, Redis


@pytest.fixture(autouse=True)
def _no_settings_of_the_user(monkeypatch):
    for name in ("GRIDMILL_DATABASE_URL", "GRIDMILL_BROKER_URL", "GRIDMILL_LEASE_SECONDS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def redis_server():
    with closing(Redis()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """The setting for an empty database, of each kind in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "gridmill.db")
    return request.getfixturevalue("postgres").new_database()
