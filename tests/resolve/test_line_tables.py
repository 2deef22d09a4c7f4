"""Source lines come from our own reading of DWARF's line tables, in every form that compilers write."""

import re
import shutil

import pytest

from support import ROOT
from support.programs import Build, addr2line, code_segment, recording_in, run, symbols
from support.tiers import quick_one_in

SMALL, LARGE = ROOT / "tests/programs/touch.c", ROOT / "tests/programs/styles/shared_table.cpp"


def bytes_of(program, function):
    start, size = symbols(program)[function]
    return range(start, start + size)


def stored_lines(convert, program, addresses, **options):
    """Line 0 is DWARF's way to say that there is none."""
    db = convert(recording_in(program, addresses, **options))
    assert "debug_file_unusable" not in db.diagnostics()
    return [(file, line) if line else None for file, line in db.accesses("source_file, source_line")]


def assert_equal_to_llvm(convert, program, addresses, **options):
    frames = addr2line(program, addresses, "llvm-addr2line")
    expected = [frames[address][0][1:] if frames[address][0][2] else None for address in addresses]
    assert stored_lines(convert, program, addresses, **options) == expected
    return set(expected)


@pytest.mark.slow
@pytest.mark.parametrize("compiler, dwarf, flags", [
    ("gcc", 2, []), ("gcc", 3, ["-ffunction-sections"]), ("gcc", 4, ["-gno-as-loc-support"]), ("gcc", 5, []),
    ("gcc", 5, ["-gdwarf64", "-gno-as-loc-support"]), ("gcc", 5, ["-gz=zlib-gnu"]),
    ("clang", 4, []), ("clang", 5, ["-gdwarf64"]), ("clang", 5, ["-gembed-source"])], ids=str)
def test_every_byte_of_a_program_equals_llvm(convert, tmp_path, compiler, dwarf, flags):
    program = Build(compiler, dwarf=dwarf).compile(LARGE, tmp_path, *flags)
    code = code_segment(program)
    assert len(assert_equal_to_llvm(convert, program, range(code.address, code.address + code.size))) > 50


@quick_one_in(3)
@pytest.mark.parametrize("target, arch", [("s390x", "s390x"), ("i386", "i686"), ("aarch64", "aarch64")])
def test_other_byte_orders_and_sizes_of_an_address(convert, tmp_path, target, arch):
    source, program = tmp_path / "sum.c", tmp_path / "sum.so"
    source.write_text("void sum(volatile int *v) {\n" + "*v += 3;\n" * 200 + "}")
    compiler = ["gcc", "-m32"] if target == "i386" else [f"{target}-linux-gnu-gcc"]
    if target == "s390x" and not shutil.which(compiler[0]):
        pytest.skip("no compiler for s390x: run tools/setup cross")
    run(*compiler, "-g", "-O1", "-shared", "-nostdlib", "-Wl,--build-id", source, "-o", program)
    assert len(assert_equal_to_llvm(convert, program, bytes_of(program, "sum"), arch=arch)) > 200


@quick_one_in(5)
@pytest.mark.parametrize("flags", [
    [], ["-fuse-ld=gold", "-gno-as-loc-support"], ["-fuse-ld=gold", "-fpatchable-function-entry=5,3"],
    ["-fuse-ld=lld"], ["-fuse-ld=lld", "-Wl,-z,dead-reloc-in-nonalloc=.debug_*=0xffffffffffffffff"]], ids=" ".join)
def test_lines_of_a_discarded_function_are_not_mixed_with_the_others(convert, tmp_path, flags):
    """The linker leaves them at or near address 0, from where they reach over main."""
    source = tmp_path / "dead.c"
    main, dead = "int main(void) {" + "v++;" * 200 + "}\n", "void dead(void) {\n" + "v++;\n" * 999 + "}"
    source.write_text("volatile int v;" + main + dead)
    program = Build(optimize=0).compile(source, tmp_path, "-ffunction-sections", "-Wl,--gc-sections", *flags)
    db = convert(recording_in(program, bytes_of(program, "main")))
    assert "debug_file_unusable" not in db.diagnostics()
    assert set(db.accesses("symbol, source_file, source_line")) == {("main", str(source), 1)}


def test_a_line_without_code_at_the_end_of_a_function_is_not_given_to_the_next(convert, tmp_path):
    """The linker puts `cold` first, so the table has the two in the other order."""
    source = tmp_path / "ends.s"
    source.write_text("""
        .file 1 "/src/ends.c"
        .text
        .globl main
        main: .loc 1 10; nop; nop; nop; nop
        .size main, . - main
        .section .text.unlikely, "ax"
        cold: .loc 1 20; nop; nop; nop; nop
        .loc 1 21 view 0
        .size cold, . - cold
        """.replace(";", "\n"))
    run("gcc", "-g", "-nostdlib", "-shared", "-Wl,--build-id", source, "-o", program := tmp_path / "ends")
    (cold, size), (main, _) = symbols(program)["cold"], symbols(program)["main"]
    assert cold + size == main
    assert stored_lines(convert, program, [cold, main - 1, main]) == [("/src/ends.c", line) for line in (20, 20, 10)]


@quick_one_in(3)
@pytest.mark.parametrize("at, value", [(0, 0x7FFFFFFF), (0, 20), (4, 6), (8, 0x7FFFFFFF), (8, 22), (14, 0)],
                         ids=["too long", "too short", "version", "header too long", "header too short", "no range"])
def test_a_damaged_header_costs_only_the_lines(convert, tmp_path, at, value):
    program = Build().compile(SMALL, tmp_path)
    offset = int(re.search(r"\] \.debug_line +\w+ +\w+ (\w+)", run("readelf", "-SW", program))[1], 16)
    with open(program, "r+b") as file:
        file.seek(offset + at)
        file.write(value.to_bytes(4, "little"))
    db = convert(recording_in(program, bytes_of(program, "main")[:1]))
    assert db.accesses("symbol, source_file, source_line") == [("main", None, None)]
    assert "debug_file_unusable" in db.diagnostics()
