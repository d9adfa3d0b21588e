import sqlite3
from contextlib import closing

import pytest

import gridmill
from tests.query import samples

CHUNK_SIZE = 9
"""So small that a job of 300 puzzles takes several windows to read."""


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("datasets")
    rows = samples.mixed_rows()
    samples.write_csv(folder / "mixed.csv", [samples.HEADER, *rows])
    shared = [rows[9][1], *samples.disguised([rows[4][1], rows[19][1]], 1), rows[300][1]]
    lines = [*samples.puzzles(20, 5), *shared, rows[0][1][:70]]
    (folder / "other.txt").write_text("".join(f"{line}\n" for line in lines))
    return folder


def _solved(db, files):
    """Job 1 is mixed.csv and job 2 other.txt, with all analyses. Job 3 is mixed.csv with none."""
    with gridmill.Mill(db) as mill:
        analyzed = {"analyze": "all", "chunk_size": CHUNK_SIZE, "count_limit": 50}
        mill.enqueue(files / "mixed.csv", options=gridmill.JobOptions(samples.NAME, **analyzed))
        mill.enqueue(files / "other.txt", options=gridmill.JobOptions(**analyzed))
        mill.enqueue(files / "mixed.csv", options=gridmill.JobOptions("bare", again=True))
    assert samples.work_off(db).returncode == 0
    return gridmill.Mill(db)


@pytest.fixture(scope="session")
def on_sqlite(files, tmp_path_factory):
    with _solved(str(tmp_path_factory.mktemp("solved") / "gridmill.db"), files) as mill:
        yield mill


@pytest.fixture(scope="session")
def on_postgres(files, postgres):
    with _solved(postgres.new_database(), files) as mill:
        yield mill


@pytest.fixture(params=["sqlite", "postgres"])
def mill(request):
    """A solved database of each kind in turn. Tests share it, so they must not change it."""
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture
def own_mill(mill, request, tmp_path):
    """A copy of `mill`, to change."""
    if mill.database.path:
        db = tmp_path / "copy.db"
        with closing(sqlite3.connect(mill.database.path)) as source:
            source.execute("VACUUM INTO ?", [str(db)])
        with closing(sqlite3.connect(db)) as copy:
            copy.execute("PRAGMA journal_mode = WAL")
    else:
        mill.close()  # A template must have no sessions. The next use connects again.
        db = request.getfixturevalue("postgres").new_database(
            f"TEMPLATE {mill.database.url.database}"
        )
    with gridmill.Mill(db) as copy:
        yield copy
