"""What every reader returns, and what they all do with batches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_solver.errors import InputError

from . import limits

Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]
Bytes = NDArray[np.uint8]

SAMPLE_ROWS = 200
"""How many puzzles a reader looks at before it settles on a layout."""

FEW_ROWS = 32
"""So few odd rows of a block are done sooner one by one than by a pass of their own."""

_Item = TypeVar("_Item")


@dataclass
class Dataset:
    layout: Layout
    batches: Iterator[Batch]
    member: str | None = None
    """Its name in the archive that holds it."""


@dataclass(frozen=True)
class LeftOut:
    """A file, or a member of an archive, that gives no rows."""

    member: str | None
    cause: str
    remedy: str
    damaged: bool
    """It looks like damaged, unreadable or ambiguous puzzles, rather than like something else."""

    def __str__(self) -> str:
        """The refusal, for a file that stands alone."""
        return f"no 9×9 puzzle found: {self.cause}; {self.remedy}"


class NoPuzzles(InputError):
    """The input is something else. That alone does not spoil the archive that holds it."""

    def __init__(self, cause: str, remedy: str = "check that it is the right file") -> None:
        super().__init__(f"no 9×9 puzzle found: {cause}; {remedy}")
        self.cause, self.remedy = cause, remedy


def proven(dataset: Dataset) -> Dataset:
    """The same dataset, once it has shown one sound puzzle."""
    seen: list[Batch] = []
    rows = 0
    for batch in dataset.batches:
        seen.append(batch)
        if not faulty(batch).all():
            dataset.batches = chain(iter(seen), dataset.batches)
            return dataset
        if (rows := rows + len(batch)) >= limits.HEAD_LINES:
            break
    first = next((batch for batch in seen if len(batch)), None)
    if first is None or first.fault is None:
        raise NoPuzzles(f"it is {dataset.layout.kind} without any")
    raise NoPuzzles(
        f"at line {first.line[0]}, {first.fault[0]}", "mend the file or export it again"
    )


def faulty(batch: Batch) -> Mask:
    return present(batch.fault, len(batch))


def present(texts: pa.Array | None, rows: int) -> Mask:
    return np.zeros(rows, bool) if texts is None else flags(texts.is_valid())


def flags(booleans: pa.Array) -> Mask:
    mask: Mask = booleans.to_numpy(zero_copy_only=False)
    return mask


def scattered(texts: dict[int, str], rows: int) -> pa.Array | None:
    """A text field of a batch, with the given texts by row."""
    if not texts:
        return None
    source = np.full(rows, -1)
    source[list(texts)] = np.arange(len(texts))
    return pa.array(list(texts.values()), pa.string()).take(pa.array(source, mask=source < 0))


def select(batch: Batch, rows: Indices) -> Batch:
    fields: dict[str, Any] = {}
    for name, field in vars(batch).items():
        if isinstance(field, np.ndarray):
            fields[name] = field.take(rows, axis=0)
        elif field is not None:
            fields[name] = unless_empty(field.take(rows))
    return Batch(**fields)


def unless_empty(texts: pa.Array) -> pa.Array | None:
    return None if texts.null_count == len(texts) else texts


def merged(parts: Sequence[Batch]) -> Iterator[Batch]:
    """The rows of the parts in the order of their lines."""
    parts = sorted((part for part in parts if len(part)), key=len)
    if len(parts) < 2:
        yield from parts
    elif sum(map(len, parts[:-1])) > FEW_ROWS // 4:
        yield _sorted(Batch.concat(parts))
    else:  # Slices cost nothing, where a copy would cost as much as the reading.
        odd, most = _sorted(Batch.concat(parts[:-1])), parts[-1]
        cuts = [0, *np.searchsorted(most.line, odd.line).tolist(), len(most)]
        for at, (start, end) in enumerate(pairwise(cuts)):
            yield from filter(len, (most[start:end], odd[at : at + 1]))


def _sorted(batch: Batch) -> Batch:
    return select(batch, np.argsort(batch.line, kind="stable"))


def in_groups(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    items = iter(items)
    while group := list(islice(items, size)):
        yield group
