"""How a dataset was read. A job keeps it, for the summary and to write rows back as they came."""

from dataclasses import dataclass, field


@dataclass
class Layout:
    """Stored as JSON, so every field that is added needs a default."""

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
    """Lines of comments and titles. It grows as the file is read."""
    left_out: list[str] = field(default_factory=list)
    """On an archive's first dataset: each member that holds no puzzle, with what it is instead."""
