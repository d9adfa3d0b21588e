"""The rest of a row as the text of a JSON object that Postgres's jsonb accepts."""

import json
import math
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import limits
from .cells import buffers
from .dataset import unless_empty

_REPLACEMENT = "\ufffd"


def storable(text: str) -> str:
    """The text without NUL and lone surrogates, which neither database nor Arrow will hold."""
    if not text.isascii():
        text = text.encode(errors="replace").decode()
    return text.replace("\0", _REPLACEMENT)


def from_columns(columns: Mapping[str, pa.Array]) -> pa.Array | None:
    """An object for each row, of its fields that are not empty. A row with none gets null."""
    filled = {_dump(storable(name)): _escaped(texts) for name, texts in columns.items()}
    filled = {key: texts for key, texts in filled.items() if texts.null_count < len(texts)}
    if not filled:
        return None
    if len(filled) == 1 or not any(texts.null_count for texts in filled.values()):
        parts = [part for key, texts in filled.items() for part in (f'",{key}:"', texts)]
        return _join("{" + parts[0][2:], *parts[1:], '"}')
    members = _join(*(_join(f',{k}:"', texts, '"').fill_null("") for k, texts in filled.items()))
    objects = _join(pc.binary_replace_slice(_null_if_empty(members), 0, 1, "{"), "}")
    return unless_empty(objects)


def _join(*parts: str | pa.Array) -> pa.Array:
    # With its type named, a scalar is made many times faster.
    typed = (pa.scalar(p, pa.string()) if isinstance(p, str) else p for p in (*parts, ""))
    return pc.binary_join_element_wise(*typed)


def _null_if_empty(texts: pa.Array) -> pa.Array:
    empty = np.diff(buffers(texts)[0]) == 0
    return pc.if_else(empty, pa.scalar(None, pa.string()), texts) if empty.any() else texts


def _escaped(texts: pa.Array) -> pa.Array:
    _, data = buffers(texts)
    special = data[(data < ord(" ")) | (data == ord('"')) | (data == ord("\\"))]
    # The backslash has the highest code, and must go first because the other escapes bring more.
    for code in np.flatnonzero(np.bincount(special))[::-1].tolist():
        texts = pc.replace_substring(texts, chr(code), _dump(storable(chr(code)))[1:-1])
    return _null_if_empty(texts)


def from_fields(fields: Mapping[str, object]) -> str | None:
    """One row's object, from values that JSON or XML gave."""
    return _dump(_storable_value(fields, limits.NESTING)) if fields else None


def _storable_value(value: object, levels: int) -> object:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if not isinstance(value, dict | list):
        return value
    if not levels:
        raise limits.too_deep()
    if isinstance(value, list):
        return [_storable_value(item, levels - 1) for item in value]
    return {storable(key): _storable_value(item, levels - 1) for key, item in value.items()}


_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
