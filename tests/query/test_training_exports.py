"""Typed arrays and columns, tokens, data frames, and a query's parameters."""

import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gridmill import InputError, Selection
from gridmill.export.writing import Sheet, write_sheet
from tests.query.samples import LABELS, NAME, call, exported, stored

CLEAN = {"clean": True}


def written(batches, format, **options):
    sink = io.BytesIO()
    write_sheet(Sheet(batches[0].schema, batches, chosen=True), sink, format, **options)
    return io.BytesIO(sink.getvalue())


def test_npz_takes_numbers_flags_and_categories(mill):
    names = ["puzzle", "clues", "minimal", "grade"]
    arrays = np.load(io.BytesIO(exported(mill, 1, "npz", {"limit": 300}, columns=names)))
    rows = stored(mill, 1)[:300]
    assert (arrays["puzzles"].shape, arrays["clues"].dtype) == ((300, 9, 9), np.int16)
    assert arrays["minimal"].dtype == bool
    for name in names[1:]:
        assert arrays[name].tolist() == [row[name] for row in rows]
    with pytest.raises(InputError, match="'extra' is none of these"):
        exported(mill, 1, "npz", CLEAN, columns=["puzzle", "extra"])


def test_npz_takes_doubtful_rows_only_with_the_columns_that_say_so(on_sqlite):
    with pytest.raises(InputError, match="has a wrong answer"):
        exported(on_sqlite, 1, "npz", columns=["solution", "status"])
    data = exported(on_sqlite, 1, "npz", columns=["solution", "status", "answer_ok"])
    arrays = np.load(io.BytesIO(data))
    solved = np.isin(arrays["status"], ["unique", "multiple"])
    assert (len(solved), arrays["solutions"].any(axis=(1, 2)).tolist()) == (312, solved.tolist())


def test_npz_goes_by_the_type_of_a_column_and_waits_for_the_last_batch():
    def batch(level, steps):
        return pa.record_batch(
            {
                "level": pa.array([level]).dictionary_encode(),
                "rating": pa.array([1.5], pa.float32()),
                "steps": pa.array([steps], pa.int8()),
            }
        )

    arrays = np.load(written([batch("easy", 3), batch("fiendish", None)], "npz"))
    assert arrays["level"].tolist() == ["easy", "fiendish"]
    assert arrays["rating"].dtype == np.float32
    np.testing.assert_equal(arrays["steps"], [3, np.nan])


def test_a_query_gives_npz_its_numbers_too(mill):
    sink, query = io.BytesIO(), "SELECT puzzle, clues FROM results WHERE job_id = ? AND seq < 3"
    mill.export_sql(query, sink, format="npz", parameters=[1])
    arrays = np.load(io.BytesIO(sink.getvalue()))
    assert np.count_nonzero(arrays["puzzles"], (1, 2)).tolist() == [*arrays["clues"]] == [26, 26]


def test_tokens_are_flat_and_one_more_than_the_digits(on_sqlite, tmp_path):
    tokens = np.load(io.BytesIO(exported(on_sqlite, 1, "npy", CLEAN))).reshape(-1, 2, 81) + 1
    for name in ("a.npy", "a.npz"):
        words = ["results", 1, "--clean", "--digits", "2-10", "-o", tmp_path / name]
        call(on_sqlite.database.name, *words)
    assert np.array_equal(np.load(tmp_path / "a.npy"), tokens)
    with np.load(tmp_path / "a.npz") as arrays:
        assert np.array_equal(arrays["solutions"], tokens[:, 1])
    with pytest.raises(InputError, match="npy or npz"):
        exported(on_sqlite, 1, "csv", digits="2-10")


def test_fields_of_extra_get_the_type_that_all_their_values_fit():
    first = {"id": "7", "n": "3", "x": "2", "ok": "true", "clues": 5, "grid": "1" * 81, "list": [1]}
    last = {"id": "007", "n": "", "x": "-2.5", "ok": "False", "late": 1.5}
    schema = pa.schema({"seq": pa.int64(), "extra": pa.string()})
    extras = [json.dumps(first), None, json.dumps(last)]
    batches = [pa.record_batch([[n], [text]], schema=schema) for n, text in enumerate(extras)]
    table = pq.read_table(written(batches, "parquet", extra_columns=True))
    assert table.to_pydict() == {
        "seq": [0, 1, 2],
        "id": ["7", None, "007"],
        "n": [3, None, None],
        "x": [2.0, None, -2.5],
        "ok": [True, None, False],
        "extra_clues": [5, None, None],
        "grid": ["1" * 81, None, None],
        "list": ["[1]", None, None],
        "late": [None, None, 1.5],
    }
    assert table["n"].type == pa.int64()


def test_a_job_gives_its_extra_as_columns_and_they_stay_text(mill, tmp_path):
    words = ["results", 1, "--limit", 4, "--extra-columns"]
    call(mill.database.setting, *words, "-o", tmp_path / "a.parquet")
    table = pq.read_table(tmp_path / "a.parquet")
    assert (table["=label"].to_pylist(), "extra" in table.schema.names) == (LABELS[:4], False)
    assert b",'=1+1\n" in exported(mill, 1, "csv", extra_columns=True)
    for options in ({"columns": ["seq"]}, {"original": True}):
        with pytest.raises(InputError, match=r"`extra_columns` needs|`original` has"):
            exported(mill, 1, "parquet", CLEAN, extra_columns=True, **options)


def test_data_frames_keep_every_digit(on_sqlite):
    results = on_sqlite.results(1, Selection(clean=True), columns=["seq", "solution"])
    expected = results.read_all().to_pydict()
    assert results.to_pandas().to_dict("list") == expected
    assert results.to_polars().to_dict(as_series=False) == expected
    csv, lines = (io.BytesIO(exported(on_sqlite, 1, format, CLEAN)) for format in ("csv", "jsonl"))
    for frame in (
        pl.read_csv(csv.getvalue(), infer_schema=False),
        pd.read_csv(csv, dtype={"puzzle": str, "solution": str}),
        pd.read_json(lines, lines=True, dtype=False),
    ):
        assert list(frame["solution"]) == expected["solution"]


@pytest.mark.parametrize(
    ("query", "parameters", "row"),
    [
        ("SELECT id FROM jobs WHERE name = :name", {"name": NAME, "unused": 1}, [1]),
        ("SELECT ? * ?, ?, ?", [300, np.int64(300), 0.5, 2**40], [90_000, 0.5, 2**40]),
        ("SELECT ':a ? %s 5%' AS \":b\", :a /* :c */ -- :d '", {"a": "x"}, [":a ? %s 5%", "x"]),
        ("SELECT count(*) FROM jobs WHERE :n IS NULL OR name = :n", {"n": None}, [3]),
        ("SELECT count(*) FROM jobs WHERE :n IS NULL OR name = :n", {"n": "bare"}, [1]),
        (
            "SELECT extra ->> ? FROM results WHERE minimal = ? ORDER BY seq, job_id LIMIT ?",
            ("no", False, 1),
            [None],
        ),
        ("SELECT clues / :n FROM results WHERE clues = 34 GROUP BY clues / :n", {"n": 10}, [3]),
    ],
)
def test_parameters_act_alike_on_both_databases(mill, query, parameters, row):
    assert [list(found.values()) for found in mill.sql(query, parameters).to_pylist()] == [row]


def test_a_cast_is_no_parameter(on_postgres):
    query = "SELECT :n::text || $$:m$$ AS a"
    assert on_postgres.sql(query, {"n": 1}).to_pylist() == [{"a": "1:m"}]


@pytest.mark.parametrize(
    ("query", "parameters"),
    [
        ("SELECT :a", {"b": 1}),
        ("SELECT :a", ()),
        ("SELECT :a", [1]),
        ("SELECT ?", [1, 2]),
        ("SELECT ?", "a"),
        ("SELECT ?", [[1]]),
        ("SELECT ?", [2**70]),
        ("SELECT ?", ["\0"]),
        ("DELETE FROM results WHERE seq = ?", [1]),
    ],
)
def test_parameters_that_do_not_fit_are_refused(mill, query, parameters):
    with pytest.raises(InputError):
        mill.sql(query, parameters)
