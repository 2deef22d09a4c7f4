"""Results do not depend on the number of threads. CI also runs this under ThreadSanitizer."""

import os
import random

import pytest

from support import ROOT
from support.engines import mixed_inputs
from support.programs import Build, code_segment, recording_in

pytestmark = pytest.mark.slow

ONE_CORE = dict(preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))


def test_conversion(perfmemdb, convert, make_trace, tmp_path):
    inputs = make_trace("pebs"), make_trace("spe"), *mixed_inputs(perfmemdb, make_trace)
    perfmemdb.run("convert", *inputs, "-o", tmp_path / "one.db", **ONE_CORE)
    assert (tmp_path / "one.db").read_bytes() == convert(*inputs, "--jobs", "7").path.read_bytes()


def test_conversion_of_one_input(perfmemdb, convert, make_trace, tmp_path):
    """Its tables are written while it is still analysed."""
    perfmemdb.run("convert", make_trace("pebs"), "-o", tmp_path / "one.db", **ONE_CORE)
    assert (tmp_path / "one.db").read_bytes() == convert(make_trace("pebs")).path.read_bytes()


def test_inputs_that_share_a_program(perfmemdb, convert, tmp_path):
    """They read its units and analyse its functions at the same time."""
    program = Build().compile(ROOT / "tests/programs/styles/shared_table.cpp", tmp_path)
    code = code_segment(program)
    places = range(code.address, code.address + code.size)
    inputs = [perfmemdb.save(recording_in(program, random.Random(seed).sample(places, 1000), exact=True))
              for seed in range(6)]
    alone = convert(*inputs, "--jobs", "1")
    assert alone.value("SELECT count(position_id) FROM code_site") > 20
    for _ in range(5):
        assert convert(*inputs, "--jobs", "6").path.read_bytes() == alone.path.read_bytes()


def test_export(perfmemdb, mixed_db, tmp_path):
    # Both are written to one path, since the load scripts hold it.
    perfmemdb.run("export", mixed_db, "-o", tmp_path / "export", **ONE_CORE)
    (tmp_path / "export").rename(tmp_path / "one")
    perfmemdb.run("export", mixed_db, "-o", tmp_path / "export")
    one, several = ({path.name: path.read_bytes() for path in folder.iterdir()} for folder in tmp_path.iterdir())
    assert one == several and "accesses.csv" in one
