"""A selection of a job's results, as a stream of Arrow batches."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gridmill_models.database import Database
from gridmill_models.progress import JobStatus, find_job
from gridmill_models.queries.columns import (
    FIELDS,
    default_columns,
    require_columns,
    require_filterable,
    schema_of,
    sort_column,
)
from gridmill_models.queries.repeats import find_repeats, require_comparable
from gridmill_models.queries.scan import Batches, Scan, Window
from gridmill_models.queries.selection import EVERYTHING, Selection
from gridmill_models.queries.sorting import sorted_rows
from gridmill_solver.errors import InputError

log = logging.getLogger("gridmill")

_NUMBERS = {name for name, field in FIELDS.items() if pa.types.is_integer(field.type)} - {"seq"}


class Results:
    """Iterate over it for Arrow batches. Each iteration reads the database afresh."""

    def __init__(
        self,
        database: Database,
        job: JobStatus,
        selection: Selection = EVERYTHING,
        columns: Sequence[str] | None = None,
        *,
        to_print: bool = False,
    ) -> None:
        """With `to_print`, numbers may come as text, which spares parsing and printing them."""
        names = list(dict.fromkeys(columns or default_columns(job)))
        self._sort_by = [sort_column(job, selection.sort)] if selection.sort else []
        require_columns(job, names + self._sort_by)
        require_filterable(job, selection)
        as_text = _NUMBERS - {*self._sort_by} if to_print else ()
        self.job = job
        self.selection = selection
        self.schema: pa.Schema = schema_of(names, as_text)
        found = (database.ask(find_job, other) for other in selection.others)
        self.others = list({other.id: other for other in found}.values())
        """The jobs that `not_in` names."""
        self.shared = 0
        """How many rows `not_in` left out in the last iteration."""
        self.repeated = 0
        """How many more `distinct` left out."""
        for other in self.others:
            require_another(job, other)
        if selection.compares:
            for compared in (job, *self.others):
                require_comparable(compared, exact=selection.exact)
        self._scan = Scan(database, job, selection, as_text)

    def __iter__(self) -> Batches:
        chosen, names = self.selection, self.schema.names
        if chosen.sort or chosen.sample is not None:
            for batch in self._chosen():
                yield from self._scan.pick(batch["seq"].to_numpy(), names)
            return
        left = chosen.limit
        with closing(self._in_order(names)) as batches:
            for batch in batches:
                if kept := batch[:left]:
                    yield kept.select(names)
                if left is not None and not (left := left - len(kept)):
                    return

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Lets Polars, DuckDB and other Arrow libraries take it as a table."""
        reader = pa.RecordBatchReader.from_batches(self.schema, iter(self))
        return reader.__arrow_c_stream__(requested_schema)

    def read_all(self) -> pa.Table:
        """All the rows, in memory."""
        return pa.Table.from_batches(self, self.schema)

    def to_pandas(self) -> Any:
        """All the rows as a pandas DataFrame. pandas must be installed."""
        return self.read_all().to_pandas()

    def to_polars(self) -> Any:
        """All the rows as a Polars DataFrame. Polars must be installed."""
        return import_module("polars").from_arrow(self.read_all())

    def _in_order(self, names: Sequence[str]) -> Batches:
        chosen, scan = self.selection, self._scan
        with ExitStack() as stack:
            repeats = None
            if chosen.compares:
                others = [Scan(scan.database, other, EVERYTHING) for other in self.others]
                repeats = stack.enter_context(
                    find_repeats(scan, others, within=chosen.distinct, exact=chosen.exact)
                )
                self.shared, self.repeated = repeats.counts()
            batches = stack.enter_context(closing(scan.read(scan.windows(), names)))
            for batch in filter(len, batches):
                window = Window(batch["seq"][0].as_py(), batch["seq"][-1].as_py())
                if repeats and (dropped := repeats.within(window)):
                    batch = batch.filter(pc.invert(pc.is_in(batch["seq"], dropped)))
                yield batch

    def _chosen(self) -> Iterable[pa.RecordBatch]:
        """The `seq` of the rows that are sampled or sorted, in their final order."""
        chosen, keys = self.selection, self._sort_by
        order = [*((key, "descending") for key in keys), ("seq", "ascending")]
        schema = schema_of(["seq", *keys])
        batches: Iterable[pa.RecordBatch] = (b.select(schema.names) for b in self._in_order(keys))
        if chosen.sample is not None:
            drawn = (b.append_column("lot", _lots(b["seq"], chosen.seed)) for b in batches)
            with_lot = schema.append(pa.field("lot", pa.int64()))
            sample = sorted_rows(drawn, with_lot, [("lot", "ascending")], chosen.sample)
            batches = (
                batch.select(schema.names) for batch in _warn_if_short(sample, chosen.sample)
            )
        return sorted_rows(batches, schema, order, chosen.limit)


def require_another(job: JobStatus, other: JobStatus) -> None:
    if job.id == other.id:
        raise InputError(f"Job {job.id} cannot be compared with itself; name another job.")


def _warn_if_short(sample: Iterable[pa.RecordBatch], asked: int) -> Batches:
    rows = 0
    for batch in sample:
        rows += len(batch)
        yield batch
    if rows < asked:
        log.warning(f"The sample has only {rows:,} of the {asked:,} rows asked for.")


def _lots(seqs: pa.Array, seed: int) -> pa.Array:
    """A random number for each row, which depends on nothing but its `seq` and the seed."""
    start = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    # SplitMix64, which gives no two rows the same number.
    lots = start + seqs.to_numpy().astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        lots = (lots ^ lots >> np.uint64(shift)) * np.uint64(factor)
    return pa.array((lots - np.uint64(1 << 63)).view(np.int64))  # Signed, in the same order.
