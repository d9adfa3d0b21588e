"""Check the rows that an earlier release's readers stored against what today's readers give."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import select

from gridmill_models import buffers
from gridmill_models.batch import Batch
from gridmill_models.database import Database
from gridmill_models.queries import packed
from gridmill_models.queries.columns import schema_of
from gridmill_models.tables import Chunk, ChunkInput, Result
from gridmill_producer.chunks import cut

_COMPARED = schema_of(["seq", "line", "puzzle", "solution", "answer_ok", "stored_answer"])
_STEP = 20_000


def has_same_rows(database: Database, job_id: int, batches: Iterable[Batch]) -> bool:
    """Tell whether a job holds these lines, puzzles and answers. It reads the batches."""
    stored = cut(_stored(database, job_id), _STEP)
    for read in cut(map(_bare, batches), _STEP):
        kept = next(stored, None)
        if kept is None or not all(map(np.array_equal, _arrays(kept), _arrays(read))):
            return False
    return next(stored, None) is None


def _bare(batch: Batch) -> Batch:
    """Keep what decides a verdict. An answer that is no grid stands as all ones."""
    answers = np.zeros_like(batch.puzzles) if batch.answers is None else batch.answers.copy()
    answers[batch.answered() & ~answers.any(axis=1)] = 1
    answers[~batch.readable()] = 0
    return Batch(batch.line, batch.puzzles, answers)


def _arrays(batch: Batch) -> tuple[np.ndarray, ...]:
    assert batch.answers is not None
    return batch.line, batch.puzzles, batch.answers


def _stored(database: Database, job_id: int) -> Iterator[Batch]:
    """Rebuild a job's input, chunk by chunk, even while workers finish and split them."""
    seq = 1
    chunks = select(Chunk.first_seq, Chunk.size, ChunkInput.packed).outerjoin(ChunkInput)
    while True:
        holding = chunks.where(Chunk.job_id == job_id, Chunk.first_seq + Chunk.size > seq).limit(1)
        with database.read() as connection:
            if not (chunk := connection.execute(holding.order_by(Chunk.first_seq)).first()):
                return
            last = chunk.first_seq + chunk.size - 1
            if chunk.packed:
                batch = _bare(Batch.unpack(chunk.packed))[seq - chunk.first_seq :]
            else:
                columns = select(*(Result.__table__.c[name] for name in _COMPARED.names))
                query = columns.where(Result.job_id == job_id, Result.seq.between(seq, last))
                batch = _from_results(packed.fetch(connection, query, _COMPARED).sort_by("seq"))
        yield batch
        seq = last + 1


def _from_results(rows: pa.RecordBatch) -> Batch:
    text = pc.coalesce(rows["stored_answer"], rows["solution"])
    is_grid = pc.match_substring_regex(text, "^[1-9.]{81}$")
    answers = pc.if_else(is_grid, text, "1" * 81)
    answers = pc.if_else(rows["answer_ok"].is_valid(), answers, None)
    return Batch(rows["line"].to_numpy(), buffers.grids(rows["puzzle"]), buffers.grids(answers))
