"""The stack dumps of perf record --call-graph dwarf become call chains."""

import random
import re
from collections import defaultdict
from typing import NamedTuple

import pytest

from support import ROOT
from support.programs import Build, build_id, code_segment, run, symbols
from synth import MEMORY_SAMPLE, Event, Recording, Sample

pytestmark = pytest.mark.slow

PROGRAMS = ROOT / "tests/programs"
FP, LR, SP, PC = range(29, 33)


def chains(db):
    """The user frames of each access."""
    frames = defaultdict(list)
    for chain, ip in db.rows("SELECT chain_id, ip FROM call_frame JOIN code_site USING (site_id) WHERE ip > 0 "
                             "ORDER BY chain_id, depth"):
        frames[chain].append(ip)
    return [frames[chain] for chain, in db.accesses("chain_id")]


def early_ends(db):
    return db.rows("SELECT count, message FROM diagnostics WHERE kind = 'call_chains_end_early'")


def record(perf, program, size):
    trace = program.with_suffix(".data")
    run(perf.path, "record", "-q", "-N", "--buildid-mmap", "-e", "page-faults", "-c", 1, "-d", "-m", "4M",
        "--call-graph", f"dwarf,{size}", "-o", trace, program)
    return trace


def perfs_chains(perf, trace):
    """The user frames of each sample."""
    text = run(perf.path, "script", "-i", trace, "--no-inline", "-F", "tid,ip")
    found = ([int(ip, 16) for ip in sample.split()[1:]] for sample in text.strip().split("\n\n"))
    return [[ip for ip in chain if ip < 2**63] for chain in found]


@pytest.mark.parametrize("build, flags", [
    (Build(), []), (Build("clang", pie=False), []), (Build(stripped=True), ["-fno-asynchronous-unwind-tables"])],
    ids=["gcc", "clang", "debug_frame"])
def test_chains_equal_perfs(perf, convert, tmp_path, build, flags):
    program = build.compile(PROGRAMS / "callers.c", tmp_path, "-fomit-frame-pointer", *flags)
    trace = record(perf, program, 20480)
    db = convert(trace)
    compared = set()
    for ours, perfs, (function,) in zip(chains(db), perfs_chains(perf, trace), db.accesses("user_function"),
                                        strict=True):
        if function in ("touch", "clear"):
            # perf shows a caller one byte before its return address.
            assert len(ours) == len(perfs) and ours[0] == perfs[0]
            assert all(mine - theirs in (0, 1) for mine, theirs in zip(ours, perfs))
            compared.add(tuple(ours))
    assert len(compared) >= 7

    own = "SELECT symbol FROM call_chains WHERE chain_id = ? AND dso = ? AND symbol <> '_start'"
    assert {" ".join(db.column(own, chain, str(program)))
            for chain in db.column("SELECT chain_id FROM accesses WHERE user_function IN ('touch', 'clear')")} == {
        "touch compare sort main", "touch compare sort worker", "clear main", "clear worker", "touch on_signal main",
        "touch with_array main", "touch with_large_frame main"}
    assert "sample_fields_skipped" not in db.diagnostics()


def test_a_frame_larger_than_the_dump_ends_the_chain(perf, convert, tmp_path):
    trace = record(perf, Build().compile(PROGRAMS / "callers.c", tmp_path, "-fomit-frame-pointer"), 4096)
    db = convert(trace)
    assert db.rows("""SELECT max(depth) FROM call_chains WHERE chain_id IN (
                        SELECT chain_id FROM call_chains WHERE symbol = 'with_large_frame' AND depth = 1)""") == [(1,)]
    assert any("record larger ones" in message for _, message in early_ends(db))


class Dump(NamedTuple):
    program: object
    registers: list
    callers: list
    stack: bytes

    def recording(self, arch="aarch64", mask=2**33 - 1):
        recording = Recording(Event(sample_type=MEMORY_SAMPLE | Sample.CALLCHAIN | Sample.REGS_USER | Sample.STACK_USER,
                                    regs_user=mask), arch=arch)
        self.map(recording, self.program)
        return recording

    def map(self, recording, path, **options):
        code = code_segment(self.program)
        recording.mmap2(100, code.address, code.size, str(path), pgoff=code.offset, executable=True,
                        **{"build_id": build_id(self.program)} | options)

    def sample(self, recording, **changes):
        recording.sample(**dict(ip=self.registers[PC], registers=self.registers, stack=self.stack) | changes)

    @property
    def chain(self):
        return [self.registers[PC], *self.callers]


@pytest.fixture(scope="module", params=["none", "pac-ret"])
def dump(request, tmp_path_factory):
    program = tmp_path_factory.mktemp("aarch64") / "own_dump"
    run("aarch64-linux-gnu-gcc", "-O2", "-g", "-static", "-fomit-frame-pointer", "-Wl,--build-id",
        f"-mbranch-protection={request.param}", PROGRAMS / "own_dump_aarch64.c", "-o", program)
    registers, callers, stack = run("qemu-aarch64", "-cpu", "max", program).splitlines()
    return Dump(program, *([int(word, 16) for word in line.split()] for line in (registers, callers)),
                bytes.fromhex(stack))


def test_aarch64_chain_equals_libgccs_and_follows_the_kernels_half(convert, dump):
    recording = dump.recording()
    dump.sample(recording, callchain=[2**64 - 128, 0xFFFF800008000010])
    db = convert(recording)
    assert db.column("SELECT ip_hex FROM call_chains") == [hex(ip) for ip in [0xFFFF800008000010, *dump.chain]]
    assert len(dump.callers) > 3 and not early_ends(db)


def test_the_users_frame_is_past_a_static_c_library(convert, dump):
    recording = dump.recording()
    for ip in dump.callers[0], symbols(dump.program)["getenv"][0]:
        recording.sample(ip=ip, callchain=[2**64 - 512, ip, *dump.callers[1:]], regs_abi=0)
    lines = (PROGRAMS / "own_dump_aarch64.c").read_text().splitlines()
    line, = (number for number, text in enumerate(lines, 1) if "/* sorts */" in text)
    assert convert(recording).accesses("user_function, user_source_line") == [("main", line)] * 2


def test_each_dump_meets_the_maps_of_its_own_time(convert, dump):
    recording = dump.recording()
    for time in range(1, 7):
        dump.sample(recording, time=time * 10**10)
        dump.sample(recording, time=time * 10**10 + 1, stack=dump.stack[:8])
        recording.finished_round()
    dump.map(recording, "/gone/plugin", time=6 * 10**10 - 1, build_id=bytes(range(20)))
    db = convert(recording)
    assert chains(db) == [dump.chain, dump.chain[:1]] * 5 + [dump.chain[:1]] * 2
    (missing, message), (short, _) = sorted(early_ends(db))
    assert (short, missing) == (5, 2) and re.search("/gone/plugin.*--symbols", message)


def test_a_cut_dump_gives_the_start_of_the_chain(convert, dump):
    recording = dump.recording()
    for filled in [*range(0, len(dump.stack), 4), 2**63]:
        dump.sample(recording, stack_filled=filled)
    db = convert(recording)
    assert all(chain == dump.chain[:len(chain)] for chain in chains(db))
    assert {len(chain) for chain in chains(db)} == set(range(1, len(dump.chain) + 1))
    assert [count for count, _ in early_ends(db)] == [sum(chain != dump.chain for chain in chains(db))]


def test_damaged_dumps_give_only_frames_in_code(convert, dump):
    rng, recording = random.Random(1), dump.recording()
    values = [0, 2**64 - 1, 2**64 - 512, dump.registers[SP], *dump.chain]
    for _ in range(500):
        stack = b"".join(rng.choice([*values, rng.getrandbits(64)]).to_bytes(8, "little") for _ in range(256))
        dump.sample(recording, stack=stack, registers=[rng.choice(values) for _ in range(PC)] + [dump.chain[0]])
    db = convert(recording)
    assert db.column("SELECT DISTINCT dso FROM call_chains") == [str(dump.program)]
    assert any("damaged dump" in message for _, message in early_ends(db))


@pytest.mark.parametrize("machine, changes, cause", [
    (dict(arch="ppc64le"), {}, "only 64-bit"), ({}, dict(regs_abi=1), "only 64-bit"),
    (dict(mask=1), dict(registers=[7]), "--user-regs")])
def test_dumps_that_cannot_be_unwound_say_why(convert, dump, machine, changes, cause):
    recording = dump.recording(**machine)
    dump.sample(recording, **changes)
    db = convert(recording)
    (count, message), = early_ends(db)
    assert count == 1 and cause in message and db.accesses("chain_id") == [(None,)]
