"""One line as a row of a grid: bare, ruled, set apart, in source code, or with empty fields."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from . import grammar, spans
from .marks import BLANKS, CELL, LONG_RUN, SIDE, count_digits, standard

EMPTY = " "
"""In a row's marks, a blank that was an empty field."""
LONGEST_ROW = 400

_RULING = dict.fromkeys([*range(0x2500, 0x2580), ord("!"), ord(":")], "|")
_NUMBERED = re.compile(r"^\s*[rR]?([0-9A-Ja-j])[.)]?(?=[\s|:,;\u2500-\u257f])")
_REMARK = r"\s(?:#|//|/\*|--\s+[A-Za-z]{2}).*"
_LEAD = re.compile(  # A label, an assignment or a call, a YAML item, or a string's continuation.
    r"^(?:.*[^\W\d_].*[:=>]|.*[A-Za-z]{2}[\w!]*(?:\[\d*\])*\s*(?=[(\[{])"
    r"""|\s*(?:-\s+)+(?=[\["'])|\s*\+\s*(?=["']))(?:\s*(?:new \w+|vec!|[\w.]+(?=\()))?"""
    r"""(?:\s*(?:`+|"{3}|'{3}))?"""
)
_TAIL = re.compile(
    _REMARK + r"""|(?<=[\])}])[\s,.]*[A-Za-z]{2}.*|</.*|\\n|\\$|(?<=["'])\s*\+\s*$"""
    r"""|(?:`+|"{3}|'{3})[\s;,)]*$|\.?\s+[A-Z][a-z]+ [a-z].*"""
)
_in_quotes = re.compile(r"""[\s\[{(]*(["'])([^"']*)\1[\s,;\]})]*""").fullmatch
_spaced = re.compile(rf"[ |]*+((?:{CELL}[ |,]++){{8}}{CELL})[ |,]*+").fullmatch
_AS_FLOAT = re.compile(r"(?<=\b\d)(?:\.0+)?(?:[eE]\+00)?\b")
_CLOSE_UP = str.maketrans("", "", " |,")
is_bare = re.compile(r"[0-9.]{9}").fullmatch


def _fields(text: str) -> list[str]:
    """Give the fields of a line in which each is one cell or empty."""
    text = text if text.isascii() else text.translate(_RULING)
    if text.count(separator := max(",;\t|", key=text.count)) < SIDE - 1:
        return []
    fields = _AS_FLOAT.sub("", text).replace(" ", "").split(separator)
    fields = [f[1:-1] if f[1:] and f[0] == f[-1] == '"' else f for f in fields]
    return fields if all(len(field) <= 1 for field in fields) else []


class RowStyle:
    """Reads rows, by what the first lines of their text tell about its style."""

    def __init__(self, head: Sequence[str], digits: str | None) -> None:
        self._head, self._digits = head, digits

    def marks(self, text: str) -> str | None:
        """Give the nine marks of a sound row."""
        if ".0" in text and (marks := self._in_fields(text)):  # "3.0" is not three cells here.
            return marks
        if not (marks := self._set_apart(text) or self._after_its_number(text)):
            return self._in_fields(text)
        # Nine dashes are a row where a dash is a blank, and otherwise a rule.
        is_foreign = marks.strip(marks[0]) or (marks[0] in "Xx_*+-" and marks[0] not in self._used)
        return None if is_foreign and not marks.strip("Xx_*+-") else marks

    def among_words(self, text: str) -> str | None:
        """Give the marks of a row with a label, a remark or source code around it."""
        bare = _TAIL.sub("", _LEAD.sub("", _TAIL.sub("", text)))
        return self.marks(bare) if bare != text else None

    def _set_apart(self, text: str) -> str | None:
        if spaced := _spaced(text):
            return spaced[1].translate(_CLOSE_UP)
        quoted = _in_quotes(text)
        marks, fault = grammar.split((quoted[2] if quoted else text).translate(_RULING), SIDE)
        is_known = not standard(marks, self._digits).strip(BLANKS + "123456789")
        return marks if len(marks) == SIDE and not fault and is_known else None

    def _after_its_number(self, text: str) -> str | None:
        return self._set_apart(_NUMBERED.sub("", text)) if self._is_numbered else None

    def _in_fields(self, text: str) -> str | None:
        if not (fields := _fields(text)) or len(fields) != self._frame[0]:
            return None
        marks = "".join(field or EMPTY for field in fields[self._frame[1] :][:SIDE])
        digits = marks.replace(EMPTY, "")
        is_known = not standard(digits, self._digits).strip("123456789")
        return marks if digits == "".join(fields) and is_known else None

    @cached_property
    def _lines(self) -> list[str]:
        return [x for x in self._head if len(x) <= LONGEST_ROW and count_digits(x)][:300]

    @cached_property
    def _used(self) -> str:
        return "".join(self._set_apart(x) or self._after_its_number(x) or "" for x in self._lines)

    @cached_property
    def _is_numbered(self) -> bool:
        found = filter(None, map(_NUMBERED.match, self._head[:200]))
        labels = "".join(m[1] for m in found if self._set_apart(m.string[m.end() : LONGEST_ROW]))
        return "12345678" in labels or "abcdefgh" in labels.lower()

    @cached_property
    def _frame(self) -> tuple[int, int]:
        """Where blanks are empty fields: how many fields a row has, and how many lie left of it."""
        rows = [row for row in map(_fields, self._lines) if any(row) and sum(map(bool, row)) < SIDE]
        rows = [row for row in rows if self._digits or set(row).isdisjoint(BLANKS)]
        for width, _ in Counter(map(len, rows)).most_common(1):
            used = [at for row in rows if len(row) == width for at, cell in enumerate(row) if cell]
            # The grid may lie anywhere among the fields that covers all the digits.
            margins = range(max(max(used) - SIDE + 1, 0), min(min(used), width - SIDE) + 1)
            if width == SIDE + 2 and 1 in margins and self._lines[-1].strip()[0] in "|│║┃":
                return width, 1
            return (width, margins[0]) if len(margins) == 1 else (0, 0)
        return 0, 0


def is_damaged(text: str) -> bool:
    """Tell whether a line that is no sound row is meant as one, or is what is left of one."""
    sizes = [len(field.strip()) for field in text.split(max(",;\t", key=text.count))]
    if _fields(text) or (len(sizes) == SIDE and 1 in sizes and sum(n > 1 for n in sizes) == 1):
        return True
    text = re.sub("None|null", ".", re.sub(_REMARK, "", text))
    marks = grammar.split(text.translate(_RULING), SIDE).marks
    others = set(marks) - set("123456789")
    if len(marks) == SIDE and others <= set("ABCDEFGHI.0_") and len(others) > 1:
        return True
    if not any(map(str.isdigit, marks)):
        return abs(len(marks) - SIDE) < 2 and sum(map(marks.count, BLANKS)) >= len(marks) - 1
    if spans.is_date(text) or (spans.is_number(text) and not re.search("[ ,;\t]{3}", text)):
        return False
    is_one_kind = len(others) == 1 and len(set("".join(filter(str.isalpha, text)))) < 6
    has_unknown_blanks = len(marks) == SIDE and is_one_kind and others.isdisjoint("=~<>—–•")
    return has_unknown_blanks or (not spans.has_word(text) and len(marks) < LONG_RUN)
