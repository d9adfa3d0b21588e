"""OpenSudoku's XML: a <game data="..."> for each puzzle."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from gridmill_models.batch import Batch
from gridmill_models.layout import Layout
from gridmill_solver.errors import InputError

from . import extra, limits
from .dataset import Dataset, NoPuzzles
from .rows import Row, from_rows


def read(texts: Iterator[str]) -> Dataset:
    return Dataset(Layout("OpenSudoku XML", blank="0"), _Games().batches(texts))


class _Games:
    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._depth = 0
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._open
        self._parser.EndElementHandler = self._close
        self._parser.EntityDeclHandler = self._refuse_declaration
        self._parser.AttlistDeclHandler = self._refuse_declaration

    def batches(self, texts: Iterator[str]) -> Iterator[Batch]:
        fed = 0
        for text in texts:
            if not fed:  # The parser allows nothing above the declaration.
                text = re.sub(r"\A(\s+)(<\?xml.*?\?>)", r"\2\1", text)
            self._parse(text.replace("\x1a", ""), final=False)
            fed += len(text)
            if fed - self._parser.CurrentByteIndex > 3 * limits.LINE_BYTES:
                raise InputError(
                    f"a tag at line {self._parser.CurrentLineNumber:,} is longer than the limit "
                    f"of {limits.LINE_BYTES >> 20} MB; export the file again"
                )
            yield from self._drain()
        self._parse("", final=True)
        yield from self._drain()

    def _drain(self) -> Iterator[Batch]:
        rows, self._rows = self._rows, []
        if rows:
            yield from_rows(rows)

    def _parse(self, text: str, final: bool) -> None:
        try:
            self._parser.Parse(text, final)
        except expat.ExpatError as error:
            raise InputError(
                f"the XML is cut off or damaged ({error}); mend it or export it again"
            ) from None

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        if not self._depth and name.lower() != "opensudoku":
            cause = f"it is XML of another kind than OpenSudoku's (<{name[:40]}>)"
            raise NoPuzzles(cause, "export the puzzles as CSV or text")
        self._depth += 1
        if self._depth > limits.NESTING:
            raise limits.too_deep()
        if name.lower() == "game":
            puzzle = attributes.pop("data", "")
            line = self._parser.CurrentLineNumber
            self._rows.append(Row(line, puzzle, extra=extra.from_fields(attributes)))

    def _close(self, _name: str) -> None:
        self._depth -= 1

    def _refuse_declaration(self, *_details: object) -> None:
        raise InputError(
            "the XML declares entities or default attributes, which are never expanded; "
            "remove its DOCTYPE"
        )
