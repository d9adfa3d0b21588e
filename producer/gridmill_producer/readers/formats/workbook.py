"""The sheets of an Excel workbook. Each is a table, or else is read as text with tabs."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from gridmill_producer.read_options import ReadOptions

from .. import limits
from ..arrays import storable
from ..cells.marks import SIDE
from ..dataset import Unreadable
from ..records import Table, from_dicts
from ..unpack.source import ByteStream, reading
from . import Parts, lines
from .header import Row, find_head
from .text import Text

_WHAT, _HEAD_ROWS = "the workbook", 1000
Sheets = list[tuple[str, Iterable[Iterable[Any]]]]
warnings.filterwarnings("ignore", module="openpyxl")  # It warns of styles that it would not save.


def read(source: ByteStream, resources: ExitStack, options: ReadOptions) -> Parts:
    is_old = not source.peek(2).startswith(b"PK")
    file = resources.enter_context(source.as_file())
    with reading(_WHAT, Exception):
        sheets = _xls(file) if is_old else _xlsx(file, resources)
    return ((storable(name), partial(_table, _rows(rows), options)) for name, rows in sheets)


def _xlsx(file: IO[bytes], resources: ExitStack) -> Sheets:
    import openpyxl

    parts = zipfile.ZipFile(file).infolist()
    _require_small(sum(part.file_size for part in parts if "worksheets/" not in part.filename))
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    resources.enter_context(closing(book))
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state them wrongly, and rows would be lost.
    return [(sheet.title, sheet.iter_rows(values_only=True)) for sheet in book.worksheets]


def _xls(file: IO[bytes]) -> Sheets:
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    data = file.read(limits.WORKBOOK_BYTES + 1)
    _require_small(len(data))
    if "Workbook".encode("utf-16-le") not in data and "Book".encode("utf-16-le") not in data:
        raise Unreadable("it is a Word file, or a workbook with a password", "export it as CSV")
    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)
    return [(s.name, (map(value, row) for row in s.get_rows())) for s in book.sheets()]


def _require_small(size: int) -> None:
    if size > limits.WORKBOOK_BYTES:
        cause = f"the workbook passes the limit of {limits.WORKBOOK_BYTES >> 20} MB"
        raise Unreadable(cause, "export its sheets as CSV")


def _rows(rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    with reading(_WHAT, Exception):
        for number, row in enumerate(rows, 1):
            fields = list(map(_text, row))
            while fields and not fields[-1]:
                fields.pop()
            yield number, fields


def _text(value: Any) -> str:
    if isinstance(value, int | float) and abs(value) >= 1e16:  # A cell keeps only 15 digits.
        return f"{value:.5E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else storable(str(value))


def _table(rows: Iterator[Row], options: ReadOptions) -> Table:
    top = list(islice(rows, _HEAD_ROWS))
    width = max((len(fields) for _, fields in top), default=0)

    def padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
        return ((number, fields + [""] * (width - len(fields))) for number, fields in rows)

    filled = (row for row in top if row[1])
    if head := find_head(padded(filled, width), is_told=bool(options.column)):
        table = head.table("a workbook", None)
        table.layout.header = table.layout.header and table.layout.columns
        body = (row for row in padded(chain(top, rows), width) if row[0] >= head.start)
        table.records = from_dicts((n, head.record(f, ","), sum(map(len, f))) for n, f in body)
        return table
    if sum(sum(len(field) == 1 for field in fields) for _, fields in top) > SIDE:
        width = max(width, SIDE)  # A sheet does not keep the empty cells at a grid's edges.
        top += [(0, [])] * (SIDE - len(top))
        rows = chain(rows, [(0, [])] * (SIDE - 1) * (len(top) > SIDE))
    text = Text("\t".join(fields) + "\n" for _, fields in padded(chain(top, rows), width))
    return lines.read(text, ReadOptions(digits=options.digits))
