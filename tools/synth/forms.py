"""The same recording in the other forms that perf writes, or once wrote."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import container, features
from .fields import ByteOrder, words
from .recording import FINISHED_ROUND, SAMPLE, Recording

COMPRESSED, COMPRESSED2 = 81, 83
ZSTD_FRAME_HEADER = bytes.fromhex("28b52ffd0038")  # no checksum, no content size, a window of 128 KiB
BITMAP_AT = 72


def with_records(recording: Recording, chunks: Iterable[bytes], more: features.Features | None = None) -> Recording:
    """A copy that holds other records, and `more` features."""
    other = copy.copy(recording)
    other.chunks, other.features = list(chunks), recording.features | (more or {})
    return other


def compressed(recording: Recording, kind: int = COMPRESSED2, step: int = 1001) -> Recording:
    """As by `perf record -z`. Each outer record holds `step` bytes, wherever in a record that ends."""
    chunks = _compress(recording.order, b"".join(_without(recording, FINISHED_ROUND)), kind, step)
    return with_records(recording, chunks, {features.COMPRESSED: [("5I", 1, 1, 1, 1, 1 << 19)]})


def _compress(order: ByteOrder, content: bytes, kind: int, step: int) -> Iterator[bytes]:
    """One zstd frame of stored blocks, which like perf's is never closed."""
    for at in range(0, len(content), step):
        block = content[at:at + step]
        packed = (b"" if at else ZSTD_FRAME_HEADER) + (len(block) << 3).to_bytes(3, "little") + block
        yield container.record(order, kind, [packed] if kind == COMPRESSED else
                               [words(len(packed)), packed, bytes(-len(packed) % 8)])
        yield container.record(order, FINISHED_ROUND, [])


def write_directory(recording: Recording, folder: Path, members: int) -> Path:
    """As by `perf record --threads`: samples are dealt to the members in turn, and no round is marked."""
    folder.mkdir()
    start_up = _without(recording, SAMPLE, FINISHED_ROUND)
    with_records(recording, start_up, {features.DIR_FORMAT: [words(1)]}).write(folder / "data")
    samples = [chunk for chunk in recording.chunks if _kind(recording, chunk) == SAMPLE]
    for member in range(members):
        (folder / f"data.{member}").write_bytes(b"".join(samples[member::members]))
    return folder


def unfinished(recording: Recording) -> bytes:
    """What a killed perf leaves: a record area of size 0, and a feature bitmap with no table."""
    data = recording.to_bytes()
    start, size = (int.from_bytes(data[at:at + 8], recording.order) for at in (40, 48))
    return data[:48] + bytes(8) + data[56:start + size]


def with_32_bit_bitmap(recording: Recording) -> bytes:
    """The feature bitmap in words of a 32-bit writer's `long`."""
    data, bitmap = recording.to_bytes(), sum(1 << number for number in recording.features)
    halves = [(bitmap >> shift & 0xFFFFFFFF).to_bytes(4, recording.order) for shift in range(0, 256, 32)]
    return data[:BITMAP_AT] + b"".join(halves) + data[container.FILE_HEADER_SIZE:]


def version_1(recording: Recording, header_size: int = container.FILE_HEADER_SIZE) -> bytes:
    """The magic of perf before 3.4. A header of 72 bytes ends before the feature bitmap."""
    return b"PERFFILE" + header_size.to_bytes(8, recording.order) + recording.to_bytes()[16:]


def _kind(recording: Recording, chunk: bytes) -> int:
    return int.from_bytes(chunk[:4], recording.order)


def _without(recording: Recording, *kinds: int) -> list[bytes]:
    return [chunk for chunk in recording.chunks if _kind(recording, chunk) not in kinds]
