"""Add recordings to a store: convert them into a draft, then write the new ones' rows as a batch."""

from __future__ import annotations

import math
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession, functions

from fleet import FleetError, catalog, ledger
from fleet.catalog import Column, belongs_to_a_trace, ddl
from fleet.executor import OUTCOME, OUTCOME_COLUMNS, BadRecording, Converter, converted, slots
from fleet.ledger import Entry, Ledger
from fleet.store import Store

IDS_PER_TRACE = 10**10
ROWS_PER_FILE = 5_000_000
TASKS_PER_CORE = 4
TABLES_AT_ONCE = 4

# The smallest input that makes perfmemdb write a database, and so show its schema.
ONE_COUNT = "1,,instructions,1,100.00,,\n"


def send_code_to_executors(spark: SparkSession, scratch: str) -> None:
    """The scratch folder must outlive the job, because executors can join at any time."""
    package = Path(__file__).resolve().parent
    spark.sparkContext.addPyFile(shutil.make_archive(f"{scratch}/fleet", "zip", package.parent, package.name))


def from_slot(column: Column, slot: Column) -> str:
    """The views join on ids alone, so each trace gets a range of its own."""
    if column.name == "trace_id":
        return "trace_id"
    return f"{f'trace_id * {IDS_PER_TRACE} + ' if column.is_id else ''}{slot.name} AS `{column.name}`"


def write(frame: DataFrame, folder: str) -> None:
    frame.write.parquet(folder)


class Loader:
    def __init__(self, store: Store, program: str, options: list[str]) -> None:
        self.store, self.spark = store, store.spark
        self._read_schema(program, options)
        self.batch = store.last_batch() + 1
        entries = []
        if self.batch > 1:
            if (found := store.catalog()["format"]) != self.converter.format:
                raise FleetError(f"{store.folder} has format {found}, and {program} writes {self.converter.format}: "
                                 "load into a new folder")
            entries = [Entry(*row) for row in store.table("recording", ledger.COLUMNS).collect()]
        self.ledger = Ledger(entries)

    def _read_schema(self, program: str, options: list[str]) -> None:
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as counts:
            print(ONE_COUNT, end="", file=counts, flush=True)
            try:
                with converted([program, "convert"], counts.name) as db:
                    tables = catalog.read_tables(db)
                    self.converter = Converter([program, "convert", *options], catalog.read_format(db), tables)
                    self.views = catalog.read_views(db)
                    self.formulas = {name: db.execute(f'SELECT * FROM "{name}"').fetchall()
                                     for name, columns in tables.items() if not belongs_to_a_trace(columns)}
            except BadRecording as error:
                raise FleetError(f"{program} does not work on the driver: {error}") from error

    def load(self, paths: list[str], batch_size: int) -> Iterator[Entry]:
        """What became of each file that is new, has changed or failed before, once its batch is safe."""
        stamped = [(path, ledger.stamp_of(path)) for path in paths]
        wanted = [file for file in stamped if not self.ledger.holds(*file)]
        for start in range(0, len(wanted), batch_size):
            draft = self.store.draft(self.batch)
            try:
                yield from self._load_batch(wanted[start:start + batch_size], draft)
            finally:
                self.store.remove(draft)

    def _load_batch(self, files: list[tuple[str, str | None]], draft: str) -> list[Entry]:
        rows = self._convert([path for path, _ in files], f"{draft}/rows")
        outcomes = rows.where(rows.relation == OUTCOME).select("recording", *(s.name for s in slots(OUTCOME_COLUMNS)))
        entries = [self.ledger.judge(self.batch, path, stamp, content_hash, message)
                   for (path, stamp), (_, content_hash, message) in zip(files, sorted(outcomes.collect()))]
        if len(entries) != len(files):
            raise FleetError(f"{draft}: the driver and the executors do not see the same files there")
        if news := [entry for entry in entries if self.ledger.is_news(entry)]:
            tables = self.converter.tables | {"recording": ledger.COLUMNS}
            frames = self._trace_tables(rows, entries)
            for name, values in ({"recording": news} | (self.formulas if self.batch == 1 else {})).items():
                frames[name] = self.spark.createDataFrame(self.spark.sparkContext.parallelize(values, 1),
                                                          ddl(tables[name]))
            with ThreadPoolExecutor(TABLES_AT_ONCE) as pool:
                list(pool.map(write, frames.values(), [f"{draft}/batch/{name}" for name in frames]))
            self.store.commit(f"{draft}/batch", self.batch, self.converter.format, tables, self.views)
            self.batch += 1
        return entries

    def _convert(self, paths: list[str], folder: str) -> DataFrame:
        """On disk, the rows outlive a lost executor, and nothing is converted twice."""
        shape = ddl(self.converter.columns())
        tasks = min(len(paths), TASKS_PER_CORE * self.spark.sparkContext.defaultParallelism)
        numbers = self.spark.range(len(paths), numPartitions=tasks)
        numbers.mapInArrow(partial(self.converter.run, paths), shape).write.partitionBy("relation").parquet(folder)
        return self.spark.read.schema(shape).parquet(folder)

    def _trace_tables(self, rows: DataFrame, entries: list[Entry]) -> dict[str, DataFrame]:
        """The first batch has even the empty tables, so that every reader finds their columns."""
        trace_ids = ", ".join(str(entry.trace_id if entry.status == "stored" else 0) for entry in entries)
        rows = rows.withColumn("trace_id", functions.expr(f"CAST(array({trace_ids})[recording] AS BIGINT)"))
        rows = rows.where("trace_id > 0")
        counts = dict(rows.groupBy("relation").count().collect())
        return {name: rows.where(rows.relation == name).selectExpr(*map(from_slot, columns, slots(columns)))
                .coalesce(math.ceil(counts.get(name, 1) / ROWS_PER_FILE))
                for name, columns in self.converter.tables.items()
                if belongs_to_a_trace(columns) and (name in counts or self.batch == 1)}
