"""Clustering, on embeddings made up around known voices."""

import itertools

import numpy as np
import pytest

from wordcue.core.model import Word
from wordcue.speech.speakers import people
from wordcue.speech.speakers.diarizer import Diarizer
from wordcue.speech.speakers.head import Embeddings, span_means
from wordcue.speech.speakers.linkage import renumbered
from wordcue.speech.speakers.turns import best_path

WORD_MS, WIDTH = 300, 96


def windows(casts, seed=0, turn_words=6, punctuated=True):
    """For each list of turns, its words, embeddings and true speakers. A voice drifts from window to window."""
    random = np.random.default_rng(seed)
    voices, clock = random.standard_normal((max(map(max, casts)) + 1, WIDTH)), itertools.count(0, WORD_MS)
    for cast in casts:
        who = np.repeat(cast, turn_words)
        texts = ["so." if punctuated and (n + 1) % turn_words == 0 else "so" for n in range(len(who))]
        words = [Word(text, start, start + WORD_MS) for text, start in zip(texts, clock, strict=False)]
        centres = random.standard_normal(voices.shape), voices + 0.5 * random.standard_normal(voices.shape)
        noisy = (each[who] + 0.3 * random.standard_normal((len(who), WIDTH)) for each in centres)
        yield words, Embeddings(*(each.astype(np.float16) for each in noisy)), who


def diarize(heard, count=None):
    diarizer, words, truth = Diarizer(count), [], []
    for new, embeddings, who in heard:
        diarizer.add(new, embeddings)
        words += new
        truth += who.tolist()
    return diarizer.people(words, count).tolist(), renumbered(np.array(truth)).tolist()


@pytest.mark.parametrize("seed", range(8))
def test_people_are_counted_and_numbered_in_order_of_appearance(seed):
    casts = np.random.default_rng(seed).integers(1 + seed, size=(6, 5)).tolist()
    found, truth = diarize(windows(casts, seed))
    assert found == truth


def test_a_change_needs_no_pause_or_full_stop():
    found, truth = diarize(windows([[0, 1, 0, 2, 1]], punctuated=False))
    assert found == truth


@pytest.mark.parametrize(("count", "expected"), [(1, 1), (2, 2), (4, 4), (99, 6)])
def test_a_given_count_is_kept_as_far_as_there_are_voices(count, expected):
    found, _ = diarize(windows([[0, 1, 2], [2, 1, 0]]), count)
    assert len(set(found)) == expected


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("casts", [[[0, 0, 0]], [[0, 0, 0]] * 70])
def test_a_given_count_is_kept_however_alike_the_voices(casts, seed):
    assert len(set(diarize(windows(casts, seed), 3)[0])) == 3


def test_a_voice_is_known_after_600_windows_without_comparing_them_all(monkeypatch):
    compared = []
    agglomerate = people.agglomerate
    monkeypatch.setattr(people, "agglomerate", lambda *a, **k: compared.append(len(a[1])) or agglomerate(*a, **k))
    casts = [[9, 0], *np.random.default_rng(0).integers(9, size=(600, 2)).tolist(), [3, 9]]
    found, truth = diarize(windows(casts, turn_words=5))
    assert found == truth
    assert max(compared) < 2 * people.BLOCK


def test_words_heard_before_are_context_and_other_words_take_the_nearest_speaker():
    ((words, embeddings, _),) = windows([[0, 1, 0]])
    diarizer = Diarizer()
    assert diarizer.label(words) == tuple(words)
    for end in (6, 12, 18):
        diarizer.add(words[:end], Embeddings(embeddings.within[:end], embeddings.across[:end]))
    assert "".join(word.speaker for word in diarizer.label(words)) == "111111222222111111"
    assert [word.speaker for word in diarizer.label([Word("a", 2000, 2010), Word("b", 9000, 9100)])] == ["2", "1"]


@pytest.mark.parametrize("seed", range(10))
def test_no_path_is_better_than_the_best(seed):
    random = np.random.default_rng(seed)
    fits, costs = random.random((5, 3)), random.random(5) / 2

    def worth(path):
        return fits[range(5), path].sum() - costs[1:][np.diff(path) != 0].sum()

    assert worth(best_path(fits, costs)) == pytest.approx(max(map(worth, itertools.product(range(3), repeat=5))))


def test_a_span_weighs_frames_by_their_share_and_stays_inside():
    frames = np.array([[0], [4], [8]], np.float32)
    means = span_means(frames, np.array([[0, 160], [60, 140], [90, 91], [230, 400], [900, 990]]))
    assert means.ravel() == pytest.approx([2, 3, 4, 8, 8])
