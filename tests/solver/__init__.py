"""The solvers and the checker, on arrays."""
