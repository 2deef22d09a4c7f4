"""Arm SPE packets and records. Joined together they are a raw trace."""

from __future__ import annotations

from typing import Any

MIDR = {"neoverse-v2": 0x410FD4F0, "neoverse-n1": 0x413FD0C1, "neoverse-n3": 0x410FD8E0, "ampereone": 0xC00FAC40,
        "hip12": 0x480FD060}
EVENTS = dict(exception=0, retired=1, l1=2, l1_miss=3, tlb=4, tlb_miss=5, not_taken=6, mispredicted=7, llc=8,
              llc_miss=9, remote=10, misaligned=11, l2=19, l2_miss=20, hitm=21, lfb=22, snooped=23)
PAD, END = b"\x00", b"\x01"
NON_SECURE = 1 << 63
PC, TARGET, VIRTUAL, PHYSICAL, PREVIOUS_TARGET = range(5)
TOTAL, ISSUE, TRANSLATION = range(3)
OTHER, LOAD_STORE, BRANCH = range(3)


def event_bits(names: str) -> int:
    return sum(1 << EVENTS[name] for name in names.split())


def _packet(header: int, value: int) -> bytes:
    return bytes([header]) + value.to_bytes(1 << (header >> 4 & 3), "little")


def _indexed(header: int, index: int, value: int, extended: bool) -> bytes:
    prefix = bytes([0x20 | index >> 3]) if extended or index > 7 else b""
    return prefix + _packet(header | index & 7, value)


def address(index: int, value: int, *, extended: bool = False) -> bytes:
    return _indexed(0xB0, index, value, extended)


def code_address(index: int, value: int, el: int = 0) -> bytes:
    return address(index, value % 2**56 | el << 61 | NON_SECURE)


def counter(index: int, cycles: int, *, extended: bool = False) -> bytes:
    return _indexed(0x98, index, cycles, extended)


def context(tid: int, el: int = 1) -> bytes:
    return _packet(0x63 + el, tid)


def operation(kind: int, payload: int) -> bytes:
    return _packet(0x48 | kind, payload)


def events(bits: int, size: int = 4) -> bytes:
    return _packet(0x42 | size.bit_length() - 1 << 4, bits)


def data_source(code: int, size: int = 2) -> bytes:
    return _packet(0x43 | size.bit_length() - 1 << 4, code)


def timestamp(ticks: int) -> bytes:
    return _packet(0x71, ticks)


def record(kind: int, payload: int, *, pc: int | None = 0x401000, el: int = 0, tid: int | None = None,
           happened: str | None = "retired", latency: int | None = 10, issue: int | None = None,
           translation: int | None = None, addr: int | None = None, phys: int | None = None,
           target: int | None = None, source: int | None = None, extra: bytes = b"", time: int | None = None) -> bytes:
    """One record. None leaves a packet out; without a time, END closes the record. `happened` names EVENTS."""
    return b"".join([
        b"" if pc is None else code_address(PC, pc, el),
        b"" if tid is None else context(tid),
        operation(kind, payload),
        b"" if happened is None else events(event_bits(happened)),
        b"" if issue is None else counter(ISSUE, issue),
        b"" if latency is None else counter(TOTAL, latency),
        b"" if addr is None else address(VIRTUAL, addr),
        b"" if translation is None else counter(TRANSLATION, translation),
        b"" if phys is None else address(PHYSICAL, phys | NON_SECURE),
        b"" if target is None else code_address(TARGET, target, el),
        b"" if source is None else data_source(source),
        extra,
        END if time is None else timestamp(time),
    ])


def load(addr: int | None = 0x601000, *, subclass: int = 0, **packets: Any) -> bytes:
    return record(LOAD_STORE, subclass, addr=addr, **packets)


def store(addr: int | None = 0x601000, *, subclass: int = 0, **packets: Any) -> bytes:
    return record(LOAD_STORE, subclass | 1, addr=addr, **packets)


def branch(target: int | None = 0x402000, *, subclass: int = 0, **packets: Any) -> bytes:
    return record(BRANCH, subclass, target=target, **packets)


def other(*, subclass: int = 0, **packets: Any) -> bytes:
    return record(OTHER, subclass, **packets)
