"""One puzzle, as it is typed or pasted."""

import io

import pyarrow as pa

from gridmill_models.batch import Batch
from gridmill_solver.arrays import Grids
from gridmill_solver.errors import InputError

from . import cells
from .dataset import NoPuzzles
from .detect_text import read_text
from .extra import storable
from .refusals import diagnose
from .source import Source

_REMEDY = "give 81 cells, with . or 0 for a blank"


def parse_puzzle(text: str) -> Grids:
    """The one puzzle in a text, in any layout that a file may have."""
    text = storable(text)
    grids, sound = cells.to_grids(pa.array([text], pa.string()))
    if sound[0]:
        return grids
    try:
        batches = read_text(Source(io.BytesIO(text.encode())), None).batches
    except NoPuzzles as error:
        cause = error.cause if "\n" in text.strip() or diagnose([text]) else cells.why_not(text)
        raise InputError(f"{cause}; {_REMEDY}") from None
    rows = Batch.concat(list(batches))
    if len(rows) > 1:
        raise InputError(f"the text holds {len(rows):,} puzzles; give one, or use `gridmill run`")
    return rows.puzzles
