"""A JSON document: an array, which is streamed, or an object, which is read whole."""

import re
from collections.abc import Iterator
from typing import Any

from gridmill_models.layout import Layout
from gridmill_solver.errors import InputError

from . import cells, columns, json_records, limits
from .dataset import Dataset
from .json_records import Item, is_attempt, leaves
from .objects import to_text

_FILLER = r"(?:[\s\x1a\ufeff]++|(?://|#|```).*+)*+"
"""Space, and the comments and fences that people leave around JSON."""
_CELL_VALUE = r"(?:[\d.]+|null)\s*,"
_opening = re.compile(
    rf'{_FILLER}(?:\{{\s*["}}]|\[\s*(?:[\]{{"]|\[\s*(?:[\[{{"]|{_CELL_VALUE})|{_CELL_VALUE}))'
).match
_lone_row = re.compile(rf"{_FILLER}\[[^\[\]{{}}]{{,60}}\],?\s*\n\s*\[").match
_printed_array = re.compile(r"""\s*\[+(?:'|\d\.? +\d)""").match
"""What Python and NumPy print, which the reader of free text takes."""
_skip_filler = re.compile(_FILLER)
_decode = json_records.DECODER.raw_decode
_MOST_PARTS = (
    ("[{:", limits.JSON_OBJECT_PARTS, "arrays, objects and keys"),
    (",", limits.JSON_OBJECT_VALUES, "values"),
)
_REMEDY = "save it as JSON Lines, or as one array of puzzles"


def matches(text: str) -> bool:
    return bool(_opening(text)) and not _lone_row(text) and not _printed_array(text)


def read(texts: Iterator[str], wanted: str | None) -> Dataset:
    items = (Item(n, *found) for n, found in enumerate(_Document(texts).values(), 1))
    return json_records.read(items, Layout("JSON"), wanted)


class _Document:
    """Steps over the outermost brackets and commas. The library parses all that is inside them."""

    def __init__(self, texts: Iterator[str]) -> None:
        self._texts = texts
        self._text = ""
        self._at = 0
        self._lines_before = 0

    def values(self) -> Iterator[tuple[Any, int]]:
        """Each record, with the length of its text if it is held on its own."""
        while opening := self._next_character():
            if opening == "[" and not self._is_one_grid():
                yield from self._array()
            else:
                limit = limits.JSON_OBJECT_BYTES
                yield from ((record, 0) for record in _records(self._value(limit)[0]))
            self._at += self._next_character() == ","

    def _is_one_grid(self) -> bool:
        self._fill(4096)
        try:
            return is_attempt(_decode(self._text[self._at : self._at + 4096])[0])
        except (ValueError, RecursionError):
            return False

    def _array(self) -> Iterator[tuple[Any, int]]:
        self._at += 1
        while self._next_character() != "]":
            value, size = self._value(limits.LINE_BYTES)
            if isinstance(value, dict) and any(map(_is_collection, value.values())):
                yield from ((record, size // len(value)) for record in _records(value))
            else:
                yield value, size
            if (following := self._next_character()) not in (",", "]"):
                raise self._not_json("Expecting ',' or ']'", self._at)
            self._at += following == ","
        self._at += 1

    def _value(self, limit: int) -> tuple[Any, int]:
        self._fill(64)  # So that no short number is cut in two.
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except RecursionError:
                raise limits.too_deep() from None
            except MemoryError:
                raise InputError(f"the JSON needs more memory than there is; {_REMEDY}") from None
            except ValueError as error:
                self._read_on(limit, error)
            else:
                if end < len(self._text) or not self._fill(end - self._at + 1):
                    size, self._at = end - self._at, end
                    return value, size

    def _read_on(self, limit: int, error: ValueError) -> None:
        """Fetch more of a value that did not parse, unless more cannot help."""
        held = len(self._text) - self._at
        cause, at = getattr(error, "msg", "a number is too long"), getattr(error, "pos", self._at)
        if at < len(self._text) - 16 and not cause.startswith("Unterminated"):
            raise self._not_json(cause, at) from None
        back = len(self._text) - at
        size = limit + 1 if held > limits.LINE_BYTES else 2 * held + 1
        if held <= limit and not self._fill(size):
            raise self._not_json(cause, len(self._text) - back) from None
        for marks, most, what in _MOST_PARTS:
            if sum(map(self._text.count, marks)) > most:
                raise InputError(f"one JSON value passes the limit of {most:,} {what}; {_REMEDY}")
        if held > limit or len(self._text) > limits.JSON_OBJECT_BYTES:
            raise InputError(f"one JSON value passes the limit of {limit >> 20} MB; {_REMEDY}")

    def _fill(self, size: int) -> bool:
        """Hold `size` characters from here on if there are that many; say if any came."""
        pieces, held = [], len(self._text) - self._at
        while held < size and (piece := next(self._texts, None)) is not None:
            pieces.append(piece)
            held += len(piece)
        if not any(pieces):
            return False
        self._lines_before += self._text.count("\n", 0, self._at)
        self._text, self._at = "".join([self._text[self._at :], *pieces]), 0
        return True

    def _next_character(self) -> str:
        while True:
            end = _skip_filler.match(self._text, self._at).end()  # type: ignore[union-attr]
            if end < len(self._text) - 3:
                break
            # A comment may go on in the text to come, so its line is looked at again.
            self._at = max(self._text.rfind("\n", self._at, end), self._at)
            held = len(self._text) - self._at
            if held > limits.LINE_BYTES or not self._fill(held + 1):
                break
        self._at = end
        return self._text[end : end + 1]

    def _not_json(self, cause: str, at: int) -> InputError:
        line = self._lines_before + self._text.count("\n", 0, at) + 1
        near = cells.shown(self._text[max(at - 20, 0) : at + 20].strip())
        return InputError(
            f"the JSON is cut off or damaged at line {line:,} "
            f"({cause.removesuffix(' at')}, near {near}); mend it or export it again"
        )


def _values_of(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value


def _holds_grid(value: Any) -> bool:
    return any(is_attempt(leaf) for _, leaf in leaves(value))


def _is_record(value: Any) -> bool:
    """Whether a value is one puzzle with what belongs to it, rather than many."""
    if not isinstance(value, dict):
        return is_attempt(value)
    keys = [key for key, member in value.items() if is_attempt(member)]
    named = any(columns.names_puzzles(key) or columns.names_answers(key) for key in keys)
    numbered = len({re.sub(r"\d+", "", key) for key in keys}) < len(keys)
    full = sum(not cells.count_blanks(to_text(value[key])[0]) for key in keys[:3])
    return len(keys) == 1 or (not numbered and len(keys) <= 4 and (named or full == 1))


def _is_collection(value: Any) -> bool:
    if not isinstance(value, list) or is_attempt(value):
        return False
    return sum(map(_is_puzzle, value[:20])) > 1


def _is_puzzle(value: Any) -> bool:
    if isinstance(value, dict):
        return _holds_grid(value)
    return is_attempt(value) and cells.count_blanks(to_text(value)[0]) > 0


def _records(value: Any, depth: int = 0) -> Iterator[Any]:
    """The records in an object, wherever it keeps them."""
    if depth > limits.NESTING:
        raise limits.too_deep()
    if not isinstance(value, dict | list) or is_attempt(value):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _records(item, depth + 1) if _is_collection(item) else [item]
    elif table := _as_table(value):
        yield from table
    else:
        yield from _members(value, depth)


def _members(value: dict[str, Any], depth: int) -> Iterator[Any]:
    holders = {key: member for key, member in value.items() if _holds_grid(member)}
    if not holders or (_is_record(value) and not any(map(_is_collection, holders.values()))):
        yield value
        return
    by_name = sum(map(_is_record, holders.values())) > 1
    for key, member in value.items():
        if by_name and (
            _is_record(member) or (key not in holders and 2 * len(holders) >= len(value))
        ):
            yield (
                {"key": key, **member}
                if isinstance(member, dict)
                else {"key": key, "puzzle": member}
            )
        elif key in holders:
            for record in _records(member, depth + 1):
                if len(holders) > 1:
                    record = record if isinstance(record, dict) else {"puzzle": record}
                    record = {"group": key, **record}
                yield record


def _as_table(value: dict[str, Any]) -> Iterator[Any] | None:
    """The rows of an object that keeps a table by its columns, as pandas does."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        keys = list(map(str, names))
        return (dict(zip(keys, r, strict=False)) if isinstance(r, list) else r for r in rows)
    lists = {
        key: _values_of(member)
        for key, member in value.items()
        if isinstance(member, dict | list) and not is_attempt(member)
        if isinstance(member, list) or all(key.isdigit() for key in member)
    }
    grids = {key: [v for v in member[:20] if is_attempt(v)] for key, member in lists.items()}
    grids = {key: some for key, some in grids.items() if some}
    full = [k for k, some in grids.items() if not cells.count_blanks(to_text(some[0])[0])]
    answers = [key for key in grids if key in full or columns.names_answers(key)]
    if not grids or (len(grids) > 1 and len(grids) - len(answers) > 1):
        return None  # Several lists of puzzles, such as "easy" and "hard".
    sizes = {len(lists[key]) for key in grids}
    if len(sizes) > 1:
        raise InputError(
            f"its lists {', '.join(map(repr, grids))} differ in length, so puzzles and answers "
            "cannot be paired; export it again"
        )
    table = {key: member for key, member in lists.items() if {len(member)} == sizes}
    return (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
