"""The solvers' names, limits and verdicts, importable without loading NumPy or Numba."""

from enum import IntEnum

CELLS = 81

DEFAULT_SOLVER = "fast"
DEFAULT_MAX_GUESSES = {"fast": 1_000_000, "backtrack": 200_000_000}
SOLVERS = tuple(DEFAULT_MAX_GUESSES)

COMPILING = "Compiling for this CPU. Each solver and analysis needs that once, for up to a minute."


class Status(IntEnum):
    """A puzzle's verdict. Arrays hold the number, and the database holds the name."""

    unique = 0
    multiple = 1
    unsolvable = 2
    invalid = 3
    malformed = 4
    gave_up = 5


STATUSES = tuple(status.name for status in Status)
