"""Datasets as people keep them, read into batches of arrays."""

import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError

__all__ = ["Dataset", "parse_puzzle", "read_datasets", "read_objects"]

_GRID = re.compile(r"(?<![0-9.])[0-9.]{81}(?![0-9.])")


@dataclass
class Dataset:
    layout: Layout
    batches: Iterator[Batch]
    member: str | None = None


def read_datasets(source: Path | BinaryIO, *, column: str | None = None) -> Iterator[Dataset]:
    try:
        opened = source.open("rb") if isinstance(source, Path) else nullcontext(source)
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}); check the path") from error
    with opened as file:
        lines = enumerate((line.decode(errors="replace").strip() for line in file), 1)
        head = list(islice(lines, 100))
        if not any(_GRID.search(text) for _, text in head):
            raise InputError("it holds no 9×9 puzzle; give a file with a puzzle a line")
        rows = (row for row in chain(head, lines) if re.match(r"[^#]*[0-9.]{40}", row[1]))
        yield Dataset(Layout("a puzzle a line"), _batches(rows))


def read_objects(puzzles: Iterable[object] | np.ndarray) -> Dataset:
    texts = (p if isinstance(p, str) else "".join(map(str, np.ravel(p))) for p in puzzles)  # type: ignore[arg-type]
    return Dataset(Layout("Python objects"), _batches(enumerate(texts, 1)))


def parse_puzzle(text: str) -> Grids:
    cells = re.sub(r"[^0-9.]", "", text)
    if len(cells) != 81:
        raise InputError(f"the puzzle has {len(cells)} cells; give 81")
    return _grids([cells])


def _batches(rows: Iterator[tuple[int, str]]) -> Iterator[Batch]:
    while block := list(islice(rows, 20_000)):
        found = [_GRID.findall(text) for _, text in block]
        faults = [
            None if f else f"not 81 cells: {t!r}" for f, (_, t) in zip(found, block, strict=True)
        ]
        answers = _grids(f[1] if len(f) > 1 else "0" * 81 for f in found)
        yield Batch(
            line=np.array([line for line, _ in block], np.int64),
            puzzles=_grids(f[0] if f else "0" * 81 for f in found),
            answers=answers if answers.any() else None,
            fault=pa.array(faults, pa.string()) if any(faults) else None,
        )


def _grids(texts: Iterable[str]) -> Grids:
    digits = np.frombuffer("".join(texts).replace(".", "0").encode(), np.uint8)
    return (digits - np.uint8(ord("0"))).reshape(-1, 81)
