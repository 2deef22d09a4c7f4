"""Compose perf_mem_data_src words from the names of their bits."""

from __future__ import annotations

OP = "na load store prefetch exec".split()
LEVEL = "na hit miss l1 lfb l2 l3 ram rram1 rram2 rcce1 rcce2 io unc".split()
SNOOP = "na none hit miss hitm".split()
SNOOPX = "fwd peer".split()
LOCK = "na locked".split()
TLB = "na hit miss l1 l2 walker fault".split()
BLOCK = "na data addr".split()
LEVEL_NUMBER = "- l1 l2 l3 l4 mhb msc l0 unc cxl io any lfb ram pmem na".split()


def _mask(bits: list[str], names: list[str]) -> int:
    return sum(1 << bits.index(name) for name in names)


def data_src(op: str = "load", level: str = "hit l1", number: str = "-", snoop: str = "none", *, remote: int = 0,
             hops: int = 0, region: int = 0, lock: str = "", tlb: str = "hit l1 l2", block: str = "") -> int:
    """Masks are bit names separated by spaces. `level` is the legacy mask, `number` is mem_lvl_num ("-" is 0).

    `snoop` also takes the snoopx bits. `hops` is the stored field, so HOPS_0 is 1.
    """
    snoops = snoop.split()
    return (_mask(OP, op.split()) | _mask(LEVEL, level.split()) << 5
            | _mask(SNOOP, [name for name in snoops if name not in SNOOPX]) << 19
            | _mask(LOCK, lock.split()) << 24 | _mask(TLB, tlb.split()) << 26 | LEVEL_NUMBER.index(number) << 33
            | remote << 37 | _mask(SNOOPX, [name for name in snoops if name in SNOOPX]) << 38
            | _mask(BLOCK, block.split()) << 40 | hops << 43 | region << 46)
