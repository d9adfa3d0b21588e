"""A job's repeated puzzles, or those that it shares with another job, as groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

from gridmill_models.database import Database
from gridmill_models.progress import JobStatus
from gridmill_models.queries.repeats import Repeats, find_repeats, require_comparable
from gridmill_models.queries.results import require_another
from gridmill_models.queries.scan import Scan
from gridmill_models.queries.selection import EVERYTHING

_GROUPS_A_STEP = 1_000


@dataclass(frozen=True)
class Group:
    """The rows of a job that hold one puzzle, in input order."""

    puzzle: str
    """As the first of them has it."""
    seqs: list[int]
    lines: list[int]
    other_seq: int | None = None
    """Where the other job first has it."""
    other_line: int | None = None
    files: list[str] | None = None
    """The file of each row, in a job of many files."""
    other_file: str | None = None


def duplicates(
    database: Database, job: JobStatus, other: JobStatus | None, *, exact: bool
) -> Iterator[Group]:
    """In the order of their first rows. A job that cannot be compared is refused at once."""
    require_comparable(job, exact=exact)
    if other:
        require_another(job, other)
        require_comparable(other, exact=exact)
    other_scan = Scan(database, other, EVERYTHING) if other else None
    return _groups(Scan(database, job, EVERYTHING), other_scan, exact)


def _groups(scan: Scan, other: Scan | None, exact: bool) -> Iterator[Group]:
    with find_repeats(scan, [other] if other else [], within=not other, exact=exact) as repeats:
        members = _members(repeats)
        while step := list(islice(members, _GROUPS_A_STEP)):
            places = _look_up(scan, [seq for seqs, _ in step for seq in seqs], "line", "file")
            puzzles = _look_up(scan, [seqs[0] for seqs, _ in step], "puzzle")
            theirs = [seq for _, seq in step if seq]
            others = _look_up(other, theirs, "line", "file") if other else {}
            for seqs, other_seq in step:
                lines, files = map(list, zip(*map(places.__getitem__, seqs), strict=True))
                other_line, other_file = others.get(other_seq, (None, None))
                yield Group(
                    *(puzzles[seqs[0]][0], seqs, lines, other_seq, other_line),
                    files=files if any(files) else None,
                    other_file=other_file,
                )


def _members(repeats: Repeats) -> Iterator[tuple[list[int], int | None]]:
    for (first, other_seq), rows in groupby(repeats.by_group(), lambda row: row[1:]):
        yield [first, *(seq for seq, _, _ in rows if seq != first)], other_seq


def _look_up(scan: Scan, seqs: list[int], *names: str) -> dict[int | None, tuple[Any, ...]]:
    columns = (batch.to_pydict().values() for batch in scan.pick(seqs, names))
    return dict(
        zip(seqs, (row for part in columns for row in zip(*part, strict=True)), strict=True)
    )
