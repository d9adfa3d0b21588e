"""`run` starts its worker before it has imported the code that reports failures."""

import sys

import pytest

from tests.support.site import GRIDMILL
from tests.support.waiting import until

SIGNALLED_IN_AN_IMPORT = """
import signal, sys
from gridmill.cli.main import main

def interrupt(event, details):
    if event == "import" and details[0] == "click":
        signal.raise_signal(signal.{name})

sys.addaudithook(interrupt)
main()
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_during_the_imports_ends_run_and_its_worker_quietly(sqlite_site, name):
    program = SIGNALLED_IN_AN_IMPORT.format(name=name)
    assert sqlite_site.spawn([sys.executable, "-c", program, "run", "-"]).ends(130) == ""
    until(lambda: not sqlite_site.living())


@pytest.mark.parametrize(
    ("argument", "status", "said"), [("-", 1, "Too many open files."), ("--help", 0, "Usage:")]
)
def test_a_worker_that_cannot_start_is_reported_only_if_needed(sqlite_site, argument, status, said):
    few_files = ["sh", "-c", 'ulimit -n 7 && exec "$@"', "sh"]
    assert said in sqlite_site.spawn([*few_files, *GRIDMILL, "run", argument]).ends(status)
