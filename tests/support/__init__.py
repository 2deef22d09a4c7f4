"""Helpers that the test files share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def signed(value):
    """A 64-bit word as the database holds it."""
    return value - 2**64 if value >= 2**63 else value
