"""Time commands, print the figures, and make and keep the inputs."""

from __future__ import annotations

import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

TOOLS = Path(__file__).resolve().parent.parent
Command = list[str | Path]


@dataclass
class Cost:
    seconds: float
    mib: float


def run(*commands: Command) -> Cost:
    """The commands one after another: their wall time, and the highest peak of resident memory."""
    cost = Cost(0, 0)
    for command in commands:
        # GNU time measures the memory, since a child of this process would start with this one's peak.
        with tempfile.NamedTemporaryFile("r") as peak:
            start = time.perf_counter()
            process = subprocess.run(["time", "-f", "%M", "-o", peak.name, *command], stdout=subprocess.DEVNULL,
                                     stderr=subprocess.PIPE, errors="replace")
            if process.returncode:
                sys.exit(f"failed: {shlex.join(map(str, command))}\n{process.stderr}")
            cost = Cost(cost.seconds + time.perf_counter() - start, max(cost.mib, int(peak.read()) / 1024))
    return cost


def in_turns(contenders: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    """Each one's median time. They take turns, so that a slow spell hits all alike."""
    costs = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds)]
    return {name: Cost(median(turn[name].seconds for turn in costs), max(turn[name].mib for turn in costs))
            for name in contenders}


def show(what: str, value: float, *, most: float | None = None, least: float | None = None, detail: str = "") -> None:
    target = f"<= {most:g}" if most else f">= {least:g}" if least else ""
    missed = bool(most and value > most or least and value < least)
    print(f"{what:<62}{value:>9.2f}  {target:<7} {'MISSED' * missed:<6}  {detail}".rstrip(), flush=True)


def find_perf() -> str:
    path = f"{os.environ['PATH']}:{os.environ.get('PEERS', '/opt/peers')}/bin"
    return shutil.which("perf-new", path=path) or sys.exit("no perf-new: run tools/install-peers")


def describe(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.mib:.0f} MiB"


def query_seconds(db: Path, sql: str) -> float:
    """The best of three new connections. Rows go to a table in memory, which leaves Python's cost out."""
    def once() -> float:
        start = time.perf_counter()
        with closing(sqlite3.connect(f"{db.as_uri()}?mode=ro", uri=True)) as connection:
            connection.executescript(f"PRAGMA temp_store = MEMORY; CREATE TEMP TABLE answer AS {sql}")
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def hard_trace_command(shape: str, accesses: str, out: Path) -> Command:
    return ["env", f"PYTHONPATH={TOOLS}", sys.executable, "-m", "bench.hard_trace", shape, accesses, out]


class Bench:
    def __init__(self, build: Path, folder: Path, scale: float) -> None:
        self.build, self.folder, self.scale = build, folder, scale
        self.program, self.db = build / "perfmemdb", folder / "out.db"
        folder.mkdir(parents=True, exist_ok=True)

    def count(self, millions: float) -> int:
        return round(millions * 1e6 * self.scale)

    def kept(self, name: str, make: Callable[[Path], Command]) -> Path:
        path, partial = self.folder / name, self.folder / f"partial-{name}"
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            run(make(self.fresh(partial)))
            partial.rename(path)
        if path.is_file():
            with open(path, "rb") as file:  # into the page cache
                while file.read(1 << 20):
                    pass
        return path

    def trace(self, kind: str, millions: float, seed: int = 1) -> Path:
        count = str(self.count(millions))
        if kind in ("pebs", "spe"):
            return self.kept(f"{kind}-{count}-{seed}.data",
                             lambda out: [TOOLS / "make-trace", kind, count, out, str(seed)])
        return self.kept(f"{kind}-{count}.data", lambda out: hard_trace_command(kind, count, out))

    def fresh(self, path: Path) -> Path:
        """Removes an earlier result, and lets the disk finish with it before the clock starts."""
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        if self.scale >= 1:
            os.sync()
        return path

    def convert(self, *inputs: Path) -> Command:
        return [self.program, "convert", *inputs, "-o", self.fresh(self.db)]

    def answer(self, trace: Path) -> Cost:
        """From a recording to the default report."""
        return run(self.convert(trace), [self.program, "report", self.db])
