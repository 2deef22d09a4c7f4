"""The large tables of a new file bypass SQLite, and hold what SQLite inserts when the same input is appended."""

import subprocess

import pytest

from bench.measure import hard_trace_command
from support.counters import as_text

LEAST_ROWS = 1000  # DIRECT_LEAST_ROWS


@pytest.mark.parametrize("shape, accesses, large_tables", [
    ("lines", 25_000, ["line", "line_access", "line_pair", "line_use", "code_site", "code_summary"]),
    ("chains", 4000, ["call_chain", "call_frame", "chain_summary"])])
def test_equal_to_inserted_rows(perfmemdb, convert, make_trace, tmp_path, shape, accesses, large_tables):
    """The counts fill none of those tables. The last input is inserted into them in both files."""
    subprocess.run(hard_trace_command(shape, str(accesses), tmp_path / "trace"), check=True)
    counts, later = perfmemdb.save(as_text([("instructions", 40)])), make_trace("spe", 6000)
    direct, inserted = convert(counts, tmp_path / "trace", later), convert(counts)
    for trace in tmp_path / "trace", later:
        perfmemdb.run("convert", trace, "-o", inserted, "--append")
    rows = direct.contents()
    assert [table for table in large_tables if len(rows[table]) < LEAST_ROWS] == []
    assert rows == inserted.contents()
    assert direct.column("PRAGMA integrity_check") == ["ok"]
