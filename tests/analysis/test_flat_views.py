"""The views with a row for each sample, and whole stacks."""

import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from support.known_programs import program_named
from synth import MEMORY_SAMPLE, Event, Recording, Sample


def assert_joins_give_the_same(db):
    for view in "accesses", "other_samples":
        assert db.rows(f"SELECT * FROM {view}") == db.rows(f"SELECT * FROM {view}_joined")


@pytest.mark.slow
def test_subqueries_and_joins_give_the_same_rows(mixed_db, built_model, tmp_path):
    assert_joins_give_the_same(mixed_db)
    real = built_model.record(program_named("one_mutex").compile(tmp_path))
    assert set(real.column("SELECT named_by FROM accesses")) == {None, "symbol", "instruction", "address"}
    assert_joins_give_the_same(real)


@pytest.mark.parametrize("column, tables", [
    ("cpu", {"access"}), ("tid", {"access", "thread"}), ("level", {"access", "data_source", "access_class"}),
    ("symbol", {"access", "code_site", "location", "symbol"})])
def test_an_aggregate_opens_only_the_tables_that_it_needs(convert, column, tables):
    with closing(sqlite3.connect(convert(Recording()).path)) as db:
        names = dict(db.execute("SELECT rootpage, tbl_name FROM sqlite_master"))
        program = db.execute(f"EXPLAIN SELECT {column}, count(*) FROM accesses GROUP BY 1")
        assert {names[page] for _, step, _, page, *_ in program if step == "OpenRead"} == tables


def test_the_joined_view_finds_a_line_by_its_index(convert):
    plan = convert(Recording()).rows("EXPLAIN QUERY PLAN SELECT * FROM accesses_joined WHERE line_id = 1")
    assert "line_access_by_line" in plan[0][3] and not any(step.startswith("SCAN") for *_, step in plan)


def test_folded_stacks_count_each_access_once(convert, tmp_path):
    (tmp_path / "perf-100.map").write_text("1000 10 main\n1010 10 run\n1020 10 [u8; 4]::copy\n")
    recording = Recording(Event(sample_type=MEMORY_SAMPLE | Sample.CALLCHAIN, period=7))
    recording.mmap2(100, 0x1000, 0x1000, "//anon", executable=True)
    for chain, weight in [([0x1021, 0x1011, 0x1001], 10), ([0x1022, 0x1012, 0x1001], 20), ([0x1011, 0x1011, 0x9001], 0),
                          ([], 5)]:
        recording.sample(pid=100, ip=chain[0] if chain else 0x1021, callchain=chain, weight=weight)
    db = convert(recording, "--symbols", tmp_path)
    assert db.rows("SELECT stack, samples, latency_sum, contended, period_sum FROM folded_stacks") == [
        ("main;run;[u8: 4]::copy", 2, 30, 0, 14), ("[u8: 4]::copy", 1, 5, 0, 7), ("[unknown];run;run", 1, None, 0, 7)]


@pytest.mark.slow
def test_folded_stacks_of_a_real_program_have_its_inlined_frames(built_model, tmp_path):
    db = built_model.record(program_named("slots").compile(tmp_path))
    stack, contended = db.rows("SELECT stack, contended FROM folded_stacks")[0]
    frames = stack.split(";")
    assert "start_thread" in frames[:3] and "operator()" in frames and frames[-1].startswith("serve(")
    assert contended > 0.9 * db.value("SELECT count(contention) FROM accesses")
    totals = db.rows("SELECT sum(samples), sum(latency_sum), sum(period_sum) FROM folded_stacks")
    assert totals == db.rows("SELECT count(*), sum(latency), sum(period) FROM accesses")


@pytest.mark.slow
def test_the_hot_views_estimate_the_real_counts(perfmemdb, mixed_db):
    expected = dict(mixed_db.rows("SELECT trace_id, sum(period) FROM accesses WHERE period GROUP BY 1"))
    for view in mixed_db.column("SELECT name FROM sqlite_master WHERE type = 'view' AND name GLOB 'hot_*'"):
        found = Counter()
        for row in json.loads(perfmemdb.run("report", mixed_db, view, "--format", "json").stdout):
            found[row["trace_id"]] += row["period_sum"] or 0
        assert +found == expected, view
