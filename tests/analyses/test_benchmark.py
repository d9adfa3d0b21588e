import argparse
import shlex
import sys

import pytest

from benchmarks import canonical
from gridmill_solver.errors import GridmillError

ECHO = """
for count in map(int, iter(input, "")):
    print(0.001, *["1 " + input() for _ in range(count)], sep="\\n", flush=True)
"""


def run(*arguments):
    parser = argparse.ArgumentParser()
    canonical.add_arguments(parser)
    canonical.run(parser.parse_args(["--generate", "100", "--repeats", "1", *arguments]))


def test_the_benchmark_times_the_analyses_on_generated_puzzles(capsys):
    run()
    name, *figures = capsys.readouterr().out.splitlines()[4].split("|")[1:6]
    assert name.strip() == "36 clues"
    assert all(float(figure.replace(",", "")) > 0 for figure in figures)


def test_the_benchmark_refuses_a_peer_that_misses_disguises():
    with pytest.raises(GridmillError, match="echo finds other repeats"):
        run("--peer", "echo=" + shlex.join([sys.executable, "-c", ECHO]))
