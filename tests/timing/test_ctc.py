from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordcue.core.model import Word
from wordcue.timing.ctc import Calibration, FrameScores, align, place


def scores_of(frames, **extra):
    """Scores that favour one symbol a frame: a letter of 'abc', '_' for blank or ' ' for a gap."""
    table = np.array([[0 if symbol == wanted else -5 for symbol in "abc_ "] for wanted in frames], np.float32)
    return FrameScores(table[:, :3], table[:, 3], table[:, 4], **extra)


def test_words_lie_on_their_letters_and_pauses_survive():
    assert align(scores_of("  aa_b   cc_c "), [[0, 1], [2, 2]]).tolist() == [[2, 6], [9, 13]]


def test_doubled_letters_fit_without_a_blank():
    assert align(scores_of("aaaa"), [[0, 0], [0, 0]]).tolist() == [[0, 2], [2, 4]]


def test_edges_part_words_that_share_a_letter():
    edges = np.full((8, 2), -4, np.float32)
    edges[5] = 0
    assert align(scores_of("baaaaaac", edges=edges), [[1, 0], [0, 2]]).tolist() == [[0, 5], [5, 8]]


def test_word_scores_choose_between_equal_places():
    late = np.array([[-3]] * 4 + [[0]] * 3, np.float32)
    assert align(scores_of(" aa  a ", words=late), [[0]]).tolist() == [[5, 6]]


@given(st.integers(0, 1000))
def test_the_path_is_the_best_of_all(seed):
    table = np.random.default_rng(seed).normal(size=(7, 4)).astype(np.float32)

    def total(a, b, c, d):
        return table[:a, 3].sum() + table[a:b, 0].sum() + table[b:c, 3].sum() + table[c:d, 1].sum() + table[d:, 3].sum()

    best = max(
        (cut for cut in product(range(8), repeat=4) if cut[0] < cut[1] <= cut[2] < cut[3]), key=lambda c: total(*c)
    )
    assert align(FrameScores(table[:, :2], table[:, 2], table[:, 3]), [[0], [1]]).ravel().tolist() == list(best)


@given(
    st.text("abc_ ", min_size=1, max_size=30),
    st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=9), max_size=15),
    st.integers(-150, 150),
    st.integers(-150, 150),
)
def test_every_word_gets_a_valid_time_however_tight(frames, spellings, start_ms, end_ms):
    words = [Word(str(index), 0, 0) for index in range(len(spellings))]
    placed = place(words, 20 * align(scores_of(frames), spellings), Calibration(start_ms, end_ms), 20 * len(frames))
    assert [word.text for word in placed] == [word.text for word in words]
    assert all(0 <= word.start_ms < word.end_ms <= 20 * len(frames) for word in placed)
    assert all(before.end_ms <= after.start_ms for before, after in pairwise(placed))


def test_calibrated_neighbours_meet_halfway():
    spans = np.array([[20.0, 200], [240, 400], [900, 980]])
    placed = place([Word("a", 0, 0)] * 3, spans, Calibration(-40, 80), 1000)
    assert [(word.start_ms, word.end_ms) for word in placed] == [(0, 240), (240, 480), (860, 1000)]
