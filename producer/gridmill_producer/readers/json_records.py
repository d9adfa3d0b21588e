"""JSON values as rows: bare puzzles, or objects and lists that hold one among other things."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from gridmill_models.layout import Layout
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

from . import cells, columns, extra, limits, refusals
from .dataset import SAMPLE_ROWS, Dataset, NoPuzzles
from .objects import BATCH_ROWS, describe, to_row, to_text
from .rows import Row, from_rows

Path = tuple[str, ...]
_DEEPEST_PUZZLE = 5


class Item(NamedTuple):
    line: int
    value: Any
    size: int = 0
    """The length of its text."""
    fault: str | None = None


def _keep_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A plain `dict` would drop all but the last value of a key, and puzzles with them."""
    if len(found := dict(pairs)) == len(pairs):
        return found
    found, seen = {}, Counter[str]()
    for key, value in pairs:
        seen[key] += 1
        found[key if seen[key] == 1 else f"{key} ({seen[key]})"] = value
    return found


DECODER = json.JSONDecoder(object_pairs_hook=_keep_repeated_keys)


def is_attempt(value: object) -> bool:
    """Whether a value is meant as one grid, sound or damaged."""
    if isinstance(value, list) and not 7 <= len(value) <= CELLS + 9:
        return False
    text, _ = to_text(value)
    return len(text) < 2 * CELLS + 200 and cells.is_attempt(text)


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """The values in a record that could be its puzzle, each with the keys that lead to it."""
    members = None if len(path) == _DEEPEST_PUZZLE else _members(value)
    if members is None:
        yield path, value
    else:
        for key, member in islice(members.items(), limits.COLUMNS):
            yield from leaves(member, (*path, key))


def _members(value: Any) -> dict[str, Any] | None:
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and not is_attempt(value):
        holders = (v for v in value[:20] if isinstance(v, dict) or is_attempt(v))
        if any(True for _ in holders):
            return _by_position(value)
    return None


def _by_position(values: list[Any]) -> dict[str, Any]:
    return {f"column{at}": value for at, value in enumerate(values, 1)}


def read(items: Iterator[Item], layout: Layout, wanted: str | None) -> Dataset:
    head, sample = _read_head(items)
    found = [dict(leaves(item.value)) for item in sample]
    paths = list(dict.fromkeys(chain.from_iterable(found)))
    if 2 * sum(() in record for record in found) > len(found):
        paths = [()]
    elif () in paths:
        paths.remove(())
    if len(paths) > limits.COLUMNS:
        raise limits.too_wide()
    names = [".".join(path) for path in paths]
    texts = [[_sample_text(record.get(path)) for record in found] for path in paths]
    puzzle, answer = columns.choose(names, texts, wanted if paths != [()] else None)
    layout.blank = cells.usual_blank(texts[puzzle])
    if paths != [()]:
        layout.puzzle_column = extra.storable(names[puzzle])
        layout.answer_column = None if answer is None else extra.storable(names[answer])
        if len(paths[puzzle]) == 1:
            layout.columns = list(dict.fromkeys(extra.storable(path[0]) for path in paths))
    answer_path = None if answer is None else paths[answer]
    rows = (_to_row(item, paths[puzzle], answer_path) for item in chain(head, items))
    return Dataset(layout, map(from_rows, _in_batches(rows)))


def _read_head(items: Iterator[Item]) -> tuple[list[Item], list[Item]]:
    """The first items, and those of them that hold a grid."""
    head, sample, damaged, size = [], [], [], 0
    for item in items:
        head.append(item)
        grids = [to_text(value)[0] for _, value in leaves(item.value) if is_attempt(value)]
        if any(map(cells.is_grid, grids)):
            sample.append(item)
        elif grids:
            damaged.append(item)
        size += item.size
        if len(sample) == SAMPLE_ROWS or len(head) == limits.HEAD_LINES or size > 4 * limits.MB:
            break
    if not sample and not damaged:
        raise _explain(head[:SAMPLE_ROWS])
    return head, sample or damaged[:SAMPLE_ROWS]


def _explain(head: list[Item]) -> InputError:
    values = [value for item in head for _, value in leaves(item.value)]
    for value in values:
        size = len(value) if isinstance(value, list) else 0
        if size in refusals.OTHER_SIDES and all(
            isinstance(r, list) and len(r) == size for r in value
        ):
            return refusals.other_size(size)
    known: NoPuzzles | None = refusals.diagnose([v for v in values if isinstance(v, str)])
    first = f", and its first item is {describe(head[0].value)}" if head else ""
    return known or NoPuzzles(f"it is JSON without any{first}")


def _sample_text(value: object) -> str:
    text, fault = to_text(value)
    return extra.storable(text or ("?" if fault else ""))


def _to_row(item: Item, puzzle_path: Path, answer_path: Path | None) -> Row:
    if item.fault:
        return Row(item.line, "", fault=item.fault)
    if not puzzle_path or (not isinstance(item.value, dict) and is_attempt(item.value)):
        return to_row(item.line, item.value)
    puzzle, rest = _take(item.value, puzzle_path)
    answer, rest = _take(rest, answer_path) if answer_path else (None, rest)
    if not isinstance(rest, dict):
        return Row(item.line, "", fault=f"the puzzle is missing: {describe(rest)}")
    return to_row(item.line, puzzle, answer, extra.from_fields(rest))


def _take(record: Any, path: Path) -> tuple[Any, Any]:
    """The value at a path, and the record without it."""
    if not isinstance(record, dict | list):
        return None, record
    rest = dict(record) if isinstance(record, dict) else _by_position(record)
    value = rest.pop(path[0], None)
    if path[1:]:
        value, inner = _take(value, path[1:])
        if inner:
            rest[path[0]] = inner
    return value, rest


def _in_batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row.puzzle) + len(row.answer or "") + len(row.extra or "")
        if len(batch) == BATCH_ROWS or size > 4 * limits.MB:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
