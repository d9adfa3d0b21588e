"""JSON Lines: a value a line."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gridmill_models.layout import Layout

from . import cells, json_records, limits
from .blocks import Block
from .dataset import Dataset
from .json_records import Item
from .lines import find_grids, is_comment

_SAMPLE_LINES = 20
_is_bracketed = re.compile(r'[\s\x1e"]*[\[{].*[\]}]"?\s*').fullmatch


def matches(lines: Sequence[str]) -> bool:
    """Whether most of the first lines are each an object or a list, and not just a grid's row."""
    lines = [line for line in lines if line.strip() and not is_comment(line)][:_SAMPLE_LINES]
    values = [_parse(0, line).value for line in lines if _is_bracketed(line)]
    records = [value for value in values if value and not _is_row(value)]
    return len(lines) > 1 and 2 * len(records) >= len(lines)


def _is_row(value: object) -> bool:
    if not isinstance(value, list) or len(value) >= cells.LONG_RUN:
        return False
    return not any(isinstance(cell, list | dict) or len(str(cell)) > 4 for cell in value)


def read(blocks: Iterable[Block], wanted: str | None) -> Dataset:
    layout = Layout("JSON Lines")
    return json_records.read(_items(blocks, layout), layout, wanted)


def _items(blocks: Iterable[Block], layout: Layout) -> Iterator[Item]:
    for block in blocks:
        block = block[block.ends > block.starts]
        for number, line in zip(block.numbers.tolist(), block.lines(), strict=True):
            item = _parse(number, line)
            if not item.fault or _is_damaged(line):
                yield item
            elif line.strip():
                layout.passed_over += 1


def _parse(number: int, line: str) -> Item:
    text = line.strip("\ufeff\x1e \t").removesuffix(",")
    if text.startswith(('"{', '"[')) and text.endswith('"'):  # As a spreadsheet saves a line.
        text = text[1:-1].replace('""', '"')
    try:
        return Item(number, json_records.DECODER.decode(text), len(line))
    except RecursionError:
        raise limits.too_deep() from None
    except ValueError as error:
        cause = getattr(error, "msg", "a number is too long").removesuffix(" at")
        return Item(number, None, len(line), f"it is not JSON ({cause}): {cells.shown(line)}")


def _is_damaged(line: str) -> bool:
    """Whether a line that is not JSON is meant to be, and is no title or comment."""
    return not is_comment(line) and bool(re.search(r'[\[\]{}]|":', line) or find_grids(line))
