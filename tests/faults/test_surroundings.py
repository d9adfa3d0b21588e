"""Pipes, files and servers that are not as a command hopes."""

import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from gridmill import InputError, Mill
from tests.support.samples import PUZZLE
from tests.support.site import GRIDMILL


def test_a_closed_pipe_changes_neither_the_work_nor_the_exit_status(sqlite_site, mixed):
    site = sqlite_site
    site.enqueue(mixed)  # So that `run` has something to log.
    reader, writer = os.pipe()
    os.close(reader)
    command = [*GRIDMILL, "run", mixed, "--strict", "-o", site.folder / "out.csv"]
    assert subprocess.call(command, env=site.env, stdout=writer, stderr=writer, timeout=120) == 1
    assert len((site.folder / "out.csv").read_text().splitlines()) == 1001


def test_a_database_that_is_deleted_under_a_run_is_not_reported_as_done(sqlite_site, mixed):
    site = sqlite_site
    site.sabotage("gate", 501)
    run = site.start("run", mixed, "--chunk-size", 100, "--workers", 1)
    site.await_chunks(done=5, running=1)
    for file in site.folder.glob("gridmill.db*"):
        file.unlink()
    site.mend("gate")
    assert "was deleted or replaced" in run.ends(2)


@contextmanager
def without_privileges():
    root = os.geteuid() == 0
    if root:
        nobody = pwd.getpwnam("nobody").pw_uid
        os.setresuid(nobody, nobody, 0)
    try:
        yield
    finally:
        if root:
            os.setresuid(0, 0, 0)


def test_a_database_that_may_not_be_written_can_be_read(sqlite_site):
    sqlite_site.enqueue([PUZZLE])
    sqlite_site.mill.close()
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        copy = Path(shutil.copy(sqlite_site.db, f"{folder}/a ?#%.db"))
        copy.chmod(0o444)
        copy.parent.chmod(0o555)
        with without_privileges(), Mill(copy) as mill:
            assert mill.status().total == 1
            with pytest.raises(InputError, match="Cannot write"):
                mill.cancel(1)
        assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize(
    ("made", "query", "cause"),
    [
        ("", "?schema=public", "options in its URL"),
        ("", "?options=-csearch_path%3Dabsent", "search_path"),
        ("", "?options=-cdefault_transaction_read_only%3Don", "read-only"),
        ("ENCODING 'LATIN1' TEMPLATE template0", "", "UTF8"),
    ],
)
def test_a_postgres_that_cannot_serve_is_refused_at_start(postgres, made, query, cause):
    with Mill(postgres.new_database(made) + query) as mill, pytest.raises(InputError, match=cause):
        mill.enqueue([PUZZLE])


def test_a_role_with_a_schema_of_its_own_finds_the_ledger_that_is_there(postgres):
    db = postgres.new_database()
    with Mill(db) as mill:
        mill.enqueue([PUZZLE])
    with psycopg.connect(db) as connection:
        connection.execute("CREATE SCHEMA mill")
    with Mill(db) as mill:
        assert [job.id for job in mill.enqueue([PUZZLE])] == [2]
