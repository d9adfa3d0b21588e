"""The public datasets, and the files that must be refused."""

import pytest

from gridmill_producer.readers import read_datasets
from gridmill_solver.errors import InputError
from gridmill_solver.solve import solve
from gridmill_solver.terms import STATUSES
from gridmill_solver.text import from_strings, to_strings
from tests.readers.samples import read_all
from tests.support.datasets import dataset, digest, expected

CAUSES = {
    "16x16_grid.csv": "16×16",
    "16x16_lines.txt": "16×16",
    "4x4.csv": "4×4",
    "4x4_lines.txt": "4×4",
    "excel_mangled.csv": "spreadsheet",
    "git_lfs_pointer.csv": "Git LFS pointer",
    "pencilmark_729_EXCERPT.txt": "pencil marks",
}


def test_every_format_gives_its_expected_verdicts_and_solutions():
    found, wanted = {}, {}
    for entry in expected("formats"):
        [(_, rows)] = read_all(dataset(entry["file"]))
        puzzles = [row.puzzle for row in rows]
        solved = solve(from_strings(puzzles))
        statuses, solutions = [STATUSES[s] for s in solved.status], to_strings(solved.solutions)
        found[entry["file"]] = digest(zip(puzzles, statuses, solutions, strict=True))
        wanted[entry["file"]] = entry["sha256"]
        assert all(row.answer in (None, s) for row, s in zip(rows, solutions, strict=True))
    assert wanted
    assert found == wanted


def test_every_set_is_read_in_full_without_a_fault():
    for entry in expected("sets"):
        batches = [b for found in read_datasets(dataset(entry["file"])) for b in found.batches]
        assert sum(map(len, batches)) == int(entry["puzzles"])
        assert all(batch.fault is None and batch.odd_answer is None for batch in batches)


def test_a_last_row_without_its_answer_is_still_a_puzzle():
    [(_, rows)] = read_all(dataset("formats/kaggle9m_sample_noheader.csv"))
    assert [row.line for row in rows if row.answer is None] == [547]
    assert rows[-1].puzzle is not None
    assert rows[-1].odd_answer is None


def test_every_file_without_a_puzzle_is_refused_with_its_own_cause():
    for path in dataset("refuse").iterdir():
        with pytest.raises(InputError, match=CAUSES[path.name]):
            next(read_datasets(path))
