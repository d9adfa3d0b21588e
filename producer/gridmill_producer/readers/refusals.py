"""Why a file holds no puzzle, in words that name what it is instead."""

import re
from collections import Counter
from collections.abc import Sequence

from gridmill_solver.terms import CELLS

from . import cells, limits
from .dataset import NoPuzzles

_EXPORT = "export the puzzles as CSV or text"
_UNPACK = "unpack it first"
_BINARIES = {
    rb"%PDF-": ("a PDF document", _EXPORT),
    rb"\x80[\x02-\x05]": ("a Python pickle, which could run code if it were read", _EXPORT),
    rb"\xd0\xcf\x11\xe0": ("an Excel or Word file", _EXPORT),
    rb"\{\\rtf": ("a rich text (RTF) document", "save it as plain text"),
    rb"SQLite format 3\0": ("an SQLite database", _EXPORT),
    rb"\x89HDF": ("an HDF5 file", _EXPORT),
    rb"ARROW1|\xff\xff\xff\xff": ("an Arrow or Feather file", "save it as Parquet"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": ("an image", "type the puzzle as text"),
    rb"7z\xbc\xaf": ("a 7z archive", _UNPACK),
    rb"Rar!\x1a": ("a RAR archive", _UNPACK),
    rb"\x04\x22\x4d\x18": ("LZ4 data", _UNPACK),
    rb"\x7fELF": ("a program", "check that it is the right file"),
}
_OTHER_SIZES = {16: 4, 36: 6, 64: 8, 100: 10, 144: 12, 256: 16, 625: 25}
OTHER_SIDES = (4, 6, 12, 16, 25)
_ONLY_NINE = "Gridmill solves only 9×9"
_SAMPLE_LINES = 200


def refuse_binary(magic: bytes) -> None:
    for pattern, (kind, remedy) in _BINARIES.items():
        if re.match(pattern, magic, re.DOTALL):
            raise NoPuzzles(f"it is {kind}", remedy)


def refuse_unreadable(text: str) -> None:
    """Text has a control character here and there at most."""
    if len(re.findall(r"[\0-\x08\x0e-\x19]", text)) > 8 + len(text) // 30:
        raise NoPuzzles(
            "it is binary data, or text that is neither UTF-8 nor UTF-16 with a byte-order mark",
            "save the puzzles as UTF-8 text",
        )


def other_size(size: int) -> NoPuzzles:
    return NoPuzzles(f"its grids are {size}×{size}", _ONLY_NINE)


def diagnose(texts: Sequence[str]) -> NoPuzzles | None:
    """The cause, if the lines or fields are of a known kind that is not a 9×9 puzzle."""
    texts = [text[:2000] for text in texts if text.strip()][:_SAMPLE_LINES]
    if texts and texts[0].startswith("version https://git-lfs"):
        return NoPuzzles("it is a Git LFS pointer, not the data", "fetch that with `git lfs pull`")
    rows = [re.findall(r"[\w.*+-]+", text) for text in texts]
    causes = Counter(filter(None, map(_kind_of, rows)))
    for cause, count in causes.most_common(1):
        if 3 * count >= len(rows):
            return NoPuzzles(*cause)
    return None


def _kind_of(words: list[str]) -> tuple[str, str] | None:
    if any(map(cells.ROUNDED.fullmatch, words)):
        cause = "a spreadsheet has rounded the digits to numbers such as 4.3E+78"
        return cause, "go back to the original file, and import its columns as text"
    if not any(re.search(r"\d", word) for word in words):
        return None
    longest = max(words, key=len)
    candidates = len(words) in (9, 81) and all(map(_is_candidates, words)) and len(longest) > 2
    if len(longest) == 729 or candidates:
        return "it holds pencil marks (each cell's candidates)", "export the givens alone"
    if len(longest) <= 2:  # A cell a word: one row, or one grid.
        size = len(words) if len(words) in OTHER_SIDES else _OTHER_SIZES.get(len(words))
    elif len(longest) == 4 and len(words) == 1:
        size = 4 if not longest.strip("1234.0") else None
    else:
        size = _OTHER_SIZES.get(len(longest))
        if size == 4 and longest.strip("1234" + cells.BLANKS):
            size = 16 if len(words) == 1 else None  # One row of a larger grid.
        elif size and size < 10 and longest.strip("12345678"[:size] + cells.BLANKS):
            size = None
    return (f"its grids are {size}×{size}", _ONLY_NINE) if size else None


def _is_candidates(word: str) -> bool:
    return re.fullmatch("1?2?3?4?5?6?7?8?9?", word) is not None


def explain_text(head: Sequence[str], is_whole: bool) -> NoPuzzles:
    """The refusal of a text in whose head no line is a puzzle or a row of one."""
    if known := diagnose(head):
        return known
    where = (
        "it"
        if is_whole
        else f"its head ({limits.HEAD_LINES:,} lines or {limits.HEAD_BYTES >> 20} MB)"
    )
    filled = [(number, line) for number, line in enumerate(head, 1) if line.strip()]
    if not filled:
        return NoPuzzles(f"{where} is empty", "check the program that wrote it")
    for number, line in filled[:_SAMPLE_LINES]:
        if len(line) == CELLS and len(set(line) - set("123456789")) == 1 and re.search(r"\d", line):
            return NoPuzzles(f"at line {number}, {cells.why_not(line)}", "write blanks as . or 0")
        for text in (line, *re.split(r"[\s,;:|]", line[:2000])):
            if cells.is_attempt(text) and (text is not line or not re.search(r"\d{27}\W", line)):
                return NoPuzzles(f"at line {number}, {cells.why_not(text)}", "mend the file")
    return NoPuzzles(
        f"{where} has no line of 81 cells and no grid of nine rows, "
        f"and begins {filled[0][1].strip()[:40]!r}"
    )
