"""Find the grid in a model's reply, which may be set in Markdown or LaTeX."""

import re

from gridmill_producer.readers.cells import grammar, search
from gridmill_producer.readers.cells.grammar import Cells
from gridmill_producer.readers.cells.marks import SIDE

_STRESSED = re.compile(r"\*\*(\d)\*\*|\\[a-z]{1,12}(?:\{[a-z]{1,20}\})?\{(\d)\}")
_LATEX_BREAK = re.compile(
    r"\\begin\{\w{1,20}\}(?:\{[clr| ]{1,60}\})?|\\end\{\w{1,20}\}|\\\\ *\n?|\\hline *\n?"
)
_LIST = re.compile(r"""\[[\d\s,'"\[\]]{160,2000}\]""")
_TABLE = re.compile(r"(?m)(?:^ *\|.*\| *\r?$\n?){9,}")
_is_rule = re.compile(r"[\s|:+-]*").fullmatch


def find_in_reply(value: object, digits: str | None = None) -> Cells:
    """Give the reply's last full grid, or else its last grid."""
    if not (cells := grammar.read(value, digits)).fault or not search.needs_search(value):
        return cells
    return search.find_answer(_without_markup(str(value)), digits)


def _without_markup(text: str) -> str:
    text = _STRESSED.sub(r"\1\2", text)
    if "\\begin{" in text:
        text = _LATEX_BREAK.sub("\n", text).replace("&", " ")
    return _TABLE.sub(_without_labels, _LIST.sub("\n\n\\g<0>\n\n", text))


def _without_labels(table: re.Match[str]) -> str:
    """Take a Markdown table's heading and its rows' names away, where it has a line too many."""
    lines = [line.strip() for line in table[0].splitlines() if not _is_rule(line)]
    rows = [line[1:-1].split("|") for line in lines]
    if len(rows) != SIDE + 1 or {len(row) for row in rows} not in ({SIDE}, {SIDE + 1}):
        return table[0]
    return "".join(f"|{'|'.join(row[-SIDE:])}|\n" for row in rows[1:])
