"""Write rows in the formats that users take away. docs/querying.md describes them."""

import os
from collections.abc import Iterable
from pathlib import Path

from gridmill.export.files import PathLike, require_writable
from gridmill.export.formats import choose_format


def check_target(
    path: PathLike,
    format: str | None = None,
    *,
    inputs: Iterable[PathLike] = (),
    db: str | os.PathLike[str] | None = None,
) -> None:
    """Refuse now what an export to `path` would refuse later. It opens and creates nothing."""
    from gridmill_models.address import database_url
    from gridmill_models.settings import database_setting

    url = database_url(database_setting(db))
    file = Path(str(url.database)) if url.get_backend_name() == "sqlite" else None
    sources = ["/dev/stdin" if source == "-" else source for source in inputs]
    require_writable(path, inputs=sources, db=file)
    choose_format(path, format)
