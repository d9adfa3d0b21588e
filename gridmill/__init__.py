"""Solve and vet Sudoku datasets of any size."""
