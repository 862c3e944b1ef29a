import numpy as np
import pytest

from wordcue.media.clock import Pacer


def test_wobbling_timestamps_leave_the_audio_whole():
    pacer, random = Pacer(), np.random.default_rng(1)
    dues_s = [0.0, *(n * 0.02 + random.uniform(-0.04, 0.04) for n in range(1, 5000))]
    assert not any(pacer.gap_before(due_s, 0.02) for due_s in dues_s)


def test_single_lost_packets_do_not_add_up():
    pacer = Pacer()
    for number in range(10_000):
        if number % 100 != 1:
            pacer.gap_before(number * 0.02, 0.02)
    assert pacer.heard_s == pytest.approx(200, abs=0.021)
