import pytest
from sqlalchemy import text

from gridmill_models.layout import Layout
from gridmill_models.ledger import claims, control, loads, recovery
from tests.support.samples import PUZZLE


def test_only_the_holder_of_the_token_can_finish_or_fail_a_chunk(site):
    site.enqueue([PUZZLE])
    change, written = site.mill.database.change, []
    late = change(claims.claim, 1, "first", "old token")
    assert change(claims.claim, 1, "second", "new token") is None
    assert change(recovery.requeue_lost) == 1
    current = change(claims.claim, 1, "second", "new token")
    assert (late.alone, current.alone) == (False, True)
    assert not change(claims.finish, late, written.append, {}, 0, 0)
    assert not change(claims.fail, late, "late")
    assert written == []
    assert change(claims.finish, current, written.append, {}, 0, 0)
    assert not change(claims.finish, current, written.append, {}, 0, 0)
    assert len(written) == 1


def test_a_write_that_fails_leaves_the_chunk_unfinished_and_its_input_kept(site):
    def write_half(connection):
        row = "INSERT INTO results (job_id, seq, line, status) VALUES (1, 1, 1, 'unique')"
        connection.execute(text(row))
        raise MemoryError

    site.enqueue([PUZZLE] * 2)
    claim = site.mill.database.change(claims.claim, 1, "worker", "token")
    with pytest.raises(MemoryError):
        site.mill.database.change(claims.finish, claim, write_half, {}, 0, 0)
    assert (site.rows(), site.chunks("running")) == ([], 1)
    assert site.mill.database.ask(claims.packed_input, claim)


def test_a_chunk_whose_worker_always_vanishes_ends_as_failed(site):
    site.enqueue([PUZZLE])
    for turn in range(recovery.MAX_LOSSES):
        assert site.mill.database.change(claims.claim, 1, "gone", f"token {turn}")
        site.mill.database.change(recovery.requeue_lost)
    job = site.mill.status()
    assert (job.state, job.error) == ("failed", "its worker vanished 10 times")


def test_a_loader_may_repeat_a_step_but_not_go_on_after_a_cancel(site, mixed):
    site.enqueue(mixed)
    change = site.mill.database.change
    change(lambda c: c.execute(text("UPDATE submissions SET loaded = false, load_token = null")))
    load = change(loads.take, 1)
    assert load.stored == 1000
    assert change(loads.take, 1) is None
    stored = [change(loads.store, load, 1001, 1, b"", published=False) for _ in range(2)]
    assert stored == [2, 2]
    change(control.cancel, 1)
    with pytest.raises(loads.LoadLost):
        change(loads.finish, load, Layout("CSV"))
    assert site.mill.status().state == "cancelled"


def test_ids_are_never_reused(site):
    site.mill.delete(site.enqueue([PUZZLE]))
    assert site.enqueue([PUZZLE]) == 2
    assert site.query("SELECT id FROM chunks") == [(2,)]
