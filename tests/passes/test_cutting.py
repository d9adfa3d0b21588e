"""Chunks that take too long commit what they have, and hand back the rest."""

import signal

from tests.support.samples import PUZZLE
from tests.support.waiting import until

ROWS = "SELECT count(*) FROM results"


def test_a_slow_chunk_is_shared_out_and_a_stop_keeps_what_is_done(site, mixed, undisturbed):
    site.sabotage("drag", 100)
    run = site.start("run", mixed, "--workers", 2, "--analyze", "grade")
    until(lambda: site.chunks("running") == 2 and site.value(ROWS))
    run.send_signal(signal.SIGINT)
    run.ends(130)
    job = site.mill.status()
    assert 0 < job.done == site.value(ROWS) < job.total == 1000
    site.mend("drag")
    site.cli("run", mixed)
    assert site.rows() == undisturbed
    assert site.value("SELECT count(grade) FROM results") == site.mill.status().counts["unique"]
    assert site.value("SELECT count(*) FROM chunk_inputs") == 0


def test_one_slow_puzzle_holds_up_no_other_in_the_solve_or_a_later_pass(site, mixed, undisturbed):
    site.sabotage("slow", 40)
    site.enqueue(mixed)
    worker = site.start_worker(threads=2)
    until(lambda: site.value(ROWS) == 999)
    assert site.query("SELECT first_seq, size FROM chunks WHERE state = 'running'") == [(40, 1)]
    site.mend("slow")
    site.mill.wait(1)
    site.sabotage("slow", 1)
    site.mill.analyze(1, "count", wait=False)
    counted = "SELECT count(solution_count) FROM results"
    until(lambda: site.value(counted) == 967)
    site.mend("slow")
    assert site.mill.wait(1).finished
    assert (site.rows(), site.value(counted)) == (undisturbed, 968)
    worker.terminate()
    worker.ends()


def test_what_gave_up_in_a_piece_can_be_retried(sqlite_site):
    hard = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
    site = sqlite_site
    site.sabotage("drag", 200)
    site.enqueue([hard, PUZZLE] * 10, max_guesses=1)
    site.start_worker("--burst", threads=4).ends()
    assert site.mill.status().chunks > 1
    site.mend("drag")
    site.mill.retry(1, max_guesses=10**6)
    site.start_worker("--burst").ends()
    assert [(row[2], row[4]) for row in site.rows()] == [(hard, "unique"), (PUZZLE, "unique")] * 10


def test_a_high_priority_gets_past_a_long_job(sqlite_site, mixed):
    site = sqlite_site
    site.sabotage("drag", 200)
    site.enqueue(mixed)
    site.start_worker()
    site.await_chunks(running=1)
    assert site.mill.wait(site.enqueue([PUZZLE], priority="high"), timeout=60).finished
    assert site.mill.status(1).done < 1000


def test_run_says_so_while_it_waits_for_a_higher_priority(sqlite_site):
    site = sqlite_site
    site.sabotage("drag", 50)
    site.enqueue([PUZZLE] * 2000, priority="high", chunk_size=20)
    (site.folder / "own.txt").write_text(f"{PUZZLE}\n" * 500)
    run = site.start("run", "own.txt", "--workers", 1, "--chunk-size", 10)
    until(lambda: "Job 2 waits its turn, as the workers are busy with job 1" in run.said)
    site.mend("drag")
    run.ends()


def test_run_does_its_own_job_and_leaves_older_ones(site, mixed):
    site.sabotage("gate", 2)
    site.enqueue(mixed, chunk_size=10)
    site.cli("run", "-", input=PUZZLE)
    assert (site.mill.status(1).state, site.mill.status(2).state) == ("queued", "done")
    site.mend("gate")
    assert [job.done for job in site.mill.run([PUZZLE], [PUZZLE] * 2)] == [1, 2]
    assert site.mill.status(1).done == 0
    site.start_worker("--burst").ends()
    assert site.mill.status(1).finished
