"""What each page reads."""

import re
from typing import Any

from flask import Blueprint, abort, current_app, render_template, request

from gridmill.dashboard.board import board
from gridmill.dashboard.shared import SharedReader
from gridmill_models.errors import Unusable
from gridmill_models.progress import JobStatus
from gridmill_models.queries.columns import declared_columns, default_columns
from gridmill_models.queries.selection import Selection
from gridmill_solver.errors import InputError
from gridmill_solver.passes.declare import Kind
from gridmill_solver.passes.lookup import FILTERS

pages = Blueprint("pages", __name__)

PAGE_ROWS = 50


def _shared() -> SharedReader:
    shared: SharedReader = current_app.extensions["gridmill"]
    return shared


def _job(job_id: int) -> JobStatus:
    try:
        return _shared().reader().status(job_id)
    except Unusable:
        raise
    except InputError as error:
        abort(404, str(error))


@pages.get("/")
def overview() -> str:
    """It reads the ledger alone, never `results`."""
    reader = _shared().reader()
    return render_template(
        "overview.html",
        jobs=reader.jobs()[::-1],
        workers=reader.workers(),
        rates=reader.rates(),
        live=True,
    )


@pages.get("/jobs/<int:job_id>")
def job(job_id: int) -> str:
    status = _job(job_id)
    return render_template(
        "job.html",
        job=status,
        stats=_shared().stats(status),
        rates=_shared().reader().rates(status),
        columns=declared_columns(status),
        board=board,
        live=True,
    )


@pages.get("/jobs/<int:job_id>/results")
def results(job_id: int) -> str:
    status, selection = _job(job_id), _selection()
    rows = _shared().reader().results(job_id, selection).read_all().to_pylist()
    has_more = len(rows) > PAGE_ROWS and not selection.sort
    names = (*FILTERS, "answer")
    kept = {name: request.args[name] for name in names if request.args.get(name)}
    return render_template(
        "results.html",
        job=status,
        rows=rows[:PAGE_ROWS],
        next_page=kept | {"from_seq": rows[-1]["seq"]} if has_more else None,
        columns=declared_columns(status),
        live=not status.ended and not selection.sort,  # An order reads every row each time.
    )


@pages.get("/jobs/<int:job_id>/results/<int:seq>")
def puzzle(job_id: int, seq: int) -> str:
    status = _job(job_id)
    columns = [*default_columns(status), "stored_answer"]
    found = _shared().reader().results(job_id, Selection(from_seq=seq, limit=1), columns=columns)
    rows = found.read_all().to_pylist()
    if not rows or rows[0]["seq"] != seq:
        abort(404, f"Job {job_id} has no result for puzzle {seq}.")
    shown = {"job": status, "row": rows[0], "columns": declared_columns(status)}
    return render_template("puzzle.html", **shown, board=board, live=False)


def _selection() -> Selection:
    asked = request.args
    given = {name: asked[name] for name in FILTERS if asked.get(name)}
    return Selection(
        wrong_answer=asked.get("answer") == "wrong",
        missing_answer=asked.get("answer") == "missing" or None,
        from_seq=_number("from_seq", asked.get("from_seq") or "0"),
        sort=asked.get("sort") or None,
        limit=PAGE_ROWS + 1,
        **{name: _filter(name, text) for name, text in given.items()},
    )


def _filter(name: str, text: str) -> Any:
    column = FILTERS[name]
    if column.kind is Kind.number:
        return _number(name, text, tenths=column.tenths)
    return {"yes": True, "no": False}.get(text) if column.kind is Kind.flag else text


def _number(name: str, text: str, *, tenths: bool = False) -> Any:
    if not re.fullmatch("[0-9]{1,18}" + r"(\.[0-9]{1,6})?" * tenths, text):
        raise InputError(
            f"{name} cannot be {text!r}; give a {'whole ' * (not tenths)}number from 0 up."
        )
    return float(text) if tenths else int(text)
