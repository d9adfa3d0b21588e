"""Whether text is a table, and if so with what separator, header and columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gridmill_models.layout import Layout
from gridmill_solver.terms import CELLS

from . import cells, columns, limits
from .columns import Roles
from .dataset import SAMPLE_ROWS
from .lines import is_comment
from .records import split_record

_KINDS = {",": "CSV", "\t": "TSV", ";": "CSV", "|": "CSV", " ": "a table", ":": "a table"}
_WEAK = " :"
"""Free text is full of these, so they make a table only where something else says so."""
_is_number = re.compile(r"\s*[-+]?[\d.,]+\s*").fullmatch


@dataclass(frozen=True)
class Dialect:
    layout: Layout
    separator: str
    padded: bool
    """Whether a space follows each separator."""
    first_line: int
    """The line below the header, or 1."""
    header: list[str]
    groups: list[range]
    """The fields that make each of the layout's columns."""
    roles: Roles

    @property
    def width(self) -> int:
        return self.groups[-1].stop


class _Record(NamedTuple):
    at: int
    span: int
    fields: list[str]
    grids: int
    """How many sound grids it has."""


def sniff(head: Sequence[str], wanted: str | None) -> Dialect | None:
    text = "\n".join(head)
    splits = {separator: _split(head, separator) for separator in _KINDS if separator in text}
    scores = {s: sum(record.grids > 0 for record in records) for s, records in splits.items()}
    with_grids = sum(1 for line in head if cells.has_whole_run(line) and not is_comment(line))
    for separator in sorted(scores, key=lambda s: (s in _WEAK, -scores[s])):
        if scores[separator] and 2 * scores[separator] >= with_grids:
            is_even = 10 * scores[separator] >= 9 * with_grids
            if dialect := _as_table(head, splits[separator], separator, wanted, is_even):
                return dialect
    return None


def _split(head: Sequence[str], separator: str) -> list[_Record]:
    records, at = [], 0
    while at < len(head):
        fields, span, _ = split_record(head.__getitem__, at, len(head), separator)
        grids = sum(map(cells.is_grid, fields)) if len(fields) > 1 else 0
        if len(fields) >= CELLS and not grids:
            one_cell = sum(len(cells.tidy(f).strip().removesuffix(".0")) <= 1 for f in fields)
            has_digits = any(f.strip().isdigit() or ".0" in f for f in fields)
            grids = one_cell // CELLS if has_digits else 0
        if any(field.strip() for field in fields):
            records.append(_Record(at, span, fields, grids))
        at += span
    return records


def _as_table(
    head: Sequence[str], records: list[_Record], separator: str, wanted: str | None, is_even: bool
) -> Dialect | None:
    width = _usual_width(records)
    if width > limits.COLUMNS:
        if separator in _WEAK:
            return None
        raise limits.too_wide()
    first = next(at for at, record in enumerate(records) if _is_data(record))
    header = _find_header(records[:first], records[first:], width)
    body = [r for r in records[first:] if len(r.fields) == width and _is_data(r)]
    body = [r for r in body if not is_comment(head[r.at])] or body
    rows = [record.fields for record in body[:SAMPLE_ROWS] + body[SAMPLE_ROWS:][-SAMPLE_ROWS:]]
    titles = list(header.fields) if header else []
    if len(titles) == width - 1 and any(row[-1].strip() for row in rows) and _counts_rows(rows):
        titles.insert(0, "")  # R leaves its column of row names out of the header.
    width = max(width, min(len(titles), limits.COLUMNS))

    names = columns.distinct_names([t.removeprefix("# ") for t in titles], width)
    values = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    groups = columns.group_cells(names, values)
    sample = columns.gather(values, groups)
    names = [columns.group_name(names, group) for group in groups]
    sound = [at for at, column in enumerate(sample) if any(map(cells.is_grid, column))]
    if not sound or (not header and not is_even):
        return None
    if separator in _WEAK and wanted is None:
        named = header and any(columns.names_puzzles(names[at]) for at in sound)
        has_rivals = sum(cells.count_blanks(sample[at][0]) > 9 for at in sound) > 1
        has_more_than_cells = len(sound) < len(groups) < width
        is_regular = 10 * len(body) >= 8 * sum(record.grids > 0 for record in records)
        has_sign = (named and len(titles) == width) or has_rivals or has_more_than_cells
        if not (is_regular and has_sign):
            return None

    roles = columns.choose(names, sample, wanted)
    start = header.at + header.span if header else 0
    layout = Layout(
        _KINDS[separator],
        columns=names,
        header=titles if header and len(groups) == width else None,
        puzzle_column=names[roles.puzzle],
        answer_column=None if roles.answer is None else names[roles.answer],
        separator=separator,
        blank=cells.usual_blank(sample[roles.puzzle]),
        passed_over=sum(record.at < header.at for record in records) if header else 0,
    )
    padded = all(field[:1] in ("", " ") for row in rows for field in row[1:])
    return Dialect(layout, separator, padded, start + 1, titles, groups, roles)


def _is_data(record: _Record) -> bool:
    if record.grids or any(map(cells.SHEET_ERROR.fullmatch, record.fields)):
        return True
    return not is_comment(record.fields[0]) and any(map(cells.is_attempt, record.fields))


def _usual_width(records: Sequence[_Record]) -> int:
    """The most fields that a fair share of the undamaged rows have: an answer may be optional."""
    rows = [record for record in records if record.grids]
    whole = [r for r in rows if sum(map(cells.is_attempt, r.fields)) <= r.grids] or rows
    most = max(record.grids for record in whole)
    counts = Counter(len(record.fields) for record in whole)
    richest = Counter(len(record.fields) for record in whole if record.grids == most)
    [(usual, _)], [(rich, rich_rows)] = counts.most_common(1), richest.most_common(1)
    return rich if 10 * rich_rows >= len(whole) else usual


def _counts_rows(rows: Sequence[Sequence[str]]) -> bool:
    return all(row[0].isdigit() and len(row[0]) < 12 for row in rows)


def _find_header(above: list[_Record], below: list[_Record], width: int) -> _Record | None:
    """The line of names above the first row, which a damaged first row must not pass for."""
    row = next(record.fields for record in below if record.grids and len(record.fields) == width)
    grids = [at for at, field in enumerate(row) if cells.is_grid(field)]
    fitting = [r for r in reversed(above) if len(r.fields) >= max(width - 1, 2)]
    for record in fitting:
        if sum(bool(field.strip()) for field in record.fields) > 1 or len(record.fields) == 2:
            names = [record.fields[at] for at in grids if at < len(record.fields)]
            if any(_is_known_name(name) for name in names):
                return record
    for record in fitting:
        names = [field.strip() for field in record.fields]
        numbered = [name for name in names if name.isdigit()]
        if len(numbered) >= min(width - 1, CELLS) and _is_count(numbered) and not record.grids:
            return record  # What pandas calls columns that have no names.
        has_names = all(re.search(r"[^\W\d]", "".join(names[at : at + 1])) for at in grids[:1])
        is_title = sum(map(bool, names)) < min(width - 1, 2) or is_comment(record.fields[0] + " x")
        is_row = any(map(_is_number, names)) or any(
            n.lower() in cells.NOTHING - {""} for n in names
        )
        if has_names and not is_title and not is_row and len(names) <= width + 1:
            return record
    return None


def _is_known_name(name: str) -> bool:
    return len(name.split()) <= 2 and (columns.names_puzzles(name) or columns.names_answers(name))


def _is_count(numbers: list[str]) -> bool:
    return numbers in ([str(first + n) for n in range(len(numbers))] for first in (0, 1))
