"""The public datasets with known answers. They are not part of the repository."""

import csv
import hashlib
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("GRIDMILL_TEST_DATA", ROOT.parent / "shared" / "data"))


def missing(what):
    """Skip the test at home and fail it in CI."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def dataset(name):
    """A clone has no such folder, so its absence fails only where the variable names it."""
    if not DATA.is_dir():
        outcome = pytest.fail if "GRIDMILL_TEST_DATA" in os.environ else pytest.skip
        outcome(f"the public datasets are not in {DATA}; GRIDMILL_TEST_DATA names their folder")
    return DATA / name


def table(name):
    with dataset(name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def expected(folder):
    """The rows of expected.tsv for one folder."""
    return [row for row in table("expected.tsv") if row["file"].startswith(f"{folder}/")]


def digest(rows):
    """The hash that expected.tsv holds, of (puzzle, status, solution) in file order."""
    text = "".join(f"{p},{s},{solution if s == 'unique' else ''}\n" for p, s, solution in rows)
    return hashlib.sha256(text.encode()).hexdigest()
