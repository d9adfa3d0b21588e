import io
import json
import signal
import sqlite3
import subprocess
from contextlib import closing

import psutil
import pyarrow.parquet as pq
import pytest

from gridmill import InputError, Reader
from gridmill_models.queries.sql import Answer
from tests.query.samples import COMMAND, call, stored
from tests.support.waiting import until

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"


def test_a_query_gives_the_same_table_on_both_databases(mill):
    query = """
        SELECT status, count(*) AS n, sum(seq) AS total, avg(line) AS mean, '5%:x?' AS odd, status
        FROM results WHERE job_id = 1 AND status LIKE '%al%' GROUP BY status ORDER BY 1;  -- end
    """
    assert mill.sql(query).to_pydict() == {
        "status": ["invalid", "malformed"],
        "n": [1, 2],
        "total": [302, 609],
        "mean": [304.0, 306.5],
        "odd": ["5%:x?"] * 2,
        "status_2": ["invalid", "malformed"],
    }
    assert mill.sql("SELECT * FROM jobs WHERE id = 0").column_names[:2] == ["id", "name"]


def test_parquet_gets_one_type_for_a_column_whose_values_change_type(on_sqlite):
    query = f"""{COUNTING.format(30_000)} SELECT i,
        iif(i < 5000, NULL, i) AS late, iif(i < 5000, i, 0.5) AS number,
        iif(i < 5000, i, 'text') AS mixed, x'00ff' AS bytes FROM n"""
    sink = io.BytesIO()
    assert on_sqlite.export_sql(query, sink, format="parquet") == 30_000
    rows = pq.read_table(sink).to_pylist()
    assert rows[0] == {"i": 1, "late": None, "number": 1.0, "mixed": "1", "bytes": "\\x00ff"}
    assert rows[-1] == rows[0] | {"i": 30_000, "late": 30_000, "number": 0.5, "mixed": "text"}


def test_other_types_of_postgres_come_as_it_prints_them(on_postgres):
    query = """SELECT ARRAY[1, 2] AS a, interval '1 day' AS b, 'infinity'::date AS c,
        '{"x": 1}'::jsonb AS d, 10::numeric ^ 30 > 0 AS e, 'NaN'::float AS f, random() * 0 AS g,
        99999999999999999999 AS h, '\\x00ff'::bytea AS i, ROW(1, 'x') AS j"""
    assert json.loads(call(on_postgres.database.setting, "sql", query, "--json").stdout) == {
        **{"a": "{1,2}", "b": "1 day", "c": "infinity", "d": '{"x": 1}', "e": True, "f": None},
        **{"g": 0, "h": "99999999999999999999", "i": "\\x00ff", "j": "(1,x)"},
    }


def test_sqlite_can_describe_its_tables_and_take_json_apart(on_sqlite):
    assert "puzzle" in on_sqlite.sql("PRAGMA table_info(results)")["name"].to_pylist()
    assert on_sqlite.sql("SELECT sum(value) AS n FROM json_each('[1,2]')").to_pylist() == [{"n": 3}]


def test_formats_of_grids_take_a_query_only_if_it_gives_grids(mill):
    db, query = mill.database.setting, "SELECT puzzle FROM results WHERE job_id = 2 ORDER BY seq"
    shown = call(db, "sql", query, "--format", "lines", "--limit", 2).stdout
    assert shown.split() == [row["puzzle"] for row in stored(mill, 2)[:2]]
    for other in (query, "SELECT 1", "SELECT NULL"):
        with pytest.raises(InputError, match="other than grids"):
            call(db, "sql", other, "--format", "npy")


WRITES = [
    "DELETE FROM results",
    "UPDATE results SET status = 'x' RETURNING seq",
    "DROP TABLE results",
    "CREATE TEMP TABLE t AS SELECT 1",
    "SELECT 1; DELETE FROM results",
    "COMMIT; DELETE FROM results",
    "SELECT 1; COMMIT; DELETE FROM results",
    "WITH gone AS (DELETE FROM results RETURNING seq) SELECT * FROM gone",
    "WITH one AS (SELECT 1) DELETE FROM results",
    "VACUUM",
    "BEGIN",
    "",
    "-- nothing",
    "SELECT 1\0; DELETE FROM results",
]
SQLITE_WRITES = [
    "ATTACH '{file}' AS other",
    "VACUUM INTO '{file}'",
    "PRAGMA journal_mode = DELETE",
    "PRAGMA wal_checkpoint",
    "PRAGMA writable_schema = ON",
    "UPDATE sqlite_master SET sql = ''",
    "SELECT load_extension('{file}')",
]
POSTGRES_WRITES = [
    "COPY results TO '{file}'",
    "COPY (SELECT 1) TO PROGRAM 'touch {file}'",
    "DO $$ BEGIN DELETE FROM results; END $$",
    "SELECT 1 INTO made",
    "SELECT * FROM results FOR UPDATE",
    "EXPLAIN ANALYZE CREATE TABLE made AS SELECT 1",
    "SELECT lo_export(lo_create(0), '{file}')",
    "SELECT nextval('submissions_id_seq')",
    "SELECT pg_catalog.SET_CONFIG /**/ ('transaction_read_only', 'off', true)",
    "SELECT pg_terminate_backend(pg_backend_pid())",
    'SELECT U&"pg_terminate_b\\0061ckend"(pg_backend_pid())',
    "SELECT query_to_xml('SELECT next' || 'val(''submissions_id_seq'')', true, true, '')",
    "SELECT pg_advisory_lock(1)",
]


def test_a_database_that_may_not_be_written_is_queried_without_a_file_beside_it(
    on_sqlite, tmp_path, monkeypatch
):
    copy = tmp_path / "a ?#%.db"
    with (
        closing(sqlite3.connect(on_sqlite.database.path)) as old,
        closing(sqlite3.connect(copy)) as new,
    ):
        old.backup(new)
    monkeypatch.setattr("os.access", lambda *_: False)  # Root may write anywhere.
    with Reader(copy) as reader:
        assert reader.sql("SELECT count(*) AS n FROM jobs").to_pydict() == {"n": [3]}
    assert list(tmp_path.iterdir()) == [copy]


def test_no_statement_writes(own_mill, postgres):
    file = postgres.folder / "written"  # Both this process and the server could write here.
    before = stored(own_mill, 1)
    for statement in WRITES + (SQLITE_WRITES if own_mill.database.path else POSTGRES_WRITES):
        with pytest.raises(InputError):
            own_mill.sql(statement.format(file=file))
        assert not file.exists(), statement
    assert stored(own_mill, 1) == before


def test_a_superuser_queries_without_its_powers(on_postgres):
    query = "SELECT current_setting('is_superuser') AS mighty"
    assert on_postgres.sql(query).to_pylist() == [{"mighty": "off"}]
    with on_postgres.database.read() as connection:
        assert connection.exec_driver_sql(query).scalar() == "on"


def test_a_mistake_is_told_in_the_words_of_the_database(mill):
    with pytest.raises(InputError, match=r"says: .*nowhere"):
        mill.sql("SELECT nowhere FROM results")


def test_the_query_ends_even_if_nobody_takes_its_rows(mill):
    with Answer(mill.database, f"{COUNTING.format(40_000)} SELECT i FROM n") as answer:
        until(lambda: not answer._thread.is_alive())
        assert [i for batch in answer for i in batch["i"].to_pylist()] == list(range(1, 40_001))


def test_ctrl_c_ends_a_long_query(mill):
    query = f"{COUNTING.format(2 * 10**9)} SELECT count(*) FROM n"
    running = """SELECT count(*) FROM pg_stat_activity
        WHERE state = 'active' AND query LIKE 'FETCH%%' AND datname = current_database()"""

    def on_the_server():
        with mill.database.read() as connection:
            return connection.exec_driver_sql(running).scalar()

    def is_at_work():
        if not mill.database.path:
            return on_the_server()
        return any(t.id != process.pid and t.user_time > 0.1 for t in process.threads())

    command = [*COMMAND, "sql", query, "--db", mill.database.setting]
    with psutil.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            until(is_at_work)
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (130, b"")
        finally:
            if process.poll() is None:
                process.kill()
    if not mill.database.path:
        until(lambda: not on_the_server(), 10)
