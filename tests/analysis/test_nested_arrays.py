"""False sharing among arrays inside arrays is put down to the array whose elements the threads own."""

import platform

import pytest

from support.hardware import load, store
from support.probes import CODE
from support.programs import Build, recording_in, symbols

pytestmark = pytest.mark.slow

SOURCE = """
struct score { long requests, by_status[6], bytes_sent; };
_Alignas(4096) struct scoreboard { long header[4]; struct score scores[4]; } board;
int main(void) {}
"""


def offset_of(score, word):
    return 32 + 64 * score + 8 * word


@pytest.mark.parametrize("places, pattern, array", [
    ([offset_of(1, 7), offset_of(2, 1)], "misaligned", "scores"),
    ([offset_of(1, 5), offset_of(2, 1)], "misaligned", "scores"),
    ([offset_of(2, 1), offset_of(2, 2)], "elements", "by_status"),
    ([offset_of(2, 0), offset_of(2, 2)], "fields", "requests")])
def test_two_threads_write_one_place_each(convert, tmp_path, places, pattern, array):
    (tmp_path / "board.c").write_text(SOURCE)
    program = Build().compile(tmp_path / "board.c", tmp_path)
    board = CODE + symbols(program)["board"][0]
    recording = recording_in(program, [], arch=platform.machine())
    for _ in range(40):
        for tid, offset in enumerate(places, 101):
            recording.sample(tid=tid, cpu=tid - 101, addr=board + offset, data_src=store("miss l1", "l1"))
            recording.sample(tid=tid, cpu=tid - 101, addr=board + offset, data_src=load("hit l3", "l3", "hitm"),
                             weight=99)
    cause, = convert(recording).dicts("SELECT * FROM causes")
    assert (cause["kind"], cause["pattern"]) == ("false_sharing", pattern)
    assert array in cause["summary"]
    if pattern == "misaligned":
        assert "by_status" not in cause["fix"]
