"""The folder of Parquet files: STORE/batch=N/TABLE/*.parquet. A batch appears whole, by one rename."""

from __future__ import annotations

import json
import re
import uuid
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.sql import DataFrame, SparkSession

from fleet import FleetError
from fleet.catalog import Column, Tables, ddl

CATALOG = "catalog.json"


class Store:
    """Goes through Hadoop's file system classes, so that a path means what it means to Spark."""

    def __init__(self, spark: SparkSession, folder: str) -> None:
        self.spark = spark
        self.jvm: Any = spark._jvm
        self.hadoop = self.jvm.org.apache.hadoop.fs
        self.fs = self.hadoop.Path(folder).getFileSystem(spark._jsc.hadoopConfiguration())
        self.folder: str = self.fs.makeQualified(self.hadoop.Path(folder)).toString()
        if re.search(r"[][*?{}\\]", self.folder):
            raise FleetError(f"{folder}: Spark would read this name as a pattern; choose one without []*?{{}}\\")

    def _names(self, folder: str) -> list[str]:
        path = self.hadoop.Path(folder)
        return [entry.getPath().getName() for entry in self.fs.listStatus(path)] if self.fs.exists(path) else []

    def last_batch(self) -> int:
        """0 if there is none."""
        names = self._names(self.folder)
        return max((int(name[6:]) for name in names if re.fullmatch(r"batch=\d+", name)), default=0)

    def catalog(self) -> dict[str, Any]:
        if not (batch := self.last_batch()):
            raise FleetError(f"{self.folder}: no recordings have been loaded there")
        stream = self.fs.open(self.hadoop.Path(f"{self.folder}/batch={batch}/{CATALOG}"))
        try:
            return dict(json.loads(stream.readAllBytes()))
        finally:
            stream.close()

    def table(self, name: str, columns: list[Column]) -> DataFrame:
        return self.spark.read.schema(ddl(columns)).parquet(f"{self.folder}/batch=*/{name}")

    def create_views(self) -> None:
        """Make every table and view known to spark.sql under its own name."""
        catalog = self.catalog()
        for name, columns in catalog["tables"].items():
            self.table(name, [Column(*column) for column in columns]).createOrReplaceTempView(name)
        for sql in catalog["views"]:
            self.spark.sql(sql.replace("CREATE VIEW", "CREATE OR REPLACE TEMPORARY VIEW", 1))

    def draft(self, batch: int) -> str:
        """A new folder in which to prepare that batch."""
        return f"{self.folder}/_drafts/{batch}-{uuid.uuid4()}"

    def commit(self, folder: str, batch: int, format: str, tables: Tables, views: list[str]) -> None:
        stream = self.fs.create(self.hadoop.Path(f"{folder}/{CATALOG}"))
        stream.write(json.dumps({"format": format, "tables": tables, "views": views}).encode())
        stream.close()
        # Unlike FileSystem's rename, this one fails if the target exists.
        context = self.hadoop.FileContext.getFileContext(self.fs.getUri(), self.fs.getConf())
        no_options = self.spark.sparkContext._gateway.new_array(self.hadoop.Options.Rename, 0)
        try:
            context.rename(self.hadoop.Path(folder), self.hadoop.Path(f"{self.folder}/batch={batch}"), no_options)
        except Py4JJavaError as error:
            if self.last_batch() < batch:
                raise
            raise FleetError(f"{self.folder}: another run added to the store meanwhile; run this one again") from error
        self._remove_drafts_up_to(batch)

    def _remove_drafts_up_to(self, batch: int) -> None:
        """These can never be committed, whether their runs are dead or alive."""
        for name in self._names(f"{self.folder}/_drafts"):
            if (match := re.match(r"(\d+)-", name)) and int(match[1]) <= batch:
                self.remove(f"{self.folder}/_drafts/{name}")

    def remove(self, folder: str) -> None:
        self.fs.delete(self.hadoop.Path(folder), True)
