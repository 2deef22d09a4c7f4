"""Compile test programs in the ways that people build theirs, and ask binutils about them."""

import itertools
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from synth import Recording
from synth.recording import MISC_EXACT_IP, USER

CXX = {"gcc": "g++", "clang": "clang++", "aarch64-linux-gnu-gcc": "aarch64-linux-gnu-g++"}


def run(program, *arguments, **options):
    """What the program prints. Skips the test if it is not installed."""
    if not shutil.which(program):
        pytest.skip(f"no {program}: run tools/setup test")
    process = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
    assert process.returncode == 0, process.stderr
    return process.stdout


class Build(NamedTuple):
    compiler: str = "gcc"
    optimize: int = 2
    dwarf: int = 5
    pie: bool = True
    stripped: bool = False

    def __str__(self):
        return (f"{self.compiler}-O{self.optimize}-dwarf{self.dwarf}-{'pie' if self.pie else 'fixed'}"
                + "-stripped" * self.stripped)

    def compile(self, source, folder, *flags):
        """The program's path. If it is stripped, `debug_file` gives the file that it links to."""
        source = Path(source)
        program = Path(folder) / source.stem
        run(self.compiler if source.suffix == ".c" else CXX[self.compiler], f"-O{self.optimize}",
            f"-gdwarf-{self.dwarf}", *(("-fPIE", "-pie") if self.pie else ("-fno-PIE", "-no-pie")), "-pthread",
            "-Wl,--build-id", source, "-o", program, *flags)
        if self.stripped:
            strip(program)
        return program


# Any two settings occur together in all four ways, in a quarter of the 32 possible builds.
BUILDS = [Build(("gcc", "clang")[a], 2 * b, 4 + c, bool(a ^ b), bool(a ^ c))
          for a, b, c in itertools.product((0, 1), repeat=3)]


def debug_file(program):
    """The file that holds the program's DWARF."""
    separate = Path(f"{program}.dbg")
    return separate if separate.exists() else program


def strip(program):
    run("objcopy", "--only-keep-debug", program, f"{program}.dbg")
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={program}.dbg", program)


def build_id(program):
    return bytes.fromhex(re.search(r"Build ID: (\w+)", run("readelf", "-n", program))[1])


def symbols(program):
    """{name: (address, size)} of the symbols that have a size."""
    rows = (line.split() for line in run("nm", "-S", "--defined-only", program).splitlines())
    return {row[3]: (int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4}


class Segment(NamedTuple):
    offset: int
    address: int
    file_size: int
    size: int
    flags: str


def segments(program):
    rows = re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) (\w+) (...)", run("readelf", "-lW", program))
    return [Segment(*(int(number, 16) for number in row[:4]), row[4]) for row in rows]


def code_segment(program):
    code, = (segment for segment in segments(program) if "E" in segment.flags)
    return code


def addr2line(program, addresses, tool="addr2line"):
    """{address: [(function, file, line), ...]}, innermost first, with None for what is unknown."""
    text = run(tool, "-a", "-f", "-C", "-i", "-e", program, input="".join(f"{a:#x}\n" for a in addresses))
    frames = {}
    for address, body in re.findall(r"^(0x\w+)\n((?:(?!0x).*\n)*)", text, re.MULTILINE):
        frames[int(address, 16)] = [
            (None if function == "??" else function, None if file in ("??", "") else file,
             None if line in ("?", "0") else int(line))
            for function, file, line in re.findall(r"(.*)\n(.*):(\d+|\?).*\n", body)]
    return frames


def recording_in(program, addresses, *events, path=None, with_id=True, arch="x86_64", page=4096, exact=False):
    """A Recording with an access from each of the program's own code addresses, as if it ran from `path`."""
    bias = 0x7F1200000000
    recording = Recording(*events, arch=arch)
    code = code_segment(program)
    start, end = code.address & -page, (code.address + code.size + page - 1) & -page
    recording.mmap2(100, bias + start, end - start, str(path or program), pgoff=code.offset & -page, executable=True,
                    build_id=build_id(program) if with_id else b"", inode=77)
    for address in addresses:
        recording.sample(ip=bias + address, cpumode=USER | MISC_EXACT_IP * exact)
    return recording
