"""Generate each large trace once for all test files, which run as separate processes."""

import fcntl
import hashlib
import subprocess
import sys

from support import ROOT

MAKE_TRACE = ROOT / "tools/make-trace"


def generator_version():
    sources = [MAKE_TRACE, *sorted((ROOT / "tools/synth").glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def cached_trace(folder, kind, accesses, seed):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{kind}-{accesses}-{seed}-{generator_version()}.data"
    with open(path.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            partial = path.with_suffix(".partial")
            subprocess.run([sys.executable, MAKE_TRACE, kind, str(accesses), partial, str(seed)], check=True)
            partial.rename(path)
    return path
