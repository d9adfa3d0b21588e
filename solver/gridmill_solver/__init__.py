"""Arrays in, arrays out. Importing this package loads neither NumPy nor Numba."""
