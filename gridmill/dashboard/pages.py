"""What each page reads."""

import re
from typing import Any

from flask import Blueprint, abort, current_app, render_template, request

from gridmill.dashboard.board import board
from gridmill.dashboard.source import Source
from gridmill_models.errors import Unusable
from gridmill_models.progress import JobStatus
from gridmill_models.queries import effort
from gridmill_models.queries.columns import default_columns
from gridmill_models.queries.selection import BOUNDED, SORTS, Selection
from gridmill_solver.analyses.terms import GRADES
from gridmill_solver.errors import InputError
from gridmill_solver.terms import STATUSES

pages = Blueprint("pages", __name__)

PAGE_ROWS = 50
_NUMBERS = ("from_seq", *(f"{end}_{name}" for name in BOUNDED for end in ("min", "max")))


def _source() -> Source:
    source: Source = current_app.extensions["gridmill"]
    return source


def _job(job_id: int) -> JobStatus:
    try:
        return _source().reader().status(job_id)
    except Unusable:
        raise
    except InputError as error:
        abort(404, str(error))


@pages.get("/")
def overview() -> str:
    """It reads the ledger alone, never `results`."""
    reader = _source().reader()
    return render_template(
        "overview.html",
        jobs=reader.jobs()[::-1],
        workers=reader.workers(),
        rates=reader.database.ask(effort.recent_rates),
        live=True,
    )


@pages.get("/jobs/<int:job_id>")
def job(job_id: int) -> str:
    status = _job(job_id)
    return render_template(
        "job.html",
        job=status,
        stats=_source().stats(status),
        rates=_source().reader().database.ask(effort.job_rates, status),
        board=board,
        live=True,
    )


@pages.get("/jobs/<int:job_id>/results")
def results(job_id: int) -> str:
    status, selection = _job(job_id), _selection()
    rows = _source().reader().results(job_id, selection).read_all().to_pylist()
    has_more = len(rows) > PAGE_ROWS and not selection.sort
    names = (*_NUMBERS, "status", "answer", "grade", "minimal")
    kept = {name: request.args[name] for name in names if request.args.get(name)}
    return render_template(
        "results.html",
        job=status,
        rows=rows[:PAGE_ROWS],
        next_page=kept | {"from_seq": rows[-1]["seq"]} if has_more else None,
        choices={"status": STATUSES, "grade": GRADES, "sort": SORTS},
        live=not status.ended and not selection.sort,  # An order reads every row each time.
    )


@pages.get("/jobs/<int:job_id>/results/<int:seq>")
def puzzle(job_id: int, seq: int) -> str:
    status = _job(job_id)
    columns = [*default_columns(status), "stored_answer"]
    found = _source().reader().results(job_id, Selection(from_seq=seq, limit=1), columns=columns)
    rows = found.read_all().to_pylist()
    if not rows or rows[0]["seq"] != seq:
        abort(404, f"Job {job_id} has no result for puzzle {seq}.")
    return render_template("puzzle.html", job=status, row=rows[0], board=board, live=False)


def _selection() -> Selection:
    asked = request.args
    numbers: dict[str, Any] = {name: _number(name, asked.get(name, "")) for name in _NUMBERS}
    return Selection(
        status=asked.get("status") or (),
        grade=asked.get("grade") or (),
        wrong_answer=asked.get("answer") == "wrong",
        missing_answer=asked.get("answer") == "missing" or None,
        minimal={"yes": True, "no": False}.get(asked.get("minimal", "")),
        sort=asked.get("sort") or None,
        limit=PAGE_ROWS + 1,
        **numbers,
    )


def _number(name: str, text: str) -> int | None:
    if text and not re.fullmatch("[0-9]{1,18}", text):
        raise InputError(f"{name} cannot be {text!r}; give a whole number from 0 up.")
    return int(text) if text else None
