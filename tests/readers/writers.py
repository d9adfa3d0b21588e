"""Writers of whole files in every layout, from pairs whose puzzle may be any text at all."""

import csv
import io
import json
import sqlite3

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import xlwt

from tests.readers.layouts import GRIDS, LINES
from tests.readers.samples import nine, text


def as_csv(rows, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(rows)
    return file.getvalue()


def as_parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def as_xls(**sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                sheet.write(r, c, value)
    return saved(book.save)


def as_sqlite(**tables):
    database = sqlite3.connect(":memory:")
    for name, (header, *rows) in tables.items():
        database.execute(f"CREATE TABLE {name} ({', '.join(header)})")
        database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(header))})", rows)
    database.commit()
    return database.serialize()


def is_cells(puzzle):
    return len(puzzle) > 25


def board(puzzle, blank=0):
    """Nine lists of cells, or the text itself where something else has taken the puzzle's place."""
    if not is_cells(puzzle):
        return puzzle
    return [[int(c) if c.isdigit() else blank if c == "." else c for c in r] for r in nine(puzzle)]


def drawn(puzzle):
    return "\n".join(map(" ".join, nine(puzzle))) if is_cells(puzzle) else puzzle


def table(pairs):
    return [("id", "start", "finish"), *((n, p, a) for n, (p, a) in enumerate(pairs))]


def jsonl(make):
    return lambda pairs: text(*(json.dumps(make(p, a)) for p, a in pairs))


def each(line, top="", end=""):
    return lambda pairs: top + "".join(line(n, p, a) for n, (p, a) in enumerate(pairs)) + end


def chat(p, a):
    said = {"system": "You solve 9x9 Sudoku.", "user": f"Solve:\n{drawn(p)}", "assistant": a}
    return {"messages": [{"role": role, "content": words} for role, words in said.items()]}


def in_source(n, p, a):
    rows = ",\n    ".join(map(str, board(p, None))) if is_cells(p) else repr(p)
    return f"board{n} = [{rows}]\n"


def in_array(pairs):
    cells = [[int(c) if c.isdigit() else 0 if c == "." else 77 for c in p] for p, _ in pairs]
    return saved(
        np.save,
        np.array([(row + [77] * 81)[:81] if row[81:] == [] else [77] * 81 for row in cells]),
    )


def from_lines(writer, spreads=True):
    def lines(n, p, a):
        is_spread = a not in "".join(writer.lines(n, a, "?")) and spreads
        return [p] if is_spread and not is_cells(p) else writer.lines(n, p, a)

    return lambda pairs: text(
        *writer.header, *(x for n, (p, a) in enumerate(pairs) for x in lines(n, p, a))
    )


def from_grids(writer):
    def lines(n, p, a):
        whole = writer.lines(n, nine(a), a)
        if is_cells(p):
            return writer.lines(n, nine(p[:81] + p[-9:] if p[81:] else p), a)
        rows = [at for at, x in enumerate(whole) if sum(map(str.isdigit, x)) == 9]
        return [*whole[: rows[0]], p, *whole[rows[8] + 1 :]]

    return from_lines(writer._replace(lines=lines), spreads=False)


WITH_ANSWERS = {
    "json records": lambda pairs: json.dumps([{"q": p, "a": a} for p, a in pairs], indent=1),
    "json columns": lambda pairs: json.dumps(
        {k: [x[i] for x in pairs] for i, k in enumerate("qa")}
    ),
    "json boards": lambda pairs: json.dumps([[board(p, -1), board(a)] for p, a in pairs]),
    "json nested": jsonl(lambda p, a: {"game": {"start": board(p, None), "end": board(a)}}),
    "chat": jsonl(chat),
    "prompts": jsonl(lambda p, a: {"in": f"Solve {p} and be brief.", "out": f"It is {a}."}),
    "one text": jsonl(lambda p, a: {"text": f"Puzzle:\n{drawn(p)}\nSolution:\n{drawn(a)}"}),
    "csv prompts": lambda pairs: as_csv(
        [("prompt", "reply"), *((f"Fill it in, please:\n{drawn(p)}\nThanks.", a) for p, a in pairs)]
    ),
    "xml": each(lambda n, p, a: f"<g n='{n}'><s>{p}</s><f>{a}</f></g>\n", "<bank>\n", "</bank>"),
    "parquet": lambda pairs: as_parquet({"a": [a for _, a in pairs], "b": [p for p, _ in pairs]}),
    "parquet structs": lambda pairs: as_parquet({"game": [{"s": p, "f": a} for p, a in pairs]}),
    "xlsx": lambda pairs: as_xlsx(bank=table(pairs)),
    "xls": lambda pairs: as_xls(bank=table(pairs)),
    "sqlite": lambda pairs: as_sqlite(bank=table(pairs)),
    "source objects": each(
        lambda n, p, a: f'  {{\n    p: "{p}",\n    s: "{a}",\n  }},\n', "x = [\n", "];"
    ),
    "sql": lambda pairs: f"INSERT INTO t VALUES {','.join(map(str, table(pairs)[1:]))};\n",
    **{f"lines, {name}": from_lines(w) for name, w in LINES.items() if w.has_answers},
    **{f"grids, {name}": from_grids(w) for name, w in GRIDS.items() if w.has_answers},
}
WITHOUT_ANSWERS = {
    "json strings": lambda pairs: json.dumps([p for p, _ in pairs]),
    "json by key": lambda pairs: json.dumps({f"no{n}": p for n, (p, _) in enumerate(pairs)}),
    "json groups": lambda pairs: json.dumps(
        {"a": [p for p, _ in pairs[:3]], "b": [p for p, _ in pairs[3:]]}
    ),
    "opensudoku": each(lambda n, p, a: f"<game data='{p}'/>\n", "<opensudoku>", "</opensudoku>"),
    "xml texts": each(lambda n, p, a: f"<p>{p}</p>\n", "<all><name>Ann</name>\n", "</all>"),
    "npy": in_array,
    "quoted list": each(lambda n, p, a: f'  "{p}",\n', "const BANK = [\n", "];\n"),
    "list on a line": lambda pairs: f"bank = {[p for p, _ in pairs]}\n",
    "source arrays": each(in_source),
    "hodoku": each(lambda n, p, a: f":0000:{n % 9 + 1}:{p}:::111:\n"),
    **{f"lines, {name}": from_lines(w) for name, w in LINES.items() if not w.has_answers},
    **{f"grids, {name}": from_grids(w) for name, w in GRIDS.items() if not w.has_answers},
}
WRITERS = WITH_ANSWERS | WITHOUT_ANSWERS
