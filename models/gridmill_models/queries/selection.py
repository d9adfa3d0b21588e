"""Which of a job's results to read, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass

from gridmill_models.references import JobRef
from gridmill_solver.analyses.terms import GRADES
from gridmill_solver.errors import InputError
from gridmill_solver.terms import STATUSES

SORTS = {"hardest": "guesses", "slowest": "solve_ns"}
"""Each order, and the column that it takes from the largest down."""
BOUNDED = {"clues": "clues", "guesses": "guesses", "solutions": "solution_count"}
"""The names that have a `min_` and a `max_`, and their columns."""
_LARGEST = 2**63 - 1


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The steps apply in this order: filters, `not_in`, `distinct`, `sample`, `sort`, `limit`."""

    status: str | Sequence[str] = ()
    wrong_answer: bool = False
    missing_answer: bool | None = None
    """Only puzzles without an answer in a file that has answers, or if False, only the others."""
    clean: bool = False
    """Only `unique` puzzles whose stored answer is not wrong."""
    min_clues: int | None = None
    max_clues: int | None = None
    min_guesses: int | None = None
    max_guesses: int | None = None
    grade: str | Sequence[str] = ()
    minimal: bool | None = None
    min_solutions: int | None = None
    max_solutions: int | None = None
    from_seq: int | None = None
    not_in: JobRef | Sequence[JobRef] | None = None
    """Leave out the puzzles that this other job has, or any of these."""
    distinct: bool = False
    """Leave out every occurrence of a puzzle but the first."""
    exact: bool = False
    """`not_in` and `distinct` compare the text alone, not up to symmetry."""
    sample: int | None = None
    seed: int = 0
    sort: str | None = None
    limit: int | None = None

    def __post_init__(self) -> None:
        _require_among("status", self.statuses, STATUSES)
        _require_among("grade", self.grades, GRADES)
        _require_among("order", _names(self.sort or ()), tuple(SORTS))
        bounds = [f"{end}_{name}" for name in BOUNDED for end in ("min", "max")]
        for name in (*bounds, "from_seq", "sample", "seed", "limit"):
            value = getattr(self, name)
            if value is not None and not (hasattr(value, "__index__") and 0 <= value <= _LARGEST):
                raise InputError(f"{name} cannot be {value!r}; give a whole number from 0 up.")
        if self.exact and not self.compares:
            raise InputError("--exact says how to compare; add --distinct or --not-in.")

    @property
    def statuses(self) -> tuple[str, ...]:
        return _names(self.status)

    @property
    def grades(self) -> tuple[str, ...]:
        return _names(self.grade)

    @property
    def compares(self) -> bool:
        return self.distinct or bool(self.others)

    @property
    def others(self) -> tuple[JobRef, ...]:
        """The jobs of `not_in`."""
        if isinstance(self.not_in, Sequence) and not isinstance(self.not_in, str):
            return tuple(self.not_in)
        return () if self.not_in is None else (self.not_in,)

    def bounds(self, name: str) -> tuple[int | None, int | None]:
        return getattr(self, f"min_{name}"), getattr(self, f"max_{name}")


def _names(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _require_among(what: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f"There is no {what} {name!r}; choose from {', '.join(known)}.")


EVERYTHING = Selection()
