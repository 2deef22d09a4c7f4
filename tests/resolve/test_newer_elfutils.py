"""Compressed DWARF is handed to libdw in a way that also suits its newer releases, such as the one beside the peers'
perf."""

import re
from pathlib import Path

import pytest

from support import ROOT
from support.product import Database
from support.programs import Build, addr2line, recording_in, run, symbols

pytestmark = pytest.mark.slow


def test_compressed_dwarf(perf, perfmemdb, tmp_path):
    loader, libraries = re.search(r"exec (\S+) --library-path (\S+)", Path(perf.path).read_text()).groups()
    on_newer = [loader, "--library-path", libraries]
    assert re.search(rf"libdw\.so\.1 => {re.escape(libraries.split(':')[0])}", run(*on_newer, "--list", perfmemdb.path))
    program = Build().compile(ROOT / "tests/programs/touch.c", tmp_path, "-gz=zlib")
    address = symbols(program)["main"][0]
    run(*on_newer, perfmemdb.path, "convert", perfmemdb.save(recording_in(program, [address])), "-o", tmp_path / "a.db")
    assert Database(tmp_path / "a.db").accesses("symbol, source_file, source_line") == \
        addr2line(program, [address])[address][:1]
