"""The real Compose stack, on whichever engine answers. Only `make test-compose` runs this.

It is a project of its own, on a free port, so a stack that you are running is left alone. Its
images are removed afterwards, so that each run builds them from the source as it is.
"""

import json
import os
import shutil
import subprocess
import tempfile
import urllib.request
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support.compose import compose_command
from tests.support.datasets import ROOT
from tests.support.samples import mixed_csv
from tests.support.servers import free_port
from tests.support.site import Site
from tests.support.waiting import until

PROJECT = "gridmill_test"
ROWS = 100_000
EXPORT = "results", "--format", "csv", "--columns", "seq,line,puzzle,solution,status,answer_ok"

# Holds every write of results until the gate's row is deleted, so that a kill lands in mid-chunk.
GATE = """
    CREATE TABLE gate AS SELECT 1 AS closed;
    CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.1); END LOOP; RETURN NULL;
    END $$;
    CREATE TRIGGER gate AFTER INSERT ON results EXECUTE FUNCTION wait_at_gate();
"""


class Stack:
    def __init__(self, data):
        self.data, self.port = data, free_port()
        self._command = compose_command() or pytest.fail("Docker Compose is not installed.")
        self._env = os.environ | {"GRIDMILL_DATA": str(data), "GRIDMILL_PORT": str(self.port)}
        self._env["COMPOSE_INTERACTIVE_NO_CLI"] = "1"  # Compose 1 then needs no `docker` program.

    def compose(self, *arguments):
        command = [*self._command, "--project-name", PROJECT, *map(str, arguments)]
        done = subprocess.run(
            command,
            cwd=ROOT,
            env=self._env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def gridmill(self, *arguments):
        return self.compose("exec", "-T", "dashboard", "gridmill", *arguments)

    def sql(self, statement):
        psql = "psql", "-U", "gridmill", "-At", "-v", "ON_ERROR_STOP=1", "-c"
        return self.compose("exec", "-T", "postgres", *psql, statement).strip()

    def in_worker(self, index, script):
        return self.compose("exec", "-T", f"--index={index}", "worker", "sh", "-c", script).strip()

    def page(self, path):
        with (
            suppress(OSError),
            urllib.request.urlopen(f"http://127.0.0.1:{self.port}{path}") as page,
        ):
            return page.read().decode()
        return ""


@pytest.fixture
def stack():
    with tempfile.TemporaryDirectory(prefix="datasets-") as folder:
        (data := Path(folder)).chmod(0o755)
        made = Stack(data)
        made.compose("down", "--volumes")  # What a run that was killed has left.
        try:
            yield made
        finally:
            print(made.compose("logs", "--no-color"))
            made.compose("down", "--volumes", "--rmi", "local")


@pytest.mark.timeout(1800)
def test_the_stack_scales_outlasts_a_killed_worker_and_shows_its_rows(stack, tmp_path):
    shutil.copy(ROOT / "examples/puzzles.csv", stack.data)
    stack.compose("up", "--detach", "--scale", "worker=2")
    until(lambda: "puzzles.csv" in stack.page("/"))
    stack.gridmill("wait", 1, "--timeout", 600)
    stack.compose("up", "--detach", "--no-recreate", "--scale", "worker=3", "worker")
    until(lambda: len(stack.gridmill("workers", "--json").splitlines()) == 3)

    stack.sql(GATE)
    (stack.data / "second.csv").write_text(mixed_csv(ROWS))
    stack.compose("up", "--detach", "--no-deps", "producer")
    busy = "SELECT host, pid FROM workers JOIN chunks ON worker = name WHERE state = 'running'"
    host, pid = until(lambda: stack.sql(f"{busy} LIMIT 1")).split("|")
    [index] = [index for index in (1, 2, 3) if stack.in_worker(index, "uname -n") == host]
    with suppress(AssertionError):  # The shell may die with its container.
        stack.in_worker(index, f"kill -KILL {pid}")
    stack.sql("DELETE FROM gate")

    stack.gridmill("wait", 2, "--timeout", 120)
    job = json.loads(stack.gridmill("status", 2, "--json"))
    assert (job["name"], job["done"]) == ("second.csv", ROWS)
    assert int(stack.sql("SELECT sum(losses) FROM chunks")) > 0
    with closing(Site(tmp_path, str(tmp_path / "gridmill.db"))) as plain:
        for number, name in enumerate(("puzzles.csv", "second.csv"), 1):
            plain.cli("run", stack.data / name)
            wanted = plain.cli(*EXPORT, number).stdout
            assert stack.gridmill(*EXPORT, number).splitlines() == wanted.splitlines()
    assert "second.csv" in stack.page("/")
    assert f"{ROWS:,}" in stack.page("/jobs/2")
