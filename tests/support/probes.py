"""Made-up heap samples of real instructions, whose types are known."""

import platform

from support import ROOT
from support.programs import Build, recording_in, symbols
from synth import data_src
from synth.recording import MISC_EXACT_IP, USER

SOURCE = ROOT / "tests/programs/objects/probes.c"
CODE, HEAP, PAGE = 0x7F1200000000, 0x560000000000, 4096
# Accesses that are named by their instruction, by their address, or not at all.
SPREAD = [("untyped", 32), ("outer_head", 0), ("untyped", 32), ("inner_second", 16), ("outer_head", 0),
          ("untyped", 32), ("inner_second", 16), ("outer_head", 4)]


def compiled(folder, *flags):
    return Build().compile(SOURCE, folder, "-fcf-protection=none", *flags)


class Run:
    def __init__(self, program, *events, heap=PAGE):
        self.functions = symbols(program)
        self.recording = recording_in(program, [], *events, arch=platform.machine())
        self.recording.mmap2(100, HEAP, heap, "[heap]")

    def access(self, function, offset, *, exact=True, **values):
        values.setdefault("data_src", data_src("load", "hit l1", "l1"))
        self.recording.sample(ip=CODE + self.functions[function][0], addr=HEAP + offset,
                              cpumode=USER | MISC_EXACT_IP * exact, **values)

    def play(self, *accesses):
        for function, offset in accesses:
            self.access(function, offset)
        return self.recording

    def sweep(self, function, offsets):
        """The same access at many offsets, all at one time, which is much quicker to make."""
        self.access(function, 0)
        before, after = self.recording.chunks.pop().split(HEAP.to_bytes(8, "little"))
        self.recording.chunks += (before + (HEAP + offset).to_bytes(8, "little") + after for offset in offsets)
