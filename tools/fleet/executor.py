"""What runs on an executor: convert recordings, and stream out their rows.

A Spark task has one output and a database has dozens of tables, so every row travels in one shape: the name of its
table, the number of its recording, and numbered slots of each type. Spark then makes a retried task harmless.
"""

from __future__ import annotations

import sqlite3
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow

from fleet import FleetError
from fleet.catalog import Column, Tables, belongs_to_a_trace, read_format

ARROW_TYPES = {"BIGINT": pyarrow.int64(), "DOUBLE": pyarrow.float64(), "STRING": pyarrow.string()}
ROWS_AT_ONCE = 20_000

# One row for each recording. A recording that failed has a message and no hash.
OUTCOME = "outcome"
OUTCOME_COLUMNS = [Column("content_hash", "STRING"), Column("message", "STRING")]


class BadRecording(Exception):
    pass


def slots(columns: list[Column]) -> list[Column]:
    used: Counter[str] = Counter()
    found = []
    for column in columns:
        used[column.type] += 1
        found.append(Column(f"{column.type.lower()}_{used[column.type]}", column.type))
    return found


@contextmanager
def converted(command: list[str], path: str) -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory(prefix="perfmemdb-fleet-") as folder:
        output = Path(folder) / "trace.db"
        try:
            process = subprocess.run([*command, path, "-o", str(output)], stdin=subprocess.DEVNULL,
                                     capture_output=True, encoding="utf-8", errors="replace")
        except OSError as error:
            raise FleetError(f"cannot run {command[0]}: {error.strerror}; name it with --perfmemdb") from error
        if process.returncode:
            raise BadRecording(process.stderr.strip() or f"{command[0]} ended with status {process.returncode}")
        with closing(sqlite3.connect(output)) as db:
            db.text_factory = lambda text: text.decode(errors="replace")
            yield db


@dataclass
class Converter:
    command: list[str]
    format: str
    tables: Tables

    def columns(self) -> list[Column]:
        every = {slot for columns in self.tables.values() for slot in slots(columns)}
        return [Column("relation", "STRING"), Column("recording", "BIGINT"), *sorted(every)]

    def run(self, paths: list[str], numbers: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for number in (number for batch in numbers for number in batch[0].to_pylist()):
            try:
                with converted(self.command, paths[number]) as db:
                    yield from self._unload(db, number)
                    outcome = db.execute("SELECT content_hash, NULL FROM trace").fetchone()
            except BadRecording as error:
                outcome = None, str(error)
            yield self._pack(OUTCOME, OUTCOME_COLUMNS, number, [outcome])

    def _unload(self, db: sqlite3.Connection, number: int) -> Iterator[pyarrow.RecordBatch]:
        if (found := read_format(db)) != self.format:
            raise FleetError(f"an executor's perfmemdb writes format {found}, and the driver's {self.format}")
        for name, columns in self.tables.items():
            if belongs_to_a_trace(columns):
                cursor = db.execute(f'SELECT * FROM "{name}"')
                while rows := cursor.fetchmany(ROWS_AT_ONCE):
                    yield self._pack(name, columns, number, rows)

    def _pack(self, table: str, columns: list[Column], number: int,
              rows: list[tuple[object, ...]]) -> pyarrow.RecordBatch:
        shape = pyarrow.struct([(slot.name, ARROW_TYPES[slot.type]) for slot in slots(columns)])
        arrays = dict(zip((field.name for field in shape), pyarrow.array(rows, shape).flatten()))
        arrays |= {"relation": pyarrow.repeat(table, len(rows)), "recording": pyarrow.repeat(number, len(rows))}
        return pyarrow.RecordBatch.from_pydict({
            name: arrays[name] if name in arrays else pyarrow.nulls(len(rows), ARROW_TYPES[kind])
            for name, kind, _ in self.columns()})
