"""`--original` gives a file's rows back, and `inspect` shows how they are read."""

import datetime
import decimal
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import gridmill
from gridmill.cli.commands import gridmill as command
from gridmill_solver.errors import InputError
from tests.readers import samples
from tests.readers.samples import A1, P1, P2, nine, numbers, text
from tests.readers.test_sources import zipped
from tests.readers.writers import as_csv, as_parquet, board, chat, drawn

PAIRS = samples.pairs(3, givens=70)
SHAPES = ["{p}:1:{a}", "{n:x}  {p}  #{n:>3}", "{a} = {p}", "{p}\n{a}", '  "{p}",']
LINES = [
    text(*(shape.format(n=n * 7, p=p, a=a) for n, (p, a) in enumerate(PAIRS * copies)))
    for shape in SHAPES
    for copies in (1, 50)
]
RECORDS = [
    text(*(json.dumps(make(p, a)) for p, a in PAIRS))
    for make in (
        lambda p, a: {"n": 1.0, "tags": ["a", {"b": None}], "p": board(p, -1), "s": numbers(a)},
        lambda p, a: {"p": [list(row) for row in nine(p)], "s": nine(a), "on": p < "5"},
        lambda p, a: {"game": {"p": p, "by": "Ann"}, "s": a},
        chat,
    )
]
FROM_ZERO = text(
    *(json.dumps({"p": [None if c == "." else int(c) - 1 for c in p]}) for p, _ in PAIRS)
)
PROMPTS = as_csv(
    [("note", "prompt", "key"), *((" a ", f"Solve:\n{drawn(p)}", numbers(a)) for p, a in PAIRS)],
    lineterminator="\n",
)
PADDED = text("id, note, puzzle", *(f'1, " a, b ", {p}' for p, _ in PAIRS))
TIMES = pa.array([1, 2, None], pa.timestamp("ns", "Europe/Oslo"))
TYPED = {
    "id": pa.array([1, None, 3], pa.uint16()),
    "p": pa.array([board(p) for p, _ in PAIRS], pa.list_(pa.list_(pa.int8()))),
    "s": pa.array([a for _, a in PAIRS], pa.large_string()),
    "f": pa.array([0.1, float("inf"), None], pa.float32()),
    "at": TIMES,
    "day": [datetime.date(2020, 1, 2)] * 3,
    "time": [datetime.time(1, 2, 3, 4)] * 3,
    "took": [datetime.timedelta(seconds=1.5)] * 3,
    "sum": [decimal.Decimal("1.50")] * 3,
    "note": ["", None, " a "],
    "level": pa.array(["a", "b", "a"]).dictionary_encode(),
    "image": [b"\xff\0", b"a\0", None],
    "meta": pa.StructArray.from_arrays([TIMES, pa.array([[True], [], None])], ["at", "on"]),
    "map": pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.int8())),
}
PARQUET = as_parquet(TYPED)
UNLIKE = (
    text("quiz,key,by", ",".join([*PAIRS[0], "Ann"])),
    json.dumps({"n": 7, "p": PAIRS[1][0], "s": PAIRS[1][1]}),
    f"{PAIRS[2][0]} hard",
)


@pytest.fixture(scope="module")
def back(tmp_path_factory):
    """Make a job of each dataset above, and give what `--original` writes for one."""
    folders = {}
    for dataset in (FROM_ZERO, *LINES, *RECORDS, PROMPTS, PADDED, PARQUET, UNLIKE):
        folders[dataset] = folder = tmp_path_factory.mktemp("files")
        for n, content in enumerate(dataset if dataset is UNLIKE else [dataset]):
            (folder / str(n)).write_bytes(content.encode() if type(content) is str else content)
    with gridmill.Mill(tmp_path_factory.mktemp("db") / "gridmill.db") as mill:
        first, *others = folders.values()
        mill.run(first, options=gridmill.JobOptions(digits="0-8"), workers=1)
        mill.run(*others, workers=1)

        def write(dataset, format):
            mill.export(str(folders[dataset]), file := io.BytesIO(), format=format, original=True)
            return pq.read_table(file) if format == "parquet" else file.getvalue().decode()

        yield write


def objects(lines):
    return list(map(json.loads, lines.splitlines()))


@pytest.mark.parametrize("content", LINES, ids=range(len(LINES)))
def test_a_line_file_keeps_its_separators(back, content):
    assert back(content, "lines") == content


def test_a_csv_keeps_spaces_inside_quotes_prompts_and_spread_grids(back):
    assert back(PROMPTS, "csv") == PROMPTS
    assert '1," a, b ",' in back(PADDED, "csv")


@pytest.mark.parametrize("content", [*RECORDS, FROM_ZERO], ids=range(5))
def test_json_keeps_its_types_its_digits_and_the_form_of_its_grids(back, content):
    assert objects(back(content, "jsonl")) == objects(content)


def test_nested_json_becomes_nested_parquet(back):
    for content in RECORDS[1:]:
        assert back(content, "parquet").to_pylist() == objects(content)


def test_parquet_keeps_its_types(back):
    written, given = back(PARQUET, "parquet"), pq.read_table(io.BytesIO(PARQUET))
    assert [name for name in TYPED if not written[name].equals(given[name])] == []


def test_unlike_files_are_written_as_one_without_losing_a_field(back):
    rows = objects(back(UNLIKE, "jsonl"))
    assert [{key: value for key, value in row.items() if value} for row in rows] == [
        {"quiz": PAIRS[0][0], "key": PAIRS[0][1], "by": "Ann"},
        {"quiz": PAIRS[1][0], "key": PAIRS[1][1], "n": 7},
        {"quiz": PAIRS[2][0], "after": "hard"},
    ]


def inspected(content, *options):
    return (
        CliRunner()
        .invoke(command, ["inspect", "-", *options], input=content, catch_exceptions=False)
        .output
    )


def test_inspect_shows_the_roles_the_first_grids_and_what_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = text("My \x1b[2Jbank", "id,a,b", f"1,{A1},{P1}", "2,,oops")
    shown = inspected(content)
    for words in ("CSV", "puzzles      in 'b'", "1, in 'a'", "line 1: My \\x1b[2Jbank", "line 4: "):
        assert words in shown
    assert "3 9 . | . . 6 | 2 4 5      3 9 1 | 8 7 6 | 2 4 5" in shown
    preview = json.loads(inspected(content, "--json", "--answer-column", "none"))
    assert preview["first_puzzles"] == [{"line": 3, "puzzle": P1, "answer": None}]
    assert not list(tmp_path.iterdir())


def test_inspect_names_the_members_left_out_and_refuses_a_file_without_puzzles():
    assert "-/README is left out" in inspected(zipped({"README": "Hello", "a": P1}))
    with pytest.raises(InputError, match="name one with --column"):
        inspected(text("a,b", f"{P1},{P2}"))
