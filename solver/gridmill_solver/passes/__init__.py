"""The work that can be done on a dataset, each kind declared once.

declare   what a declaration can say
catalog   the declarations
lookup    the names, columns and options that follow from them
run       their kernels on arrays; the only module here that loads NumPy or Numba
"""
