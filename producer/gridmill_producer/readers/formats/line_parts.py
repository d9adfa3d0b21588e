"""A line that holds grids, taken apart: its grids, the text around them, and what parts those."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gridmill_models.layout import ALONE, AS_WRITTEN, Layout

from ..cells import faults, grammar, spans
from ..cells.spans import ANSWER_BLANKS, Span
from ..records import FAULT, FIRST, SECOND

AROUND = " \t\f,;:|=#&/"
"""What is trimmed from the text around a grid."""
_BETWEEN_GROUPS = re.compile(r"(?<=[)\]}])\s*,\s*(?=[(\[{])")
_hodoku = re.compile(r"\s*:(?:\d{4}(?:-[\dx])?|x):[^:]*:((?:\+?[1-9]|[.0]){81}):").match
"""A line of a HoDoKu library, where + stands before each digit that is no given."""


def records_of(text: str, places: Sequence[Span], layout: Layout) -> list[dict[str, str]]:
    """Give the record of a line, or one for each item if the line is a list of puzzles."""
    if "+" in text and (state := _hodoku(text)):
        givens = {FIRST: re.sub(r"\+\d", ".", state[1]), "puzzle": state[1]}
        return [_record(text, [state.span(1)], layout) | givens]
    if not places[1:]:
        fault = {FIRST: "", FAULT: f"an item of the list is no puzzle: {faults.shown(text)}"}
        return [_record(text, places, layout) if places else fault]
    blanks = {(a, b): spans.count_blanks(grammar.written(text[a:b]).marks) for a, b in places}
    puzzles = sum(count > ANSWER_BLANKS for count in blanks.values())
    is_listed = all(set(text[max(start - 1, 0) : start + 1]) & set("'\"[{") for start, _ in places)
    if is_listed and (puzzles > 1 or places[2:]) and (items := _items(text, places))[1:]:
        return [r for item in items for r in records_of(item, spans.find_spans(item), layout)]
    puzzle = next((place for place in places if blanks[place]), places[0])
    answers = [place for place in places if place != puzzle and blanks[place] <= ANSWER_BLANKS]
    answer = max(answers, key=lambda place: place[1] - place[0], default=puzzle)
    record = _record(text, sorted({puzzle, answer}), layout)
    if puzzles > 2:  # A second may be another form of the first. With more, line ends are lost.
        record[FAULT] = f"{puzzles} puzzles share one line: {faults.shown(text)}"
    return [record]


def _items(text: str, places: Sequence[Span]) -> list[str]:
    """Cut a list between its tuples, lists or objects, or else at its commas."""
    gaps = list(pairwise([0, *(edge for place in places for edge in place), len(text)]))[::2]
    if not (cuts := [cut.span() for gap in gaps for cut in _BETWEEN_GROUPS.finditer(text, *gap)]):
        gaps[0] = (max(text.rfind(opener, *gaps[0]) for opener in "[({") + 1, gaps[0][1])
        cuts = [cut.span() for gap in gaps for cut in re.compile(",").finditer(text, *gap)]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    items = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return items if any(map(str.isalnum, items[-1])) else items[:-1]


def _record(text: str, places: Sequence[Span], layout: Layout) -> dict[str, str]:
    (start, end), last = places[0], places[-1]
    record = {FIRST: text[start:end]} | ({SECOND: text[slice(*last)]} if places[1:] else {})
    parts = {"before": text[:start], "between": text[end : last[0]], "after": text[last[1] :]}
    for name in filter(parts.get, parts):
        add(record, layout, name, parts[name])
    return record


def add(record: dict[str, str], layout: Layout, name: str, written: str) -> None:
    """Put a part of a line into its record, with its separators if they are not the layout's."""
    opens = name != "before" and written[0] in "'\""
    closes = name != "after" and len(written) > opens and written[-1] in "'\""
    inner = written[opens : len(written) - closes]
    record[name] = text = inner.strip(AROUND)
    start = opens + len(inner) - len(inner.lstrip(AROUND)) if text else len(written)
    own = [written[:start], written[start + len(text) :]]
    usual = layout.separators.setdefault(name if text else name + ALONE, own)
    if own != usual and (text or name == "between"):
        record[name + AS_WRITTEN] = written
