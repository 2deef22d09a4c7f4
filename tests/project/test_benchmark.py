"""The benchmark runs, and its hard shapes are what they claim and convert right. No time is asserted."""

import re
import subprocess

import pytest

from bench.measure import hard_trace_command
from bench.model import contention_rate, spread
from support import ROOT
from synth import Event, Recording, data_src

pytestmark = pytest.mark.slow

DEFINED = ["thread_summary", "code_summary", "data_summary", "node_summary", "time_summary", "line_use"]


@pytest.mark.parametrize("shape, question, expected", [
    ("threads", "SELECT count(DISTINCT tid), count(DISTINCT cpu) FROM accesses", (50, 50)),
    ("sites", "SELECT count(DISTINCT ip) > 19000 FROM accesses", (1,)),
    ("lines", "SELECT count(*) FROM contended_lines", (5000,)),
    ("maps", "SELECT count(DISTINCT pid), count(mapping) FROM accesses", (10, 100_000)),
    ("chains", "SELECT min(frames), max(frames) FROM call_chain", (32, 32))])
def test_hard_shape(convert, tmp_path, shape, question, expected):
    subprocess.run(hard_trace_command(shape, "100000", tmp_path / "trace"), check=True)
    db = convert(tmp_path / "trace")
    assert db.rows(question) == [expected]
    for table in DEFINED:
        defined = db.dicts((ROOT / f"schema/definitions/{table}.sql").read_text())
        assert set(db.rows(f"SELECT {', '.join(defined[0])} FROM {table}")) == {tuple(r.values()) for r in defined}
    assert db.column("PRAGMA integrity_check") == ["ok"]


def test_programs_that_load_a_binary_at_one_address_share_its_sites(convert, tmp_path):
    subprocess.run(hard_trace_command("maps", "40000", tmp_path / "trace"), check=True)
    sites, addresses = convert(tmp_path / "trace").rows("SELECT count(*), count(DISTINCT ip) FROM code_site")[0]
    assert sites == addresses


def test_every_part_of_the_benchmark_runs(perf, perfmemdb_path, tmp_path):
    output = subprocess.check_output([ROOT / "tools/benchmark", "--scale", "0.0005", "--build", perfmemdb_path.parent,
                                      "--folder", tmp_path], encoding="utf-8")
    for line in "spe: times faster than perf c2c", "pebs 50 M: peak MiB", "gzip: times", "CSV export", "their peak":
        assert line in output
    assert "six recordings of one profile" in output
    assert "grouping by function" in output and "CTF export: time a trace" in output
    if (perfmemdb_path.parent / "model/launcher").exists():
        assert "handoff: times faster than perf report -s type" in output
        for what in "private data: times Cachegrind", "handoff: times Cachegrind", "gallery: times", "spread of .*%":
            assert re.search(rf"^model, .*{what}.* \d+\.\d\d ", output, re.MULTILINE)
    else:
        assert "the core model is not built" in output


def test_the_rate_of_contention_weighs_hitm_loads_by_their_period(convert):
    recording = Recording(Event())
    for seconds, period, snoop in (1, 100, "hitm"), (2, 7000, "none"), (3, 500, "hitm"):
        recording.sample(time=seconds * 10**9, period=period, addr=0x1000,
                         data_src=data_src("load", "hit l3", "l3", snoop))
    assert contention_rate(convert(recording).path) == pytest.approx((100 + 500) / 2)


def test_the_spread_is_the_range_over_the_mean():
    assert spread([90, 120, 90]) == pytest.approx(0.3)
