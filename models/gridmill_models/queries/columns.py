"""The columns of `results` as Arrow sees them, and which of them a job has."""

from collections.abc import Container, Iterable, Sequence

import pyarrow as pa

from gridmill_models.progress import JobStatus
from gridmill_solver.errors import InputError

OWN_WORDS = {b"holds": b"words"}
"""Marks text that no user wrote, which no format needs to quote or escape."""
JSON = {b"holds": b"json"}

FIELDS = {
    field.name: field
    for field in (
        pa.field("job_id", pa.int32()),
        pa.field("seq", pa.int64()),
        pa.field("file", pa.string()),
        pa.field("line", pa.int64()),
        pa.field("puzzle", pa.string(), metadata=OWN_WORDS),
        pa.field("solution", pa.string(), metadata=OWN_WORDS),
        pa.field("status", pa.string(), metadata=OWN_WORDS),
        pa.field("clues", pa.int16()),
        pa.field("guesses", pa.int64()),
        pa.field("solve_ns", pa.int64()),
        pa.field("answer_ok", pa.bool_()),
        pa.field("detail", pa.string()),
        pa.field("extra", pa.string(), metadata=JSON),
        pa.field("canonical", pa.string(), metadata=OWN_WORDS),
        pa.field("grade", pa.string(), metadata=OWN_WORDS),
        pa.field("minimal", pa.bool_()),
        pa.field("solution_count", pa.int64()),
        pa.field("count_capped", pa.bool_()),
        pa.field("stored_answer", pa.string()),
    )
}
ANALYSIS_OF = {
    "canonical": "canonical",
    "grade": "grade",
    "minimal": "minimal",
    "solution_count": "count",
    "count_capped": "count",
}


def is_users_text(field: pa.Field) -> bool:
    return bool(pa.types.is_string(field.type) and field.metadata != OWN_WORDS)


def has_column(job: JobStatus, name: str) -> bool:
    return name not in ANALYSIS_OF or ANALYSIS_OF[name] in job.analyses


def default_columns(job: JobStatus) -> list[str]:
    hidden = ["stored_answer"] + ["file"] * (not job.many_files)
    return [name for name in FIELDS if name not in hidden and has_column(job, name)]


def schema_of(names: Iterable[str], as_text: Container[str] = ()) -> pa.Schema:
    return pa.schema(
        pa.field(name, pa.string(), metadata=OWN_WORDS) if name in as_text else FIELDS[name]
        for name in names
    )


def require_columns(job: JobStatus, names: Sequence[str]) -> None:
    for name in names:
        if name not in FIELDS:
            raise InputError(f"There is no column {name!r}; choose from {', '.join(FIELDS)}.")
        if not has_column(job, name):
            command = f"gridmill analyze {job.id} --analyze {ANALYSIS_OF[name]}"
            raise InputError(f"Job {job.id} has no `{name}`; add it with `{command}`.")
