"""Build a perf.data recording one record at a time."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from . import container, features
from .event import Event, SampleValues
from .fields import ByteOrder, Field, padded, words

MMAP, LOST, COMM, EXIT, THROTTLE, UNTHROTTLE, FORK, READ, SAMPLE, MMAP2, AUX, ITRACE_START = range(1, 13)
LOST_SAMPLES, SWITCH, SWITCH_CPU_WIDE, KSYMBOL, CGROUP, FINISHED_ROUND = 13, 14, 15, 17, 19, 68
KERNEL, USER = 1, 2
MISC_MMAP_DATA = MISC_COMM_EXEC = MISC_FORK_EXEC = MISC_SWITCH_OUT = 0x2000
MISC_EXACT_IP = 1 << 14
MISC_MMAP_BUILD_ID = 0x4000
MAP_SHARED, MAP_PRIVATE = 1, 2
DEFAULT_PID = 100


class Recording:
    """Each method named after a record type appends one such record.

    A tid left out is the pid. A time left out is 1000 ns after the latest so far. Add to `features`, or delete from
    it, at any time before writing. Side records belong to the dummy event if there is one, else to the first.
    """

    def __init__(self, *events: Event, arch: str = "x86_64", cpuid: str = "GenuineIntel,6,85,7", cpus: int = 4,
                 order: ByteOrder = "little", attr_size: int = 128) -> None:
        self.events = [replace(event, ids=event.ids or [n]) for n, event in enumerate(events or [Event()], 1)]
        self.side_event = next((e for e in self.events if (e.type, e.config) == (1, 9)), self.events[0])
        self.order, self.attr_size = order, attr_size
        self.features = features.machine(arch, cpuid, cpus) | features.event_names(self.events, order, attr_size)
        self.chunks: list[bytes] = []
        self.clock = 0

    def tick(self, time: int | None = None) -> int:
        time = self.clock + 1000 if time is None else time
        self.clock = max(self.clock, time)
        return time

    def record(self, kind: int, *fields: Field, misc: int = 0) -> None:
        """Any record, without a trailer."""
        self.chunks.append(container.record(self.order, kind, fields, misc))

    def side_record(self, kind: int, *fields: Field, pid: int = DEFAULT_PID, tid: int | None = None,
                    time: int | None = None, cpu: int = 0, misc: int = USER, event: Event | None = None) -> None:
        """Any kernel record but a sample, with its trailer."""
        trailer = (event or self.side_event).trailer(pid, _tid(pid, tid), self.tick(time), cpu)
        self.record(kind, *fields, *trailer, misc=misc)

    def sample(self, event: int = 0, *, pid: int = DEFAULT_PID, tid: int | None = None, time: int | None = None,
               cpumode: int = USER, **values: Any) -> None:
        """`event` is an index; `values` are those of SampleValues."""
        owner = self.events[event]
        values = {"id": owner.ids[0], "period": owner.period} | values
        self.record(SAMPLE, *owner.sample(SampleValues(pid, _tid(pid, tid), self.tick(time), **values)), misc=cpumode)

    def comm(self, pid: int, name: str, *, tid: int | None = None, time: int | None = None,
             by_exec: bool = False) -> None:
        self.side_record(COMM, ("ii", pid, _tid(pid, tid)), padded(name), pid=pid, tid=tid, time=time,
                         misc=USER | MISC_COMM_EXEC * by_exec)

    def cgroup(self, number: int, path: str, *, time: int | None = None) -> None:
        self.side_record(CGROUP, ("Q", number), padded(path), time=time)

    def fork(self, pid: int, parent: int, *, tid: int | None = None, parent_tid: int | None = None,
             time: int | None = None, made_up: bool = False) -> None:
        """With `pid` equal to `parent`, a new thread. `made_up` marks a task that existed before recording began."""
        time = self.tick(time)
        self.side_record(FORK, ("iiiiQ", pid, parent, _tid(pid, tid), _tid(parent, parent_tid), time),
                         pid=pid, tid=tid, time=time, misc=USER | MISC_FORK_EXEC * made_up)

    def exit(self, pid: int, *, tid: int | None = None, parent: int = 1, time: int | None = None) -> None:
        time = self.tick(time)
        self.side_record(EXIT, ("iiiiQ", pid, parent, _tid(pid, tid), parent, time), pid=pid, tid=tid, time=time)

    def mmap(self, pid: int, start: int, size: int, path: str, *, pgoff: int = 0, executable: bool = False,
             time: int | None = None) -> None:
        """The old record without a file identity. pid -1 is the kernel."""
        self.side_record(MMAP, ("ii", pid, pid), words(start, size, pgoff), padded(path), pid=pid, time=time,
                         misc=_map_misc(pid, executable))

    def mmap2(self, pid: int, start: int, size: int, path: str, *, pgoff: int = 0, executable: bool = False,
              shared: bool = False, device: tuple[int, int] = (0, 0), inode: int = 0, build_id: bytes = b"",
              time: int | None = None) -> None:
        identity = ("B3x20s", len(build_id), build_id) if build_id else ("IIQQ", *device, inode, 0)
        self.side_record(MMAP2, ("ii", pid, pid), words(start, size, pgoff), identity,
                         ("II", 5 if executable else 3, MAP_SHARED if shared else MAP_PRIVATE), padded(path),
                         pid=pid, time=time, misc=_map_misc(pid, executable) | MISC_MMAP_BUILD_ID * bool(build_id))

    def ksymbol(self, start: int, size: int, name: str, *, removed: bool = False, time: int | None = None) -> None:
        """A BPF program."""
        self.side_record(KSYMBOL, ("QIHH", start, size, 1, int(removed)), padded(name), time=time, misc=0)

    def switch(self, cpu: int, pid: int, *, tid: int | None = None, out: bool = False,
               other: tuple[int, int] | None = None, time: int | None = None) -> None:
        """A task goes on or off a CPU. With `other`, the (pid, tid) it replaces or yields to, SWITCH_CPU_WIDE."""
        body: list[Field] = [("ii", *other)] if other else []
        self.side_record(SWITCH_CPU_WIDE if other else SWITCH, *body, pid=pid, tid=tid, time=time, cpu=cpu,
                         misc=MISC_SWITCH_OUT * out)

    def lost(self, count: int, *, time: int | None = None) -> None:
        self.side_record(LOST, words(self.side_event.ids[0], count), time=time, misc=0)

    def lost_samples(self, count: int, *, time: int | None = None) -> None:
        self.side_record(LOST_SAMPLES, words(count), time=time, misc=0)

    def throttle(self, *, end: bool = False, time: int | None = None, cpu: int = 0, tid: int = DEFAULT_PID) -> None:
        time, event_id = self.tick(time), self.side_event.ids[0]
        self.side_record(UNTHROTTLE if end else THROTTLE, words(time, event_id, event_id), tid=tid, time=time, cpu=cpu,
                         misc=0)

    def finished_round(self) -> None:
        self.record(FINISHED_ROUND)

    def drain(self) -> list[bytes]:
        """Hand over the records appended so far and forget them."""
        chunks, self.chunks = self.chunks, []
        return chunks

    def to_bytes(self, *, pipe: bool = False) -> bytes:
        out = io.BytesIO()
        self._write(out, self.chunks, pipe)
        return out.getvalue()

    def write(self, path: str | Path, more: Iterable[bytes] = (), *, pipe: bool = False) -> Path:
        """`more` streams further records, which need not fit in memory. It may append records and drain them."""
        with open(path, "wb") as out:
            kept = self.drain()
            self._write(out, itertools.chain(kept, more), pipe)
            self.chunks = kept
        return Path(path)

    def _write(self, out: BinaryIO, chunks: Iterable[bytes], pipe: bool) -> None:
        header = container.Header(self.order, self.attr_size, self.events, self.features)
        (container.write_pipe if pipe else container.write_file)(out, header, chunks)


def _tid(pid: int, tid: int | None) -> int:
    return pid if tid is None else tid


def _map_misc(pid: int, executable: bool) -> int:
    return (KERNEL if pid == -1 else USER) | (0 if executable else MISC_MMAP_DATA)
