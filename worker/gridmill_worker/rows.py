"""Solve and check a batch, and lay the outcome out as the columns of `results`."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill_models.batch import Batch
from gridmill_models.buffers import present
from gridmill_models.ledger.claims import Claim
from gridmill_solver import check, explain
from gridmill_solver.arrays import Grids, Solved, Stop
from gridmill_solver.solve import solve
from gridmill_solver.terms import CELLS, STATUSES, Status
from gridmill_worker.columns import Mask, first, grid_text, spread, where

_STATUS_NAMES = pa.array(STATUSES)
_QUOTED_CHARACTERS = 200


def result_rows(batch: Batch, claim: Claim, stop: Stop) -> tuple[pa.RecordBatch, dict[str, int]]:
    """The rows, and the counts that their chunk keeps."""
    count = len(batch)
    readable = batch.readable()
    solved = _solve_readable(batch.puzzles, readable, claim, stop)
    has_solution = solved.status <= Status.multiple.value
    if (wrong := has_solution & ~check.completes(batch.puzzles, solved.solutions)).any():
        raise RuntimeError(f"the solution for line {batch.line[wrong][0]} failed its check")
    answer_ok, stored_answer, answer_detail = _judge_answers(batch, solved, readable, has_solution)
    invalid = solved.status == Status.invalid.value
    clash = (
        spread(explain.clash_details(batch.puzzles[invalid]), invalid) if invalid.any() else None
    )
    rows = pa.record_batch(
        {
            "job_id": np.full(count, claim.job_id, np.int32),
            "seq": np.arange(claim.first_seq, claim.first_seq + count, dtype=np.int64),
            "line": batch.line,
            "puzzle": grid_text(batch.puzzles, readable),
            "solution": grid_text(solved.solutions, has_solution),
            "status": pa.DictionaryArray.from_arrays(solved.status, _STATUS_NAMES),
            "clues": where(readable, check.clue_counts(batch.puzzles).astype(np.int16)),
            "guesses": where(readable, solved.guesses),
            "solve_ns": where(readable, solved.solve_ns),
            "answer_ok": answer_ok,
            "detail": first(count, batch.fault, clash, answer_detail),
            "extra": first(count, batch.extra),
            "stored_answer": stored_answer,
            "file": first(count, batch.file),
        }
    )
    by_status = np.bincount(solved.status, minlength=len(STATUSES)).tolist()
    counts = {f"n_{name}": n for name, n in zip(STATUSES, by_status, strict=True)}
    counts["right_answers"] = answer_ok.true_count
    counts["wrong_answers"] = answer_ok.false_count
    return rows, counts


def _solve_readable(puzzles: Grids, readable: Mask, claim: Claim, stop: Stop) -> Solved:
    chosen = puzzles if readable.all() else puzzles[readable]
    part = solve(chosen, solver=claim.solver, max_guesses=claim.max_guesses, stop=stop)
    if chosen is puzzles:
        return part
    whole = Solved(
        np.full(len(puzzles), Status.malformed.value, np.uint8),
        np.zeros_like(puzzles),
        np.zeros(len(puzzles), np.int64),
        np.zeros(len(puzzles), np.int64),
    )
    for name, values in vars(part).items():
        getattr(whole, name)[readable] = values
    return whole


def _judge_answers(
    batch: Batch, solved: Solved, readable: Mask, has_solution: Mask
) -> tuple[pa.Array, pa.Array, pa.Array | None]:
    """The columns `answer_ok` and `stored_answer`, and what is wrong with each wrong answer."""
    count, answers = len(batch), batch.answers
    if batch.odd_answer is None:
        if answers is None:
            return pa.nulls(count, pa.bool_()), first(count), None
        if has_solution.all() and np.array_equal(answers, solved.solutions):
            return pa.array(has_solution), first(count), None
    if answers is None:
        answers = np.zeros_like(batch.puzzles)
    is_grid = answers.any(axis=1)
    right = check.completes(batch.puzzles, answers)
    differs = is_grid & (answers != solved.solutions).any(axis=1)
    stored = first(count, batch.odd_answer, grid_text(answers, differs))
    wrong = is_grid & ~right & readable
    reasons = first(
        count,
        spread(explain.wrong_answer_details(batch.puzzles[wrong], answers[wrong]), wrong),
        pc.if_else(present(batch.odd_answer, count), f"the answer is not {CELLS} cells", None),
    )
    quoted = pc.utf8_slice_codeunits(stored, 0, _QUOTED_CHARACTERS)
    judged = readable & (is_grid | present(batch.odd_answer, count))
    return where(judged, right), stored, pc.binary_join_element_wise(reasons, quoted, ": ")
