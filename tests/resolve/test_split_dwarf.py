"""Which names a program built with -gsplit-dwarf gets, as docs/names.md lists them."""

import os
import shutil

import pytest

from support.programs import build_id, run, segments, symbols
from support.tiers import quick_one_in
from synth import Recording

SOURCE = """struct pair { long first, second; } pair;
static inline __attribute__((always_inline)) void bump(void) { pair.second++; }
int main(void) { bump(); return 0; }
"""
BASE, PAGE, LINE_OF_BUMP = 0x550000000000, 4096, 2
FIELD, NO_FIELD = ("pair", "struct pair", "pair.second"), ("pair", None, None)

pytestmark = pytest.mark.parametrize("compiler", ["gcc", "clang"])


def compile_object(compiler, folder, *flags, source=SOURCE):
    """With -gsplit-dwarf, this also writes pair.dwo."""
    (folder / "pair.c").write_text(source)
    run(compiler, "-O2", "-fPIE", "-fcf-protection=none", *flags, "-c", "pair.c", cwd=folder)


def build(compiler, folder, *flags):
    compile_object(compiler, folder, *flags)
    program = folder / "bin/pair"
    program.parent.mkdir(exist_ok=True)
    run(compiler, "-pie", "-Wl,--build-id", folder / "pair.o", "-o", program)
    return program


def one_access(program):
    """The first instruction of main, which is inlined from bump, accesses pair.second."""
    recording, known = Recording(), symbols(program)
    for segment in segments(program):
        recording.mmap2(100, BASE + (segment.address & -PAGE), segment.address % PAGE + segment.size, str(program),
                        pgoff=segment.offset & -PAGE, executable="E" in segment.flags, build_id=build_id(program))
    recording.sample(ip=BASE + known["main"][0], addr=BASE + known["pair"][0] + 8)
    return recording


def data_names(db):
    names, = db.accesses("variable, variable_type, field")
    return names


@quick_one_in(4)
@pytest.mark.parametrize("flags, functions", [([], ["bump", "main"]), (["-gsplit-dwarf"], ["main"])],
                         ids=["whole", "split"])
def test_inlined_code_keeps_its_line_but_not_its_function(convert, tmp_path, compiler, flags, functions):
    db = convert(one_access(build(compiler, tmp_path, "-gdwarf-5", *flags)))
    assert db.accesses("symbol, source_line") == [(functions[0], LINE_OF_BUMP)]
    assert db.column("SELECT symbol FROM inlined_callers") == functions[1:]


@quick_one_in(4)
@pytest.mark.parametrize("version, names", [(4, NO_FIELD), (5, FIELD)], ids=["dwarf4", "dwarf5"])
def test_fields_need_dwarf_5(convert, tmp_path, compiler, version, names):
    program = build(compiler, tmp_path, f"-gdwarf-{version}", "-gsplit-dwarf")
    assert data_names(convert(one_access(program))) == names


@pytest.mark.slow
def test_a_moved_dwo_file_is_not_found(convert, tmp_path, compiler):
    program = build(compiler, tmp_path, "-gdwarf-5", "-gsplit-dwarf")
    in_place = convert(one_access(program))
    shutil.move(tmp_path / "pair.dwo", program.parent)
    moved = convert(one_access(program), "--symbols", program.parent)
    assert (data_names(in_place), data_names(moved)) == (FIELD, NO_FIELD)
    assert moved.accesses("symbol, source_line") == [("main", LINE_OF_BUMP)]
    assert "debug_file_unusable" not in in_place.diagnostics()
    assert f"{tmp_path}/pair.dwo (missing)" in moved.process.stderr


@pytest.mark.slow
def test_a_dwo_file_of_another_build_is_not_used(convert, tmp_path, compiler):
    flags = "-gdwarf-5", "-gsplit-dwarf"
    program = build(compiler, tmp_path, *flags)
    compile_object(compiler, tmp_path, *flags, source=SOURCE.replace("second", "other"))
    db = convert(one_access(program))
    assert data_names(db) == NO_FIELD and f"{tmp_path}/pair.dwo (of another build" in db.process.stderr


@pytest.mark.slow
@pytest.mark.parametrize("version", [4, 5])
def test_a_fifo_for_a_dwo_file_is_not_opened(perfmemdb, tmp_path, compiler, version):
    program = build(compiler, tmp_path, f"-gdwarf-{version}", "-gsplit-dwarf")
    (tmp_path / "pair.dwo").unlink()
    os.mkfifo(tmp_path / "pair.dwo")
    process = perfmemdb.run("convert", perfmemdb.save(one_access(program)), "-o", tmp_path / "out.db", timeout=30)
    assert (f"{tmp_path}/pair.dwo (not a regular file)" in process.stderr) == (version == 5)


@quick_one_in(4)
@pytest.mark.parametrize("source, row", [
    (SOURCE, ("pair", 0)),
    ("#include <time.h>\nstruct timespec pair; int main(void) { pair.tv_nsec++; }", ("timespec", 1))],
    ids=["own", "libc"])
def test_a_type_is_a_library_type_by_its_file(convert, tmp_path, compiler, source, row):
    """The names of a split unit's files are in its skeleton's line table."""
    compile_object(compiler, tmp_path, "-gdwarf-5", "-gsplit-dwarf", source=source)
    run(compiler, "-pie", "-Wl,--build-id", tmp_path / "pair.o", "-o", tmp_path / "pair")
    assert convert(one_access(tmp_path / "pair")).rows("SELECT name, is_library FROM data_type") == [row]
