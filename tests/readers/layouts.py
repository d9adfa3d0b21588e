"""Writers of every text layout. Each turns one puzzle and its answer into lines."""

import json
from collections.abc import Callable
from typing import NamedTuple

from tests.readers.samples import nine


class Writer(NamedTuple):
    lines: Callable[[int, str, str], list[str]]
    header: tuple[str, ...] = ()
    has_answers: bool = False
    blanks: str = ".0X_-*"


def ruled(grid, rule="------+-------+------"):
    rows = [" | ".join(" ".join(row[at : at + 3]) for at in (0, 3, 6)) for row in grid]
    return [line for at, row in enumerate(rows) for line in [rule] * (at in (3, 6)) + [row]]


def boxed(grid):
    edge = "+-------+-------+-------+"
    return [edge, *(line if line == edge else f"| {line} |" for line in ruled(grid, edge)), edge]


def fields(text, separator=","):
    return separator.join(cell.strip(".") for cell in text)


def int_grid(text):
    return [[int(cell) if cell.isdigit() else cell for cell in row] for row in nine(text)]


def one(line, *header, answers=False, blanks=".0X_-*"):
    return Writer(lambda n, p, a: [line(n, p, a)], header, answers, blanks)


CELL_NAMES = ",".join(f"c{cell}" for cell in range(81))

LINES = {
    "bare": one(lambda n, p, a: p),
    "titled": one(lambda n, p, a: p, "Top 1465 of 2020-01-02", "", "1465"),
    "id and rating": one(lambda n, p, a: f"{n * 7919:012x} {p}  7.{n}"),
    "remark": one(lambda n, p, a: f"{p} # no. {n}, hard"),
    "numbered": one(lambda n, p, a: f"#{n} {p}"),
    "quoted": one(lambda n, p, a: f'"{p}"', '"puzzle"'),
    "spaced": one(lambda n, p, a: " ".join(p), "8960 9"),
    "commas": one(lambda n, p, a: ",".join(p)),
    "rows in a line": one(lambda n, p, a: "/".join(nine(p))),
    "answer beside": one(lambda n, p, a: f"{p} {a}", answers=True),
    "answer in front": one(lambda n, p, a: f"{n} {a} {p}", answers=True),
    "count between": one(lambda n, p, a: f"{p}:1:{a}", answers=True),
    "answer below": Writer(lambda n, p, a: [p, a], has_answers=True),
    "labelled": Writer(lambda n, p, a: [f"Puzzle: {p}", f"Solution: {a}", ""], has_answers=True),
    "csv": one(lambda n, p, a: f"{p},{a}", "quizzes,solutions", answers=True),
    "csv, no header": one(lambda n, p, a: f"{p},{a}", answers=True),
    "csv, answer first": one(lambda n, p, a: f"{n};{a};{p};2,5", "ID;B;A;Rating", answers=True),
    "csv, quoted": one(
        lambda n, p, a: f'"{n}","{p}","a ""b"", c","{a}"', '"","puzzle","note","x"', answers=True
    ),
    "csv, two-line notes": Writer(
        lambda n, p, a: ['"one', f'two",{p},{a}'], ("note,puzzle,solution",), has_answers=True
    ),
    "csv, padded": one(lambda n, p, a: f"{n}, {p}, {a}", "id, puzzle, solution", answers=True),
    "tsv": one(lambda n, p, a: f"x y\t{p}\t{n}", "Export", "", "name\tgrid\trating"),
    "csv, a column a cell": one(lambda n, p, a: f"{n},{','.join(p)}", f"id,{CELL_NAMES}"),
    "csv, empty cells": one(lambda n, p, a: fields(p), CELL_NAMES, blanks="."),
    "json lines": one(lambda n, p, a: json.dumps({"n": n, "s": a, "p": p}), answers=True),
    "json lines of grids": one(lambda n, p, a: json.dumps(int_grid(p)), blanks=".0"),
}

GRIDS = {
    "apart": Writer(lambda n, grid, a: [*grid, ""]),
    "titled": Writer(lambda n, grid, a: [f"Grid {n:02}", *grid]),
    "numbered": Writer(lambda n, grid, a: [str(n + 1), *grid]),
    "rule between": Writer(lambda n, grid, a: [*grid, "========"]),
    "ruled": Writer(lambda n, grid, a: [*ruled(grid), ""]),
    "boxed": Writer(lambda n, grid, a: boxed(grid)),
    "bands apart": Writer(lambda n, grid, a: [*ruled(grid, ""), "", ""]),
    "double-spaced": Writer(lambda n, grid, a: [*(x for row in grid for x in (row, "")), ""]),
    "commas": Writer(lambda n, grid, a: [*map(",".join, grid), ",,,,,,,,"], blanks=".0"),
    "empty fields": Writer(lambda n, grid, a: [*map(fields, grid), ""], blanks="."),
    "tabs": Writer(lambda n, grid, a: [f"No. {n}", *(fields(r, "\t") for r in grid)], blanks="."),
    "with answers": Writer(
        lambda n, grid, a: [*ruled(grid), "", *ruled(nine(a)), "Difficulty: Easy"], has_answers=True
    ),
}
