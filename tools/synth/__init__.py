"""Write synthetic perf.data files and Arm SPE traces, for tests and benchmarks that need no special hardware.

    recording = Recording()
    recording.comm(100, "server")
    recording.sample(pid=100, addr=0x1000, weight=130, data_src=data_src("load", "hit l3", "l3", "hitm"))
    recording.write("perf.data")
"""

from . import features, spe
from .event import MEMORY_SAMPLE, TRAILER, Event, ReadFormat, Sample, weights
from .recording import Recording
from .source import data_src
from .spe import MIDR
from .spe_recording import SpeRecording
from .stat_recording import StatRecording

__all__ = ["MEMORY_SAMPLE", "MIDR", "TRAILER", "Event", "ReadFormat", "Recording", "Sample", "SpeRecording",
           "StatRecording", "data_src", "features", "spe", "weights"]
