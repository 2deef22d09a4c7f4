"""Counts in each form that perf stat writes, laid out as perf does."""

import struct

from synth import TRAILER, Event, ReadFormat, Recording, Sample, StatRecording, features

CYCLES, INSTRUCTIONS = ("cycles", 0, 0), ("instructions", 0, 1)
CPUM_CF = 8
HEADING = "\n Performance counter stats for './work':\n\n"
ELAPSED = "\n       1.002003004 seconds time elapsed\n\n"


def as_text(counts):
    lines = [f"{value if isinstance(value, str) else format(value, ','):>18}      {name}\n" for name, value in counts]
    return (HEADING + "".join(lines) + ELAPSED).encode()


def as_csv(counts):
    return "".join(f"{value},,{name},1000,100.00,,\n" for name, value in counts).encode()


def as_json(counts):
    return "".join(f'{{"counter-value" : "{value if isinstance(value, str) else format(value, "f")}", "unit" : "", '
                   f'"event" : "{name}", "event-runtime" : 1000, "pcnt-running" : 100.00}}\n'
                   for name, value in counts).encode()


def as_record(counts, cpuid, pmu=(CPUM_CF, "cpum_cf")):
    """Each count is (name, raw number, value). IBM Z files are big-endian."""
    machine = dict(arch="s390x", order="big") if cpuid.startswith("IBM") else {}
    recording = StatRecording([(name, pmu[0], number) for name, number, _ in counts], cpuid=cpuid, **machine)
    recording.features |= features.pmu_mappings(dict([pmu]))
    for event, (_, _, value) in enumerate(counts):
        recording.count(event, value)
    recording.end_round(10**9, final=True)
    return recording


def metrics(db, column="value"):
    return dict(db.rows(f"SELECT metric, {column} FROM metrics"))


def two_cpus_two_intervals():
    """Cycles per instruction are 1 and 2 on CPU 0, then 3 and 4 on CPU 1."""
    recording = StatRecording([CYCLES, INSTRUCTIONS])
    for turn, cycles in [(1, (100, 300)), (2, (300, 700)), (2, (300, 700))]:
        for cpu in (0, 1):
            recording.count(0, cycles[cpu], cpu=cpu, enabled=turn * 1000)
            recording.count(1, turn * 100, cpu=cpu, enabled=turn * 1000)
        if recording.clock < turn:
            recording.end_round(turn * 10**8)
            recording.clock = turn
    return recording


def sampled_group(flags="sample_id_all", read_format=ReadFormat.ID | ReadFormat.GROUP | ReadFormat.LOST):
    """Ids 1 and 2 count cycles on CPUs 0 and 1, and 3 and 4 instructions."""
    layout = dict(sample_type=TRAILER | Sample.IP | Sample.READ, read_format=read_format, flags=flags)
    recording = Recording(Event(*CYCLES, ids=[1, 2], **layout), Event(*INSTRUCTIONS, ids=[3, 4], **layout))
    for cpu, tid, cycles, instructions in [(0, 7, 100, 50), (1, 7, 30, 10), (0, 8, 250, 50), (1, 7, 90, 40)]:
        recording.sample(tid=tid, cpu=cpu, id=1 + cpu, counts=[(cycles, 1 + cpu), (instructions, 3 + cpu)])
    return recording


def counter_sets(sets, machine_type=0x3906, flags=0):
    """The raw data of a cpum_cf_diag sample, from {set number: values}."""
    body = b"".join(struct.pack(f">4H{len(values)}Q", 0xFEEF, number, len(values), 0, *values)
                    for number, values in sets.items())
    return body + struct.pack(">B55xH6x4x", 0xC0 | flags, machine_type)
