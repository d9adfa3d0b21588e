"""Vector registers as Numba values, and memory to keep them in. Nothing here knows Sudoku."""
