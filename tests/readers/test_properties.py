"""Puzzles are written in each layout, some are damaged, and all are read back."""

import os
import random
import re

import pytest

from gridmill_producer.readers import source
from tests.readers.layouts import GRIDS, LINES
from tests.readers.samples import nine, pairs, read, text

SEEDS = range(int(os.environ.get("GRIDMILL_READER_SEEDS", "6")))
POOL = pairs(400, seed=1)


def damage_text(puzzle, rng):
    at = rng.randrange(1, len(puzzle) - 1)
    return rng.choice(
        [
            puzzle[:at] + puzzle[at + 1 :],
            puzzle[:at] + "5" + puzzle[at:],
            puzzle[:at] + rng.choice("?aé\0") + puzzle[at + 1 :],
            puzzle[:at] + '"' + puzzle[at + 1 :],
            '"' + puzzle[1:],
            puzzle[:-1] + '"',
        ]
    )


def damage_line(puzzle, rng):
    return puzzle[: rng.randrange(30, 80)] if rng.random() < 0.15 else damage_text(puzzle, rng)


def damage_grid(rows, rng):
    at = rng.randrange(9)
    middle = rng.choice([[], [rows[at]] * 2, [rows[at][:-1]], [rows[at][:4] + "?" + rows[at][5:]]])
    return rows[:at] + middle + rows[at + 1 :]


def write(writer, rng, prepare, damage):
    """A file, and for each of its puzzles: the lines it is within, the puzzle and the answer."""
    chosen = rng.sample(POOL, rng.choice([5, 20, 260]))
    damaged = {*rng.sample(range(len(chosen)), len(chosen) // 10 + 1), rng.choice([0, -1])}
    blank = rng.choice(writer.blanks)
    lines, expected = list(writer.header), []
    for n, (puzzle, answer) in enumerate(chosen):
        written = prepare(puzzle.replace(".", blank))
        more = writer.lines(n, damage(written, rng) if n in damaged else written, answer)
        span = range(len(lines) + 1, len(lines) + len(more) + 1)
        stored = answer if writer.has_answers else None
        expected.append((span, None, None) if n in damaged else (span, puzzle, stored))
        lines += more
    content = text(*lines).replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    return content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])), expected


def check(content, expected, rng, monkeypatch):
    rows = read(content)
    assert [(row.puzzle, row.puzzle and row.answer) for row in rows] == [e[1:] for e in expected]
    assert all(row.line in span for row, (span, _, _) in zip(rows, expected, strict=True))
    with monkeypatch.context() as patch:
        patch.setattr(source, "BLOCK_BYTES", rng.randrange(len(content) // 12, len(content)) | 1)
        assert read(content) == rows


@pytest.mark.parametrize("name", LINES)
def test_a_damaged_line_is_one_fault_and_its_neighbours_are_whole(name, monkeypatch):
    for seed in SEEDS:
        rng = random.Random(f"{name} {seed}")
        check(*write(LINES[name], rng, str, damage_line), rng, monkeypatch)


@pytest.mark.parametrize("name", GRIDS)
def test_a_damaged_grid_is_one_fault_and_its_neighbours_are_whole(name, monkeypatch):
    for seed in SEEDS:
        rng = random.Random(f"{name} {seed}")
        check(*write(GRIDS[name], rng, nine, damage_grid), rng, monkeypatch)


@pytest.mark.parametrize("seed", SEEDS)
def test_grids_that_run_on_are_never_read_across_a_missing_row(seed):
    rng = random.Random(seed)
    puzzles = [puzzle for puzzle, _ in rng.sample(POOL, 300)]
    short = range(rng.randrange(3), 300, 37)
    lines = []
    for n, puzzle in enumerate(puzzles):
        rows = nine(puzzle)
        if n in short:
            del rows[rng.randrange(9)]
        lines += rows
    rows = read(text(*lines))
    assert len(rows) == len(puzzles)
    for n, (row, puzzle) in enumerate(zip(rows, puzzles, strict=True)):
        if row.puzzle is None and n not in short:
            # The digits fit either way, so a neighbour is reported too rather than guessed at.
            assert min(abs(n - at) for at in short) <= 2
            assert re.search("run on without a break", row.fault)
        else:
            assert row.puzzle == (None if n in short else puzzle)
