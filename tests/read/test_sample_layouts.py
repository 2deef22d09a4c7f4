"""Samples are read right whichever fields their event selects, in each byte order and form."""

import random

import pytest

from support import signed
from support.hardware import NOTHING_KNOWN, load
from support.tiers import quick_one_in
from synth import MEMORY_SAMPLE, TRAILER, Event, ReadFormat, Recording, Sample, features
from synth.event import BRANCH_COUNTERS, BRANCH_HW_INDEX, REGS_ABI_SIMD

BASE = MEMORY_SAMPLE | Sample.DATA_PAGE_SIZE
OPTIONAL = [Sample.ID, Sample.STREAM_ID, Sample.READ, Sample.CALLCHAIN, Sample.RAW, Sample.BRANCH_STACK,
            Sample.REGS_USER, Sample.STACK_USER, Sample.TRANSACTION, Sample.REGS_INTR, Sample.CGROUP,
            Sample.CODE_PAGE_SIZE, Sample.AUX]
EVERYTHING = BASE | sum(OPTIONAL)
VALUES = dict(pid=10, tid=11, cpu=3, ip=0xFFFFFFFF81000010, addr=0x7F0012345678, period=77, weight=123,
              data_src=load("hit l2", "l2"), phys_addr=0x8000000012345678, page_size=2 << 20)
COLUMNS = "pid, tid, cpu, ip, addr, period, latency, data_src, phys_addr, page_size"
ROW = tuple(map(signed, VALUES.values()))
FILLED = dict(callchain=[-128, 0xFFFFFFFF81000010, -512, 0x401000], raw=b"\xa5" * 13, branches=[(1, 2), (3, 4)],
              stack=b"\xa5" * 64, aux=b"\xa5" * 16)
EMPTY = dict(regs_abi=0)

each_order = pytest.mark.parametrize("order", ["little", "big"])


def event(sample_type, **options):
    return Event(sample_type=sample_type, regs_user=0xFF0FFF, regs_intr=0b10101, stack_size=64, **options)


@each_order
@pytest.mark.parametrize("pipe", [False, True])
def test_events_with_different_layouts_in_one_recording(convert, order, pipe):
    events = [event(BASE | field, name=field.name) for field in OPTIONAL] + [
        event(EVERYTHING, name="everything"),
        event(EVERYTHING, name="branch index", branch_sample_type=BRANCH_HW_INDEX)]
    recording = Recording(*events, order=order)
    for n in range(len(events)):
        recording.sample(n, **VALUES, **FILLED)
        recording.sample(n, **VALUES, **EMPTY)
    db = convert(recording.to_bytes(pipe=pipe))
    assert db.accesses(f"event, {COLUMNS}") == [(e.name, *ROW) for e in events for _ in range(2)]
    assert db.rows("SELECT format, host, arch, complete FROM traces") == [
        ("perf-pipe" if pipe else "perf", "synthetic", "x86_64", 1)]


@each_order
def test_runs_of_usual_samples_between_others(convert, order):
    """Those of perf mem record have a loop of their own, if they are in the machine's byte order."""
    dice = random.Random(1)
    recording = Recording(*(event(BASE | more, name=f"event {more}") for more in (
        0, Sample.ID, Sample.CODE_PAGE_SIZE, Sample.CALLCHAIN, Sample.TRANSACTION)), order=order)
    rows = []
    for _ in range(3000):
        if dice.random() < 0.05:
            recording.comm(10, "app", tid=11)
        n = dice.randrange(len(recording.events))
        values = VALUES | {name: dice.randrange(1, 1 << bits) for name, bits in
                           dict(cpu=3, ip=47, addr=47, period=40, weight=16, phys_addr=52).items()}
        recording.sample(n, **values, **FILLED)
        rows.append((recording.events[n].name, *map(signed, values.values())))
    assert convert(recording).accesses(f"event, {COLUMNS}") == rows


@pytest.mark.parametrize("options, values", [
    (dict(branch_sample_type=BRANCH_HW_INDEX | BRANCH_COUNTERS), {}),
    ({}, dict(regs_abi=2 | REGS_ABI_SIMD)),
], ids=["branch counters", "SIMD registers"])
def test_newer_extensions(convert, options, values):
    recording = Recording(event(EVERYTHING, **options))
    recording.sample(**VALUES, **FILLED, **values)
    assert convert(recording).accesses(COLUMNS) == [ROW]


def test_every_read_format(convert):
    recording = Recording(*(event(BASE | Sample.READ, name=f"format {bits}", read_format=bits) for bits in range(32)))
    for n, owner in enumerate(recording.events):
        members = 3 if n & ReadFormat.GROUP else 1
        recording.sample(n, **VALUES, counts=[(5, owner.ids[0])] * members)
    assert convert(recording).accesses(COLUMNS) == [ROW] * 32


@quick_one_in(4)
@pytest.mark.parametrize("field, expected", [
    (Sample.IP, dict(ip=None, ip_hex=None)),
    (Sample.TID, dict(pid=None, tid=None)),
    (Sample.TIME, dict(time_ns=None)),
    (Sample.ADDR, dict(addr=None, addr_hex=None, line_offset=None)),
    (Sample.CPU, dict(cpu=None)),
    (Sample.PERIOD, dict(period=1009)),
    (Sample.DATA_SRC, dict(data_src=None, op="unknown", level="UNKNOWN")),
    (Sample.PHYS_ADDR, dict(phys_addr=None, phys_addr_hex=None)),
    (Sample.DATA_PAGE_SIZE, dict(page_size=None)),
], ids=lambda value: getattr(value, "name", ""))
def test_field_that_was_not_recorded(convert, field, expected):
    recording = Recording(event(BASE & ~field))
    for _ in range(3):  # samples that follow another may be read by a faster loop
        recording.sample(**VALUES)
    assert convert(recording).dicts(f"SELECT latency, {', '.join(expected)} FROM accesses") == [
        dict(latency=123, **expected)] * 3


def test_a_sampling_frequency_is_not_a_period(convert):
    recording = Recording(event(BASE & ~Sample.PERIOD, flags=Event.flags + " freq"))
    recording.sample()
    assert convert(recording).accesses("period") == [(None,)]


def test_zero_means_not_recorded(convert):
    recording = Recording()
    recording.sample(addr=0, phys_addr=0, weight=0)
    assert convert(recording).accesses("addr, phys_addr, latency") == [(None, None, None)]


def test_addresses_have_hex_text(convert):
    recording = Recording()
    recording.sample(**VALUES)
    assert convert(recording).accesses("ip_hex, addr_hex, phys_addr_hex") == [
        ("0xffffffff81000010", "0x7f0012345678", "0x8000000012345678")]


@quick_one_in(3)
@each_order
@pytest.mark.parametrize("id_fields", [Sample.IDENTIFIER, Sample.ID, Sample.ID | Sample.STREAM_ID])
def test_events_are_found_by_any_of_their_ids(convert, order, id_fields):
    layout = BASE & ~Sample.IDENTIFIER | id_fields
    recording = Recording(event(layout, name="first", ids=[31, 900]),
                          event(layout | Sample.CALLCHAIN, name="second", ids=[32, 2**40]), order=order)
    recording.comm(10, "app", tid=11)
    for n, event_id in [(1, 2**40), (0, 900), (1, 32), (0, 31)]:
        recording.sample(n, id=event_id, **VALUES, **FILLED)
    assert convert(recording).accesses(f"event, comm, {COLUMNS}") == [
        (name, "app", *ROW) for name in ["second", "first"] * 2]


@quick_one_in(3)
@pytest.mark.parametrize("size", [64, 72, 96, 112, 136, 144, 176, 256])
def test_attr_of_any_size(convert, size):
    recording = Recording(event(BASE, name="first"), event(BASE, name="second"), attr_size=size)
    recording.sample(1, **VALUES)
    assert convert(recording).accesses(f"event, {COLUMNS}") == [("second", *ROW)]


def test_only_memory_operations_are_accesses(convert):
    recording = Recording(Event(), Event("cycles", 0, 0, TRAILER | Sample.IP),
                          Event("page-faults", 1, 2, TRAILER | Sample.IP | Sample.ADDR))
    recording.sample(0, ip=1, data_src=NOTHING_KNOWN, addr=0)
    recording.sample(1, ip=2)
    recording.sample(2, ip=3)
    recording.sample(0, ip=4, addr=0)
    db = convert(recording)
    assert db.accesses("ip, op") == [(3, "unknown"), (4, "load")]
    assert db.rows("SELECT ip, kind FROM other_samples ORDER BY ip") == [(1, "sample"), (2, "sample")]


@each_order
def test_known_features_and_records_raise_no_diagnostic(convert, order):
    recording = Recording(order=order)
    recording.features |= (
        features.build_ids({"/opt/app": bytes(range(20)), "[kernel.kallsyms]": bytes(range(16))})
        | features.cpu_topology(["0-3"], ["0-1", "2-3"], [(0, 0), (0, 0), (1, 0), (1, 0)])
        | features.numa({0: "0-3", 2: ""}) | features.memory_topology(1 << 27, {0: range(70), 2: [70]})
        | features.pmu_mappings({4: "cpu", 1: "software"}) | features.caches((1, "Data", 64)))
    recording.throttle()
    recording.throttle(end=True)
    recording.switch(0, 100)
    recording.sample()
    db = convert(recording)
    assert len(db.accesses("addr")) == 1
    assert not {"unknown_records", "unknown_features"} & db.diagnostics().keys()


def test_unknown_records_and_features_are_skipped_and_counted(convert):
    recording = Recording()
    recording.features |= {60: [b"\xff" * 11], 200: []}
    recording.sample(addr=1)
    recording.side_record(55, b"\xff" * 16)
    recording.record(200, b"\xff" * 24)
    recording.record(200)
    recording.sample(addr=2)
    db = convert(recording)
    assert db.accesses("addr") == [(1,), (2,)]
    assert (db.diagnostics()["unknown_records"], db.diagnostics()["unknown_features"]) == (3, 2)
