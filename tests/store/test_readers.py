"""Other programs read the database: an old SQLite, Datasette, and pandas and ODBC by the examples in docs/sql.md."""

import http.client
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import pytest

from support.docs import blocks
from support.engines import FLAT_VIEWS, assert_same_rows, view_names
from synth import Recording

pytestmark = pytest.mark.slow

# A float holds none of the long ones. 0 is not recorded, so it is NULL, and it comes first to mislead type guessing.
ADDRESSES = [0, 0xFFFF888012345641, 0x1000, 0, 0x7FFFFFFFE001, 0x00FFFFFFFFFFF001, 0x8000000000000001, 2**32 + 1]
AS_READER = dict(user="nobody", group="nogroup", extra_groups=[]) if os.geteuid() == 0 else {}  # root writes anywhere


@pytest.fixture
def read_only_copy(mixed_db):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(mixed_db, folder))
        path.chmod(0o444)
        path.parent.chmod(0o555)
        for target in (path, folder):
            assert subprocess.run(["test", "-w", target], **AS_READER).returncode == 1
        yield path


def test_every_view_in_sqlite_3_30_from_a_read_only_folder(conda_peer, mixed_db, read_only_copy):
    program = conda_peer("sqlite-3.30", "sqlite3")

    def shell(*commands):
        return subprocess.run([program, "-bail", read_only_copy, *commands], stdout=subprocess.PIPE, check=True,
                              timeout=300, env={"HOME": read_only_copy.parent}, **AS_READER).stdout.decode()

    assert shell("SELECT sqlite_version()").startswith("3.30.")
    assert shell("PRAGMA integrity_check") == "ok\n"
    for view in view_names(mixed_db):
        expected = mixed_db.rows(f"SELECT * FROM {view}")
        # This shell has no JSON mode, but INSERT statements keep types and awkward text.
        with closing(sqlite3.connect(":memory:")) as copy:
            copy.execute(f"CREATE TABLE result ({', '.join(f'c{n}' for n in range(len(expected[0])))})")
            copy.executescript(shell(".mode insert result", f"SELECT * FROM {view}"))
            assert_same_rows(copy.execute("SELECT * FROM result").fetchall(), expected, view)


@pytest.fixture(scope="module")
def datasette_path(conda_peer):
    return conda_peer("datasette", "datasette")


@pytest.fixture(scope="module")
def large_db(datasette_path, perfmemdb, make_trace):
    """Asks for Datasette first, so that a skip costs nothing."""
    db = perfmemdb.convert(make_trace("pebs", 2_000_000))
    assert db.value("SELECT count(*) FROM access") == 2_000_000
    yield db
    db.path.unlink()


def port_when_listening(server, log):
    for _ in range(1200):
        if found := re.search(r"running on http://127\.0\.0\.1:(\d+)", log.read_text()):
            return int(found[1])
        assert server.poll() is None, log.read_text()
        time.sleep(0.1)
    pytest.fail(f"Datasette did not start: {log.read_text()}")


def fetch(port, path):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        body = response.read().decode()
    assert response.status == 200, (path, body)  # 400 if a query timed out
    return body


@contextmanager
def datasette(program, arguments, db, folder):
    """Serves the database as run.db, and gives a function that fetches a page."""
    (folder / "run.db").symlink_to(db)
    log = folder / "log"
    with log.open("w") as output, subprocess.Popen([program, *arguments, "--host", "127.0.0.1", "--port", "0"],
                                                   cwd=folder, stdout=output, stderr=output) as server:
        try:
            get = partial(fetch, port_when_listening(server, log))
            assert json.loads(get("/-/settings.json"))["sql_time_limit_ms"] == 1000
            yield get
        finally:
            server.kill()


def test_every_report_answers_in_datasette_with_default_settings(datasette_path, large_db, tmp_path):
    with datasette(datasette_path, ["run.db"], large_db, tmp_path) as get:
        index = get("/run")
        for view in sorted(set(view_names(large_db)) - {*FLAT_VIEWS, *(f"{name}_joined" for name in FLAT_VIEWS)}):
            expected, page = large_db.rows(f"SELECT * FROM {view}"), json.loads(get(f"/run/{view}.json"))
            assert_same_rows(page["rows"], expected[:100], view)
            assert page["filtered_table_rows_count"] == len(expected), view  # null if counting timed out
            assert f'href="/run/{view}"' in index
            assert f"{view}: {len(expected):,} row" in get(f"/run/{view}")


def test_accesses_open_in_datasette_as_documented(datasette_path, large_db, tmp_path):
    _, *arguments = shlex.split(*blocks("sql.md", "sh", "Datasette"))
    with datasette(datasette_path, arguments, large_db, tmp_path) as get:
        page = get("/run/accesses")
    assert all(f">{address}<" in page for address in large_db.column("SELECT addr_hex FROM accesses LIMIT 100"))


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    """run_example(heading, db) gives the variables that the example under that heading leaves."""
    def run(heading, db):
        (tmp_path / "run.db").symlink_to(db)
        monkeypatch.chdir(tmp_path)
        variables = {}
        exec(*blocks("sql.md", "python", heading), variables)
        return variables

    return run


@pytest.fixture(scope="module")
def address_db(convert):
    recording = Recording()
    for address in ADDRESSES:
        recording.sample(ip=address or 1, addr=address, phys_addr=address >> 1)
    return convert(recording)


def assert_exact_addresses(column):
    """column(name) gives the values of a column of accesses, with None for NULL."""
    for name, sent in [("addr", ADDRESSES), ("ip", [address or 1 for address in ADDRESSES]),
                       ("phys_addr", [address >> 1 for address in ADDRESSES])]:
        assert column(name) == [address - (address >> 63 << 64) or None for address in sent], name
        assert column(f"{name}_hex") == [hex(address) if address else None for address in sent], name


def test_addresses_are_exact_in_pandas(run_example, address_db):
    pandas = pytest.importorskip("pandas")
    frame = run_example("pandas", address_db)["frame"]
    assert frame["addr"].dtype == frame["ip"].dtype == frame["phys_addr"].dtype == "Int64"
    assert_exact_addresses(lambda name: [None if value is pandas.NA else value for value in frame[name].tolist()])


@pytest.fixture
def odbc_example(run_example):
    if "SQLite3" not in pytest.importorskip("pyodbc").drivers():
        pytest.skip("no SQLite ODBC driver: run tools/setup ci")
    return lambda db: run_example("ODBC", db)


def test_addresses_are_exact_through_odbc(odbc_example, address_db):
    rows = odbc_example(address_db)["rows"]
    assert_exact_addresses(lambda name: [getattr(row, name) for row in rows])


def test_every_table_and_view_through_odbc(odbc_example, mixed_db):
    """Only a view's column that starts with NULL may arrive as text, as the manual warns."""
    connection, views = odbc_example(mixed_db)["connection"], view_names(mixed_db)
    for name in mixed_db.column("SELECT DISTINCT object FROM column_doc"):
        query = f'SELECT * FROM "{name}" LIMIT 4000'
        expected, rows = mixed_db.rows(query), connection.execute(query).fetchall()
        assert len(rows) == len(expected), name
        for got, wanted in zip(zip(*rows), zip(*expected)):
            if name in views and wanted[0] is None:
                got = [type(b)(a) if isinstance(a, str) else a for a, b in zip(got, wanted)]
            # The driver passes fractions through 15 digits of text.
            assert list(got) == [pytest.approx(b, rel=1e-13) if isinstance(b, float) else b for b in wanted], name
