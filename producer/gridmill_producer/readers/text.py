"""Free text: puzzles on a line or in nine rows, among titles, rules and comments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_solver.terms import CELLS

from . import cells, lines
from .answers import attach_answers
from .blocks import Block
from .dataset import Dataset, faulty, merged, scattered
from .grid_rows import EMPTY, LONGEST_ROW, SIZE, RowStyle, is_damaged_row, is_figure
from .grids import TITLE, Gatherer, GridRow
from .rows import Row, from_rows

_LONGEST_DAMAGE = 1000
"""A longer line without a run of cells is no damaged puzzle."""
_section = re.compile(r"\s*\[([A-Za-z ]+)\]\s*").fullmatch
_has_words = re.compile(r"[^\W_]").search
_is_empty = re.compile(r'[\s,;"]*').fullmatch
_fragment = re.compile(rf"(?<![^\s,;:|])(?=\S*\d){cells.CELL}{{11,}}(?![^\s,;:|])").search
_with_blanks = re.compile(
    r"(?<![^\s,;:|])(?=\S*\d)(?=\S*(?:\.\.|00))[\d.]{18,}(?![^\s,;:|])"
).search
"""Longer than a time stamp, which a title may have."""
_cut_short = re.compile(r"\s*(?=.*[.0])(?!\.{20,}\s*$)[\d.]{3,}\s*").fullmatch


def read(head: Sequence[str], blocks: Iterable[Block], in_lines: bool) -> Dataset:
    """`in_lines` says that the head has more puzzles on a line than grids."""
    head = [cells.tidy(line) for line in head if len(line) <= cells.LONGEST_GRID]
    head = [line for line in head if not lines.is_comment(line)]
    style = RowStyle.of(head)
    found = [row for line in head if (row := lines.read_line(0, line, False))] if in_lines else []
    puzzles = [row.puzzle for row in found] if in_lines else filter(None, map(style.cells, head))
    kind = "a puzzle a line" if in_lines else "grids of nine rows"
    layout = Layout(kind, blank=cells.usual_blank(puzzles))
    answers_beside = any(row.answer and cells.is_grid(row.answer) for row in found)
    reader = _Reader(layout, style, in_lines, answers_beside)
    return Dataset(layout, attach_answers(reader.batches(blocks), layout))


class _Reader:
    def __init__(self, layout: Layout, style: RowStyle, in_lines: bool, answers_beside: bool):
        self._layout = layout
        self._style = style
        self._in_lines = in_lines
        self._answers_beside = answers_beside
        self._gatherer = Gatherer()
        self._rows: list[Row] = []
        self._passed_over = 0
        self._has_begun = False
        self._in_sections = self._skipping = False
        # What lies between the last row of a grid and the line at hand.
        self._last_row = self._rules = 0
        self._titled = True

    def batches(self, blocks: Iterable[Block]) -> Iterator[Batch]:
        for block in blocks:
            scanned, rest = lines.scan(block, self._answers_beside)
            # How many of the block's puzzles stand above each of the other lines.
            counts = (np.searchsorted(part.line, rest.numbers) for part in scanned)
            taken_before = sum(counts, np.zeros(len(rest), int)).tolist()
            seen = 0
            for number, text, count in zip(
                rest.numbers.tolist(), rest.lines(), taken_before, strict=True
            ):
                if count > seen:
                    self._end_grids()
                    seen = count
                self._read(number, cells.tidy(text))
            if sum(map(len, scanned)) > seen:
                self._end_grids()
            yield from merged([*scanned, *self._drain()])
        self._end_grids()
        yield from self._drain()

    def _read(self, number: int, text: str) -> None:
        if self._is_left_out(text):
            self._pass_over()
        elif len(text) <= LONGEST_ROW and (row_cells := self._style.cells(text)):
            if row_cells.strip(EMPTY) or not self._in_lines:
                self._add_grid_row(number, text, row_cells)
        elif text.strip().lower() in cells.NOTHING - {""} and self._has_begun:
            self._add(Row(number, "", fault=f"the puzzle is missing: {cells.shown(text)}"))
        elif lines.is_comment(text):
            self._pass_over()
        elif row := lines.read_line(number, text, self._answers_beside):
            self._add(row)
        elif len(text) > _LONGEST_DAMAGE:
            self._pass_over()
        elif self._in_lines and not self._gatherer.pending and self._is_broken_line(text):
            self._add(Row(number, text))
        elif is_damaged_row(text) and (self._has_begun or not self._in_lines):
            self._add_grid_row(number, text, None)
        elif _has_words(text):
            self._pass_over()
        elif not _is_empty(text):
            self._rules += 1

    def _is_left_out(self, text: str) -> bool:
        """An .sdk file follows its [Puzzle] with the state of play, in sections of other names."""
        if text[:1] == "[" and (section := _section(text)):
            name = section[1].lower()
            self._in_sections |= name == "puzzle"
            self._skipping = self._in_sections and name not in ("puzzle", "solution")
            return True
        return self._skipping and bool(text.strip())

    def _is_broken_line(self, text: str) -> bool:
        """Whether a line without a grid stands where a puzzle should, and is no title."""
        words = text.split()
        if cells.SHEET_ERROR.search(text) or any(map(cells.is_attempt, [text, *words])):
            return True
        if len(words) == 1 and abs(len(words[0]) - CELLS) <= 2 and "/" not in text:
            return _has_words(text) is not None
        if is_figure(text):
            return False
        if not self._has_begun:
            if _with_blanks("".join(words) if max(map(len, words), default=0) == 1 else text):
                return True
            return bool(_cut_short(text)) and not re.fullmatch(r"\s*[1-9]\d{,9}\s*", text)
        figures = sum(map(text.count, "0123456789."))
        mostly_figures = figures >= 3 and 2 * figures > len(text.strip())
        return bool(_fragment(text) or _cut_short(text) or (mostly_figures and _has_words(text)))

    def _pass_over(self) -> None:
        self._passed_over += 1
        self._titled = True

    def _add(self, row: Row) -> None:
        self._end_grids()
        self._rows.append(row)

    def _add_grid_row(self, number: int, text: str, row_cells: str | None) -> None:
        between = number - self._last_row - 1
        gap = TITLE if self._titled else (between, between - self._rules)
        self._rows += self._gatherer.add(GridRow(number, text, row_cells, gap))
        self._last_row, self._rules, self._titled, self._has_begun = number, 0, False, True

    def _end_grids(self) -> None:
        self._rows += self._gatherer.flush()
        self._titled = self._has_begun = True

    def _drain(self) -> list[Batch]:
        self._layout.passed_over = self._passed_over + self._gatherer.titles
        rows, self._rows = self._rows, []
        if not rows:
            return []
        batch = from_rows(rows)
        # What `attach_answers` asks for: a damaged grid with hardly a blank may be an answer.
        odd = {}
        for at, is_faulty in enumerate(faulty(batch).tolist()):
            row = rows[at]
            if is_faulty and not row.answer and _is_nearly_full(row.puzzle):
                odd[at] = row.puzzle
            elif not is_faulty and batch.odd_answer is not None and batch.odd_answer[at].is_valid:
                odd[at] = batch.odd_answer[at].as_py()
        return [replace(batch, odd_answer=scattered(odd, len(rows)))]


def _is_nearly_full(text: str) -> bool:
    return cells.count_blanks(text) <= len(cells.only_cells(text)) // (4 * SIZE) and bool(text)
