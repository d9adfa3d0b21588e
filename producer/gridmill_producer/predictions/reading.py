"""Read a model's answers. Unlike a dataset's rows, one that is empty or no grid keeps its place."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill_producer.predictions.replies import find_in_reply
from gridmill_producer.read_options import ReadOptions
from gridmill_producer.readers import arrays, formats, names, objects
from gridmill_producer.readers.arrays import Column, Indices, Mask
from gridmill_producer.readers.cells import bulk, faults, search, spans
from gridmill_producer.readers.dataset import NoPuzzles
from gridmill_producer.readers.fields import survey, to_dataset
from gridmill_producer.readers.fields.field import Field, fields_in
from gridmill_producer.readers.fields.survey import Survey, Surveys
from gridmill_producer.readers.formats import npy
from gridmill_producer.readers.formats.text import Text, decoded
from gridmill_producer.readers.records import FAULT, FIRST, SECOND, Records, Table
from gridmill_producer.readers.unpack.archives import Member, members_of
from gridmill_producer.readers.unpack.source import ByteStream, is_archive, unpacked
from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError
from gridmill_solver.terms import CELLS

_SAMPLE_ROWS = 500
_SAID = r"pred(?:ict(?:ion|ed))?s?|outputs?|responses?|completions?|reply|generat(?:ion|ed)"
_NOT_TRUE = r"(?!.*(?:expected|true|truth|gold|target|reference|correct|ideal))"
_is_said = re.compile(rf"(?i){_NOT_TRUE}(?:.*[._ ])?(?:{_SAID}|assistant)").fullmatch
_is_like_said = re.compile(rf"(?i){_NOT_TRUE}.*(?:{_SAID}|assistant|model|guess|attempt)").match
_is_about = re.compile(r"(?i)model|solved|guesses|.*_(?:name|id|ok|tokens|time|ms|count)").fullmatch
_TABLES = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": None}
_Opener = Callable[[], ByteStream]


@dataclass(frozen=True)
class Answers:
    places: Indices
    """Their positions among the predictions, from 1."""
    puzzles: Grids | None
    answers: Grids
    """All zeros where there is none, as `puzzles` is too."""
    unreadable: Mask
    """Something was said, but it holds no grid."""


@dataclass(frozen=True)
class Predictions:
    has_puzzles: bool
    answer_column: str | None
    batches: Iterator[Answers]
    top: Sequence[str] = ()
    """The lines that were taken for the heading of a lone column, and may be failed predictions."""

    def with_top(self) -> "Predictions":
        """Give the other reading, in which the file has no heading."""
        count = len(self.top)
        said = np.array([not faults.is_nothing(line.strip('" ')) for line in self.top])
        first = Answers(np.arange(1, count + 1), None, np.zeros((count, CELLS), np.uint8), said)
        rest = (replace(batch, places=batch.places + count) for batch in self.batches)
        return Predictions(False, None, chain([first], rest))


def read_predictions(source: Path | Any, options: ReadOptions, resources: ExitStack) -> Predictions:
    """Read a file, or the objects that a job could be made from."""
    try:
        if not isinstance(source, Path):
            return _from_table(objects.as_table(source), options)
        if not source.is_file():
            raise NoPuzzles(f"there is no file {source}", "check the path")

        def begin() -> ByteStream:
            return ByteStream(resources.enter_context(source.open("rb")))

        return _from_file(begin, source.name, options, resources)
    except NoPuzzles as error:
        raise InputError(f"The predictions cannot be read: {error}.") from None


def _from_file(
    begin: _Opener, name: str, options: ReadOptions, resources: ExitStack
) -> Predictions:
    if is_archive((source := unpacked(begin())).peek(265)):
        members = members_of(resources.enter_context(source.as_file()), resources)
        if members and all(member.name.endswith(".npy") for member in members):
            return _from_table(_arrays(members, resources), options)
        if members is not None:
            if len(members) != 1:
                raise NoPuzzles(f"the archive has {len(members)} files", "unpack it, and give one")
            [only] = members
            return _from_file(lambda: only.open(resources), only.name, options, resources)
        source = unpacked(begin())
    # Free text can hide a table's shape, so here the name has a say.
    suffix = next((s for s in Path(name.lower()).suffixes[-2:] if s in _TABLES), None)
    told = replace(options, input_format=options.input_format or _TABLES.get(suffix or ""))
    if len(parts := list(formats.parts_of(source, told, resources))) != 1:
        raise NoPuzzles(f"the file has {len(parts)} tables", "save the predictions by themselves")
    head, surveys = _surveyed(table := parts[0][1](), options)
    is_sheet = table.nature == "sheet" and table.layout.separator
    is_named = any(map(_is_answers_name, table.layout.header or ()))
    is_prose = is_sheet and not (told.input_format or is_named)
    if table.nature == "text" and _alternates(head, options):
        return Predictions(True, None, _paired(table, options))
    is_lines = table.nature == "text" and not table.layout.kind.startswith("grids")
    if (is_lines or is_prose) and not _has_both(surveys):
        lines = _lines(Text(decoded(unpacked(begin()))), options.digits)
        return Predictions(False, None, lines)
    found = _by_fields(table, surveys, options)
    if _is_lone_column(table) and not (is_named or found.has_puzzles or options.answer_column):
        return replace(found, top=table.head[: _top_lines(table)])
    return found


def _is_lone_column(table: Table) -> bool:
    return table.nature == "sheet" and len(table.layout.columns) == 1


def _top_lines(table: Table) -> int:
    """Count the lines above a table's first record, but for empty ones that follow them."""
    left = bool(table.layout.header) + table.layout.passed_over
    ends = [at for at, line in enumerate(table.head[:1000], 1) if line.strip('" ')][:left]
    return max([left, *ends])


def _from_table(table: Table, options: ReadOptions) -> Predictions:
    return _by_fields(table, _surveyed(table, options)[1], options)


def _arrays(members: list[Member], resources: ExitStack) -> Table:
    """Make a table with a field for each array of grids in an .npz file."""
    found = {}
    for member in members:
        with suppress(NoPuzzles):
            found[Path(member.name).stem] = npy.open_array(member.open(resources), resources)
    if len({rows for _, rows in found.values()}) != 1:
        raise NoPuzzles("it has no arrays of grids of one length", "save the predictions as .npy")
    tables = [table for table, _ in found.values()]
    if not tables[1:]:
        return tables[0]
    records = (
        Records(some[0].lines, {n: r.fields[FIRST] for n, r in zip(found, some, strict=True)})
        for some in zip(*(table.records for table in tables), strict=True)
    )
    return Table(tables[0].layout, records)


def _surveyed(table: Table, options: ReadOptions) -> tuple[list[Records], Surveys]:
    """See what each field holds in the first records, which stay in the table."""
    head, surveys, left = [], dict[Field, Survey](), _SAMPLE_ROWS
    for records in table.records:
        head.append(records)
        columns = {n: arrays.values_of(c) for n, c in records[:left].fields.items() if n != FAULT}
        for field, values in fields_in(columns).items():
            surveys.setdefault(field, Survey()).add(values, options.digits)
        if (left := left - len(records)) <= 0:
            break
    table.records = chain(head, table.records)
    return head, surveys


def _is_answers_name(name: str) -> bool:
    return name.isidentifier() and bool(_is_said(name) or names.for_answers(name) > 1)


def _may_be_said(field: Field, seen: Survey) -> bool:
    is_named = _is_like_said(field.name) or names.for_answers(field.name)
    is_long = seen.unread and field.name != "extra"  # As Gridmill's own files have it.
    return bool(is_long or (is_named and not _is_about(field.name)))


def _holds_puzzles(field: Field, seen: Survey) -> bool:
    is_said = _is_like_said(field.name) and not names.for_puzzles(field.name)
    return seen.puzzles > seen.answers and not (is_said or names.for_answers(field.name))


def _has_both(surveys: Surveys) -> bool:
    with_grids = [_holds_puzzles(field, seen) for field, seen in surveys.items() if seen.grids]
    return len(with_grids) > 1 and any(with_grids)


def _roles(surveys: Surveys, options: ReadOptions) -> tuple[Field | None, Field]:
    """Choose the puzzles' field and the predictions', which must not be the true answers'."""
    answer = _named(surveys, options.answer_column) if options.answer_column else None
    likely = [f for f, seen in surveys.items() if f != answer and _holds_puzzles(f, seen)]
    puzzle = max(likely, key=lambda field: names.for_puzzles(field.name), default=None)
    puzzle = _named(surveys, options.column) if options.column else puzzle
    if answer:
        return puzzle, answer
    others = [field for field in surveys if field != puzzle]
    with_grids = [f for f in others if surveys[f].grids or surveys[f].answers]
    if puzzle and not (with_grids or options.column or names.for_puzzles(puzzle.name)):
        return None, puzzle  # They are answers with cells left open.
    full = [field for field in with_grids if field not in likely]
    # A model that fails at first shows no grid, and the true answers would be scored in its place.
    rivals = [f for f in others if f not in with_grids and _may_be_said(f, surveys[f])]
    said = [field for field in with_grids if _is_like_said(field.name)]
    if any(names.for_answers(field.name) for field in said):  # Such as `output`, which may be true.
        said += [field for field in rivals if _is_said(field.name)]
    for found in (
        said,
        [field for field in others if _is_said(field.name)],
        full and full + rivals,
        [field for field in others if names.for_answers(field.name)],
        others if len(surveys) == 1 or SECOND in (field.name for field in others) else [],
    ):
        if len(found) == 1:
            return puzzle, found[0]
        if found:
            both = " and ".join(repr(field.name) for field in found[:2])
            raise NoPuzzles(f"{both} could both be the predictions", "give --answer-column")
    if not surveys:
        raise NoPuzzles("there are none")
    raise NoPuzzles(f"no column holds answers ({survey.listed(surveys)})", "give --answer-column")


def _named(surveys: Surveys, wanted: str) -> Field:
    for number, field in enumerate(surveys, 1):
        if wanted.casefold() in (field.name.casefold(), str(number)):
            return field
    raise NoPuzzles(f"there is no column {wanted!r}", f"it has {survey.listed(surveys)}")


def _by_fields(table: Table, surveys: Surveys, options: ReadOptions) -> Predictions:
    puzzle, answer = _roles(surveys, options)
    digits = options.digits
    has_gaps = _is_lone_column(table) and (table.head or not table.layout.passed_over)
    top = _top_lines(table)

    def batches() -> Iterator[Answers]:
        place, next_line = 0, 1 + top
        for records in filter(len, table.records):
            column, steps = answer.of(records), np.ones(len(records), np.int64)
            if has_gaps:  # In a table of one column, an empty line is an empty field.
                ends = records.lines + _line_counts(column)
                steps += np.maximum(records.lines - np.append(next_line, ends[:-1]), 0)
                next_line = ends[-1]
            places = place + np.cumsum(steps)
            place = places[-1]
            puzzles = search.find_in_column(puzzle.of(records), digits)[0] if puzzle else None
            answers, unreadable = _answers(column, digits)
            if FAULT in records.fields:
                unreadable |= np.array(list(map(bool, arrays.values_of(records.fields[FAULT]))))
                answers[unreadable] = 0
            yield Answers(places, puzzles, answers, unreadable)

    return Predictions(
        bool(puzzle), None if answer.name in (FIRST, SECOND) else answer.name, batches()
    )


def _line_counts(column: Column) -> Indices:
    if arrays.is_text(column):
        return np.asarray(pc.count_substring(column, "\n").fill_null(0), np.int64) + 1
    return np.array([str(value).count("\n") + 1 for value in arrays.values_of(column)])


def _answers(column: Column, digits: str | None) -> tuple[Grids, Mask]:
    grids, found = bulk.read_column(column, digits, find_in_reply)
    unreadable, texts = np.zeros(len(grids), np.bool_), arrays.by_row(column, found)
    unreadable[[row for row, value in texts.items() if not faults.is_nothing(value)]] = True
    return grids, unreadable


def _lines(text: Text, digits: str | None) -> Iterator[Answers]:
    """Take each line for one prediction, but for comments and a column's name at the top."""
    top = (spans.is_comment(line) or _is_answers_name(line.strip()) for line in text.lines)
    skipped = next((at for at, is_heading in enumerate(top) if not is_heading), len(text.lines))
    for whole in text.blocks():
        if len(block := whole[whole.numbers > skipped]):
            lines: pa.Array = block.cut(block.starts, block.ends)
            yield Answers(block.numbers - skipped, None, *_answers(lines, digits))


def _alternates(head: list[Records], options: ReadOptions) -> bool:
    """Tell whether a text has its puzzles and its answers in turns."""
    first = [value for records in head for value in arrays.values_of(records[:8].fields[FIRST])]
    grids, faulty = bulk.read_column(first[:8], options.digits)
    blanks = np.count_nonzero(grids == 0, axis=1)
    blanks[list(faulty)] = 0
    return len(grids) > 1 and bool((blanks[::2] > 20).all() and (blanks[1::2] == 0).all())


def _paired(table: Table, options: ReadOptions) -> Iterator[Answers]:
    place = 1
    for batch in to_dataset(table, options).batches:
        answers = np.zeros_like(batch.puzzles) if batch.answers is None else batch.answers
        places = np.arange(place, place := place + len(batch))
        yield Answers(places, batch.puzzles, answers, batch.answered() & ~answers.any(axis=1))
