import itertools

import numpy as np
import pytest

from wordcue.core.model import Word
from wordcue.timing.boundary_decoding import place
from wordcue.timing.boundary_inputs import FRAME_MS, OFFSETS


def placed(words, *peaks_ms):
    """Each boundary's scores peak at the given times, the first of which is a little the likeliest."""
    rough = np.array([(word.start_ms, word.end_ms) for word in words]).ravel() // FRAME_MS
    scores = []
    for frame, peaks in zip(rough, peaks_ms, strict=True):
        distances = frame + OFFSETS - np.atleast_1d(peaks)[:, None] / FRAME_MS
        scores.append((-(distances**2) / 2 - np.arange(len(distances))[:, None]).max(axis=0))
    return [(word.start_ms, word.end_ms) for word in place(words, np.array(scores, np.float32), rough)]


@pytest.mark.parametrize("start_ms", [700, 703, 1296])
def test_clear_evidence_is_followed_to_within_a_frame(start_ms):
    ((start, end),) = placed([Word("hello", 1000, 1400)], start_ms, start_ms + 330)
    assert start == pytest.approx(start_ms, abs=1) and end == pytest.approx(start_ms + 330, abs=1)


def test_a_pause_belongs_to_neither_word():
    spans = placed([Word("one", 0, 600), Word("two", 600, 1200)], 100, 350, 900, 1150)
    assert np.allclose(spans, [(100, 350), (900, 1150)], atol=2)


def test_words_that_touch_share_one_boundary():
    (_, end), (start, _) = placed([Word("one", 0, 240), Word("two", 400, 640)], 100, 340, 355, 600)
    assert 340 <= end == start <= 355


def test_order_overrules_a_boundary_that_prefers_its_neighbours_place():
    words = [Word("in", 100, 200), Word("the", 200, 300), Word("end", 300, 500)]
    spans = placed(words, 100, [380, 230], [380, 230], 380, 380, 600)
    assert np.allclose(spans, [(100, 230), (230, 380), (380, 600)], atol=5)


def test_a_long_chain_of_contradictions_stays_finite_and_in_order():
    words = [Word("a", 100 * n, 100 * n + 100) for n in range(300)]
    times = np.ravel(placed(words, *(50 * n + (-900, 900)[n % 3 == 0] for n in range(600))))
    assert all(before <= after for before, after in itertools.pairwise(times))
    assert times[0] >= -1000 and times[-1] <= 31_000
