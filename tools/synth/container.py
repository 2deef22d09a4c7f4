"""Lay out events, records and features as a perf.data file or pipe stream."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from . import features
from .event import Event
from .fields import ByteOrder, Field, pack, words

MAGIC = int.from_bytes(b"PERFILE2", "little")
FILE_HEADER_SIZE, PIPE_HEADER_SIZE = 104, 16
HEADER_ATTR, AUXTRACE, HEADER_FEATURE = 64, 71, 80
AUXTRACE_SIZE, FEATURE_COUNT = 48, 35


def record(order: ByteOrder, kind: int, fields: Iterable[Field], misc: int = 0) -> bytes:
    body = pack(order, fields)
    return pack(order, [("IHH", kind, misc, 8 + len(body)), body])


@dataclass
class Header:
    order: ByteOrder
    attr_size: int
    events: Sequence[Event]
    features: features.Features


def write_pipe(out: BinaryIO, header: Header, chunks: Iterable[bytes]) -> None:
    order = header.order
    out.write(pack(order, [words(MAGIC, PIPE_HEADER_SIZE)]))
    for event in header.events:
        out.write(record(order, HEADER_ATTR, [event.attr(order, header.attr_size), words(*event.ids)]))
    for number in sorted(header.features.keys() - features.NEVER_IN_PIPE):
        body = pack(order, header.features[number])
        out.write(record(order, HEADER_FEATURE, [words(number), body, bytes(-len(body) % 8)]))
    out.write(record(order, HEADER_FEATURE, [words(FEATURE_COUNT)]))
    out.writelines(chunks)


def write_file(out: BinaryIO, header: Header, chunks: Iterable[bytes]) -> None:
    """A chunk that starts with an AUXTRACE record is indexed."""
    order, stride = header.order, header.attr_size + 16
    out.seek(FILE_HEADER_SIZE)
    attrs_at = _write_events(out, header)
    data_at, index = out.tell(), []
    auxtrace = pack(order, [("I", AUXTRACE)])
    for chunk in chunks:
        if chunk.startswith(auxtrace):
            index.append(words(out.tell(), AUXTRACE_SIZE))
        out.write(chunk)
    data_size = out.tell() - data_at
    sections = header.features | ({features.AUXTRACE: [words(len(index)), *index]} if index else {})
    _write_features(out, order, sections)
    bitmap = sum(1 << number for number in sections)
    out.seek(0)
    out.write(pack(order, [words(MAGIC, FILE_HEADER_SIZE, stride, attrs_at, stride * len(header.events)),
                           words(data_at, data_size, 0, 0, *(bitmap >> shift for shift in range(0, 256, 64)))]))


def _write_events(out: BinaryIO, header: Header) -> int:
    """The id arrays, then the attr table, whose offset is returned."""
    table: list[Field] = []
    for event in header.events:
        table += [event.attr(header.order, header.attr_size), words(out.tell(), 8 * len(event.ids))]
        out.write(pack(header.order, [words(*event.ids)]))
    table_at = out.tell()
    out.write(pack(header.order, table))
    return table_at


def _write_features(out: BinaryIO, order: ByteOrder, sections: features.Features) -> None:
    bodies = [pack(order, sections[number]) for number in sorted(sections)]
    at = out.tell() + 16 * len(bodies)
    for body in bodies:
        out.write(pack(order, [words(at, len(body))]))
        at += len(body)
    out.writelines(bodies)
