"""What each CPU reports as an access's source, as of Linux 7.3, and what that means in the database's words.

A meaning is "level outcome local|remote snoop [contention]".
"""

from synth import data_src


def meaning(text):
    """The level, outcome, remote, snoop and contention columns."""
    level, outcome, place, snoop, contention = [*text.split(), None][:5]
    return level, outcome, ["local", "remote"].index(place), snoop, contention


def load(*fields, **more):
    return data_src("load", *fields, **more)


def store(*fields, **more):
    return data_src("store", *fields, **more)


NOTHING_KNOWN = 0x1E05080021

INTEL = {
    "base 0": (load("miss", "l3", "na"), "L3 miss local unknown"),
    "base 1": (load("hit l1", "l1"), "L1 hit local none"),
    "base 2": (load("hit lfb", "lfb"), "LFB hit local none"),
    "base 3": (load("hit l2", "l2"), "L2 hit local none"),
    "base 4": (load("hit l3", "l3"), "L3 hit local none"),
    "base 5": (load("hit l3", "l3", "miss"), "L3 hit local miss"),
    "base 6, nehalem 5, gracemont 5": (load("hit l3", "l3", "hit"), "L3 hit local hit"),
    "base 7, nehalem 6, gracemont 6, crestmont 8": (load("hit l3", "l3", "hitm"), "L3 hit local hitm local_hitm"),
    "base 8": (load("hit rcce1", "l3", "hit", remote=1), "L3 hit remote hit"),
    "base 9": (load("hit rcce1", "l3", "hitm", remote=1), "L3 hit remote hitm remote_hitm"),
    "base a": (load("hit ram", "ram", "hit"), "RAM hit local hit"),
    "base b": (load("hit rram1", "l3", "hit", remote=1), "RAM hit remote hit"),
    "base c": (load("hit ram", "ram", "none miss"), "RAM hit local miss"),
    "base d": (load("hit rram1", "ram", "none miss", remote=1), "RAM hit remote miss"),
    "base e": (load("hit io", "na"), "IO hit local none"),
    "base f": (load("hit unc", "na"), "UNCACHED hit local none"),
    "skylake client 8": (load("hit", "l4", "hit"), "L4 hit local hit"),
    "skylake client 9": (load("hit", "l4", "hit", remote=1), "L4 hit remote hit"),
    "skylake server 8": (load("hit", "pmem", "hit"), "PMEM hit local hit"),
    "skylake server 9": (load("hit", "pmem", "hit", remote=1), "PMEM hit remote hit"),
    "skylake b, crestmont b": (load("hit", "ram", remote=1), "RAM hit remote none"),
    "skylake c": (load("hit", "any", "fwd", remote=1), "CACHE hit remote fwd"),
    "skylake d": (load("hit", "any", "hitm", remote=1), "CACHE hit remote hitm remote_hitm"),
    "gracemont 8, crestmont 7, lion cove c": (load("hit l3", "l3", "fwd"), "L3 hit local fwd"),
    "crestmont a, lion cove 11": (load("hit ram", "ram"), "RAM hit local none"),
    "crestmont c": (load("hit", "ram", "fwd", remote=1), "RAM hit remote fwd"),
    "crestmont d": (load("hit", "ram", "hitm", remote=1), "RAM hit remote hitm remote_hitm"),
    "lion cove 6": (load("hit", "mhb"), "L2_MHB hit local none"),
    "lion cove f": (load("miss l3", "l3", "hitm"), "L3 miss local hitm local_hitm"),
    "lion cove 10": (load("hit", "msc"), "MSC hit local none"),
    "panther cove 0, arctic wolf 0": (load("na", "na", "na"), "UNKNOWN unknown local unknown"),
    "panther cove 1": (load("hit", "l0"), "L0 hit local none"),
    "panther cove 7, arctic wolf 4": (load("hit l2", "l2", "hit"), "L2 hit local hit"),
    "panther cove 8, arctic wolf 5": (load("hit l2", "l2", "hitm"), "L2 hit local hitm local_hitm"),
    "reserved code": (load("", "na", "na"), "UNKNOWN unknown local unknown"),
    "region 2": (load("hit l3", "l3", "miss", region=2), "L3 hit local miss"),
    "region 3": (load("hit l3", "l3", "hitm", region=3), "L3 hit local hitm local_hitm"),
    "region 4": (load("hit l3", "l3", "hit", region=4), "L3 hit local hit"),
    "region 5": (load("hit l3 rcce1", "l3", "hit fwd", remote=1, region=5), "L3 hit remote fwd"),
    "region 6": (load("hit l3 rcce1", "l3", "hitm", remote=1, region=6), "L3 hit remote hitm remote_hitm"),
    "region 6, forwarded": (load("hit l3", "l3", "hitm fwd", region=6), "L3 hit local hitm local_hitm"),
    "region 7": (load("hit", "ram", region=7), "IO hit local none"),
    "region 8": (load("hit ram", "ram", region=8), "RAM hit local none"),
    "region 15": (load("hit rram1", "ram", remote=1, region=15), "RAM hit remote none"),
    "old store hit": (store("hit l1", "-", "na"), "L1 hit local unknown"),
    "old store miss": (store("miss l1", "na", "na"), "L1 miss local unknown"),
    "golden cove store, L2": (store("hit l2", "l2"), "L2 hit local none"),
    "golden cove store, hitm": (store("hit l3", "l3", "hitm"), "L3 hit local hitm local_hitm"),
}

POWER = {
    "L1": (load("hit l1", "l1", "hit"), "L1 hit local hit"),
    "L2": (load("hit l2", "l2", "hit"), "L2 hit local hit"),
    "L3": (load("hit l3", "l3", "hit"), "L3 hit local hit"),
    "9 local memory": (load("hit ram", "-", "hit"), "RAM hit local hit"),
    "9 remote memory": (load("hit rram1", "-", "hit"), "RAM hit remote hit"),
    "9 distant memory": (load("hit rram2", "-", "hit"), "RAM hit remote hit"),
    "10 local memory": (load("hit ram", "ram", "hit"), "RAM hit local hit"),
    "10 remote memory": (load("hit rram1", "ram", "hit", remote=1, hops=3), "RAM hit remote hit"),
    "10 distant memory": (load("hit rram2", "ram", "hit", remote=1, hops=4), "RAM hit remote hit"),
    "10 local PMEM": (load("hit", "pmem", "hit"), "PMEM hit local hit"),
    "10 remote PMEM": (load("hit", "pmem", "hit", remote=1), "PMEM hit remote hit"),
    "another L2": (load("hit l2", "l2", "hit", remote=1, hops=1), "L2 hit local hit"),
    "another L2, modified": (load("hit l2", "l2", "hitm", remote=1, hops=1), "L2 hit local hitm local_hitm"),
    "another L3": (load("hit l3", "l3", "hit", remote=1, hops=1), "L3 hit local hit"),
    "another L3, modified": (load("hit l3", "l3", "hitm", remote=1, hops=1), "L3 hit local hitm local_hitm"),
    "9 distant cache": (load("hit rcce2", "-", "hit"), "CACHE hit remote hit"),
    "9 distant cache, modified": (load("hit rcce2", "-", "hitm"), "CACHE hit remote hitm remote_hitm"),
    "10 remote cache": (load("hit rcce1", "any", "hit", remote=1, hops=3), "CACHE hit remote hit"),
    "10 distant cache": (load("hit rcce2", "any", "hitm", remote=1, hops=4), "CACHE hit remote hitm remote_hitm"),
    "L1 miss only": (load("miss l1", "-", ""), "L1 miss local unknown"),
    "load with no source": (NOTHING_KNOWN | 2, "UNKNOWN unknown local unknown"),
    "store with no source": (NOTHING_KNOWN | 4, "UNKNOWN unknown local unknown"),
}

AMD = {
    "uncacheable": (load("hit unc", "unc", "na"), "UNCACHED hit local unknown"),
    "L1": (load("hit l1", "l1", "na"), "L1 hit local unknown"),
    "L2": (load("hit l2", "l2", "na"), "L2 hit local unknown"),
    "old 2": (load("hit l3 rcce1", "any", "na", hops=1), "CACHE hit local unknown"),
    "old 2, modified": (load("hit l3 rcce1", "any", "hitm", hops=1), "CACHE hit local hitm local_hitm"),
    "old 4, zen4 5": (load("hit rcce2", "any", "na", remote=1, hops=2), "CACHE hit remote unknown"),
    "local DRAM": (load("hit ram", "ram", "na"), "RAM hit local unknown"),
    "remote DRAM": (load("hit rram1", "ram", "na", remote=1, hops=2), "RAM hit remote unknown"),
    "7": (load("hit io", "io", "na"), "IO hit local unknown"),
    "zen4 1": (load("hit l3", "l3", "na"), "L3 hit local unknown"),
    "zen4 1, modified": (load("hit l3", "l3", "hitm"), "L3 hit local hitm local_hitm"),
    "zen4 2": (load("hit rcce1", "any", "na", remote=1, hops=1), "CACHE hit local unknown"),
    "zen4 2, modified": (load("hit rcce1", "any", "hitm", remote=1, hops=1), "CACHE hit local hitm local_hitm"),
    "zen4 5, modified": (load("hit rcce2", "any", "hitm", remote=1, hops=2), "CACHE hit remote hitm remote_hitm"),
    "zen4 6": (load("", "pmem", "na"), "PMEM hit local unknown"),
    "zen4 6, remote": (load("", "pmem", "na", remote=1, hops=2), "PMEM hit remote unknown"),
    "zen4 8": (load("", "cxl", "na"), "CXL hit local unknown"),
    "zen4 8, remote": (load("", "cxl", "na", remote=1, hops=2), "CXL hit remote unknown"),
    "pending miss": (load("hit lfb", "lfb", "na"), "LFB hit local unknown"),
    "otherwise": (load("na", "na", "na"), "UNKNOWN unknown local unknown"),
    "store, L2": (store("hit l2", "l2", "na"), "L2 hit local unknown"),
}

# The words that perf makes of SPE loads, which `perf inject` stores as ordinary samples.
INJECTED_SPE = {
    "peer core": (0x8400080442, "L2 hit local peer local_peer"),
    "cluster": (0x8600080842, "L3 hit local peer local_peer"),
    "other chip": (0xBE00080022, "CACHE hit remote peer remote_peer"),
    "hip12 1": (0x8400800442, "L2 hit local hitm local_hitm"),
    "hip12 4": (0x8600088042, "L3 hit local peer local_peer"),
    "hip12 5": (0x8600808042, "L3 hit local hitm local_hitm"),
    "hip12 6": (0xB600090002, "CACHE hit remote peer remote_peer"),
    "hip12 7": (0xB600810002, "CACHE hit remote hitm remote_hitm"),
    "remote DRAM": (0x3A00101042, "RAM hit remote none"),
}

WORDS = {f"{vendor} {name}": row
         for vendor, table in dict(intel=INTEL, power=POWER, amd=AMD, arm=INJECTED_SPE).items()
         for name, row in table.items()}

SPE_SOURCES = {
    "neoverse-v2": {
        0x0: "L1 hit local none",
        0x8: "L2 hit local none",
        0x9: "L2 hit local peer local_peer",
        0xA: "L3 hit local peer local_peer",
        0xB: "L3 hit local hit",
        0xC: "L3 hit local peer local_peer",
        0xD: "CACHE hit remote peer remote_peer",
        0xE: "RAM hit local none",
    },
    "ampereone": {
        0x0: "L2 hit local peer local_peer",
        0x3: "L3 hit local hit",
        0x5: "CACHE hit remote peer remote_peer",
        0x7: "RAM hit local none",
        0x8: "L1 hit local none",
        0x9: "L2 hit local none",
    },
    "hip12": {
        0: "L2 hit local peer local_peer",
        1: "L2 hit local hitm local_hitm",
        2: "L3 hit local hit",
        3: "L3 hit local hitm local_hitm",
        4: "L3 hit local peer local_peer",
        5: "L3 hit local hitm local_hitm",
        6: "CACHE hit remote peer remote_peer",
        7: "CACHE hit remote hitm remote_hitm",
        8: "RAM hit local none",
        9: "RAM hit remote unknown",
        13: "IO hit local none",
        16: "L2 hit local none",
        17: "L2 hit local hitm local_hitm",
        18: "L1 hit local none",
    },
}

COMMON_CORES = {
    "N1": 0x410FD0C0, "N1 r3p1": 0x413FD0C1, "N2": 0x410FD490, "V1": 0x410FD400, "V2": 0x410FD4F0, "V3": 0x410FD840,
    "A78C": 0x410FD4B0, "A715": 0x410FD4D0, "A720": 0x410FD810, "A720AE": 0x410FD890, "A725": 0x410FD870,
    "X1": 0x410FD440, "X1C": 0x410FD4C0, "X3": 0x410FD4E0, "X4": 0x410FD820, "X925": 0x410FD850, "Olympus": 0x4E0F0100,
}
CORES_WITHOUT_TABLE = {
    "N3": 0x410FD8E0, "Cobalt 100": 0x6D0FD490, "AMPERE1": 0xC00FAC30, "V3AE": 0x410FD830, "A78": 0x410FD410,
    "A710": 0x410FD470, "X2": 0x410FD480, "TSV110": 0x480FD010, "HIP09": 0x480FD020,
}
