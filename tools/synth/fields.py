"""Describe binary data now and choose its byte order later."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from typing import Any, Literal

ByteOrder = Literal["little", "big"]
# Bytes stay as they are; a tuple is a struct format without byte order, then its values.
Field = bytes | tuple[Any, ...]


def pack(order: ByteOrder, fields: Iterable[Field]) -> bytes:
    prefix = "<" if order == "little" else ">"
    return b"".join(f if isinstance(f, bytes) else struct.pack(prefix + f[0], *f[1:]) for f in fields)


def words(*values: int) -> Field:
    return (f"{len(values)}Q", *(value % 2**64 for value in values))


def padded(text: str, unit: int = 8) -> bytes:
    """NUL-terminated text, padded to a multiple of `unit`. Lone surrogates stand for bytes that are not UTF-8."""
    raw = text.encode("utf-8", "surrogateescape")
    return raw.ljust((len(raw) // unit + 1) * unit, b"\0")


def strings(*texts: str) -> list[Field]:
    """Strings as header features hold them: each a length, then padded text."""
    fields: list[Field] = []
    for text in texts:
        raw = padded(text, 64)
        fields += [("I", len(raw)), raw]
    return fields
