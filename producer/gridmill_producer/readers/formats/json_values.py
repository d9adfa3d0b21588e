"""The records inside JSON values: bare puzzles, objects, rows, and the lists that gather them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from gridmill_solver.terms import CELLS

from .. import names
from ..cells import faults, search, spans
from ..dataset import NoPuzzles, Unreadable
from ..records import FIRST, distinct_names

Record = dict[str, Any]
_PUZZLE, _FULL = "puzzle", "full grid"
_stem = partial(re.compile(r"\d+").sub, "0")


def is_cells(value: Any) -> bool:
    """Tell whether a list is a row or a grid, sound or not, rather than a list of grids."""
    if not isinstance(value, list) or len(value) < 4:
        return False
    middle = value[len(value) // 2]
    if isinstance(middle, list):  # Rows, unless each is a grid or a record.
        is_row = 0 < len(middle) < 27 and not any(type(c) in (str, list) and c[4:] for c in middle)
        return is_row and len(value) < 27
    if isinstance(middle, dict):  # An object for each cell.
        return len(value) >= 27 and (len(str(middle)) < CELLS or "value" in middle)
    return all(len(str(item)) < CELLS - 12 for item in value)


def _kind(value: Any, *, deep: bool = True) -> str | None:
    """Tell whether a value is meant as a puzzle or a full grid, or mostly holds one of them."""
    if isinstance(value, dict | list) and not is_cells(value):
        kinds = Counter[str | None]()
        for item in () if not deep else value.values() if isinstance(value, dict) else value:
            kinds[_kind(item)] += 1
            if kinds[_PUZZLE] + kinds[_FULL] > 8:
                break
        return _PUZZLE if 4 * kinds[_PUZZLE] > kinds[_FULL] else _FULL if kinds[_FULL] else None
    if not isinstance(value, list) and not faults.could_be_puzzle(value):
        return None
    marks, fault = search.find_puzzle(value)
    if fault and not faults.is_attempt(marks):
        return _PUZZLE if faults.is_spreadsheets(str(value)) else None
    return _PUZZLE if spans.count_blanks(marks) > (2 if fault else 0) else _FULL


def _is_list(value: Any) -> bool:
    """Tell whether a value is a list of records, rather than a grid or a chat."""
    if type(value) is not list or not value or is_cells(value):
        return False
    return not (isinstance(value[0], dict) and value[0].keys() & {"role", "from"})


def in_item(value: Any) -> list[Record]:
    """Give the record that a line or an item of a list is, or the records of a group of them."""
    if isinstance(value, dict):
        lists = {key: v for key, v in value.items() if type(v) is list and _is_list(v)}
        is_group = any(_kind(items) == _PUZZLE for items in lists.values())
        if not is_group or any(_kind(v, deep=False) == _PUZZLE for v in value.values()):
            return [value]
        return list(_under({k: v for k, v in value.items() if k not in lists}, _in_lists(lists)))
    if not _is_list(value):
        is_chat = isinstance(value, list) and value and not is_cells(value)
        return [{"messages" if is_chat else FIRST: value}]
    most = 0 if isinstance(value[0], dict) else 2
    if value[most:] and list(map(_kind, value[:400])).count(_PUZZLE) > most:
        return list(_in_list(value))
    return [{f"column{at}": item for at, item in enumerate(value, 1)}]


def in_document(value: Record) -> Iterator[Record]:
    """Give the records of an object that is a whole file."""
    if "gridmill" in value or value.keys() >= {"sources", "parts"}:
        raise NoPuzzles("it is the manifest of a split", "give the files beside it")
    if isinstance(value.get("columns"), list) and _is_list(value.get("data")):  # pandas's "split"
        named = {f"column{at}": name for at, name in enumerate(distinct_names(value["columns"]), 1)}
        yield from ({named.get(k, k): v for k, v in r.items()} for r in _in_list(value["data"]))
        return
    if all(isinstance(v, dict) and "".join(v).isdecimal() for v in value.values()):  # Its "columns"
        value = {key: list(column.values()) for key, column in value.items()}
    kinds = {key: kind for key, member in value.items() if (kind := _kind(member))}
    lists = {k: v for k, v in value.items() if type(v) is list and (_is_list(v) or k not in kinds)}
    singles = [key for key in kinds if key not in lists]
    puzzles = [key for key in singles if kinds[key] == _PUZZLE]
    stems = Counter(map(_stem, value))
    has_lists = any(kinds.get(key) == _PUZZLE or (key in kinds and not singles) for key in lists)
    if any(names.for_puzzles(key) > 1 and _kind(value[key], deep=False) for key in singles):
        yield value
    elif has_lists or (puzzles or singles)[1:] or any(stems[_stem(key)] > 1 for key in singles):
        yield from _in_lists(lists) if has_lists else ()
        for key, member in value.items():  # Each that holds grids, or stands where one should.
            is_lost = spans.is_failure(str(member)) or faults.could_be_puzzle(member)
            is_like = key in kinds or stems[_stem(key)] > 1
            if key not in lists and (is_like or (is_lost and not has_lists)):
                records = in_document(member) if isinstance(member, dict) else [{FIRST: member}]
                yield from _under({"key": key}, records)
    else:
        inner = value[singles[0]] if len(kinds) == len(singles) == 1 else None
        records = list(in_document(inner)) if isinstance(inner, dict) else [{}]
        yield from records if records not in ([inner], [{}]) else [value]


def _in_lists(lists: dict[str, list[Any]]) -> Iterator[Record]:
    """Give the records of lists that are the columns of one table, or else groups of records."""
    kinds = {key: kind for key, items in lists.items() if (kind := _kind(items))}
    [first, *others] = sorted(kinds, key=lambda key: kinds[key] != _PUZZLE)
    columns = {key: items for key, items in lists.items() if len(items) == len(lists[first])}
    is_even = columns.keys() >= kinds.keys()
    is_named = is_even and sum(names.for_puzzles(key) > 1 for key in kinds) == 1
    if others and len(set(kinds.values())) == 1 and not is_named:
        for key in kinds:
            yield from _under({"group": key}, _in_list(lists[key]))
    elif not is_even:
        raise Unreadable("its lists of puzzles and answers differ in length", "export them again")
    elif len(columns) == 1 or (not others and isinstance(lists[first][0], dict)):
        yield from _in_list(lists[first])
    else:
        yield from (dict(zip(columns, r, strict=True)) for r in zip(*columns.values(), strict=True))


def _in_list(items: list[Any]) -> Iterator[Record]:
    return (record for item in items for record in in_item(item))


def _under(shared: Record, records: Iterable[Record]) -> Iterator[Record]:
    return (shared | ({"puzzle": r[FIRST]} if FIRST in r and shared else r) for r in records)
