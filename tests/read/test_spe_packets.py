"""Each SPE record becomes exactly one row, with the values of its packets."""

import random

import pytest

from support import signed
from synth import SpeRecording, spe

FULL_LOAD = spe.load(0xAAAA00001238, pc=0x400123, tid=77, happened="retired l1 l1_miss tlb", latency=300, issue=4,
                     translation=2, phys=0x8032C955A38, source=8, time=123456789)


@pytest.fixture
def convert_raw(convert):
    return lambda *records: convert(b"".join(records), "--cpu-model", "neoverse-v2")


def test_every_value_of_a_raw_load(convert_raw):
    db = convert_raw(FULL_LOAD)
    expected = dict(ip_hex="0x400123", addr_hex="0xaaaa00001238", phys_addr_hex="0x8032c955a38", tid=77, op="load",
                    latency=300, issue_latency=4, translation_latency=2, spe_source=8, spe_events=0x1E, level="L2",
                    time_ticks=123456789, time_ns=None, cpu=None, pid=None, period=None, data_src=None)
    assert db.dicts(f"SELECT {', '.join(expected)} FROM accesses") == [expected]
    assert db.rows("SELECT format, accesses FROM traces") == [("spe", 1)]


def test_absent_packets_are_null_and_zero_latencies_are_zero(convert_raw):
    db = convert_raw(FULL_LOAD, spe.load(None, pc=None, happened=None, latency=None, time=123456790),
                     spe.load(latency=0, issue=0, translation=0, time=123456791))
    columns = "ip, addr, phys_addr, latency, issue_latency, translation_latency, spe_source, spe_events"
    assert db.accesses(columns)[1:] == [(None,) * 8, (0x401000, 0x601000, None, 0, 0, 0, None, 2)]


def test_top_bytes_of_addresses(convert_raw):
    db = convert_raw(
        spe.load(0x00FF800012345678, pc=0xFF800000001000, el=1, time=1),
        spe.load(0x00FF0E3703096B28, pc=0xFFBA66EDA1C2D0, el=2, time=2),
        spe.load(0x2B00AAAA00001000, pc=0xAAAA00002000, phys=0x4700000012345000, time=3))
    assert db.accesses("ip_hex, addr_hex, addr, phys_addr") == [
        ("0xffff800000001000", "0xffff800012345678", signed(0xFFFF800012345678), None),
        ("0xffffba66eda1c2d0", "0xffff0e3703096b28", signed(0xFFFF0E3703096B28), None),
        ("0xaaaa00002000", "0xaaaa00001000", 0xAAAA00001000, 0x12345000)]


def test_every_width_of_events_and_source(convert_raw):
    values = {1: 0x86, 2: 0x8106, 4: 0x80080006, 8: 0x4000000100000006}
    db = convert_raw(*(spe.load(happened=None, extra=spe.events(bits, size) + spe.data_source(0xB, size), time=size)
                       for size, bits in values.items()))
    assert db.accesses("spe_events, spe_source, level") == [(bits, 0xB, "L3") for bits in values.values()]


def test_extended_headers_padding_and_unknown_indexes(convert_raw):
    known = spe.address(spe.VIRTUAL, 0x7000, extended=True) + spe.counter(spe.TOTAL, 55, extended=True)
    unknown = [spe.address(spe.PREVIOUS_TARGET, 1), spe.address(6, 2), spe.address(18, 3), spe.counter(6, 4),
               spe.counter(8, 5), spe.PAD * 5]
    db = convert_raw(FULL_LOAD, spe.load(None, latency=None, extra=known + b"".join(unknown), time=123456790))
    assert db.accesses("ip, addr, latency") == [(0x400123, 0xAAAA00001238, 300), (0x401000, 0x7000, 55)]
    assert not {"spe_bad_bytes", "spe_fragments"} & db.diagnostics().keys()


@pytest.mark.parametrize("make, op", [(spe.load, "load"), (spe.store, "store")])
def test_only_atomics_and_exclusives_are_locked(convert_raw, make, op):
    subclasses = {0x00: 0, 0x04: 0, 0x10: 0, 0x14: 0, 0x30: 0, 0x20: 0, 0x24: 0, 0x40: 0, 0x44: 0, 0x08: 0, 0xBC: 0,
                  0x02: 0, 0x12: 0, 0x06: 1, 0x0A: 1, 0x16: 1, 0x1A: 1}
    db = convert_raw(*(make(subclass=subclass, time=n) for n, subclass in enumerate(subclasses, 1)))
    assert db.accesses("op, coalesce(atomic, 0), coalesce(locked, 0)") == [(op, a, a) for a in subclasses.values()]


def test_tlb_events(convert_raw):
    db = convert_raw(*(spe.load(happened=names, time=n) for n, names in enumerate(["tlb", "tlb tlb_miss", "l1"], 1)))
    assert db.accesses("tlb") == [("hit",), ("miss",), ("unknown",)]


def test_arithmetic_calls_and_returns_are_not_accesses(convert):
    arithmetic = [spe.other(subclass=subclass, latency=3, time=10) for subclass in (0x00, 0x02, 0x04, 0x08, 0x88)]
    branches = [spe.branch(0x5000, subclass=subclass, latency=7, time=20) for subclass in (0x01, 0x08, 0x12, 0x18)]
    recording = SpeRecording()
    recording.auxtrace(0, *arithmetic, *branches, FULL_LOAD)
    db = convert(recording)
    assert db.accesses("ip, period") == [(0x400123, recording.events[0].period & ~0xFF)]
    assert db.rows("SELECT kind, latency, branch_target, count(*) FROM other_samples GROUP BY 1, 2, 3") == [
        ("branch", 7, 0x5000, 4), ("other", 3, None, 5)]


def test_a_load_with_every_event_is_one_row(convert):
    recording = SpeRecording()
    recording.auxtrace(0, spe.load(happened=" ".join(spe.EVENTS), source=0xE, time=1))
    db = convert(recording)
    assert db.rows("SELECT (SELECT count(*) FROM accesses), (SELECT count(*) FROM other_samples)") == [(1, 0)]


def test_mixed_terminators_leave_neighbours_undisturbed(convert_raw):
    db = convert_raw(spe.load(0x100, phys=0x9000, issue=5, time=10), spe.branch(), spe.store(0x200), spe.PAD * 20,
                     spe.other(time=11), spe.load(0x300, time=12), spe.load(0x400))
    assert db.rows("SELECT addr, op, phys_addr, issue_latency, time_ticks FROM accesses ORDER BY addr") == [
        (0x100, "load", 0x9000, 5, 10), (0x200, "store", None, None, None), (0x300, "load", None, None, 12),
        (0x400, "load", None, None, None)]
    assert db.value("SELECT count(*) FROM other_samples") == 2


@pytest.mark.parametrize("layouts", [1, 3, 8, 9, 40])
def test_records_of_many_layouts_in_turn(convert_raw, layouts):
    """The decoder remembers eight layouts. These differ in the order and size of their packets, and in padding."""
    dice, data, rows = random.Random(layouts), [], []
    for n in range(2000):
        form = random.Random(dice.randrange(layouts))
        pc, addr, latency, issue, stores = (dice.getrandbits(bits) for bits in (47, 47, 12, 12, 1))
        has_issue = form.random() < 0.5
        packets = [spe.operation(spe.LOAD_STORE, stores), spe.events(2, form.choice([1, 2, 4, 8])),
                   spe.address(spe.VIRTUAL, addr, extended=form.random() < 0.3), spe.PAD * form.randrange(24),
                   spe.counter(spe.TOTAL, latency, extended=form.random() < 0.3),
                   spe.counter(spe.ISSUE, issue) * has_issue, spe.counter(12, issue) * form.randrange(2)]
        form.shuffle(packets)
        data += [spe.code_address(spe.PC, pc), *packets, spe.timestamp(n + 1)]
        rows.append((pc, addr, "store" if stores else "load", latency, issue if has_issue else None, n + 1))
    assert convert_raw(*data).accesses("ip, addr, op, latency, issue_latency, time_ticks") == rows


def test_fragments_are_counted_and_not_stored(convert_raw):
    no_operation, unterminated = spe.code_address(spe.PC, 0x1000) + spe.END, spe.load(0x200)[:-1]
    db = convert_raw(FULL_LOAD * 4, no_operation, FULL_LOAD * 4, unterminated)
    assert db.accesses("addr") == [(0xAAAA00001238,)] * 8
    assert db.diagnostics()["spe_fragments"] == 2


def test_a_record_continues_in_the_next_chunk_of_its_cpu(convert):
    recording = SpeRecording()
    recording.auxtrace(0, FULL_LOAD[:9])
    recording.auxtrace(1, spe.load(0x200, time=5))
    recording.auxtrace(0, FULL_LOAD[9:])
    assert convert(recording).accesses("cpu, ip, addr") == [(1, 0x401000, 0x200), (0, 0x400123, 0xAAAA00001238)]


def test_missing_physical_addresses_come_with_a_hint(convert):
    recording = SpeRecording(config=1)
    recording.auxtrace(0, spe.load(source=0, time=1))
    db = convert(recording)
    assert db.accesses("phys_addr, phys_addr_hex") == [(None, None)]
    assert "pa_enable=1" in db.value("SELECT message FROM diagnostics WHERE kind = 'no_physical_addresses'")
