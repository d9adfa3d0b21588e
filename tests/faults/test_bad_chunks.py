from gridmill_models.ledger.claims import MAX_FAILURES
from tests.support.waiting import until


def test_a_chunk_that_kills_its_worker_fails_alone_and_retry_redoes_only_it(
    site, mixed, undisturbed
):
    site.sabotage("gate", 401)
    run = site.start("run", mixed, "--chunk-size", 200, "--workers", 2)
    site.await_chunks(done=2, running=2)
    site.sabotage("kill", 401)
    site.sabotage("gate", 601)  # The other chunk is still in the process when it dies.
    until(lambda: site.value("SELECT sum(losses) FROM chunks"))
    site.mend("gate")
    assert "died of signal 9" in run.ends(1)
    chunks = "SELECT state, losses, failures FROM chunks ORDER BY id"
    guilty, *later = site.query(chunks)[2:]
    assert guilty == ("failed", 1, MAX_FAILURES)
    assert sorted(later) == [("done", 0, 0), ("done", 1, 0)]
    assert site.rows() == undisturbed[:400] + undisturbed[600:]
    assert "gridmill retry 1" in site.cli("wait", status=1).stderr

    others = "SELECT * FROM chunks WHERE first_seq <> 401 ORDER BY id"
    before = site.query(others)
    site.mend("kill")
    assert "Queued 1 chunk again" in site.cli("retry", 1).stderr
    site.start_worker("--burst").ends()
    assert site.query(others) == before
    assert site.rows() == undisturbed


def test_an_exception_or_a_wrong_solution_fails_its_chunk_with_the_error(
    sqlite_site, mixed, undisturbed
):
    site = sqlite_site
    site.sabotage("raise", 1)
    site.sabotage("corrupt", 1000)
    site.cli("run", mixed, "--chunk-size", 250, status=1)
    assert site.query("SELECT attempts, error FROM chunks WHERE state = 'failed' ORDER BY id") == [
        (MAX_FAILURES, "ZeroDivisionError: sabotage"),
        (MAX_FAILURES, "RuntimeError: the solution of puzzle 751 failed its check"),
    ]
    assert site.rows() == undisturbed[250:750]
