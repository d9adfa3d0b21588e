"""The analyses' grades and limits, importable without loading NumPy or Numba."""

GRADES = (
    "naked_singles",
    "hidden_singles",
    "locked_candidates",
    "subsets",
    "fish_and_wings",
    "beyond",
)
"""From the easiest up. Arrays hold the position, and the database holds the name."""

DEFAULT_COUNT_LIMIT = 1_000
MAX_COUNT_LIMIT = 1_000_000_000
"""Fits a 32-bit column. A puzzle takes minutes to reach it."""
