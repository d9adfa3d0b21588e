"""An order for puzzles: what is asked for, checked, and what follows from it."""

import hashlib
import json
import operator
import secrets
from dataclasses import KW_ONLY, asdict, dataclass
from functools import cached_property
from typing import Any

from gridmill_solver.analyses.terms import GRADES
from gridmill_solver.errors import InputError
from gridmill_solver.generate import terms
from gridmill_solver.generate.patterns import possible_clues
from gridmill_solver.terms import CELLS

Span = int | str | tuple[int, int]
"""A number, a pair, or text such as "24-28"."""


@dataclass(frozen=True)
class Order:
    """Making one raises `InputError` if it cannot be met. Without a seed, it draws one."""

    count: int
    _: KW_ONLY
    seed: int | None = None
    clues: Span | None = None
    minimal: bool = False
    symmetry: str | None = None
    grade: str | None = None

    def __post_init__(self) -> None:
        seed = secrets.randbelow(10**12) if self.seed is None else _whole("seed", self.seed)
        tidied = {"count": _whole("count", self.count), "seed": seed, "minimal": bool(self.minimal)}
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        if self.count > terms.DISTINCT_GRIDS:
            raise InputError(
                f"There are only {terms.DISTINCT_GRIDS:,} solutions up to symmetry; ask for fewer."
            )
        _require_among("symmetry", self.symmetry, terms.SYMMETRIES)
        _require_among("grade", self.grade, GRADES)
        if self.clues is not None:
            object.__setattr__(self, "clues", _clue_span(self.clues))
            self._require_clues_within_reach()

    @cached_property
    def key(self) -> int:
        """The start of all the order's random numbers. Every option but the count changes it."""
        given = {name: value for name, value in asdict(self).items() if value and name != "count"}
        if given.keys() <= {"seed", "symmetry"}:
            given["clues"] = self.clue_counts * 2  # As if the default had been spelt out.
        digest = hashlib.sha256(json.dumps(given, sort_keys=True).encode()).digest()
        return int.from_bytes(digest[:8], signed=True)

    @cached_property
    def clue_counts(self) -> list[int]:
        """The counts of givens that a puzzle may have, from the fewest up."""
        possible = sorted(possible_clues(self.symmetry))
        if isinstance(self.clues, tuple):
            return [n for n in possible if self.clues[0] <= n <= self.clues[1]]
        if (usual := self._usual_clues) is None:
            return possible
        return [next(n for n in possible if n >= usual)]

    @cached_property
    def targets(self) -> list[int]:
        """The counts of givens at which digging may stop. At 0 it goes on while it can."""
        if self.minimal or (self.clues is None and self._usual_clues is None):
            return [0]
        return [n for n in self.clue_counts if n >= terms.REACH[self.symmetry].fewest]

    @property
    def _usual_clues(self) -> int | None:
        """The givens that suit the difficulty, or None for as few as digging leaves."""
        if self.minimal:
            return None
        return terms.CLUES_FOR_GRADE.get(self.grade) if self.grade else terms.DEFAULT_CLUES

    def _require_clues_within_reach(self) -> None:
        assert isinstance(self.clues, tuple)
        (low, high), counts, reach = self.clues, self.clue_counts, terms.REACH[self.symmetry]
        givens = f"{low} givens" if low == high else f"{low} to {high} givens"
        kind = f"with {givens}" + (f" and {self.symmetry} symmetry" if self.symmetry else "")
        if high > CELLS or high < terms.FEWEST_POSSIBLE_CLUES:
            raise InputError(
                f"Puzzles with {high} givens and one solution do not exist; "
                f"ask for {reach.fewest} to {CELLS}."
            )
        if high < reach.fewest:
            raise InputError(
                f"Puzzles {kind} are too rare to find by chance; ask for {reach.fewest} or more."
            )
        if not counts:
            possible = possible_clues(self.symmetry)
            below, above = max(n for n in possible if n < low), min(n for n in possible if n > low)
            raise InputError(
                f"Puzzles {kind} do not exist, as the givens come in groups; "
                f"ask for {below} or {above}."
            )
        if self.minimal and counts[0] > reach.most_if_minimal:
            raise InputError(
                f"Minimal puzzles {kind} are too rare to find by chance, if there are any; "
                f"ask for {reach.most_if_minimal} or fewer."
            )
        if self.grade not in (None, GRADES[0]) and low > terms.MOST_CLUES_BEYOND_NAKED_SINGLES:
            raise InputError(
                f"Puzzles {kind} are nearly all of the grade {GRADES[0]}, so {self.grade} is too "
                "rare to find by chance; ask for fewer givens, or leave out --clues."
            )


def _whole(name: str, value: Any) -> int:
    if not hasattr(value, "__index__") or value < 0:
        raise InputError(f"The {name} cannot be {value!r}; give a whole number from 0 up.")
    return operator.index(value)


def _require_among(what: str, given: str | None, known: tuple[str, ...]) -> None:
    if given is not None and given not in known:
        raise InputError(f"There is no {what} {given!r}; choose from {', '.join(known)}.")


def _ends(span: Any) -> list[Any]:
    """The low end and the high end, unless `span` is amiss."""
    if isinstance(span, str):
        span = span.split("-")
    ends = list(span) if isinstance(span, list | tuple) else [span]
    return ends * 2 if len(ends) == 1 else ends


def _clue_span(span: Span) -> tuple[int, int]:
    try:
        ends = [int(end) if isinstance(end, str) else end for end in _ends(span)]
        low, high = map(operator.index, ends)
    except (TypeError, ValueError):
        raise InputError(
            f"The count of givens cannot be {span!r}; give a number, or a range such as 24-28."
        ) from None
    if low > high:
        raise InputError(f"The range of givens runs backwards; give {high}-{low}.")
    return low, high
