"""The formats' names and extensions, importable without loading Arrow."""

from gridmill.export.files import PathLike, extension
from gridmill_solver.errors import InputError

FORMATS = ("table", "csv", "tsv", "jsonl", "parquet", "lines", "npy", "npz")
BINARY = ("parquet", "npy", "npz")
GRIDS_ONLY = ("lines", "npy", "npz")
"""These hold puzzles and solutions, and have no field for a status."""

_EXTENSIONS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".txt": "lines",
    ".sdm": "lines",
    ".npy": "npy",
    ".npz": "npz",
}


def choose_format(path: PathLike | None, named: str | None) -> str:
    """The format that was named, or else the one that the path's extension stands for."""
    if named is not None and named not in FORMATS:
        raise InputError(f"There is no format {named!r}; choose from {', '.join(FORMATS)}.")
    if named or path is None:
        return named or "table"
    if found := _EXTENSIONS.get(extension(path)):
        return found
    raise InputError(
        f"The name {path} does not say which format to write; end it in one of "
        f"{' '.join(_EXTENSIONS)}, with .gz, .bz2, .xz or .zst after it to compress."
    )
