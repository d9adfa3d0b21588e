"""An .npz file, whose answers stand in another array than their puzzles."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import NamedTuple

from gridmill_models.batch import Batch
from gridmill_solver.errors import InputError

from . import arrays, cells, columns
from .archives import Member
from .dataset import Dataset, NoPuzzles, proven


class _Array(NamedTuple):
    member: Member
    rows: int
    first: Batch

    @property
    def is_answers(self) -> bool:
        if columns.names_puzzles(self.member.name):
            return False
        full = cells.are_full(self.first.puzzles)
        return columns.names_answers(self.member.name) or 2 * full.sum() > len(full)


def find_answers(members: Sequence[Member]) -> dict[Member, Member]:
    """For each array of puzzles whose answers are among the members, the array of those."""
    found = []
    for member in members:
        with ExitStack() as resources, suppress(NoPuzzles):
            source = member.open(resources)
            if source.peek(len(arrays.MAGIC)) == arrays.MAGIC:
                dataset, shape = arrays.read(source, resources)
                if shape.grids == 1:
                    found.append(_Array(member, shape.rows, next(proven(dataset).batches)[:100]))
    answers = [array for array in found if array.is_answers]
    puzzles = [array for array in found if not array.is_answers]
    pairs = {}
    for answer in answers:
        fitting = [array for array in puzzles if array.rows == answer.rows]
        if fitting:
            best = max(
                fitting, key=lambda a: cells.agree(a.first.puzzles, answer.first.puzzles).sum()
            )
            pairs[best.member] = answer.member
            puzzles = [array for array in puzzles if array is not best]
        elif len(puzzles) == len(answers) == 1:
            raise InputError(
                f"{puzzles[0].member.name!r} and {answer.member.name!r} differ in length, "
                "so puzzles and answers cannot be paired; export them again"
            )
    return pairs


def with_answers(puzzles: Dataset, member: Member, resources: ExitStack) -> Dataset:
    answers, _ = arrays.read(member.open(resources), resources)
    puzzles.layout.kind = "NumPy arrays of puzzles and answers"
    return replace(puzzles, batches=_zipped(puzzles.batches, answers.batches))


def _zipped(puzzles: Iterator[Batch], answers: Iterator[Batch]) -> Iterator[Batch]:
    for batch, stored in zip(puzzles, answers, strict=True):
        yield replace(batch, answers=stored.puzzles, odd_answer=stored.fault)
