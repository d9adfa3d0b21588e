import pytest

from gridmill_producer.readers import cells, lines, records


@pytest.fixture(params=["one by one", "in bulk"])
def both_paths(request, monkeypatch):
    """A small file is read row by row. Read it again as the rows of a large one are."""
    if request.param == "in bulk":
        for module in (cells, lines, records):
            monkeypatch.setattr(module, "FEW_ROWS", 0)
