"""How a dataset was read. A job keeps it, for the summary and to write rows back as they came."""

from dataclasses import dataclass, field, replace
from typing import NotRequired, Self, TypedDict

LINES_QUOTED = 5
PARTS_OF_A_LINE = ("before", "puzzle", "between", "answer", "after")
_SEVERAL = "several formats"


class QuotedLine(TypedDict):
    line: int
    text: str
    file: NotRequired[str]


@dataclass
class Layout:
    """Stored as JSON, so every field that is added needs a default.

    It is complete once the last batch has been read: later rows may add columns or answers.
    """

    kind: str
    """In words, for the summary: "a puzzle a line", "CSV", "Parquet"."""
    columns: list[str] = field(default_factory=list)
    """A table's distinct column names, in order; the keys of `extra`. Empty if it is no table."""
    header: list[str] | None = None
    """The header's fields just as the file has them, if it has a header."""
    puzzle_column: str | None = None
    answer_column: str | None = None
    separator: str | None = None
    blank: str = "."
    """The character that the file's first puzzles use for a blank."""
    passed_over: int = 0
    """Lines of comments and titles."""
    left_out: list[str] = field(default_factory=list)
    """Each file of the dataset that holds no puzzle, with what it is instead."""
    first_passed_over: list[QuotedLine] = field(default_factory=list)
    """The first few of the lines that were passed over."""

    def merged(self, other: Self) -> Self:
        """The layout of one file that could hold the rows of both. Neither is changed."""
        both = replace(
            self,
            kind=self.kind if self.kind == other.kind else _SEVERAL,
            passed_over=self.passed_over + other.passed_over,
            left_out=self.left_out + other.left_out,
            first_passed_over=(self.first_passed_over + other.first_passed_over)[:LINES_QUOTED],
        )
        if self._table() == other._table():
            return both
        ours, theirs = self._as_table(), other._as_table()
        rest = {*ours._rest(), *theirs._rest()}
        puzzle = _unused(str(ours.puzzle_column), rest)
        answer = ours.answer_column or theirs.answer_column
        answer = answer and _unused(answer, {*rest, puzzle})
        names = [
            {part.puzzle_column: puzzle, part.answer_column: answer}.get(name) or name
            for part in (ours, theirs)
            for name in part.columns
        ]
        both.columns = list(dict.fromkeys(names))
        both.puzzle_column, both.answer_column = puzzle, answer
        both.separator = self.separator or other.separator
        both.header = both.columns if self.header or other.header or both.kind == _SEVERAL else None
        return both

    def _table(self) -> tuple[object, ...]:
        return self.columns, self.header, self.puzzle_column, self.answer_column

    def _as_table(self) -> Self:
        if self.columns:
            return self
        parts = list(PARTS_OF_A_LINE)
        return replace(self, columns=parts, puzzle_column="puzzle", answer_column="answer")

    def _rest(self) -> list[str]:
        return [c for c in self.columns if c not in (self.puzzle_column, self.answer_column)]


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name
