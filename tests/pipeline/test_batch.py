"""Many inputs in one database: labels, appends, merges, retries and bad inputs."""

import gzip
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from support.hardware import load, store
from support.product import Database
from support.tiers import quick_one_in
from synth import MEMORY_SAMPLE, Event, Recording, Sample


@pytest.fixture(scope="module")
def inputs(perfmemdb, make_trace):
    def small(n):
        recording = Recording(Event(sample_type=MEMORY_SAMPLE | Sample.CALLCHAIN))
        recording.mmap2(100, 0x400000, 0x300000, f"/gone/app{n}")
        for turn in range(10 + n):
            recording.sample(tid=101, data_src=store("hit l1", "l1"), callchain=[0x401000, 0x402000 + turn])
            recording.sample(tid=102, addr=0x601008, data_src=load("hit l3", "l3", "hitm"))
            recording.sample(addr=0, data_src=0)
        return perfmemdb.save(recording)

    return [small(0), make_trace("spe"), *map(small, range(1, 5))]


def contents(path):
    return Database(path).contents()


@pytest.fixture(scope="module")
def together(convert, inputs):
    return contents(convert(*inputs, "--jobs", "1", "--label", "suite=a=b"))


def test_labels(convert, inputs):
    db = convert(*inputs[2:4], "--label", "branch=main", "--label", "note=")
    assert db.rows("SELECT * FROM labels") == [
        (1, "branch", "main"), (1, "note", ""), (2, "branch", "main"), (2, "note", "")]


def test_rows_do_not_depend_on_jobs(convert, inputs, together):
    assert contents(convert(*inputs, "--jobs", "5", "--label", "suite=a=b")) == together


def test_appends_with_retries_equal_one_run(perfmemdb, inputs, together, tmp_path):
    for batch in inputs[:2], inputs[:1], inputs[1:4] + inputs[3:]:
        process = perfmemdb.run("convert", *batch, "-o", tmp_path / "all.db", "--append", "--label", "suite=a=b")
    assert process.stderr.count("has it already") == 2
    assert contents(tmp_path / "all.db") == together


@pytest.mark.slow
def test_merge_equals_one_run(perfmemdb, convert, inputs, together, tmp_path):
    first, second, third = (convert(*part, "--label", "suite=a=b") for part in (inputs[:2], inputs[2:5], inputs[5:]))
    perfmemdb.run("merge", first, second, first, "-o", tmp_path / "all.db")
    assert "--force" in perfmemdb.run("merge", third, "-o", tmp_path / "all.db", status=2).stderr
    perfmemdb.run("merge", third, "-o", tmp_path / "all.db", "--append")
    assert contents(tmp_path / "all.db") == together


def test_merge_takes_only_the_traces_that_are_new(perfmemdb, convert, inputs, tmp_path):
    perfmemdb.run("merge", convert(inputs[2]), convert(*inputs[2:5]), "-o", tmp_path / "all.db")
    perfmemdb.run("convert", inputs[5], "-o", tmp_path / "all.db", "--append")
    question = "SELECT trace_id, dso, count(*), count(line_id) FROM accesses GROUP BY 1, 2"
    assert Database(tmp_path / "all.db").rows(question) == [
        (n, f"/gone/app{n}", 20 + 2 * n, 20 + 2 * n) for n in (1, 2, 3, 4)]
    assert contents(tmp_path / "all.db") == contents(convert(*inputs[2:6]))


@pytest.fixture(scope="module")
def bad_at_the_end(perfmemdb):
    recording = Recording()
    for _ in range(3000):
        recording.sample()
        recording.finished_round()
    recording.chunks.append(bytes(8))
    return perfmemdb.save(recording)


@pytest.mark.slow
def test_keep_going(perfmemdb, inputs, together, bad_at_the_end, tmp_path):
    process = perfmemdb.run("convert", bad_at_the_end, *inputs[:3], tmp_path / "gone", *inputs[3:], "--keep-going",
                            "--label", "suite=a=b", "-o", tmp_path / "all.db", status=2)
    assert f"{bad_at_the_end}: offset" in process.stderr and "gone: cannot open" in process.stderr
    assert contents(tmp_path / "all.db") == together


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_stored_input_is_not_decoded_again(perfmemdb, convert, make_trace, inputs, jobs):
    """Decoding SPE for a CPU that is no Arm core would fail."""
    raw = make_trace("spe-raw", 6000)
    db = convert(inputs[0], raw)
    assert "no Arm core" in perfmemdb.run("convert", raw, "--cpu-model", "z16", "-o", f"{db.path}.new", status=2).stderr
    process = perfmemdb.run("convert", inputs[2], raw, inputs[2], "--cpu-model", "z16", "--jobs", jobs, "-o", db,
                            "--append")
    assert re.findall(r"already, as trace (\d)", process.stderr) == ["2", "3"]
    assert db.column("SELECT path FROM traces") == [str(path) for path in (inputs[0], raw, inputs[2])]


def test_each_copy_of_a_bad_input_gets_its_own_error(perfmemdb, inputs, bad_at_the_end, tmp_path):
    (tmp_path / "copy").write_bytes(bad_at_the_end.read_bytes())
    process = perfmemdb.run("convert", bad_at_the_end, tmp_path / "copy", inputs[0], "--keep-going",
                            "-o", tmp_path / "all.db", status=2)
    assert f"{bad_at_the_end}: offset" in process.stderr and f"{tmp_path}/copy: offset" in process.stderr
    assert Database(tmp_path / "all.db").column("SELECT path FROM traces") == [str(inputs[0])]


def test_strict_refuses_a_cut_input_that_is_stored_already(perfmemdb, convert, inputs):
    cut = perfmemdb.save(inputs[1].read_bytes()[:200_000])
    perfmemdb.run("convert", cut, "-o", convert(cut), "--append", "--strict", status=2)


def test_strict_refuses_a_cut_copy_of_a_whole_input(perfmemdb, inputs, tmp_path):
    cut = perfmemdb.save(gzip.compress(inputs[0].read_bytes())[:-4])
    assert str(cut) in perfmemdb.run("convert", inputs[0], cut, "--strict", "-o", tmp_path / "a.db", status=2).stderr


def test_keep_going_with_nothing_good_writes_nothing(perfmemdb, tmp_path):
    perfmemdb.run("convert", tmp_path / "gone", "--keep-going", "-o", tmp_path / "all.db", status=2)
    assert list(tmp_path.iterdir()) == []


def test_append_is_all_or_nothing(perfmemdb, convert, inputs, bad_at_the_end):
    db = convert(inputs[0])
    before = db.path.read_bytes()
    perfmemdb.run("convert", inputs[2], bad_at_the_end, inputs[3], "-o", db, "--append", status=2)
    assert db.path.read_bytes() == before


@pytest.mark.slow
def test_appends_at_once_all_land(perfmemdb, inputs, tmp_path):
    output = tmp_path / "all.db"
    running = [subprocess.Popen([perfmemdb.path, "convert", path, "-o", output, "--append"], stderr=subprocess.DEVNULL)
               for path in inputs * 2]
    assert [process.wait(timeout=120) for process in running] == [0] * len(running)
    assert sorted(Database(output).column("SELECT path FROM traces")) == sorted(map(str, inputs))
    assert Database(output).column("PRAGMA integrity_check") == ["ok"]
    assert list(tmp_path.iterdir()) == [output]


def test_append_keeps_a_users_tables_and_permissions(perfmemdb, convert, inputs):
    db = convert(inputs[0])
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript("CREATE TABLE mine AS SELECT 7 AS trace_id; PRAGMA journal_mode = WAL")
    db.path.chmod(0o640)
    perfmemdb.run("merge", convert(inputs[2]), "-o", db, "--append")
    assert db.rows("SELECT (SELECT count(*) FROM traces), * FROM mine") == [(2, 7)]
    assert db.path.stat().st_mode & 0o777 == 0o640
    assert db.value("PRAGMA journal_mode") == "wal"


def test_append_refuses_a_file_that_is_no_database_of_ours(perfmemdb, inputs, tmp_path):
    (tmp_path / "notes.db").write_text("my notes")
    assert "notes.db" in perfmemdb.run("convert", inputs[0], "-o", tmp_path / "notes.db", "--append", status=2).stderr
    assert (tmp_path / "notes.db").read_text() == "my notes"


@pytest.mark.parametrize("options, cause", [
    (["--label", "main"], "KEY=VALUE"), (["--label", "a=1", "--label", "a=2"], "twice"), (["--jobs", "0"], "--jobs"),
    (["--append", "--force"], "not both"), (["-", "-"], "only once")])
def test_bad_usage(perfmemdb, inputs, tmp_path, options, cause):
    assert cause in perfmemdb.run("convert", inputs[0], "-o", tmp_path / "all.db", *options, status=2).stderr


def test_stored_is_said_only_once_it_is_true(perfmemdb, inputs, bad_at_the_end, tmp_path):
    error = perfmemdb.run("convert", inputs[0], bad_at_the_end, "-o", tmp_path / "all.db", status=2).stderr
    assert "stored" not in error and "--keep-going" in error and list(tmp_path.iterdir()) == []

    with subprocess.Popen([perfmemdb.path, "convert", *inputs, "-o", tmp_path / "all.db"],
                          stderr=subprocess.PIPE) as process:
        assert b"stored" in process.stderr.readline()
        process.stderr.close()
        assert Database(tmp_path / "all.db").value("SELECT count(*) FROM traces") == len(inputs)


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 8], ids=["through a scratch database", "directly"])
def test_an_append_names_the_traces_that_it_skips(perfmemdb, convert, make_trace, inputs, jobs):
    db = convert(*inputs[:2])
    said = perfmemdb.run("convert", inputs[1], inputs[2], inputs[2], inputs[0], "-o", db, "--append", "-j", jobs).stderr
    assert re.findall(r": stored|already, as trace \d", said) == [
        "already, as trace 2", ": stored", "already, as trace 3", "already, as trace 1"]
    before = db.path.read_bytes()
    perfmemdb.run("convert", *inputs[:3], "-o", db, "--append", "-j", jobs)
    assert db.path.read_bytes() == before


@quick_one_in(2)
@pytest.mark.parametrize("last", ["copy", "bad"])
def test_an_input_that_is_left_out_takes_no_space(perfmemdb, convert, make_trace, tmp_path, last):
    trace = make_trace("pebs")
    left_out = trace if last == "copy" else perfmemdb.save(trace.read_bytes()[:-1000])
    perfmemdb.run("convert", trace, left_out, "--strict", "--keep-going", "-o", tmp_path / "all.db", status=None)
    assert (tmp_path / "all.db").stat().st_size == convert(trace).path.stat().st_size
    assert Database(tmp_path / "all.db").column("PRAGMA integrity_check") == ["ok"]


def test_an_append_that_cannot_work_fails_before_its_input_ends(perfmemdb, tmp_path):
    (tmp_path / "notes.db").write_text("my notes")
    with subprocess.Popen([perfmemdb.path, "convert", "-", "-o", tmp_path / "notes.db", "--append"],
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.wait(timeout=60) == 2 and b"is not a SQLite database" in process.stderr.read()


@quick_one_in(3)
@pytest.mark.parametrize("mode", [0o600, 0o444, 0o664])
def test_force_keeps_the_permissions(perfmemdb, convert, inputs, mode):
    db = convert(inputs[0])
    db.path.chmod(mode)
    perfmemdb.run("convert", inputs[2], "-o", db, "--force", umask=0o022)
    assert db.path.stat().st_mode & 0o777 == mode and db.column("SELECT path FROM traces") == [str(inputs[2])]


@pytest.mark.parametrize("command", ["convert", "merge"])
def test_standard_output_is_no_database(perfmemdb, inputs, tmp_path, command):
    assert "standard output" in perfmemdb.run(command, inputs[0], "-o", "-", cwd=tmp_path, status=2).stderr
    assert list(tmp_path.iterdir()) == []
