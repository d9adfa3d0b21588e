"""The solvers, the checker and the generator, on arrays."""
