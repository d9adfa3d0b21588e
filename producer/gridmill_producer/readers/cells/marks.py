"""The ways of writing one cell. Each comes down to a mark: a single character."""

import re
from functools import lru_cache
from typing import Any

SIDE = 9
BLANKS = ".0Xx_-*+"
CELL = r"[0-9.Xx_*+-]"
TEN = "\x10"
"""The mark of a cell that holds 10."""
NO_MARK = "?"
LONG_RUN = 27
"""So many cells in a row are meant as a grid. Two stray characters leave at least that many."""
LONGEST_GRID = 8192
"""Characters in a grid, however it is spaced. It keeps patterns quick."""

_WORDS = {"": ".", "-1": "-", "10": TEN, "nan": "*", "np.nan": "*", "<na>": "*", "na": "*"}
_WORDS |= dict.fromkeys(("none", "null", "nil", "undefined"), ".")
_whole_number = re.compile(r"(-1|10|\d)(?:\.0*)?(?:[eE]\+00)?", re.ASCII).fullmatch
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# What word processors, web pages, East Asian keyboards and `cat` put into plain text.
_PLAIN = {0xA0: " ", 0x3000: " ", 0x2026: "...", 0xB7: ".", 0x200B: "", 0xFEFF: ""}
_PLAIN |= {0xFEE0 + ord(character): character for character in "0123456789.Xx_-*+,;:"}
_STRAY = dict.fromkeys(map(ord, "123456789"), NO_MARK)
_TO_STANDARD: dict[str | None, dict[int, Any]] = {
    "0-8": str.maketrans("0123456789", "123456789*"),
    "2-10": str.maketrans("0123456789" + TEN, "?.123456789"),
    "A-I": _STRAY | str.maketrans("ABCDEFGHIabcdefghi", "123456789" * 2),
}


def standard(marks: str, digits: str | None) -> str:
    """Turn the marks of another set of digits into those of 1 to 9."""
    return marks.translate(_TO_STANDARD[digits]) if digits in _TO_STANDARD else marks


def tidy(text: str) -> str:
    """Give the text without colour codes and look-alike characters."""
    text = text if text.isascii() else text.translate(_PLAIN)
    return _COLOUR.sub("", text) if "\x1b" in text else text


def mark(cell: object) -> str:
    """Give the mark of a cell that is a word, a number, or an object with one of them."""
    if isinstance(cell, dict):
        keys = [key for key in cell if len(cell) == 1 or key in ("value", "val", "digit")]
        return mark(cell[keys[0]]) if len(keys) == 1 else NO_MARK
    return _mark(cell) if cell is None or isinstance(cell, str | int | float) else NO_MARK


@lru_cache(maxsize=1024, typed=True)
def _mark(cell: str | float | None) -> str:
    word = tidy(str(cell)).strip() if not isinstance(cell, int) or -9 < cell < 99 else NO_MARK
    word = number[1] if (number := _whole_number(word)) else word
    return word if len(word) == 1 else _WORDS.get(word.lower(), NO_MARK)


def count_digits(text: str) -> int:
    return sum(map(text.count, "123456789"))
