"""Run the perfmemdb command and read the databases it writes."""

import itertools
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from synth import Recording

TIMEOUT = 300


class Database:
    """A converted file, read with Python's SQLite. `process` is the conversion that wrote it."""

    def __init__(self, path, process=None):
        self.path = Path(path)
        self.process = process

    def __fspath__(self):
        return str(self.path)

    def __str__(self):
        return str(self.path)

    def _execute(self, sql, parameters):
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            cursor = connection.execute(sql, parameters)
            return [column[0] for column in cursor.description], cursor.fetchall()

    def rows(self, sql, *parameters):
        return self._execute(sql, parameters)[1]

    def dicts(self, sql, *parameters):
        names, rows = self._execute(sql, parameters)
        return [dict(zip(names, row)) for row in rows]

    def column(self, sql, *parameters):
        return [value for value, in self.rows(sql, *parameters)]

    def value(self, sql, *parameters):
        value, = self.column(sql, *parameters)
        return value

    def accesses(self, columns):
        """The given columns of every access, in order."""
        return self.rows(f"SELECT {columns} FROM accesses ORDER BY access_id")

    def contents(self):
        """The rows of every table, whose references must hold."""
        assert self.rows("PRAGMA foreign_key_check") == []
        return {table: self.rows(f"SELECT * FROM {table}")
                for table in self.column("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def diagnostics(self):
        return dict(self.rows("SELECT kind, sum(count) FROM diagnostics GROUP BY kind"))


class Perfmemdb:
    def __init__(self, path, scratch):
        self.path = path
        self.scratch = scratch
        self.serial = itertools.count()

    def run(self, *arguments, status=0, **options):
        """Run the command and require that exit status, unless it is None. `options` go to subprocess.run."""
        defaults = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", timeout=TIMEOUT)
        process = subprocess.run([self.path, *map(str, arguments)], **defaults | options)
        assert "-CRITICAL **" not in str(process.stderr), process.stderr
        assert status is None or process.returncode == status, f"exit status {process.returncode}: {process.stderr}"
        return process

    def save(self, trace):
        """A path to `trace`, which is a Recording, bytes or a path already."""
        if isinstance(trace, Recording):
            trace = trace.to_bytes()
        if not isinstance(trace, bytes):
            return trace
        path = self.scratch / f"trace-{next(self.serial)}.data"
        path.write_bytes(trace)
        return path

    def convert(self, trace, *arguments):
        output = self.scratch / f"converted-{next(self.serial)}.db"
        return Database(output, self.run("convert", self.save(trace), "-o", output, *arguments))
