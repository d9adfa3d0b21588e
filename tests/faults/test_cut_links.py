"""Links are cut or refused between hosts of a private network. Leases are 3 s."""

import time
from contextlib import closing

import pytest

from tests.support.cluster import Cluster
from tests.support.samples import PUZZLE, SOLUTION
from tests.support.waiting import until

PROMPTLY = 30
ROWS = 20_000


@pytest.fixture(scope="module")
def cluster():
    with Cluster() as made:
        yield made


@pytest.fixture
def site(cluster, tmp_path):
    with closing(cluster.site(tmp_path)) as place:
        place.shorten_leases()
        yield place
    cluster.network.heal()


@pytest.fixture
def large(tmp_path):
    """A file whose one chunk takes a thousand packets to send."""
    (path := tmp_path / "large.txt").write_text(f"{PUZZLE}\n" * ROWS)
    return path


def is_solved(site):
    solutions = "SELECT solution, count(*), max(seq) FROM results GROUP BY solution"
    return site.query(solutions) == [(SOLUTION, ROWS, ROWS)]


def half_received(site):
    """The sessions that wait for the rest of a write."""
    return site.query(
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
        " AND backend_xid IS NOT NULL AND wait_event = 'ClientRead'"
        " AND state_change < now() - interval '0.5 s'"
    )


def test_a_worker_that_postgres_refuses_leaves_the_sweep_and_its_tasks_to_another(
    cluster, site, mixed, undisturbed
):
    site.sabotage("gate", 101)
    site.enqueue(mixed, chunk_size=100)
    host = cluster.network.host()
    refused = cluster.start(site, host, cluster.postgres, "worker", "--concurrency", 1)
    site.await_chunks(done=1, running=1)
    with site.queue() as queue:
        assert f":{refused.pid}:" in until(queue.sweeper)
    cluster.network.refuse(host, cluster.postgres.port)
    site.mend("gate")
    site.start_worker()
    site.await_state("done", timeout=PROMPTLY)
    assert "Connection refused" in refused.said
    assert site.rows() == undisturbed


def test_a_loader_cut_off_in_mid_upload_does_not_keep_its_job_locked(cluster, site, large):
    """Through the pooler, so that Postgres cannot notice by itself that the loader is gone."""
    host = cluster.network.host()
    cluster.network.cut_in_upload(host, after_bytes=100_000)
    loader = cluster.start(site, host, cluster.pooler, "enqueue", large)
    until(lambda: cluster.network.is_cut(host) and half_received(site))
    loader.kill()
    commands = site.start("cancel", 1), site.start("resume", 1), site.start("enqueue", large)
    until(lambda: all(command.poll() is not None for command in commands), PROMPTLY)
    commands[0].ends()
    # The cancel may strike while another of them loads.
    assert all(one.wait() == 0 or "was cancelled" in one.said for one in commands)
    assert not half_received(site)
    assert site.mill.resume(1).total == ROWS


def test_after_a_cut_in_mid_copy_all_say_why_keep_their_timeouts_and_go_on(cluster, site, large):
    site.sabotage("gate", 1)
    site.enqueue(large)
    host = cluster.network.host()
    worker = cluster.start(site, host, cluster.pooler, "worker", "--concurrency", 1)
    site.await_chunks(running=1)
    site.shorten_leases(60)  # So that no timeout but its own ends the wait.
    waiter = cluster.start(site, host, cluster.postgres, "wait", "--timeout", 4)
    site.shorten_leases()
    others = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'gridmill'"
    until(lambda: site.value(f"{others} AND client_addr = '{host.address}'"))
    began = time.monotonic()
    cluster.network.cut_in_upload(host, after_bytes=100_000)
    site.mend("gate")

    assert "is not available" in waiter.ends(1, timeout=PROMPTLY)
    assert time.monotonic() - began < 4 + 6
    until(lambda: "Postgres at" in worker.said and "Redis at" in worker.said, PROMPTLY)
    assert half_received(site)
    assert f":{worker.pid}:" in site.cli("status", 1).stderr

    cluster.network.heal()
    site.await_state("done", timeout=PROMPTLY)
    assert is_solved(site)
    site.mill.wait(site.enqueue([PUZZLE]), timeout=PROMPTLY)  # It fetches tasks again, too.
    assert site.value("SELECT sum(failures) FROM chunks") == 0


def test_a_loader_says_that_its_pooler_has_lost_postgres_and_goes_on_after_the_heal(
    cluster, site, large
):
    """Its own link stays sound, so TCP tells it nothing."""
    cluster.network.cut_in_upload(cluster.pooler.host, after_bytes=100_000)
    loader = cluster.start(site, cluster.pooler.host, cluster.pooler, "enqueue", large)
    until(lambda: cluster.network.is_cut(cluster.pooler.host))
    until(lambda: "does not answer" in loader.said, PROMPTLY)
    cluster.network.heal()
    loader.ends(timeout=PROMPTLY)
    assert site.query("SELECT state, total FROM jobs") == [("queued", ROWS)]
