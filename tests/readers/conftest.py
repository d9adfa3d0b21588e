import pytest

from gridmill_producer.readers import arrays
from gridmill_producer.readers.cells import bulk
from gridmill_producer.readers.formats import line_parts, text


@pytest.fixture(params=["one by one", "in bulk"])
def both_paths(request, monkeypatch):
    """A small file is read row by row. Read it again as the rows of a large one are."""
    if request.param == "in bulk":
        monkeypatch.setattr(text, "_SMALL_LINES", -1)
        for module in (arrays, bulk, line_parts):
            monkeypatch.setattr(module, "FEW_ROWS", 0)
