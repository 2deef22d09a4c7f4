"""Make real recordings of software events, which need no hardware counters."""

import itertools
import re
import subprocess

import pytest

from support import signed
from support.perf import Perf

PAGE_FAULTS = ("-e", "page-faults", "-d", "-c", "1")
SCRIPT_LINE = re.compile(r"\s*(.*?) +(\d+)/(\d+) +(\d+)\.(\d{9}): +(\d+) +(\S+): +([0-9a-f]+) +([0-9a-f]+)\s*")


class Recorder(Perf):
    COLUMNS = "comm, pid, tid, time_ns, period, event, addr, ip"

    def __init__(self, path, folder):
        super().__init__(path)
        self.folder = folder
        self.serial = itertools.count()

    def record(self, options, command, *, pipe=False, stderr=subprocess.PIPE):
        """The path of a new recording. Skips the test if this machine does not allow it."""
        output = self.folder / f"recording-{next(self.serial)}.data"
        arguments = ["record", "-N", "--no-bpf-event", "-o", "-" if pipe else output, *options, "--", *command]
        process = subprocess.run([self.path, *map(str, arguments)], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                 stderr=stderr, timeout=300)
        if process.returncode:
            pytest.skip(f"{self.path} cannot record {options}: {(process.stderr or process.stdout)[-300:]}")
        if pipe:
            output.write_bytes(process.stdout)
        return output

    def samples(self, trace):
        """What this perf prints for each sample, as COLUMNS."""
        text = self.run("script", "-f", "-i", trace, "--ns", "-G", "-F", "comm,pid,tid,time,period,event,addr,ip")
        return [_parse_sample(line) for line in text.splitlines()]


def _parse_sample(line):
    match = SCRIPT_LINE.fullmatch(line)
    assert match, f"unexpected line from perf script: {line}"
    comm, pid, tid, seconds, ns, period, event, addr, ip = match.groups()
    return (comm, int(pid), int(tid), int(seconds + ns), int(period), event, signed(int(addr, 16)) or None,
            signed(int(ip, 16)))
