"""Datasets as people keep them, read into batches of arrays in three steps.

    formats/   a table of formats, each of which only yields records
    fields/    one choice of the fields that hold puzzles and answers, and a row for each record
    cells/     one grammar of cells

`files` and `objects` run the steps, and `unpack/` undoes compression and archives before them.
Each puzzle is read right, becomes a malformed row, or has its file refused with the cause.
docs/formats.md has the rules.
"""

from gridmill_producer.read_options import ReadOptions

from .dataset import Dataset, LeftOut
from .files import read_file
from .objects import read_objects

__all__ = ["Dataset", "LeftOut", "ReadOptions", "read_file", "read_objects"]
