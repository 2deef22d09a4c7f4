"""A perf.data recording that carries Arm SPE trace data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .container import AUXTRACE
from .event import TRAILER, Event, Sample
from .fields import ByteOrder, words
from .recording import AUX, DEFAULT_PID, Recording
from .spe import MIDR

AUXTRACE_INFO, TIME_CONV = 70, 79
AUXTRACE_ARM_SPE, SPE_PMU_TYPE, CPU_MAGIC = 4, 9, 0x1010101010101010
TS_ENABLE, PA_ENABLE = 1, 2


class SpeRecording(Recording):
    """Starts with TIME_CONV and AUXTRACE_INFO. By default one tick is one nanosecond.

    `midr` is one value for all CPUs or a list with one for each; version 1 of the metadata can hold only the first.
    `clock` is (shift, mult, zero), with (cycles, mask) added for a short counter, or None for no TIME_CONV.
    """

    def __init__(self, midr: int | Sequence[int] = MIDR["neoverse-v2"], *, cpus: int = 4, version: int = 2,
                 clock: Sequence[int] | None = (0, 1, 0), event_mask: int | None = 0,
                 config: int = TS_ENABLE | PA_ENABLE, trailer: int = TRAILER, switches: bool = False,
                 order: ByteOrder = "little") -> None:
        midrs = [midr] * cpus if isinstance(midr, int) else midr
        terms = f"ts_enable={config & 1},pa_enable={config >> 1 & 1}"
        super().__init__(
            Event(f"arm_spe_0/{terms}/", SPE_PMU_TYPE, config, trailer | Sample.IP | Sample.DATA_SRC, [2]),
            Event("dummy:u", 1, 9, trailer | Sample.IP, [1], flags=Event.flags + " context_switch" * switches),
            arch="aarch64", cpuid=f"0x{midrs[0]:016x}", cpus=len(midrs), order=order)
        self.offsets: Counter[int] = Counter()
        if clock:
            self.record(TIME_CONV, words(*[*clock, 0, 0][:5]), ("BB6x", 1, len(clock) == 5))
        info = [SPE_PMU_TYPE, 1] if version == 1 else _cpu_blocks(midrs, event_mask)
        self.record(AUXTRACE_INFO, ("II", AUXTRACE_ARM_SPE, 0), words(*info))

    def aux(self, cpu: int, size: int, *, pid: int = DEFAULT_PID, tid: int | None = None, time: int | None = None,
            flags: int = 0) -> None:
        """The kernel's notice that the next `size` trace bytes are ready."""
        self.side_record(AUX, words(self.offsets[cpu], size, flags), pid=pid, tid=tid, time=time, cpu=cpu, misc=0,
                         event=self.events[0])

    def auxtrace(self, cpu: int, *packets: bytes, tid: int = -1) -> None:
        """The next chunk of a CPU's buffer or, with cpu -1, of a thread's."""
        data, buffer = b"".join(packets), tid if cpu == -1 else cpu
        padding = bytes(-len(data) % 8)
        self.record(AUXTRACE, words(len(data + padding), self.offsets[buffer], 0), ("IiiI", buffer, tid, cpu, 0))
        self.chunks[-1] += data + padding
        self.offsets[buffer] += len(data)


def _cpu_blocks(midrs: Sequence[int], event_mask: int | None) -> list[int]:
    info = [2, 4, SPE_PMU_TYPE, len(midrs)]
    for cpu, midr in enumerate(midrs):
        block = [midr, SPE_PMU_TYPE, 1024] + ([] if event_mask is None else [event_mask])
        info += [CPU_MAGIC, cpu, len(block), *block]
    return info
