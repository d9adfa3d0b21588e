"""Step 3: what counts as a grid, in whichever format it came.

grammar   one value as 81 cells, or its fault
bulk      the same for a whole column at once
search    the grids inside a text, which `spans`, `rows` and `gather` find
faults    why something is no grid, and whether it is meant as one
"""
