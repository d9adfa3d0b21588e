"""A job in words or as JSON: where it stands, why it stands still, and what to type."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from gridmill.cli.options import to_type
from gridmill.cli.terminal import counted, duration, say, show, show_json
from gridmill.wording import place

if TYPE_CHECKING:
    from gridmill.reader import Reader
    from gridmill_models.layout import Layout
    from gridmill_models.progress import JobStatus

_MEMBERS_NAMED = 5


def report(reader: "Reader", job: "JobStatus", *, as_json: bool) -> None:
    advice = why_still(reader, job)
    if as_json:
        extras = {"seconds": job.seconds, "database": reader.database.name, "advice": advice}
        show_json(asdict(job) | extras)
    else:
        _show_summary(reader, job)
    if advice:
        say(advice)


def why_still(reader: "Reader", job: "JobStatus") -> str | None:
    """Why the job will not finish by itself, and what to do about it."""
    if job.finished:
        return None
    if not job.ended:
        return _why_waiting(reader, job)
    if job.deleting:
        return f"Job {job.id} is partly deleted; `{to_type(f'delete {job.id}')}` finishes that."
    if job.state == "cancelled":
        return f"Job {job.id} is cancelled; `{to_type(f'resume {job.id}')}` goes on with it."
    if not job.loaded:
        cut_off = f"The load of job {job.id} was cut off after {counted(job.total, 'puzzle')}"
        if job.error:
            return f"{cut_off}: {job.error}"
        if job.reloadable:
            return f"{cut_off}; the same command goes on, as does `{to_type(f'resume {job.id}')}`."
        return f"{cut_off}, and {job.source} cannot be read again; enqueue it anew."
    if job.failed_chunks:
        return (
            f"{counted(job.failed_chunks, 'chunk')} of job {job.id} failed ({job.error}); "
            f"`{to_type(f'retry {job.id}')}` tries again."
        )
    retry = to_type(f"retry {job.id} --max-guesses {job.next_max_guesses}")
    return f"The solver gave up on {counted(job.counts['gave_up'], 'puzzle')}; try `{retry}`."


def _why_waiting(reader: "Reader", job: "JobStatus") -> str | None:
    if stuck := reader.database.stuck():
        return str(stuck)
    if not (workers := reader.workers()):
        from gridmill_models.ledger.recovery import silent_worker

        silent = reader.database.ask(silent_worker)
        lost = f" ({silent} has died, frozen or lost its link to the database)" if silent else ""
        return f"Job {job.id} has no worker{lost}; start one with `{to_type('worker --burst')}`."
    return workers[0].trouble if all(worker.trouble for worker in workers) else None


def _show_summary(reader: "Reader", job: "JobStatus") -> None:
    amount = counted(job.total, "puzzle")
    if job.done < job.total:
        amount = f"{job.done:,} of {amount}"
    elif job.seconds:
        amount += f" in {duration(job.seconds)} ({job.total / job.seconds:,.0f} a second)"
    show(f"Job {job.id} ({job.name}) is {job.state}: {amount}")
    counts = {name: n for name, n in job.counts.items() if n or name == "unique"}
    for name, count in counts.items():
        show(f"  {name:<15}{count:>{len(f'{job.total:,}')},}")
    if answers := job.right_answers + job.wrong_answers:
        missing = f", and {job.missing_answers:,} missing" if job.missing_answers else ""
        show(f"  stored answers {job.wrong_answers:,} wrong of {answers:,}{missing}")
    if job.analyses:
        show(f"  analyses       {', '.join(job.analyses)} (`{to_type(f'stats {job.id}')}`)")
    show(f"  read as        {_how_read(job.layout)}")
    for quoted in job.layout.first_passed_over:
        show(f"  passed over    {place(quoted.get('file'), quoted['line'])}: {quoted['text']}")
    if job.layout.left_out:
        show(f"  left out       {left_out(job.layout)}")
    if job.damaged_files:
        show(f"  damaged files  {job.damaged_files:,} of those left out look like puzzles")
    show(f"  results        {reader.database.name} (`{to_type(f'results {job.id}')}`)")


def doubts(job: "JobStatus") -> str:
    """List what keeps a job that is solved from being clean."""
    counts = {
        "non-unique or unreadable puzzle": job.total - job.counts["unique"],
        "wrong answer": job.wrong_answers,
        "missing answer": job.missing_answers,
        "damaged file": job.damaged_files,
    }
    return ", ".join(counted(count, what) for what, count in counts.items() if count)


def left_out(layout: "Layout") -> str:
    """Name the files of a dataset that hold no puzzle, and what they are instead."""
    named, more = layout.left_out[:_MEMBERS_NAMED], len(layout.left_out) - _MEMBERS_NAMED
    return ", ".join(named) + (f" and {more:,} more (see --json)" if more > 0 else "")


def _how_read(layout: "Layout") -> str:
    parts = [layout.kind]
    if layout.puzzle_column is not None:
        parts.append(f"puzzles in {layout.puzzle_column!r}")
    if layout.answer_column is not None:
        parts.append(f"answers in {layout.answer_column!r}")
    if layout.passed_over:
        parts.append(f"{counted(layout.passed_over, 'line')} passed over as comments or titles")
    return ", ".join(parts)
