"""Which column of a table holds the puzzles, and which the answers: told by their content."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

from . import cells
from .dataset import NoPuzzles
from .extra import storable

_PUZZLE_NAMES = re.compile(r"puzzle|quiz|question|problem|clues$|givens$|board|grid|sudoku|mission")
_ANSWER_NAMES = re.compile(r"solution|answer|solved|target|label")
_is_number = re.compile(r"\s*[1-9][\d.,]*(?:[Ee]\+?\d+)?\s*").fullmatch
"""What a spreadsheet makes of an answer."""
_PROOF_ROWS = 5
_one_cell = re.compile(r"\s*(?:\d\.0|\S)?\s*").fullmatch


class Roles(NamedTuple):
    puzzle: int
    answer: int | None


def names_puzzles(name: str) -> bool:
    return bool(_PUZZLE_NAMES.search(name.lower())) and not names_answers(name)


def names_answers(name: str) -> bool:
    return bool(_ANSWER_NAMES.search(name.lower()))


def distinct_names(header: Sequence[str], width: int) -> list[str]:
    """A name for each column: the header's, or else `column1`, `column2` and so on."""
    names: dict[str, None] = {}
    for at in range(width):
        name = storable(cells.tidy(header[at])).strip() if at < len(header) else ""
        name = name or f"column{at + 1}"
        while name in names:
            name += f"_{at + 1}"
        names[name] = None
    return list(names)


def group_cells(names: Sequence[str], sample: Sequence[Sequence[str]]) -> list[range]:
    """The columns in groups: 81 that hold a cell each make one, and any other is on its own."""

    def holds_cells(at: int) -> bool:
        others = sum(not _one_cell(value) for value in sample[at])
        return others <= round(len(sample[at]) / 10 + 0.3)  # A few may be damaged.

    if len(names) < CELLS:
        return [range(at, at + 1) for at in range(len(names))]
    groups = []
    for is_cells, members in groupby(range(len(names)), holds_cells):
        run = list(members)
        runs = [run]
        if is_cells and len(run) % CELLS:  # A small id or a rating next to them: ask the names.
            runs = [list(same) for _, same in groupby(run, lambda at: _stem(names[at], at))]
        if is_cells and len(runs[0]) % CELLS == 1 and _counts_up(sample[run[0]]):
            runs = [runs[0][:1], runs[0][1:], *runs[1:]]
        for part in filter(None, runs):
            size = CELLS if is_cells and len(part) % CELLS == 0 else 1
            groups += [range(at, at + size) for at in part[::size]]
    return groups


def _stem(name: str, at: int) -> str:
    return re.sub(r"\d+", "", name) if at or name != "column1" else "column"


def _counts_up(values: Sequence[str]) -> bool:
    counts = ([str(first + n) for n in range(len(values))] for first in (0, 1))
    return len(values) > 2 and list(values) in counts


def group_name(names: Sequence[str], group: range) -> str:
    return names[group[0]] if len(group) == 1 else f"{names[group[0]]}..{names[group[-1]]}"


@dataclass(frozen=True)
class _Column:
    at: int
    name: str
    values: Sequence[str]
    attempts: list[str]

    @property
    def is_empty(self) -> bool:
        return not self._filled

    @property
    def holds_grids(self) -> bool:
        return bool(self.attempts) and (self.is_sound or 2 * len(self.attempts) >= self._filled)

    @property
    def is_sound(self) -> bool:
        return any(cells.is_grid(text) or cells.has_whole_run(text) for text in self.attempts)

    @property
    def has_blanks(self) -> bool:
        """Whether most of its grids do. One that was rounded to a number may have had some."""
        opened = (cells.count_blanks(t) or cells.ROUNDED.fullmatch(t) for t in self.attempts)
        return 2 * sum(map(bool, opened)) > len(self.attempts)

    @property
    def is_mask(self) -> bool:
        return not any(re.search("[2-9]", text) for text in self.attempts)

    @property
    def _filled(self) -> int:
        return sum(value.strip().lower() not in cells.NOTHING for value in self.values)


def choose(names: Sequence[str], sample: Sequence[Sequence[str]], wanted: str | None) -> Roles:
    """`sample` has the first values of each column, and `wanted` is what --column gave."""
    columns = [
        _Column(at, name, values, [value for value in values if cells.is_attempt(value)])
        for at, (name, values) in enumerate(zip(names, sample, strict=True))
    ]
    puzzle = _find_puzzles(columns) if wanted is None else columns[_look_up(names, wanted)]
    answer = _find_answers([column for column in columns if column is not puzzle], puzzle)
    return Roles(puzzle.at, answer.at if answer else None)


def _look_up(names: Sequence[str], wanted: str) -> int:
    if wanted in names:
        return names.index(wanted)
    alike = [at for at, name in enumerate(names) if name.casefold() == wanted.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"it has no column {wanted!r}; give --column one of {_listed(names)}")


def _find_puzzles(columns: Sequence[_Column]) -> _Column:
    grids = [column for column in columns if column.holds_grids]
    if not grids:
        names = _listed([column.name for column in columns])
        raise NoPuzzles(f"none of its columns ({names}) holds one")
    candidates = [column for column in grids if column.has_blanks]
    if not candidates and all(names_answers(column.name) for column in grids):
        for column in columns:
            if names_puzzles(column.name) and not _is_about_puzzles(column):
                return column  # Its rows are all damaged so far, but the answers are no puzzles.
    if not candidates:
        for column in columns:
            if any(map(cells.hides_puzzle, column.values[:_PROOF_ROWS], grids[0].values)):
                return column  # It cannot be read, which is better said than to solve the answers.
    sound = [column for column in grids if column.is_sound]
    candidates = (
        [column for column in candidates if column.is_sound]
        or [column for column in sound if column.name.lower() == "puzzle"]
        or candidates
        or grids
    )
    for narrower in (
        [column for column in candidates if column.name.lower() == "puzzle"],
        [column for column in candidates if not names_answers(column.name) and not column.is_mask],
        candidates,
    ):
        if len(narrower) == 1:
            return narrower[0]
    raise InputError(
        f"the columns {_listed([column.name for column in candidates])} could each be the puzzles; "
        "name one with --column"
    )


def _is_about_puzzles(column: _Column) -> bool:
    """Whether a column such as `puzzle_id` only sounds as if it held puzzles."""
    return bool(re.search(r"(id|no|number|name|size|clues|givens)$", column.name.lower()))


def _find_answers(others: Sequence[_Column], puzzle: _Column) -> _Column | None:
    named = [column for column in others if names_answers(column.name)]
    full = [column for column in others if column.holds_grids and not column.has_blanks]
    if len(full) > 1 or not puzzle.has_blanks:
        full.sort(key=lambda column: (column not in named, -_agreement(puzzle, column)))
    exact = [c for c in named if c.name.lower().rstrip("s") in ("solution", "answer")]
    choices = [
        *(column for column in exact if column.holds_grids or column.is_empty),
        *full,
        *(column for column in named if column.holds_grids),
        *(
            c
            for c in others
            if c.holds_grids and not c.is_sound and all(map(_is_number, c.attempts))
        ),
    ]
    return choices[0] if choices else None


def _agreement(puzzle: _Column, answer: _Column) -> int:
    pair = (cells.to_grids(pa.array(c.values, pa.string()))[0] for c in (puzzle, answer))
    return int(cells.agree(*pair).sum())


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:12]) + (", …" if len(names) > 12 else "")


def _join_cells(columns: Sequence[Sequence[str]]) -> list[str]:
    return ["".join(cell.strip()[:1] or "." for cell in row) for row in zip(*columns, strict=True)]


def gather(values: Sequence[Sequence[str]], groups: Sequence[range]) -> list[Sequence[str]]:
    """The sample of each group of columns."""
    return [values[g[0]] if len(g) == 1 else _join_cells(values[g.start : g.stop]) for g in groups]
