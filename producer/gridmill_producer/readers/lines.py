"""A puzzle a line, wherever it stands among ids, ratings and comments, with or without its answer.

`scan` takes the plain lines of a block all at once. `read_line` takes any line, one at a time.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill_models.batch import Batch
from gridmill_solver.terms import CELLS

from . import cells, extra
from .blocks import Block
from .cells import CELL, GAP, LONG_RUN
from .dataset import FEW_ROWS, Indices, Mask, flags, select
from .rows import LONE_ANSWER, Row

_Spans = dict[str, tuple[Indices, Indices]]

_SEPARATORS = " \t\f\r\n,;:|=#&/()[]{}<>"
_AROUND_TEXT = " \t\f,;:|=#&/"
"""What is trimmed from the text around a grid."""
_ANSWER_BLANKS = 9
"""A second grid with more blanks than this is no answer, but text like any other."""
_MOST_PUZZLES = 2
"""A second may be another form of the first. With more, the line ends have been lost."""
_LONG_ID = 40

_IN_TOKEN = f"[^{re.escape(_SEPARATORS)}]"
_ALONE = r"(?![\w.*-])"
_SPREAD = "|".join(
    f"{CELL}{{{n}}}(?:{GAP}++{CELL}{{{n}}}{_ALONE}){{{LONG_RUN // n - 1},}}"
    f"(?:{GAP}{CELL}{_ALONE})?"  # One cell too many must not pass for a remark.
    for n in (1, 3, 9)
)
_candidates = re.compile(
    rf"(?<![\w.*-])(?:{_SPREAD}|(?i:{cells.ROUNDED.pattern}){_ALONE})"
    rf"|(?<!{_IN_TOKEN}){_IN_TOKEN}{{{LONG_RUN},}}"
).finditer
# "#12 <puzzle>", "#NAME?" and a puzzle whose first cell has become a "#" are no comments.
_comment = re.compile(
    rf"\s*(?://|(?!{cells.SHEET_ERROR.pattern})#(?!\d{{1,9}}\.?[\s,;:)].*{CELL}{{{LONG_RUN}}}"
    rf"|{CELL}{{{CELLS - 1}}}(?!{CELL})"
    rf"|(?:[ ,;\t]{CELL}){{{CELLS - 1}}}(?:(?:[ ,;\t]{CELL}){{{CELLS}}})?\s*$))"
).match
_one_run = re.compile(f"(.{{,{_LONG_ID - 1}}}?)(?<!{CELL}){CELL}{{{CELLS}}}(?!{CELL})").match
_quoted_whole = re.compile(r'\s*"([^",;\t]*[,;\t][^"]*)"[\s,;]*').fullmatch


def _byte_set(characters: str) -> Mask:
    return np.isin(np.arange(256), list(characters.encode()))


_IS_SEPARATOR, _IS_QUOTE = _byte_set(_SEPARATORS), _byte_set("'\"")
_MAY_OPEN_COMMENT = _byte_set("#/ \t\f") | (np.arange(256) > 127)


def is_comment(text: str) -> bool:
    return _comment(text) is not None


def find_grids(text: str) -> list[tuple[int, int]]:
    """The span of everything on a line that is meant as a grid."""
    spans = []
    for match in _candidates(text):
        start, end = match.span()
        if end - start > cells.LONGEST_GRID:
            spans += [(start, end)] * _is_attempt(match[0][: cells.LONGEST_GRID])
        elif len(cells.only_cells(match[0])) == 2 * CELLS < len(match[0]):
            places = [start + cell.start() for cell in re.finditer(CELL, match[0])]
            spans += [(start, places[CELLS - 1] + 1), (places[CELLS], end)]
        elif _is_attempt(match[0]):
            spans.append((start, end))
    if any(cells.is_grid(text[a:b]) and cells.count_blanks(text[a:b]) for a, b in spans):
        spans = [(a, b) for a, b in spans if b - a >= _LONG_ID]
    return spans


def _is_attempt(text: str) -> bool:
    if cells.is_attempt(text):
        return True
    closed_up = re.sub(GAP, "", text)
    # Cells that are set apart, or a run of them with a word stuck to it.
    run = re.search(f"{CELL}{{{LONG_RUN if closed_up != text else _LONG_ID},}}", closed_up)
    return run is not None and cells.is_attempt(run[0])


def read_line(number: int, text: str, answers_beside: bool) -> Row | None:
    """The row of a line that holds a grid, sound or not.

    `answers_beside` says that the file keeps its answers on the lines of their puzzles.
    """
    if whole := _quoted_whole(text):  # A spreadsheet took the whole line for one field.
        text = whole[1]
    spans = find_grids(text)
    if not spans:
        return None
    blanks = {span: cells.count_blanks(text[slice(*span)]) for span in spans}
    puzzle = next((span for span in spans if blanks[span]), spans[0])
    answers = [span for span in spans if span != puzzle and blanks[span] <= _ANSWER_BLANKS]
    answer = max(answers, key=lambda span: span[1] - span[0], default=None)
    first, last = min(puzzle, answer or puzzle), max(puzzle, answer or puzzle)
    around = {
        "before": text[: first[0]],
        "between": text[first[1] : last[0]],
        "after": text[last[1] :],
    }
    around = {key: part.strip(_AROUND_TEXT) for key, part in around.items()}
    grid = text[slice(*puzzle)]
    fault = None
    if (puzzles := sum(count > _ANSWER_BLANKS for count in blanks.values())) > _MOST_PUZZLES:
        fault = f"{puzzles} puzzles share one line: {cells.shown(text)}"
    elif not answer and not blanks[puzzle]:
        if any(cells.hides_puzzle(part, grid) for part in (text[: puzzle[0]], text[puzzle[1] :])):
            fault = f"the puzzle beside this answer has unknown blanks: {cells.shown(text)}"
        elif answers_beside and _is_solved(grid):
            fault = f"{LONE_ANSWER}: {cells.shown(text)}"
    return Row(
        number,
        grid,
        answer and text[slice(*answer)],
        extra.from_fields({key: part for key, part in around.items() if part}),
        fault,
    )


def _is_solved(text: str) -> bool:
    return bool(cells.is_solved(cells.to_grids(pa.array([text], pa.string()))[0])[0])


def scan(block: Block, answers_beside: bool) -> tuple[list[Batch], Block]:
    """The rows of the lines that leave no doubt, and the other lines that are not empty."""
    left = block.ends > block.starts
    batches = []
    for read in (_lines_like_the_first, _lines_with_runs, _spread_lines):
        at = np.flatnonzero(left & (block.ends - block.starts >= CELLS))
        if len(at) <= FEW_ROWS:
            break
        batch = read(block if len(at) == len(block) else block[at])
        if answers_beside:
            batch = _without_lone_answers(batch)
        left[batch.line - block.numbers[0]] = False
        batches.append(batch)
    return batches, block[left]


def _keep(batch: Batch, rows: Mask) -> Batch:
    return batch if rows.all() else select(batch, np.flatnonzero(rows))


def _without_lone_answers(batch: Batch) -> Batch:
    return _keep(batch, ~cells.are_full(batch.puzzles))


def _lines_like_the_first(block: Block) -> Batch:
    """The lines that have a puzzle at the same place as an early one, and little else."""
    early = block.line(min(FEW_ROWS, len(block) - 1))
    run = _one_run(early)
    offset = len(run[1].encode()) if run else 0
    after = block.ends - block.starts - (offset + CELLS)
    if not offset and len(early) == CELLS:
        block = block[after == 0] if after.any() else block
        grids, sound = cells.grids_at(block.data, block.starts)
        return _keep(Batch(block.numbers, grids), sound)
    if not (fits := (after >= 0) & (after < _LONG_ID)).all():
        block = block[fits]
    data, starts = block.data, block.starts + offset
    grids, sound = cells.grids_at(data, starts)
    is_bare = block.ends - block.starts == CELLS
    sound &= (is_bare | ~cells.are_full(grids)) & ~_commented(block)
    sound &= _IS_SEPARATOR[data[starts + CELLS]] & (_IS_SEPARATOR[data[starts - 1]] | (offset == 0))
    if not sound.all():
        kept = np.flatnonzero(sound)
        block, grids, starts = block[kept], grids.take(kept, axis=0), starts[kept]
    spans = {"before": (block.starts, starts), "after": (starts + CELLS, block.ends)}
    return Batch(block.numbers, grids, extra=_as_extra(block, spans))


def _spread_lines(block: Block) -> Batch:
    grids, sound = cells.to_grids(block.cut(block.starts, block.ends))
    return _keep(Batch(block.numbers, grids), sound)


def _lines_with_runs(block: Block) -> Batch:
    """The lines with one or two runs of exactly 81 cells, and no other long run."""
    starts, clean = _long_runs(block)
    first, beyond = np.searchsorted(starts, block.starts), np.searchsorted(starts, block.ends)
    some = (beyond - first == 1) | (beyond - first == 2)
    block, first, last = block[some], first[some], beyond[some] - 1
    plain = clean[first] & clean[last] & ~_commented(block)
    block, first, last = block[plain], starts[first[plain]], starts[last[plain]]

    grids, sound = cells.grids_at(block.data, first)
    answers, two = None, first != last
    if two.any():
        answers, sound_too = cells.grids_at(block.data, last)
        swap = two & cells.are_full(grids) & ~cells.are_full(answers)
        grids[swap], answers[swap] = answers[swap], grids[swap]
        sound &= sound_too & (~two | cells.are_full(answers))
        answers[~two] = 0
    # Beside a full grid, there may be a puzzle that is spread out or rounded to a number.
    crowded = np.flatnonzero(~two & (block.ends - block.starts > CELLS + 4))
    full = crowded[cells.are_full(grids[crowded])]
    sound[full] &= ~_may_hide_puzzle(block[full])
    around = _as_extra(block, _spans_around(block, first, last))
    return _keep(Batch(block.numbers, grids, answers, extra=around), sound)


def _long_runs(block: Block) -> tuple[Indices, Mask]:
    """Where each long run of cells starts, and whether it is 81 cells that stand on their own."""
    data = block.data[: block.ends[-1] + 1]
    inside = cells.is_cell(data)
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    edges = np.append(0, edges) if inside[0] else edges
    long = np.flatnonzero(edges[1::2] - edges[::2] >= LONG_RUN)
    starts, ends = edges[2 * long], edges[2 * long + 1]
    before, after = data[starts - 1], data[ends]  # Index -1 is a line end, as it should be.
    wrapped = _IS_QUOTE[before] & (before == after)
    outside = data[starts - 1 - (wrapped | (before == ord("'")))], data[ends + wrapped]
    return starts, (ends - starts == CELLS) & _IS_SEPARATOR[outside[0]] & _IS_SEPARATOR[outside[1]]


def _commented(block: Block) -> Mask:
    doubtful = _MAY_OPEN_COMMENT[block.data[block.starts]]
    if doubtful.any():
        some = block[doubtful]
        texts = some.cut(some.starts, some.ends)
        opens = flags(pc.match_substring_regex(texts, r"^[\s\pZ\pC]*(#|//)"))
        doubtful[doubtful] = opens & ~flags(pc.match_substring_regex(texts, r"^#\d{1,9}[ \t,;:]"))
    return doubtful


def _may_hide_puzzle(block: Block) -> Mask:
    if not len(block):
        return np.zeros(0, bool)
    rounded = pc.match_substring_regex(block.cut(block.starts, block.ends), r"\d[Ee]\+\d\d")
    mask: Mask = (block.ends - block.starts > 2 * CELLS - 12) | flags(rounded)
    return mask


def _spans_around(block: Block, first: Indices, last: Indices) -> _Spans:
    data = block.data[: block.ends[-1] + 1] if len(block) else block.data

    def opening(at: Indices) -> Indices:
        return at - _IS_QUOTE[data[at - 1]]

    def closing(at: Indices) -> Indices:
        return at + CELLS + _IS_QUOTE[data[at + CELLS]]

    return {
        "before": (block.starts, opening(first)),
        "between": (closing(first), np.maximum(closing(first), opening(last))),
        "after": (closing(last), block.ends),
    }


def _as_extra(block: Block, spans: _Spans) -> pa.Array | None:
    texts = {key: block.cut(*span) for key, span in spans.items() if (span[1] > span[0]).any()}
    return extra.from_columns(
        {key: pc.ascii_trim(text, _AROUND_TEXT) for key, text in texts.items()}
    )
