"""The limits on input. Each keeps time or memory bounded, and docs/formats.md states them all."""

from gridmill_solver.errors import InputError

from .dataset import NoPuzzles

MB = 1 << 20

LINE_BYTES = MB
"""A line of text, an item of a JSON array, an XML tag or record."""
QUOTED_LINES = 200
"""The lines that one row of a table may span."""
COLUMNS = 1000
NESTING = 100
"""Levels of JSON or XML."""
JSON_OBJECT_BYTES = 64 * MB
JSON_OBJECT_PARTS = 2_000_000
"""Arrays, objects and keys in a JSON object that is read whole. Each takes 60 bytes or more."""
JSON_OBJECT_VALUES = 8_000_000
HEAD_LINES = 100_000
HEAD_BYTES = 16 * MB
"""How far into a dataset its first puzzle may stand."""
WRAPPERS = 3
"""Compressions, one inside the other."""
XZ_WINDOW_BYTES = 256 * MB
"""`xz -9` needs 65 MB."""
MEMBERS = 10_000
WORKBOOK_BYTES = 256 * MB
"""What must be in memory: an .xls file, or an .xlsx file unpacked, apart from its sheets."""
SPOOL_BYTES = 8192 * MB
"""The temporary copy of a format that needs seeking, when it comes from a pipe or is compressed."""


def too_deep() -> InputError:
    return InputError(
        f"it is nested deeper than the limit of {NESTING} levels; save it as a flat list of puzzles"
    )


def require_near_the_top(lines: int, size: int) -> None:
    if lines > HEAD_LINES or size > HEAD_BYTES:
        raise NoPuzzles(f"its head ({HEAD_LINES:,} lines or {HEAD_BYTES >> 20} MB) has no puzzle")


def require_few_parts(json: str) -> None:
    parts = ("[{:", JSON_OBJECT_PARTS, "arrays, objects and keys")
    for signs, limit, what in (parts, (",", JSON_OBJECT_VALUES, "values")):
        if len(json) > limit and sum(map(json.count, signs)) > limit:
            raise InputError(
                f"its top-level object has over {limit:,} {what}; save it as JSON Lines"
            )


def require_narrow(columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(f"it has more columns than the limit of {COLUMNS:,}; leave some out")
