"""Run a recent perf as the judge of what a recording holds."""

import re
import subprocess

from support import signed

SCRIPT_LINE = re.compile(
    r"\s*(?P<pid>-?\d+)/(?P<tid>-?\d+)\s+(?:\[(?P<cpu>-?\d+)\]\s+)?(?P<seconds>\d+)\.(?P<ns>\d{9}):"
    r"\s+(?P<addr>[0-9a-f]+)\s+(?P<data_src>[0-9a-f]+) \|.*\|BLK\D*(?P<weight>\d+)\s+(?P<ip>[0-9a-f]+)\s*")


class Perf:
    def __init__(self, path):
        self.path = path

    def run(self, *arguments):
        process = subprocess.run([self.path, *map(str, arguments)], stdin=subprocess.DEVNULL, capture_output=True,
                                 encoding="utf-8", errors="replace", timeout=300)
        assert process.returncode == 0, process.stderr
        return process.stdout

    def script(self, trace, *, spe=False, cpu=True):
        """Each sample's pid, tid, cpu, time_ns, ip, addr, weight and data_src. Addresses are signed."""
        fields = "pid,tid,time,ip,addr,weight,data_src" + (",cpu" if cpu else "")
        text = self.run("script", "-f", "-i", trace, "--ns", "-G", "-F", fields, *["--itrace=M"] * spe)
        return [_parse_sample(line) for line in text.splitlines()]

    def c2c_stats(self, trace):
        """The whole-number counters of the first block of `perf c2c report --stats`, by label."""
        text = self.run("c2c", "report", "-f", "--stats", "-i", trace)
        block = text.split("Trace Event Information")[1].split("Global Shared Cache Line")[0]
        return {label: int(value) for label, value in re.findall(r"^  (\S.*?) *: +(\d+)$", block, re.MULTILINE)}


def _parse_sample(line):
    match = SCRIPT_LINE.fullmatch(line)
    assert match, f"unexpected line from perf script: {line}"
    return dict(pid=int(match["pid"]), tid=int(match["tid"]), cpu=match["cpu"] and int(match["cpu"]),
                time_ns=int(match["seconds"] + match["ns"]), ip=signed(int(match["ip"], 16)),
                addr=signed(int(match["addr"], 16)), weight=int(match["weight"]), data_src=int(match["data_src"], 16))
