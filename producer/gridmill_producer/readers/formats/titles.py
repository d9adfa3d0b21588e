"""Which lines without a grid are titles, and which stand where a puzzle should."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from gridmill_models.layout import Layout

from ..arrays import Indices
from ..cells import faults, spans
from ..cells.gather import Found
from ..records import pass_over

Line = tuple[int, str]
_numbered = re.compile(r"(?i)\W*(puzzle|grid|sudoku|board|game|problem)\W*\d+\W*").fullmatch
_REMARK = r"(?i)has no solution|solutions? to|total|\d puzzles|^\W*(?:solution|answer|end\b|eof\b)"


class Titles:
    def __init__(self, layout: Layout, head: Sequence[str]) -> None:
        self.last_record, self._latest = 0, [0]
        self._layout, self._head = layout, head
        self._waiting: list[Line] = []
        self._has_titles = self._has_numbers = self._has_number_on_top = False

    def sort(self, lines: list[Line], found: list[Found], plain: Indices, end: bool) -> list[Found]:
        """Pass over the titles among some records, and give the other lines as damaged puzzles."""
        lines, last = self._waiting + lines, self.last_record
        self._latest = sorted([*self._latest, *plain[-2:], *(one.line for one in found[-2:])])[-4:]
        self.last_record = self._latest[-1]
        if not lines:
            return []
        records = sorted([last, *plain.tolist(), *(one.line for one in found)])
        above = {line: bisect_left(records, line[0]) for line in lines}
        top = {line for line in lines if above[line] == 1 and not last}
        numbers = [x for x in lines if spans.is_number(x[1]) and not spans.is_date(x[1])]
        damaged = self._stray_numbers({line: above[line] for line in numbers}, top, len(records))
        damaged |= _heading_nothing(above, len(records) * end)
        # What follows the last three lines has a say.
        self._waiting = [] if end else [x for x in lines[-3:] if above[x] == len(records)]
        lines = lines[: len(lines) - len(self._waiting)]
        words = set(lines).difference(numbers)
        damaged |= {x for x in words if not spans.is_title(x[1]) or self._is_framed(x[1], x in top)}
        if not self._has_titles and (titles := words - damaged):
            self._has_titles = not _are_in_place(sorted(titles), {*records, *self._latest} - {0})
            damaged |= set() if self._has_titles else titles
        for line in lines:
            if line not in damaged:
                pass_over(self._layout, *line)
        return [Found(n, text, _fault(text)) for n, text in lines if (n, text) in damaged]

    def _stray_numbers(self, above: dict[Line, int], top: set[Line], records: int) -> set[Line]:
        """Take a number for a title above the first puzzle, or where each puzzle has one."""
        slots, seen, stray = np.unique(list(above.values())), set(), set()
        self._has_number_on_top |= not top.isdisjoint(above)
        if len(slots) > 1 and (step := np.median(np.diff(slots))) <= 2:
            self._has_numbers |= bool(len(slots) * step >= 0.9 * (records - 1))
        for count, (line, slot) in enumerate(above.items()):
            heads_nothing = self._has_number_on_top and slot == records
            if count > 1 if line in top else not self._has_numbers or slot in seen or heads_nothing:
                stray.add(line)
            seen.add(slot)
        return stray

    def _is_framed(self, text: str, is_on_top: bool) -> bool:
        """Tell whether a line has the same text around words as others have around a puzzle."""
        before, after = self._frame
        is_telling = re.search(r"[^\W\d]|#", before) or (before and after and (before + after)[2:])
        if not (before or after) or (is_on_top and not is_telling):
            return False
        ends = [before, "" if before and re.search(r"[^\W\d]", after) else after.rstrip(",")]
        ends = [re.sub(r"\w*\d\w*", r"\\w++", re.escape(end)) for end in ends]
        patterns = [re.sub(r"(?:\\?\s)+", r"\\s++", end) for end in ends]
        return re.fullmatch(r"\s*{}.*{}[\s,]*".format(*patterns), text[:500]) is not None

    @cached_property
    def _frame(self) -> list[str]:
        for text in self._head[:200]:
            if not spans.is_comment(text) and (places := spans.find_spans(text[:1000])):
                ends = text[: places[0][0]].lstrip(), text[places[-1][1] :].rstrip()
                return [end if re.search(r"""[\w"']""", end) else "" for end in ends]
        return ["", ""]


def _are_in_place(words: list[Line], records: set[int]) -> bool:
    """Tell whether a few lines all stand just where the next puzzle would."""
    steps, places = np.sort(np.diff(sorted(records))), set(records)
    step = steps[(len(steps) - 1) // 2] if len(steps) else 0
    for line, text in words if 3 * len(words) <= max(len(records), 3) else ():
        if line - step in places or {line - 1, line + 1} <= records:
            places.update([] if re.search(_REMARK, text) else [line])
    return len(places) == len(records) + len(words)


def _heading_nothing(above: dict[Line, int], end: int) -> set[Line]:
    """Find titles such as `Grid 07` that have no puzzle before the next of them, or the end."""
    titles = [(line, found[1], at) for line, at in above.items() if (found := _numbered(line[1]))]
    twice = {one[0] for one, after in pairwise(titles) if one[1:] == after[1:]}
    return twice | {line for line, _, at in titles if at == end}


def _fault(text: str) -> str | None:
    """Say what is wrong with words. Of what looks like cells, the grammar can say more."""
    is_words = " " in text.strip() and spans.has_word(text)
    return f"words stand where a puzzle should: {faults.shown(text)}" if is_words else None
