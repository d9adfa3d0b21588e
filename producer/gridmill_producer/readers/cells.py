"""What counts as a grid in text, and why a damaged one does not."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gridmill_solver.arrays import Grids
from gridmill_solver.terms import CELLS

from .dataset import FEW_ROWS, Bytes, Indices, Mask, flags

BLANKS = ".0Xx_-*"
CELL = r"[0-9.Xx_*-]"
GAP = r"""[ \t\r\n,;|/\[\](){}'"]"""
"""What may stand between the cells, or the rows, of a grid that is spread out."""
LONG_RUN = 27
"""So many cells in a row are meant as a grid. Two stray characters leave at least that many."""
LONGEST_GRID = 8192
"""Characters in a grid and its answer, however they are spaced. It keeps patterns quick."""
NOTHING = frozenset({"", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"})
"""How programs write a missing value, in lower case."""
ROUNDED = re.compile(r"\d[.,]?\d*E\+?(?:[3-7]\d|8[01])", re.IGNORECASE)
"""81 digits after a spreadsheet has taken them for a number."""
SHEET_ERROR = re.compile(r"#(?:NAME\?|(?:VALUE|NUM|REF|DIV/0|ERROR)!)")
"""A grid after a spreadsheet has taken it for a formula, as it does if a dash comes first."""

_WHOLE = f"{CELL}{{{CELLS}}}"
_SPREAD = "|".join(f"(?:{CELL}{{{n}}}{GAP}+){{{CELLS // n - 1}}}{CELL}{{{n}}}" for n in (1, 3, 9))
# An apostrophe in front and ="..." are how people keep a spreadsheet from rounding the digits.
_DRESSED = (
    rf"""^\s*(?:'{_WHOLE}'?|=?"{_WHOLE}"|{_WHOLE}"""
    rf"""|[ |\[({{'"]*(?:{_SPREAD}){GAP}*)\s*$"""
)
_dressed = re.compile(_DRESSED, re.ASCII).match
has_whole_run = re.compile(f"(?<!{CELL}){_WHOLE}(?!{CELL})").search
_long_run = re.compile(f"{CELL}{{{LONG_RUN}}}").search
_not_cells = re.compile(f"[^{CELL[1:]}")
_gaps = re.compile(f"{GAP}+")
_AFTER_DIGIT = r"(?:\.0+(?:[eE]\+00)?|[eE]\+00)"
_many_numbers = re.compile(
    rf"(?:(?:\d{_AFTER_DIGIT}?)?(?:[,;\t] *+|(?<=\d) ++|(?<=\d)$)){{8,}}+\s*"
).fullmatch
_COLOUR = re.compile(r"\x1b\[[\d;]*m")

_EACH_BYTE = np.uint64(0x0101010101010101)
_DIGITS = frozenset("123456789")
_RULES = "=#~+<>—–•"
_FEWEST_GIVENS = 12
_NOT_A_CELL = 255
_VALUES = bytes(
    0 if chr(byte) in BLANKS else byte - ord("0") if chr(byte) in "123456789" else _NOT_A_CELL
    for byte in range(256)
)
_OTHER_BYTES = bytes(byte for byte in range(256) if _VALUES[byte] == _NOT_A_CELL)
# What word processors, web pages, East Asian keyboards and `cat` put into plain text.
_PLAIN = {0xA0: " ", 0x3000: " ", 0x2026: "...", 0x200B: "", 0xFEFF: ""} | {
    0xFEE0 + ord(character): character for character in "0123456789.Xx_-*,;"
}
_QUOTED_CHARACTERS = 200


def tidy(text: str) -> str:
    """The text without colour codes or look-alike characters, and with 5 for 5.0 in a row."""
    if not text.isascii():
        text = text.translate(_PLAIN)
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if (".0" in text or "+00" in text) and len(text) <= LONGEST_GRID and _many_numbers(text):
        text = re.sub(_AFTER_DIGIT, "", text)
    return text


def only_cells(text: str) -> str:
    return text.encode("ascii", "ignore").translate(None, _OTHER_BYTES).decode()


def count_blanks(text: str) -> int:
    if blanks := sum(map(text.count, BLANKS)):
        return blanks
    return CELLS - len(only_cells(text)) if _has_unknown_blanks(text) else 0


def _has_unknown_blanks(text: str) -> bool:
    """Whether this is a puzzle but for its blanks, rather than an answer with a stray character."""
    marks = _gaps.sub("", text)
    return len(marks) == CELLS and is_in_unknown_style(marks) and not _long_run(marks)


def is_in_unknown_style(marks: str) -> bool:
    """Whether these are digits and one other character, such as "o" or "?", that draws no rule."""
    others = set(marks) - _DIGITS
    return len(others) == 1 and others.isdisjoint(BLANKS + _RULES) and bool(only_cells(marks))


def is_grid(text: str) -> bool:
    """Whether the text has the shape of a grid, with nothing else in it."""
    return CELLS - LONG_RUN <= len(text) <= LONGEST_GRID and _dressed(tidy(text)) is not None


def is_attempt(text: str) -> bool:
    """Whether the text is meant as a grid, sound or damaged."""
    text = tidy(text).strip()
    if ROUNDED.fullmatch(text):
        return True
    if len(text) < LONG_RUN:
        return False
    cells, marks = only_cells(text), _gaps.sub("", text)
    if _has_unknown_blanks(text):
        return True
    if not cells.strip(BLANKS):
        return len(cells) == CELLS and cells[0] in ".0"  # Anything else is a ruled line.
    share = len(cells) / len(marks)
    if _long_run(text):
        return share > 0.7
    return share > 0.85 and len(marks) > CELLS - 12  # Longer than any hash in hexadecimal.


def usual_blank(texts: Iterable[str]) -> str:
    counts = Counter("".join(texts))
    return max(BLANKS, key=counts.__getitem__)


def shown(text: str) -> str:
    """Offending text for a message: short, on one line, and with control characters spelled out."""
    short = text[:_QUOTED_CHARACTERS]
    if not short.isprintable():
        short = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in short)
    return short + ("…" if len(text) > _QUOTED_CHARACTERS else "")


def why_not(text: str) -> str:
    """The fault of a text that `to_grids` did not take."""
    text = tidy(text).strip()
    return f"{_fault(text)}: {shown(text)}" if text else "the puzzle is missing"


def _fault(text: str) -> str:
    if ROUNDED.fullmatch(text):
        return "a spreadsheet has rounded the puzzle's digits to a number"
    if SHEET_ERROR.fullmatch(text):
        return "a spreadsheet has put an error in the puzzle's place"
    marks = text if _long_run(text) else _gaps.sub("", text)
    if len(marks) > 2 and marks[0] == marks[-1] and marks[0] in "'\"":
        marks = marks[1:-1]
    if stray := _not_cells.search(marks):
        return f"cell {stray.start() + 1} is {stray[0]!r}, which is neither a digit nor a blank"
    if len(marks) != CELLS:
        stripped = CELLS - 20 < len(marks) < CELLS - 1 and marks.isdigit() and marks[0] != "0"
        return f"{len(marks)} cells, not 81" + (" (leading zeros lost?)" if stripped else "")
    blanks = sorted(set(marks) & set(BLANKS), key=lambda blank: (marks.count(blank), blank))
    if len(blanks) > 1 and set(blanks) != {".", "0"}:
        return f"cell {marks.index(blanks[0]) + 1} is {blanks[0]!r} where blanks are {blanks[-1]!r}"
    return "the cells are unevenly set apart" if marks.strip(BLANKS) else "there are no digits"


def buffers(texts: pa.Array) -> tuple[NDArray[np.int32], Bytes]:
    """Where each string starts, and the last ends, in the bytes of just these strings."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    return bounds - bounds[0], np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]


def is_cell(data: Bytes) -> Mask:
    mask: Mask = data - np.uint8(ord("-")) <= ord("9") - ord("-")
    mask &= data != ord("/")  # The one character from "-" to "9" that is no cell.
    mask |= data | np.uint8(0x20) == ord("x")
    mask |= data == ord("_")
    mask |= data == ord("*")
    return mask


def are_full(grids: Grids) -> Mask:
    """Which grids have no blank. The first eight cells, read as one number, rule out most."""
    if not len(grids):
        return np.zeros(0, bool)
    first = np.ndarray(len(grids), np.uint64, grids, strides=(CELLS,))
    full: Mask = (first - _EACH_BYTE) & (_EACH_BYTE << 7) == 0  # Only a zero borrows.
    full[full] = grids[full].min(axis=1) > 0
    return full


def spans_at(data: Bytes, starts: Indices, size: int) -> Bytes:
    """The `size` bytes from each start, one span after another."""
    if not len(starts) or not size:
        return data[:0]
    windows = np.ndarray(len(data) - size + 1, f"V{size}", data, strides=(1,))
    spans: Bytes = windows[starts].view(np.uint8)
    return spans


def grids_at(data: Bytes, starts: Indices) -> tuple[Grids, Mask]:
    """The grids whose 81 characters begin at `starts`, and which of them are sound."""
    return _convert(spans_at(data, starts, CELLS))


def _convert(data: Bytes) -> tuple[Grids, Mask]:
    characters = data.reshape(-1, CELLS)
    grids = characters - np.uint8(ord("0"))
    sound = np.ones(len(grids), bool)
    if grids[:1].max(initial=0) <= 9 and grids.max(initial=0) <= 9:  # The first spares a pass.
        return grids, sound
    grids *= (characters != ord(".")).view(np.uint8)
    if grids.max(initial=0) > 9:
        odd = np.flatnonzero(grids.max(axis=1) > 9)
        grids[odd], sound[odd] = _convert_rare_blanks(characters[odd])
    return grids, sound


def _convert_rare_blanks(characters: Bytes) -> tuple[Grids, Mask]:
    """A rare blank must be its grid's only kind: one X among dots is a stray character."""
    grids = np.frombuffer(characters.tobytes().translate(_VALUES), np.uint8).reshape(-1, CELLS)
    blanks = (characters | np.uint8(0x20)) * (grids == 0)  # In lower case, and 0 for a digit.
    one_kind = blanks.max(axis=1) - np.uint8(1) == (blanks - np.uint8(1)).min(axis=1)
    highest = grids.max(axis=1)
    sound = one_kind & (highest > 0) & (highest != _NOT_A_CELL)
    return grids * sound[:, None], sound


def to_grids(texts: pa.Array) -> tuple[Grids, Mask]:
    """The grid that each text is, and which are sound. The others are all zeros.

    Each way of writing a grid is tried only on the texts that the cheaper ways left.
    """
    texts = texts.fill_null("") if texts.null_count else texts
    grids, sound = _bare(texts)
    for attempt in (_trimmed, _undressed, _tidied):
        if sound.all():
            break
        left = np.flatnonzero(~sound & (np.diff(buffers(texts)[0]) >= CELLS))
        if len(left):
            grids[left], sound[left] = attempt(texts.take(left))
    return grids, sound


def _bare(texts: pa.Array) -> tuple[Grids, Mask]:
    bounds, data = buffers(texts)
    fits = np.diff(bounds) == CELLS
    if fits.all():
        return _convert(data)
    return _placed(fits, *grids_at(data, bounds[:-1][fits].astype(np.int64)))


def _trimmed(texts: pa.Array) -> tuple[Grids, Mask]:
    return _bare(pc.ascii_trim_whitespace(texts))


def _undressed(texts: pa.Array) -> tuple[Grids, Mask]:
    if len(texts) <= FEW_ROWS:
        return _tidied(texts)
    matches = pc.match_substring_regex(texts, _DRESSED)
    _, data = buffers(texts.filter(matches))
    return _placed(flags(matches), *_convert(np.compress(is_cell(data), data)))


def _tidied(texts: pa.Array) -> tuple[Grids, Mask]:
    bare = [only_cells(tidy(text)) if is_grid(text) else "" for text in texts.to_pylist()]
    return _bare(pa.array(bare, pa.string()))


def _placed(rows: Mask, grids: Grids, sound: Mask) -> tuple[Grids, Mask]:
    everywhere = np.zeros((len(rows), CELLS), np.uint8)
    everywhere[rows] = grids
    found = rows.copy()
    found[rows] = sound
    return everywhere, found


def clashes(grids: Grids) -> Mask:
    """Whether a digit stands twice in a column or a box, as it does when rows are mixed up."""
    bits = ((1 << grids.astype(np.int32)) >> 1).reshape(-1, 3, 3, 3, 3)
    clash = np.zeros(len(bits), bool)
    for unit in ((1, 2), (2, 4)):  # The axes are: grid, band, row, stack, column.
        clash |= (bits.sum(axis=unit) != np.bitwise_or.reduce(bits, axis=unit)).any(axis=(1, 2))
    return clash


def is_solved(grids: Grids) -> Mask:
    solved: Mask = are_full(grids) & ~clashes(grids)
    return solved


def agree(puzzles: Grids, answers: Grids) -> Mask:
    """Whether each answer keeps nearly all of its puzzle's givens, so that it is meant for it."""
    givens = np.count_nonzero(puzzles, axis=1)
    kept = np.count_nonzero((puzzles == answers) & (puzzles > 0), axis=1)
    mask: Mask = (givens > 0) & (4 * kept >= 3 * givens)
    return mask


def hides_puzzle(text: str, answer: str) -> bool:
    """Whether a text has the givens of a puzzle to this answer, with whatever for blanks."""
    answer = only_cells(answer)
    if len(answer) != CELLS or not CELLS <= len(text) <= LONGEST_GRID:
        return False
    places = sliding_window_view(np.frombuffer(text.encode("ascii", "replace"), np.uint8), CELLS)
    givens = ((places > ord("0")) & (places <= ord("9"))).sum(axis=1)
    kept = (places == np.frombuffer(answer.encode(), np.uint8)).sum(axis=1)
    return bool(((kept == givens) & (givens >= _FEWEST_GIVENS) & (givens < CELLS)).any())
