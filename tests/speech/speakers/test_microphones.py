"""Channels name the speakers only where each person has a microphone."""

import numpy as np
import pytest

from wordcue.core.model import Word
from wordcue.speech.speakers.microphones import Microphones, on_microphones

WORD_MS = 300
TURNS = np.repeat([0, 1, 0, 1, 0, 1, 0], [20, 8, 15, 1, 12, 30, 14])
THREE = np.repeat([0, 1, 2, 0, 2, 1], [20, 10, 6, 30, 14, 20])


def owners(turns, gains_db, others=(), seed=0):
    """`gains_db` has a row for each person and a column for each channel. `others` are channels without speech."""
    random = np.random.default_rng(seed)
    ends = np.diff(turns, append=-1) != 0
    words = [Word("a." if end else "a", n * WORD_MS, (n + 1) * WORD_MS) for n, end in enumerate(ends)]
    levels_db = np.array(gains_db)[turns] + random.normal(-25, 4, (len(turns), 1))
    levels_db += random.normal(0, 0.7, levels_db.shape)
    levels_db = np.column_stack([levels_db, *(random.normal(mean, spread, len(turns)) for mean, spread in others)])
    levels = np.repeat(10 ** (levels_db.T / 20), WORD_MS // 20, axis=1).astype(np.float32)
    microphones = Microphones()
    for first in range(0, len(words), 40):
        microphones.take_levels(levels[:, first * WORD_MS // 20 : (first + 40) * WORD_MS // 20])
        microphones.add(words[first : first + 40])
    return microphones.of_words(words)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("turns", "gains_db", "others"),
    [
        pytest.param(TURNS, [[0, -80], [-80, 0]], [], id="apart"),
        pytest.param(TURNS, [[0, -12], [-12, 0]], [], id="leaking"),
        pytest.param(TURNS, [[0, -28], [-12, -16]], [], id="one turned down"),
        pytest.param(TURNS, [[0, 0, -20, -20], [-20, -20, 0, 0]], [], id="two stereo tracks"),
        pytest.param(TURNS, [[0, -20], [-20, 0]], [(-42, 0.3), (-90, 0.3)], id="spare tracks of hiss"),
        pytest.param(TURNS, [[0, -20, -3], [-20, 0, -3]], [], id="beside their mix"),
        pytest.param(THREE, [[0, -15, -15], [-15, 0, -15], [-15, -15, 0]], [], id="three"),
    ],
)
def test_each_word_goes_to_its_microphone(turns, gains_db, others, seed):
    assert owners(turns, gains_db, others, seed).tolist() == turns.tolist()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("gains_db", "others"),
    [
        pytest.param([[0, 0], [0, 0]], [], id="stereo"),
        pytest.param([[0, -15], [0, -15]], [], id="a lapel and the camera"),
        pytest.param([[0, -2], [-2, 0]], [], id="turning the head"),
        pytest.param([[0], [0]], [(-25, 6)], id="music on the other side"),
        pytest.param([[0], [0]], [(-30, 12), (-30, 12), (-40, 10)], id="surround"),
    ],
)
def test_other_channels_name_nobody(gains_db, others, seed):
    assert owners(TURNS, gains_db, others, seed) is None


def test_voices_split_a_shared_microphone_and_a_count_has_the_last_word():
    microphones = np.minimum(THREE, 1)
    assert on_microphones(THREE, microphones, None).tolist() == THREE.tolist()
    assert on_microphones(THREE, microphones, 2).tolist() == microphones.tolist()
    assert on_microphones(0 * THREE, THREE, None).tolist() == THREE.tolist()
    assert on_microphones(0 * THREE, THREE, 1).tolist() == [0] * len(THREE)
