"""One line as a row of a grid: bare, ruled, set apart, or with empty fields for blanks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from .cells import BLANKS, CELL, LONG_RUN, is_in_unknown_style, only_cells

SIZE = 9
LONGEST_ROW = 200
EMPTY = " "
"""In a row's cells, a blank that was an empty field."""

_BETWEEN = r"""[\s|!,;:\[\](){}'"\u2500-\u257f]"""
_row = re.compile(
    "|".join(
        f"{_BETWEEN}*+(?:{CELL}{{{n}}}{_BETWEEN}++){{{SIZE // n - 1}}}{CELL}{{{n}}}{_BETWEEN}*+"
        for n in (9, 3, 1)
    )
).fullmatch
_between = re.compile(_BETWEEN)
_remark = re.compile(r"\s(?:#|//).*")
_word = re.compile(r"[^\W\d_Xx]{2}").search
_DATE = r"(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:19|20)\d\d"
_figure = re.compile(
    rf"""[\s'"(\[*=_-]*(?:(?:{_DATE})(?:[ T][\d:.]+Z?)?"""
    r"""|(?:[1-9]\d{0,6}|0\d{0,2}|[1-9]\d{0,2}(?:,\d{3}){1,2})(?:[ /x]\d{1,5}){0,2}[.:]?)"""
    r"""[\s'",;)\]*=_-]*"""
).fullmatch
_FEWEST_CELLS = 5


def is_figure(text: str) -> bool:
    """Whether a line is a count, a number or a date, as in a title."""
    return _figure(text) is not None and not (
        text.count("-") + text.count("_") > 4 < len(text) < 11
    )


def _fields(text: str) -> list[str] | None:
    """The fields of a line in which each is one cell or empty."""
    separator = max(",;\t|", key=text.count)
    if text.count(separator) < SIZE - 1:
        return None
    fields = [_unquoted(field.strip(" ")) for field in text.split(separator)]
    return fields if all(len(field) <= 1 for field in fields) else None


def _unquoted(field: str) -> str:
    """A quote on its own is a stray character, and must not pass for an empty field."""
    return field if field == '"' else field.strip(' "')


def looks_like_row(text: str) -> bool:
    """Whether a line is a row with a digit in it, in any style."""
    if len(text) > LONGEST_ROW or not re.search(r"\d|\.{3}|\. \.", text):
        return False
    return bool(_row(_remark.sub("", text)) or (len(text) < 60 and _fields(text)))


@dataclass(frozen=True)
class RowStyle:
    """What only the other rows of a file can tell about a row."""

    blanks: str = ""
    """The blanks in use. Nine dashes are a row where a dash is one, and otherwise a rule."""
    fields: int = SIZE
    margin: int = 0
    """The empty fields to the left of the grid."""

    @classmethod
    def of(cls, lines: Sequence[str]) -> Self:
        lines = [line for line in lines if len(line) <= LONGEST_ROW and re.search("[1-9]", line)]
        blanks = set("".join(only_cells(line) for line in lines if _row(line))) & set(BLANKS)
        rows = [row for row in map(_fields, lines) if row and set("".join(row)).isdisjoint(BLANKS)]
        rows = [row for row in rows if sum(map(bool, row)) < SIZE]
        if not rows:
            return cls("".join(blanks))
        [(fields, _)] = Counter(map(len, rows)).most_common(1)
        used = [at for row in rows if len(row) == fields for at, cell in enumerate(row) if cell]
        # The grid may lie anywhere among the fields that covers all the digits.
        margins = range(max(max(used) - SIZE + 1, 0), min(min(used), fields - SIZE) + 1)
        if len(margins) != 1:
            return cls("".join(blanks))
        return cls("".join(blanks) + EMPTY, fields, margins[0])

    def cells(self, text: str) -> str | None:
        """The nine cells of a sound row."""
        if "#" in text or "/" in text:
            text = _remark.sub("", text)
        if _row(text):
            cells = text if len(text) == SIZE else only_cells(text)
            is_rule = not cells.strip("Xx_*-") and cells[0] not in self.blanks
            return None if is_rule else cells
        fields = _fields(text) if EMPTY in self.blanks else None
        if fields is None or len(fields) != self.fields:
            return None
        cells = "".join(field or EMPTY for field in fields[self.margin : self.margin + SIZE])
        digits = cells.replace(EMPTY, "")
        return cells if digits == "".join(fields) and not digits.strip("123456789") else None


def is_damaged_row(text: str) -> bool:
    """Whether a line that is no sound row is meant as one."""
    fields = [field.strip() for field in text.split(max(",;\t", key=text.count))]
    is_one_field_off = len(fields) == SIZE and sum(len(field) > 1 for field in fields) == 1
    if is_one_field_off and any(len(field) == 1 and field.isdigit() for field in fields):
        return True
    cells, marks = only_cells(text), _between.sub("", text)
    if len(marks) == SIZE and is_in_unknown_style(marks) and not is_figure(text):
        return True
    if not re.search(r"\d", text) or _word(text) or is_figure(text):
        return False
    separators = max(map(text.count, ",;\t"))
    enough = len(cells) >= _FEWEST_CELLS or (separators >= SIZE - 3 and len(marks) <= SIZE + 1)
    return enough and len(cells) < LONG_RUN and len(marks) - len(cells) <= 2


def grid_text(text: str) -> str | None:
    """The cells of a text that is nine rows, with nothing but rules between them."""
    lines = text.splitlines()
    style = RowStyle.of(lines)
    rows = [style.cells(line) for line in lines]
    if any(not row and re.search(r"\w", line) for row, line in zip(rows, lines, strict=True)):
        return None
    cells = "".join(filter(None, rows)).replace(EMPTY, ".")
    return cells if len(cells) == SIZE * SIZE else None
