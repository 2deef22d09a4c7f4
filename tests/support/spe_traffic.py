"""Seeded SPE records whose every field differs, so that a row made of two records matches neither."""

import random
from typing import NamedTuple

from synth import SpeRecording, spe

COLUMNS = "ip, addr, phys_addr, op, latency, issue_latency, time_ticks"


class Access(NamedTuple):
    data: bytes
    row: tuple  # COLUMNS


def accesses(count, seed=1, *, timed=True, contexts=False):
    rng = random.Random(seed)
    return [_access(rng, 0x1234567890 + n * 1000 + rng.randrange(1000) if timed else None, contexts)
            for n in range(count)]


def _access(rng, time, contexts):
    pc, addr, phys = (0xAAAA << 32) + 4 * rng.getrandbits(30), rng.getrandbits(48), rng.getrandbits(40)
    latency, issue, op = rng.randrange(4096), rng.randrange(256), rng.choice(["load", "store"])
    data = getattr(spe, op)(addr, pc=pc, phys=phys, latency=latency, issue=issue, time=time,
                            tid=rng.randrange(1, 65536) if contexts else None, source=8 if op == "load" else None)
    return Access(data, (pc, addr, phys, op, latency, issue, time))


def stream(records):
    return b"".join(record.data for record in records)


def rows(records):
    return [record.row for record in records]


def rows_within(records, start, end):
    """The rows of the records that lie wholly in stream(records)[start:end]."""
    found, at = [], 0
    for record in records:
        if start <= at and at + len(record.data) <= end:
            found.append(record.row)
        at += len(record.data)
    return found


def rows_by_cpu(db):
    found = {}
    for cpu, *row in db.accesses("cpu, " + COLUMNS):
        found.setdefault(cpu, []).append(tuple(row))
    return found


def one_buffer(data, **options):
    recording = SpeRecording(**options)
    recording.auxtrace(0, data)
    return recording


def assert_strict_refuses(perfmemdb, trace, output):
    process = perfmemdb.run("convert", perfmemdb.save(trace), "-o", output, "--strict", status=2)
    assert "offset" in process.stderr
    assert list(output.parent.iterdir()) == []
