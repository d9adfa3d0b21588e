"""Datasets as people keep them, read into batches of arrays.

    source -> detect -> archives, parquet, arrays
                     -> detect_text -> opensudoku, json_lines, json_document, table, text

Each format's module has a `read` that returns a `Dataset`. docs/formats.md has the rules.
"""

from gridmill_producer.read_options import ReadOptions

from .dataset import Dataset, LeftOut
from .detect import read_datasets, read_file
from .objects import read_objects
from .single import parse_puzzle

__all__ = [
    "Dataset",
    "LeftOut",
    "ReadOptions",
    "parse_puzzle",
    "read_datasets",
    "read_file",
    "read_objects",
]
