"""Functions, lines and inlined callers equal what addr2line says."""

import re

import pytest

from support import ROOT
from support.programs import BUILDS, Build, addr2line, code_segment, debug_file, recording_in, run, symbols
from support.record import PAGE_FAULTS
from support.tiers import quick_one_in

C, CXX = ROOT / "tests/programs/touch.c", ROOT / "tests/programs/touch_classes.cpp"


def stored_frames(db, program):
    """{address in the program: frames}, in the form of addr2line()."""
    code = code_segment(program)
    frames = {}
    for site, offset, *frame in db.rows("""
            SELECT DISTINCT site_id, cs.file_offset, symbol, source_file, source_line
            FROM accesses JOIN code_site AS cs USING (site_id) WHERE dso = ?""", str(program)):
        frames[site] = offset - code.offset + code.address, [tuple(frame)]
    for site, *frame in db.rows("SELECT site_id, symbol, source_file, source_line FROM inlined_callers"):
        if site in frames:
            frames[site][1].append(tuple(frame))
    return dict(frames.values())


def oracle(program, addresses, compiler):
    """binutils 2.40 misreads Clang's DWARF 5, and leaves the parameters off a caller that is local to its file."""
    llvm = addr2line(debug_file(program), addresses, "llvm-addr2line")
    if compiler == "clang":
        return llvm
    return {address: frames[:1] + llvm[address][1:]
            for address, frames in addr2line(debug_file(program), addresses).items()}


def own_code(program):
    """Every byte of the functions that the test programs define."""
    return [address + i for name, (address, size) in symbols(debug_file(program)).items()
            if re.fullmatch(r"main|local(\..*)?|exported|_Z.*(fill|count).*", name) for i in range(size)]


@pytest.fixture(scope="module", params=[(source, build) for source in (C, CXX) for build in BUILDS],
                ids=lambda pair: f"{pair[0].name}-{pair[1]}")
def built(request, tmp_path_factory):
    source, build = request.param
    return build.compile(source, tmp_path_factory.mktemp("program")), build


def test_real_recordings_equal_addr2line(convert, quick_recorder, built):
    program, build = built
    watch = [] if build.pie else ["-e", f"mem:{symbols(debug_file(program))['counter'][0]:#x}:rw:u"]
    db = convert(quick_recorder.record([*PAGE_FAULTS, *watch, "--buildid-mmap"], [program]))
    frames = stored_frames(db, program)
    own = set(own_code(program)) & set(frames)
    assert {address: frames[address] for address in own} == oracle(program, own, build.compiler)
    assert any(len(frames[address]) > 1 for address in own)
    assert db.value("SELECT count(DISTINCT event) FROM accesses WHERE dso = ?", str(program)) == 1 + bool(watch)
    assert db.value("SELECT names_from FROM dso WHERE path = ?", str(program)) == str(debug_file(program))


@pytest.mark.slow
def test_every_byte_of_code_equals_addr2line(convert, built):
    program, build = built
    addresses = own_code(program)
    frames = stored_frames(convert(recording_in(program, addresses)), program)
    assert frames == oracle(program, addresses, build.compiler)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [["-gz"], ["-shared", "-fPIC"], ["-static", "-no-pie"], ["-flto"],
                                   ["-ffunction-sections", "-Wl,--gc-sections"], [f"-ffile-prefix-map={ROOT}=/src"]],
                         ids=lambda flags: flags[0].split("=")[0])
def test_other_ways_to_link(convert, tmp_path, flags):
    program = Build().compile(C, tmp_path, *flags)
    addresses = own_code(program)
    assert stored_frames(convert(recording_in(program, addresses)), program) == addr2line(
        program, addresses, "llvm-addr2line")


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_functions_inside_functions_and_namespaces(convert, tmp_path, compiler):
    source = tmp_path / "nested.cpp"
    source.write_text("""volatile int v;
        namespace outer { namespace inner { __attribute__((noinline)) void count() { v++; } } }
        int main() {
            struct Local { __attribute__((noinline)) static void fill() { v = 2; } };
            Local::fill();
            outer::inner::count();
        }""")
    program = Build(compiler, pie=False).compile(source, tmp_path)
    addresses = own_code(program)
    frames = stored_frames(convert(recording_in(program, addresses)), program)
    assert frames == addr2line(program, addresses, "llvm-addr2line")
    assert {found[0][0] for found in frames.values()} == {"main", "main::Local::fill()", "outer::inner::count()"}


@pytest.mark.slow
def test_arm64_on_any_host(convert, tmp_path):
    program = Build("aarch64-linux-gnu-gcc").compile(C, tmp_path)
    addresses = own_code(program)[::4]
    db = convert(recording_in(program, addresses, arch="aarch64", page=65536))
    assert stored_frames(db, program) == addr2line(program, addresses, "aarch64-linux-gnu-addr2line")


@pytest.mark.slow
def test_dwarf_that_dwz_moved_to_a_shared_file(convert, tmp_path):
    program = Build(dwarf=4).compile(CXX, tmp_path)
    addresses = own_code(program)
    expected = oracle(program, addresses, "gcc")
    (tmp_path / "twin").write_bytes(program.read_bytes())
    run("dwz", "-m", "common", program, "twin", cwd=tmp_path)
    assert stored_frames(convert(recording_in(program, addresses)), program) == expected
    (tmp_path / "common").write_bytes(program.read_bytes())
    assert set(convert(recording_in(program, addresses)).accesses("symbol IS NULL, source_line")) == {(0, None)}


@quick_one_in(3)
@pytest.mark.parametrize("prefix, flags", [("", []), ("", ["-fcf-protection", "-Wl,-z,ibtplt"]),
                                           ("aarch64-linux-gnu-", [])])
def test_plt_stubs_equal_objdump(convert, tmp_path, prefix, flags):
    program = Build(f"{prefix}gcc").compile(C, tmp_path, *flags)
    stubs = re.findall(r"^(\w+) <(\w+@plt)>:", run(f"{prefix}objdump", "-d", program), re.MULTILINE)
    arch = "aarch64" if prefix else "x86_64"
    db = convert(recording_in(program, [int(address, 16) + 4 for address, _ in stubs], arch=arch))
    assert db.accesses("symbol") == [(name,) for _, name in stubs]
    assert ("memset@plt",) in db.accesses("symbol")


@quick_one_in(4)
@pytest.mark.parametrize("mangled, name", [
    ("_ZN4shop5queue4push17h0123456789abcdefE", "shop::queue::push"),
    ("_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"),
    ("_ZN4shop4Page3setEi", "shop::Page::set(int)"),
    ("_Znot_mangled", "_Znot_mangled"),
])
def test_symbols_without_dwarf_are_demangled(convert, tmp_path, mangled, name):
    program = Build().compile(C, tmp_path, "-g0", f"-Dexported={mangled}")
    address, size = symbols(program)[mangled]
    db = convert(recording_in(program, [address, address + size - 1]))
    assert db.accesses("symbol, source_file, source_line") == [(name, None, None)] * 2


def test_a_stripped_library_names_only_what_it_exports(convert, tmp_path):
    program = Build().compile(C, tmp_path, "-shared", "-fPIC")
    recording = recording_in(program, [symbols(program)[name][0] for name in ("exported", "local")])
    run("strip", program)
    assert convert(recording).accesses("symbol") == [("exported",), (None,)]


def line_of(source, text):
    return next(n for n, line in enumerate(source.read_text().splitlines(), 1) if text in line)


@quick_one_in(2)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_blame_skips_system_headers_only(convert, tmp_path, compiler):
    program = Build(compiler).compile(CXX, tmp_path)
    db = convert(recording_in(program, own_code(program)))
    blamed = """SELECT DISTINCT b.source_name, b.source_line FROM location AS l
                JOIN location AS b ON b.location_id = l.blame_id JOIN symbol AS s ON s.symbol_id = l.symbol_id
                WHERE s.name LIKE ? AND l.source_line"""
    assert db.rows(blamed, "%fetch_add%") == [(CXX.name, line_of(CXX, "fetch_add"))]
    assert (CXX.name, line_of(CXX, "plain = value")) in db.rows(blamed, "%::set(int)")


def test_a_return_address_is_named_after_its_call(convert, quick_recorder, tmp_path):
    program = Build(optimize=0).compile(C, tmp_path)
    db = convert(quick_recorder.record([*PAGE_FAULTS, "-g"], [program]))
    assert db.column("""SELECT DISTINCT c.source_line FROM accesses AS a JOIN call_chains AS c USING (chain_id)
                        WHERE a.symbol = 'innermost' AND c.symbol = 'main'""") == [line_of(C, "local(8")]
