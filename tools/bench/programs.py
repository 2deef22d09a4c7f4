"""The benchmark's parts on real programs from Debian: a very large binary, and a C++ program under the core model.

A quick try, with a scale below 1, fetches nothing, and takes programs of this project in their place.
"""

from __future__ import annotations

import platform
import random
import re
import subprocess
from functools import partial
from pathlib import Path

from bench.measure import TOOLS, Bench, Command, describe, find_perf, in_turns, run, show
from bench.model import SHORTEST, compiled, reduced
from synth import Recording
from synth.recording import MISC_EXACT_IP, USER

RECORDINGS, SAMPLES, BIAS = 6, 200, 0x7F0000000000
UNPACK = TOOLS / "packaging/unpack-debian"

FETCH_CEPH = 'mkdir -p "$0" && cd "$0" && apt-get download ceph-osd ceph-osd-dbg && ' \
             'for deb in *.deb; do dpkg-deb -x "$deb" . && rm "$deb"; done'
# db_bench needs the headers of Google Test, and none of its code.
BUILD_LEVELDB = """set -e; "$1" "$2" source "$0" leveldb googletest; cd "$0"/leveldb-*/
c++ -g -O2 -DNDEBUG -DLEVELDB_PLATFORM_POSIX -DHAVE_FDATASYNC -pthread -I. -Iinclude -o ../db_bench \
  $(printf -- '-I%s ' ../googletest-*/google*/include) benchmarks/db_bench.cc helpers/memenv/memenv.cc \
  $(ls db/*.cc table/*.cc util/*.cc | grep -v '_test\\.cc\\|windows\\|leveldbutil')"""


def readelf(option: str, program: Path) -> str:
    return subprocess.check_output(["readelf", "-W", option, program], encoding="utf-8", stderr=subprocess.DEVNULL)


def write_recordings(bench: Bench, program: Path, overlapping: bool) -> list[Path]:
    """Generated samples in the program's code. Overlapping recordings draw their places from one profile, in which
    the nth of 10,000 has a share of 1/n. The others draw them evenly from all the code."""
    offset, address, size = (int(number, 16) for number in re.findall(
        r"LOAD +(\w+) (\w+) \w+ \w+ (\w+) R E", readelf("-l", program))[0])
    build_id = bytes.fromhex(re.findall(r"Build ID: (\w+)", readelf("-n", program))[0])
    dice = random.Random(1)
    profile = [dice.randrange(size) for _ in range(10_000)]
    shares = [1 / rank for rank in range(1, len(profile) + 1)]
    paths = []
    for number in range(RECORDINGS):
        recording = Recording(arch=platform.machine())
        recording.mmap2(100, BIAS + address, size, str(program), pgoff=offset, executable=True, build_id=build_id)
        for place in dice.choices(profile, shares, k=SAMPLES) if overlapping else dice.sample(range(size), SAMPLES):
            recording.sample(pid=100, ip=BIAS + address + place, cpumode=USER | MISC_EXACT_IP)
        paths.append(bench.folder / f"large-binary-{overlapping}-{number}.data")
        recording.write(paths[-1])
    return paths


def binary(bench: Bench) -> None:
    root, program, rounds = bench.folder, bench.program, reduced(bench, 9)
    if bench.scale >= 1:
        root = bench.kept("ceph", lambda out: ["sh", "-c", FETCH_CEPH, out])
        program = root / "usr/bin/ceph-osd"
    for overlapping, what in (True, "of one profile"), (False, "with no place in common"):
        traces = write_recordings(bench, program, overlapping)
        costs = in_turns({"one": lambda: run([*bench.convert(traces[0]), "--symbols", root]),
                          "six": lambda: run([*bench.convert(*traces), "--symbols", root])}, rounds)
        one, six = costs["one"], costs["six"]
        show(f"{program.name}: six recordings {what}, over one", six.seconds / one.seconds, most=1.3,
             detail=f"{describe(six)}; one {describe(one)}")
        show("their peak memory, over that of one", six.mib / one.mib, most=1.05)


def real_program(bench: Bench) -> Command:
    if bench.scale < 1:
        return [compiled(bench, SHORTEST)]
    suite = platform.freedesktop_os_release()["VERSION_CODENAME"]
    folder = bench.kept("leveldb", lambda out: ["sh", "-c", BUILD_LEVELDB, out, UNPACK, suite])
    return [folder / "db_bench", "--benchmarks=fillrandom,readrandom", "--threads=4", "--num=20000",
            f"--db={bench.fresh(bench.folder / 'leveldb-data')}"]


def program(bench: Bench) -> None:
    if not (bench.build / "model/launcher").exists():
        print("program: left out, since the core model is not built")
        return
    command, perf = real_program(bench), find_perf()
    name = Path(command[0]).name
    trace = bench.kept(f"{name}.data", lambda out: [bench.program, "record", "--model", "--keep", out,
                                                    "-o", bench.fresh(bench.db), "--", *command])
    costs = in_turns({"perf c2c report": partial(run, [perf, "c2c", "report", "--stdio", "-f", "-i", trace]),
                      "perf report -s type": partial(run, [perf, "report", "--stdio", "-s", "type", "-f", "-i", trace]),
                      "ours": partial(bench.answer, trace)}, 3)
    ours = costs.pop("ours")
    accesses = subprocess.check_output([bench.program, "query", "--format", "csv", bench.db,
                                        "SELECT accesses FROM trace"], encoding="utf-8").split()[-1]
    show(f"{name}: convert and report, seconds", ours.seconds, detail=f"{accesses} accesses, {ours.mib:.0f} MiB")
    for peer, cost in costs.items():
        show(f"{name}: times faster than {peer}", cost.seconds / ours.seconds, detail=describe(cost))
