"""Build what `perf stat record` writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import features
from .event import Event, ReadFormat, Sample
from .fields import padded, words
from .recording import Recording

THREAD_MAP, CPU_MAP, STAT_CONFIG, STAT, STAT_ROUND, EVENT_UPDATE = range(73, 79)
FEATURE_STAT = 19


class StatRecording(Recording):
    """Each counter is (name, attr.type, attr.config). Values given to `count` are cumulative, as in the file."""

    def __init__(self, counters: Sequence[tuple[str, int, int]], *, tids: Sequence[int] = (-1,), scaled: bool = True,
                 **machine: Any) -> None:
        super().__init__(*(Event(name, kind, config, Sample.IDENTIFIER, period=0, flags="",
                                 read_format=ReadFormat.ENABLED | ReadFormat.RUNNING)
                           for name, kind, config in counters), **machine)
        self.features[FEATURE_STAT] = []
        self.features |= features.command_line("perf", "stat", "record")
        self.record(THREAD_MAP, words(len(tids)), *(("q16x", tid) for tid in tids))
        self.record(CPU_MAP, ("HBxHH", 2, 0, 0, machine.get("cpus", 4) - 1))
        self.record(STAT_CONFIG, words(3, 0, 1, 1, 0, 2, scaled))

    def unit(self, event: int, name: str, scale: float) -> None:
        self.record(EVENT_UPDATE, words(0, self.events[event].ids[0]), padded(name))
        self.record(EVENT_UPDATE, words(1, self.events[event].ids[0]), ("d", scale))

    def count(self, event: int, value: int, *, cpu: int = 0, thread: int = 0, enabled: int = 1000,
              running: int | None = None) -> None:
        self.record(STAT, words(self.events[event].ids[0]), ("ii", cpu, thread),
                    words(value, enabled, enabled if running is None else running))

    def end_round(self, time: int, *, final: bool = False) -> None:
        self.record(STAT_ROUND, words(final, time))
