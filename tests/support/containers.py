"""One small recording, and the means to pack it and pipe it in."""

import gzip
import subprocess

from support.product import Database
from synth import Recording, data_src

SAMPLES = 300
COLUMNS = "time_ns, cpu, pid, tid, comm, dso, ip, addr, phys_addr, latency, period, data_src"
WORDS = [data_src(), data_src("load", "hit l3", "l3", "hitm"), data_src("store")]
ROWS = [(10**9 + n * 1000, n % 4, 100, 100, "server", "/opt/server", 0x401000 + n, 0x601000 + n * 8, 0x9000 + n * 8,
         n + 1, 1009, WORDS[n % 3]) for n in range(SAMPLES)]


def recording_of_rows(**options):
    """The recording that holds ROWS. Its last record is a sample."""
    recording = Recording(**options)
    recording.comm(100, "server")
    recording.mmap2(100, 0x400000, 0x10000, "/opt/server", executable=True)
    for n, (time, cpu, _, _, _, _, ip, addr, phys_addr, weight, _, word) in enumerate(ROWS):
        if n % 50 == 0:
            recording.finished_round()
        recording.sample(time=time, cpu=cpu, ip=ip, addr=addr, phys_addr=phys_addr, weight=weight, data_src=word)
    return recording


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, stdout=subprocess.PIPE, check=True).stdout


WRAPPERS = {"gzip": gzip.compress, "zstd": zstd}


def convert_piped(perfmemdb, data, folder):
    output = folder / "piped.db"
    return Database(output, perfmemdb.run("convert", "-", "-o", output, input=data, encoding=None))


def is_complete(database):
    return database.value("SELECT complete FROM traces")
